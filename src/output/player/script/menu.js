// The menu, with its dialogs. `menu.rs` writes their markup.

/** No play makes a save that is nearly this long. */
const MAX_FILE_BYTES = 20_000_000;

/** @type {(within: Element, name: string) => HTMLButtonElement} */
function partOf(within, name) {
  return /** @type {HTMLButtonElement} */ (within.querySelector(`[data-part="${name}"]`));
}

/**
 * A dialog is in the document only while it is open.
 * @type {(name: string) => HTMLDialogElement}
 */
function newDialog(name) {
  const dialog = /** @type {HTMLDialogElement} */ (fromTemplate(name));
  dialog.addEventListener("close", () => dialog.remove());
  partOf(dialog, "close")?.addEventListener("click", () => dialog.close());
  document.body.append(dialog);
  return dialog;
}

/** @type {(question: "ask-restart" | "ask-replace") => Promise<boolean>} */
function isConfirmed(question) {
  const dialog = newDialog("question");
  partOf(dialog, question === "ask-restart" ? "ask-replace" : "ask-restart").remove();
  for (const answer of ["cancel", "ok"]) partOf(dialog, answer).onclick = () => dialog.close(answer);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "ok")));
}

/** @type {(button: HTMLElement) => Promise<void>} */
async function showScreen(button) {
  if (!current) return;
  showLoading(true);
  const html = await screenMarkup(current.turn, button.dataset.screen ?? "").catch((error) => {
    return fromTemplate(kindOf(error) === "offline" ? "offline" : "fault")?.outerHTML ?? "";
  });
  showLoading(false);
  const dialog = newDialog("screen");
  const content = liveFragment(html);
  applyMute(content);
  if (!content.querySelector("h1")) content.prepend(Object.assign(document.createElement("h1"), { textContent: button.textContent }));
  dialog.setAttribute("aria-label", button.textContent ?? "");
  partOf(dialog, "content").append(content);
  dialog.showModal();
}

/** @type {(moment: Moment) => void} */
function saveToFile(moment) {
  const json = JSON.stringify({ ...saveOf(moment), id: gameId, title: titlePage.title });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  link.download = `${titlePage.title}.save.json`;
  link.click();
}

/** @type {(file: File) => Promise<Save | Notice>} */
async function readSaveFile(file) {
  const json = file.size > MAX_FILE_BYTES ? undefined : await new Response(file).json().catch(() => undefined);
  const isThisGame = gameId !== undefined && json?.id !== undefined ? json.id === gameId : json?.title === titlePage.title;
  if (!isSave(json)) return "not-a-save";
  if (!isThisGame) return "other-game";
  // Anyone may have written the file, so nothing is taken from it that the game can work out for itself.
  return { advgenSave: SAVE_FORMAT, address: json.address, steps: json.steps, isReading: json.isReading };
}

function showSaves() {
  const dialog = newDialog("saves");
  /** @type {(source: Element | undefined) => void} */
  const say = (source) => void (partOf(dialog, "status").textContent = source?.textContent ?? "");
  /** @type {(save: Save) => void} */
  const load = (save) => {
    dialog.close();
    void resumePlay({ save });
  };

  dialog.querySelectorAll(".slots li").forEach((row, index) => {
    const key = slotKey(index + 1);
    const refresh = () => {
      const save = readSave(key);
      row.querySelector("small")?.replaceChildren(save ? describeSave(save) : (partOf(dialog, "empty").textContent ?? ""));
      partOf(row, "load").disabled = !save;
      partOf(row, "load").onclick = () => save && load(save);
    };
    refresh();
    for (const button of row.querySelectorAll("button")) button.setAttribute("aria-describedby", `advgen-slot-${index + 1}`);
    partOf(row, "save").disabled = !current;
    partOf(row, "save").onclick = async () => {
      if (!current || (readSave(key) && !(await isConfirmed("ask-replace")))) return;
      say(store(key, JSON.stringify(saveOf(current))) ? partOf(dialog, "saved") : fromTemplate("storage"));
      refresh();
    };
  });

  const picker = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
  partOf(dialog, "save-file").disabled = !current;
  partOf(dialog, "save-file").onclick = () => current && saveToFile(current);
  partOf(dialog, "load-file").onclick = () => picker.click();
  picker.onchange = async () => {
    const result = picker.files?.[0] && (await readSaveFile(picker.files[0]));
    picker.value = "";
    if (typeof result === "string") say(fromTemplate(result));
    else if (result) load(result);
  };
  if (withStorage((storage) => storage.length) === undefined) say(fromTemplate("storage"));
  dialog.showModal();
}

/** @type {(menu: HTMLElement) => void} */
function refreshMenu(menu) {
  for (const button of menu.querySelectorAll("button")) button.hidden = !current && button !== partOf(menu, "saves");
  partOf(menu, "undo").disabled = !current || !canUndo(current);
  partOf(menu, "mute").hidden = !isMuted && !document.querySelector("audio");
  partOf(menu, "mute").setAttribute("aria-pressed", String(isMuted));
}

function setUpMenu() {
  const menu = fromTemplate("menu");
  // With no menu, the music's own controls are the way to mute it.
  music.controls = !menu;
  isMuted &&= menu !== undefined;
  if (!menu) return;
  partOf(menu, "undo").onclick = () => move(fromCurrent(async (from) => ({ moment: await undo(from) })));
  partOf(menu, "saves").onclick = showSaves;
  partOf(menu, "restart").onclick = async () => (await isConfirmed("ask-restart")) && beginAgain();
  partOf(menu, "mute").onclick = () => {
    toggleMute();
    refreshMenu(menu);
  };
  for (const button of menu.querySelectorAll("button")) if (button.dataset.screen) button.onclick = () => showScreen(button);
  pageEvents.addEventListener("change", () => refreshMenu(menu));
  refreshMenu(menu);
  document.body.prepend(menu);
}
