// The author's panel. All that comes from the game is set as text, but for the author's own prose.

// A shadow root keeps the game's styles and ours apart.
const host = document.createElement("advgen-preview");
const root = host.attachShadow({ mode: "open" });
root.innerHTML = `
  <style>${STYLE}</style>
  <p id="notice" role="status" hidden></p>
  <p id="note" hidden></p>
  <details id="panel">
    <summary><b id="vertex">Preview</b> <span id="count"></span></summary>
    <div id="body">
      <p><span id="source"></span> <a id="map" href="/.advgen/map" target="advgen-map">Map</a></p>
      <p id="outlook"></p>
      <p><button id="return" hidden>Back to your own clicks</button></p>
      <form>
        <label>Jump to <input name="vertex" list="vertexes" required autocomplete="off"></label>
        <datalist id="vertexes"></datalist>
        <button>Go</button>
      </form>
      <details id="state" open><summary>State</summary><table><tbody id="held"></tbody></table></details>
      <details id="clicks"><summary>Your clicks</summary><ol start="0"></ol></details>
      <details id="setting"><summary>Set something</summary><div id="controls"></div></details>
      <details id="findings" open><summary>Findings</summary><div id="warnings"></div></details>
    </div>
  </details>
  <dialog id="errors" role="alertdialog" aria-labelledby="failure" tabindex="-1" hidden>
    <h2 id="failure">The game does not build</h2><div></div>
  </dialog>`;
document.body.before(host);

/** @type {(selector: string) => HTMLElement} */
const part = (selector) => /** @type {HTMLElement} */ (root.querySelector(selector));
const panel = /** @type {HTMLDetailsElement} */ (part("#panel"));
const overlay = /** @type {HTMLDialogElement} */ (part("#errors"));
const jumpInput = /** @type {HTMLInputElement} */ (part("input"));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * advgen's messages put names between backticks.
 * @type {(words: string) => (Node | string)[]}
 */
function withCode(words) {
  return words.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? make("code", {}, piece) : piece));
}

/** @type {(selector: string, words: string | null | undefined) => void} */
function say(selector, words) {
  part(selector).replaceChildren(...withCode(words ?? ""));
  part(selector).hidden = !words;
}

/** @type {(words: string, wish: Wish) => HTMLElement} */
function wishButton(words, wish) {
  return make("button", { className: "link", onclick: () => void go(wish) }, words);
}

/** @type {(problem: Problem, canPlay: boolean) => HTMLElement} */
function problemElement({ isError, code, message, place, line, hints, route }, canPlay) {
  const kind = isError ? "error" : code ? `warning[${code}]` : "warning";
  const article = make("article", {}, make("p", {}, make("b", {}, `${kind}: `), ...withCode(message)));
  if (place) article.append(make("small", {}, place));
  if (line) article.append(make("pre", {}, line[0].trimStart(), make("mark", {}, line[1]), line[2]));
  article.append(...hints.map((hint) => make("p", {}, make("small", {}, ...withCode(`hint: ${hint}`)))));
  if (route && canPlay) article.append(wishButton("Play its route", { Route: route }));
  else if (route?.length) article.append(make("small", {}, `route: ${route.join(" → ")}`));
  return article;
}

/** @type {(news: News) => void} */
function showNews({ stoppers, problems, findings, note }) {
  part("#errors div").replaceChildren(...stoppers.map((error) => problemElement(error, false)));
  overlay.hidden = !stoppers.length;
  if (overlay.hidden) overlay.close();
  else if (!overlay.open) overlay.showModal();
  const idle = problems.length ? [] : [findings ? "No findings." : "Checking…"];
  part("#warnings").replaceChildren(...problems.map((problem) => problemElement(problem, true)), ...idle);
  part("#count").textContent = problems.length ? `⚠ ${problems.length}` : "";
  say("#note", note);
}

function showStopped() {
  part("#notice").className = "stopped";
  say("#notice", "advgen serve has stopped. Start it again, and this page will carry on.");
  part("#warnings").replaceChildren("Nothing is being checked.");
  overlay.hidden = true;
  overlay.close();
}

/** @type {(control: Control) => HTMLElement} */
function controlElement({ name, title, value, low, high, options }) {
  const field = options
    ? make("select", {}, ...options.map(([own, words]) => new Option(words, own, false, own === value)))
    : typeof value === "boolean"
      ? make("input", { type: "checkbox", checked: value })
      : make("input", { type: "number", required: true, min: String(low), max: String(high), value });
  field.onchange = () => {
    const chosen = typeof value === "boolean" ? String(!value) : field.value;
    if (field.reportValidity()) void go({ Set: { name, value: chosen } });
  };
  return make("label", {}, title, field);
}

/** @type {(place: Description | null) => void} */
function showPlace(place) {
  part("#state").hidden = part("#clicks").hidden = part("#setting").hidden = !place;
  part("#vertex").textContent = place ? (place.isMessage ? "On the way to " : "") + place.vertex : "Preview";
  const rows = place?.values.map(([name, value]) => make("tr", {}, make("th", { scope: "row" }, name), make("td", {}, value))) ?? [];
  part("#held").replaceChildren(...(rows.length ? rows : [make("tr", {}, make("td", {}, "Nothing is held yet."))]));
  const message = place?.messageSource ? `The message is at ${place.messageSource}. ` : "";
  part("#source").textContent = place ? `${message}${place.heading?.trim() || place.vertex} is at ${place.source}.` : "";
  part("#map").setAttribute("href", place ? `/.advgen/map?${new URLSearchParams({ at: place.vertex })}#you` : "/.advgen/map");
  const steps = [{ words: "The start" }, ...(place?.steps ?? [])];
  part("ol").replaceChildren(...steps.map(stepElement));
  part("#controls").replaceChildren(...(place?.controls ?? []).map(controlElement));
  showTold(place?.told);
}

/** @type {(step: Description["steps"][number], count: number) => HTMLElement} */
function stepElement({ words, place }, count) {
  return make("li", {}, wishButton(words, { Back: count }), place ? make("small", {}, ` at ${place}`) : "");
}

/** After a jump or a change of a variable, a page of a story would have only its choices. This is the text that goes with them. */
const told = make("div", { className: "text" });
const toldKeeper = new MutationObserver(placeTold);

/** The player may draw its page after the panel has heard of the place. */
function placeTold() {
  const choices = document.querySelector("main > :is(.choices, .the-end, .onward)");
  if (!told.isConnected) choices?.before(told);
}

/** @type {(html: string | null | undefined) => void} */
function showTold(html) {
  toldKeeper.disconnect();
  told.remove();
  if (!html) return;
  told.innerHTML = `<p>${html}`;
  placeTold();
  toldKeeper.observe(document.body, { childList: true, subtree: true });
}

/** The panel scrolls on a wide screen, and its body on a narrow one. */
const scrollers = [panel, part("#body")];

/** On a wide screen the open panel is a column, for which the page makes room. */
function setUpPanel() {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  const makeRoom = () => sheet.replaceSync(panel.open ? "@media (min-width: 60rem) { html { padding-right: 22rem !important; } }" : "");
  for (const details of root.querySelectorAll("details")) {
    const key = `advgen-${details.id}`;
    details.open = (sessionStorage.getItem(key) ?? String(details.open)) === "true";
    details.addEventListener("toggle", () => sessionStorage.setItem(key, String(details.open)));
  }
  makeRoom();
  panel.addEventListener("toggle", makeRoom);
  // Escape closes any dialog, but the errors stay until they are mended.
  overlay.onclose = () => overlay.hidden || overlay.open || overlay.showModal();
  jumpInput.oninput = () => jumpInput.setCustomValidity("");
  jumpInput.addEventListener("focus", listPlaces, { once: true });
  part("form").onsubmit = async (event) => {
    event.preventDefault();
    if (await go({ Jump: jumpInput.value })) return;
    jumpInput.setCustomValidity("No player can reach a place with that name or heading.");
    jumpInput.reportValidity();
  };
}

async function listPlaces() {
  const places = /** @type {[string, string][] | null} */ (await (await fetch("/.advgen/headings")).json());
  for (const [name, heading] of places ?? []) part("datalist").append(new Option(heading, name));
}
