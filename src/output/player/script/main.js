// The title page, and what each click and key does.

/** In milliseconds. A second click within this time is the other half of a double click. */
const DOUBLE_CLICK_TIME = 500;

const resumeLink = fromTemplate("resume");
const earlierPlays = fromTemplate("plays");
/**
 * The play that each link of the title page goes on with.
 * @type {WeakMap<Element, StoredPlay>}
 */
const linkedPlays = new WeakMap();
let lastClickTime = -Infinity;

/**
 * Two games with one title are the same if they begin with the same text.
 * @type {(save: Save) => Promise<boolean>}
 */
async function beginsAsThisGame({ steps = [] }) {
  const firstClick = steps.find(({ click }) => click)?.click;
  const opening = await withProgram((program) => begin(program, steps[0])).catch(() => undefined);
  return opening !== undefined && opening.text === firstClick?.before;
}

/** @type {(link: HTMLAnchorElement, play: StoredPlay) => HTMLAnchorElement} */
function linkToPlay(link, play) {
  link.setAttribute("href", play.save.address);
  linkedPlays.set(link, play);
  return link;
}

/** Adds a link to the title page for each play that is under way. */
function offerToResume() {
  const [latest, ...earlier] = storedPlays();
  const begin = document.getElementById("advgen-begin");
  resumeLink?.remove();
  earlierPlays?.remove();
  if (!latest || !resumeLink || !earlierPlays) return;
  linkToPlay(resumeLink.getElementsByTagName("a")[0], latest);
  begin?.before(resumeLink);
  const lines = earlier.map((play) => {
    const line = document.createElement("li");
    const textContent = describeSave(play.save) || resumeLink.textContent;
    line.append(linkToPlay(Object.assign(document.createElement("a"), { textContent }), play));
    return line;
  });
  earlierPlays.querySelector("ul")?.replaceChildren(...lines);
  if (lines.length) begin?.after(earlierPlays);
}

/**
 * Finds what one of the author's own `#fragment` links points at.
 * @type {(within: Element, fragment: string) => Element | undefined}
 */
function anchorIn(within, fragment) {
  /** @type {(name: string | null) => boolean} */
  const isIt = (name) => Boolean(name) && [`#${name}`, `#${encodeURI(name ?? "")}`].includes(fragment);
  return [within, ...within.querySelectorAll("[id], a[name]")].find((it) => isIt(it.id) || isIt(it.getAttribute("name")));
}

/** Shows what the address bar says. */
function showAddress() {
  const address = location.hash;
  clearTimeout(scrollTimer);
  const isOnTitlePage = () => titlePage.nodes.some((node) => node instanceof Element && anchorIn(node, address));
  if (address && !isOnTitlePage()) return void followAddress(address);
  moveCount += 1;
  showLoading(false);
  if (!main.contains(titlePage.nodes[0])) displayWithoutGame(titlePage.nodes);
  setCurrent(undefined);
  offerToResume();
}

/** @type {(link: Element, address: string) => Promise<void>} */
function followLink(link, address) {
  const position = linkPositions.get(link);
  const play = linkedPlays.get(link);
  if (current && position !== undefined) return followChoice(current.turn, position);
  if (current?.turn.isMessage && link.closest(".onward")) return move(fromCurrent(async (from) => ({ moment: pastMessage(from) })));
  if (address === START_ADDRESS && !play) return beginAgain();
  return resumePlay(play ?? { save: saveForAddress(address) });
}

/** @type {(event: MouseEvent) => void} */
function onClick(event) {
  playMusic();
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  // The first click may have been on a button, whose dialog covered the link.
  const isSecondClick = event.detail > 1 && event.timeStamp - lastClickTime < DOUBLE_CLICK_TIME;
  if (!isSecondClick) lastClickTime = event.timeStamp;
  if (!link || opensElsewhere || event.defaultPrevented) return;
  if (isSecondClick) return event.preventDefault();
  const address = link.getAttribute("href");
  if (!address?.startsWith("#")) return;
  // The fragment is the saved game, so even a link to a footnote must leave it alone.
  event.preventDefault();
  const anchor = anchorIn(document.body, address);
  if (!anchor && address.startsWith(START_ADDRESS)) void followLink(link, address);
  else scrollToStartOf(anchor ?? document.body);
}

/**
 * Enter in a field goes to the next field. In the last, it takes the page's only link, or else just gives the answers.
 * @type {(field: Element) => void}
 */
function onEnterIn(field) {
  const fields = [...main.querySelectorAll(".ask input")];
  const next = fields[fields.indexOf(field) + 1];
  if (next instanceof HTMLElement) next.focus();
  else if (current?.turn.page.links.length === 1) void followChoice(current.turn, 0);
  else void move(fromCurrent(async (from) => ({ moment: await withAnswers(from) })));
}

/** @type {(event: KeyboardEvent) => void} */
function onKey(event) {
  playMusic();
  const target = event.composedPath()[0];
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing || event.defaultPrevented);
  if (!isPlain || !(target instanceof HTMLElement) || document.querySelector("dialog[open]")) return;
  if (event.key === "Enter" && target.matches(".ask input")) return onEnterIn(target);
  if (!/^[1-9]$/.test(event.key) || target.isContentEditable || target.matches("input, textarea, select")) return;
  const link = main.querySelectorAll(".choices li > a[href^='#1.'], .onward a")[Number(event.key) - 1];
  if (!(link instanceof HTMLElement)) return;
  event.preventDefault();
  link.click();
}

document.documentElement.classList.add("player");
main.tabIndex = -1;
main.style.outline = "none";
main.setAttribute("aria-live", "polite");
history.scrollRestoration = "manual";
setUpMenu();
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
addEventListener("scroll", keepScrollSoon, { passive: true });
addEventListener("beforeunload", keepScroll);
addEventListener("hashchange", () => location.hash !== shownAddress && showAddress());
// The player may have moved on in another tab, or since a browser put the title page aside.
addEventListener("storage", () => shownAddress || offerToResume());
addEventListener("pageshow", (event) => event.persisted && !shownAddress && offerToResume());
void adoptSaves(beginsAsThisGame).then(() => shownAddress || offerToResume());
showAddress();
