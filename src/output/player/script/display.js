// Puts a moment, the title page or a notice into the document.

/** No more than this many earlier pages stand above the new one. */
const MAX_EARLIER_PAGES = 100;
/** In milliseconds. Work that is over sooner gets no sign, which would only flicker. */
const LOADING_DELAY = 200;

const banner = fromTemplate("banner");
const loadingSign = fromTemplate("loading");
const earlierText = Object.assign(document.createElement("div"), { className: "earlier" });

/**
 * The position on its page of each link of the game.
 * @type {WeakMap<Element, number>}
 */
const linkPositions = new WeakMap();
/**
 * For each moment, the element that has the text which stands above it.
 * @type {WeakMap<Moment, Element>}
 */
const elementsAbove = new WeakMap();
/** @type {string[]} */
let shownClasses = [];
/** @type {Element | undefined} */
let shownNotice;
/** @type {Element | undefined} */
let storageWarning;
/** @type {number | undefined} */
let loadingTimer;

/** @type {(isLoading: boolean) => void} */
function showLoading(isLoading) {
  clearTimeout(loadingTimer);
  main.setAttribute("aria-busy", String(isLoading));
  if (isLoading && loadingSign) loadingTimer = setTimeout(() => main.after(loadingSign), LOADING_DELAY);
  else loadingSign?.remove();
}

/**
 * Scrolls only this window: `scrollIntoView`, or a plain `focus`, would also scroll a page that frames it.
 * @type {(element: Element) => void}
 */
function scrollToStartOf(element) {
  const top = element.getBoundingClientRect().top + scrollY;
  const menuHeight = document.querySelector("nav.menu")?.getBoundingClientRect().height ?? 0;
  const isOnFirstScreen = top < innerHeight / 2 && !earlierText.isConnected;
  scrollTo({ top: isOnFirstScreen ? 0 : top - menuHeight, left: 0, behavior: "instant" });
}

/** @type {(title: string, nodes: Node[], classes?: string) => void} */
function display(title, nodes, classes = "") {
  document.title = title;
  // An author's script may have given the body classes of its own.
  document.body.classList.remove(...shownClasses);
  shownClasses = classes.split(/\s+/).filter((name) => name && !document.body.classList.contains(name));
  document.body.classList.add(...shownClasses);
  storageWarning?.remove();
  main.replaceChildren(...nodes);
  main.focus({ preventScroll: true });
  scrollToStartOf(main);
}

/** @type {(moment: Moment, above: Moment) => Element} */
function elementAbove(moment, { turn }) {
  const known = elementsAbove.get(moment);
  if (known) return known;
  const { game } = turn.program;
  const template = document.createElement("template");
  template.innerHTML = `<div>${stillMarkup(game, turn.told, turn.isMessage ? undefined : turn.page)}</div>`;
  for (const sound of template.content.querySelectorAll("audio, video[autoplay], script")) sound.remove();
  for (const anchor of template.content.querySelectorAll("[id]")) anchor.removeAttribute("id");
  const element = document.createElement("div");
  element.append(template.content);
  // A story in Ink repeats a choice by itself, wherever its author wants that.
  if (moment.chosen && game.endOfStory === undefined) {
    element.append(Object.assign(document.createElement("p"), { className: "chosen", textContent: moment.chosen }));
  }
  element.hidden = !element.textContent?.trim() && !element.querySelector("img");
  elementsAbove.set(moment, element);
  return element;
}

/** @type {(last: Moment | undefined) => void} */
function showEarlierText(last) {
  /** @type {Element[]} */
  const elements = [];
  for (let moment = last; keepsEarlierText && moment?.above && elements.length < MAX_EARLIER_PAGES; moment = moment.above) {
    elements.unshift(elementAbove(moment, moment.above));
  }
  // An element that stays in the document need not be laid out again.
  for (const child of [...earlierText.children]) if (!elements.includes(child)) child.remove();
  if (earlierText.firstChild !== elements[0]) earlierText.replaceChildren();
  earlierText.append(...elements.slice(earlierText.children.length));
  if (!elements.length) earlierText.remove();
  else if (!earlierText.isConnected) main.before(earlierText);
}

/** @type {(moment: Moment) => void} */
function displayMoment(moment) {
  const content = liveFragment(markupOf(moment.turn));
  for (const link of content.querySelectorAll("a[data-choice]")) {
    linkPositions.set(link, Number(link.getAttribute("data-choice")));
    link.removeAttribute("data-choice");
  }
  applyMute(content);
  if (banner && !banner.isConnected) main.before(banner);
  showEarlierText(moment);
  showLasting(moment.lasting);
  display(titleOf(moment.turn), [content], classesOf(moment.turn));
}

/** @type {(nodes: Node[]) => void} */
function displayWithoutGame(nodes) {
  banner?.remove();
  showEarlierText(undefined);
  showLasting(undefined);
  display(titlePage.title, nodes);
}

/**
 * Puts a notice at the top of the page that is on show.
 * @type {(kind: Notice) => void}
 */
function showNotice(kind) {
  shownNotice?.remove();
  shownNotice = fromTemplate(kind);
  if (shownNotice) main.prepend(shownNotice);
  scrollToStartOf(main);
}

/** The warning shows on the page where it first applies, and then leaves the player in peace. */
function warnOfStorage() {
  if (storageWarning) return;
  storageWarning = fromTemplate("storage");
  if (!storageWarning) return;
  storageWarning.className = "warning";
  main.before(storageWarning);
  scrollToStartOf(storageWarning);
}
