// Keeps the document in step with its address. All of the player's own words are templates in index.html.

const main = /** @type {HTMLElement} */ (document.getElementById("advgen-begin")?.closest("main"));
const titlePage = { title: document.title, nodes: [...main.childNodes] };
const banner = fromTemplate("banner");
const resume = fromTemplate("resume");

/** A host such as itch.io gives each upload a new folder, so the title is a second way to find a place. */
const STORAGE_KEYS = [`advgen at ${new URL(".", location.href).pathname}`];
if (banner) STORAGE_KEYS.push(`advgen of ${titlePage.title}`);

/** The address whose page shows, which is empty for the title page. */
let shownAddress = "";
/** @type {string[]} */
let shownClasses = [];
/** Each move takes a number, so that a slow one cannot overwrite a later one. */
let moveCount = 0;
/** @type {Element | undefined} */
let notice;

/** @type {(name: string) => Element | undefined} */
function fromTemplate(name) {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById(`advgen-${name}`));
  const element = template.content.firstElementChild;
  return element ? document.importNode(element, true) : undefined;
}

/**
 * Gives nothing where storage is forbidden or full.
 * @template T
 * @param {(storage: Storage) => T} use
 * @returns {T | undefined}
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/**
 * Scrolls only this window: `scrollIntoView`, or a plain `focus`, would also scroll a page that frames it.
 * @type {(element: Element) => void}
 */
function scrollToStartOf(element) {
  const top = element.getBoundingClientRect().top + scrollY;
  scrollTo({ top: top < innerHeight / 2 ? 0 : top, left: 0, behavior: "instant" });
}

/** @type {(address: string, title: string, nodes: Node[], classes?: string) => void} */
function display(address, title, nodes, classes = "") {
  [shownAddress, document.title] = [address, title];
  // An author's script may have given the body classes of its own.
  document.body.classList.remove(...shownClasses);
  shownClasses = classes.split(/\s+/).filter(Boolean);
  document.body.classList.add(...shownClasses);
  if (banner && address) main.before(banner);
  else banner?.remove();
  main.replaceChildren(...nodes);
  main.focus({ preventScroll: true });
  scrollToStartOf(main);
}

/** @type {(page: Rendered) => void} */
function displayPage({ address, title, classes, html, isEnding, isRestart }) {
  // Unlike `innerHTML`, a fragment runs the scripts in an author's prose, as a page does.
  const range = document.createRange();
  range.selectNodeContents(main);
  const content = range.createContextualFragment(html);
  if (isRestart) dropLasting();
  keepLasting(content);
  display(address, title, [content], classes);
  withStorage((storage) => STORAGE_KEYS.forEach((key) => storage.setItem(key, isEnding ? "" : address)));
}

/** Adds a link to the title page, if the player has a game under way. */
function offerToResume() {
  const saved = withStorage((storage) => STORAGE_KEYS.map((key) => storage.getItem(key)).find((it) => it !== null));
  resume?.remove();
  if (!resume || !saved?.startsWith(START_ADDRESS)) return;
  resume.querySelector("a")?.setAttribute("href", saved);
  document.getElementById("advgen-begin")?.before(resume);
}

/** @type {(error: unknown) => Trouble["kind"]} */
function kindOf(error) {
  if (error instanceof Trouble) return error.kind;
  console.error(error);
  return "fault";
}

/** Shows what the address bar says, after Back, Forward, a reload or a bookmark. */
async function followAddress() {
  const address = location.hash;
  moveCount += 1;
  const isOnTitlePage = () => titlePage.nodes.some((node) => node instanceof Element && anchorIn(node, address));
  if (!address || isOnTitlePage()) {
    dropLasting();
    if (shownAddress) display("", titlePage.title, titlePage.nodes);
    return offerToResume();
  }
  try {
    const page = await renderLatest(address);
    if (location.hash !== address) return;
    if (page.address !== address) history.replaceState(history.state, "", page.address);
    displayPage(page);
  } catch (error) {
    const parts = [fromTemplate(kindOf(error)), fromTemplate("restart")].filter((part) => part !== undefined);
    if (location.hash === address) display(address, titlePage.title, parts);
  }
}

/**
 * The address changes only once its page is ready, so any trouble leaves the player in place.
 * @type {(address: string, isResuming: boolean) => Promise<void>}
 */
async function followLink(address, isResuming) {
  const move = ++moveCount;
  try {
    const page = await renderLatest(address);
    if (move !== moveCount) return;
    location.hash = page.address;
    displayPage(page);
  } catch (error) {
    // If a link of the game itself leads nowhere, no bookmark is to blame.
    const kind = kindOf(error) === "outdated" && !isResuming ? "fault" : kindOf(error);
    notice?.remove();
    notice = fromTemplate(kind);
    if (notice) main.prepend(notice);
    scrollToStartOf(main);
  }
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

/** @type {(event: MouseEvent) => void} */
function onClick(event) {
  const link = event.target instanceof Element ? event.target.closest("a[href^='#']") : null;
  const address = link?.getAttribute("href");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || !address || opensElsewhere || event.defaultPrevented) return;
  // The fragment is the saved game, so even a link to a footnote must leave it alone.
  event.preventDefault();
  const anchor = anchorIn(document.body, address);
  if (!anchor && address.startsWith(START_ADDRESS)) void followLink(address, Boolean(resume?.contains(link)));
  else scrollToStartOf(anchor ?? document.body);
}

main.tabIndex = -1;
main.style.outline = "none";
main.setAttribute("aria-live", "polite");
history.scrollRestoration = "manual";
document.addEventListener("click", onClick);
addEventListener("hashchange", () => location.hash !== shownAddress && followAddress());
// A browser may bring the title page back from memory, when the player has moved on since.
addEventListener("pageshow", (event) => event.persisted && !shownAddress && offerToResume());
void followAddress();
