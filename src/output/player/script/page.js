// The parts of index.html that the script works with. All of the player's own words are templates there.

const main = /** @type {HTMLElement} */ (document.getElementById("advgen-begin")?.closest("main"));
const titlePage = { title: document.title, nodes: [...main.childNodes] };
const gameId = document.currentScript?.dataset.id;
const keepsEarlierText = document.currentScript?.dataset.scrolls !== undefined;

/** @type {(name: string) => HTMLElement | undefined} */
function fromTemplate(name) {
  const template = /** @type {HTMLTemplateElement | null} */ (document.getElementById(`advgen-${name}`));
  const element = /** @type {HTMLElement | null | undefined} */ (template?.content.firstElementChild);
  return element ? document.importNode(element, true) : undefined;
}

/**
 * Unlike `innerHTML`, a fragment runs the scripts in an author's prose, as a page does.
 * @type {(html: string) => DocumentFragment}
 */
function liveFragment(html) {
  const range = document.createRange();
  range.selectNodeContents(main);
  return range.createContextualFragment(html);
}

/** @type {(save: Save) => string} */
function describeSave({ summary, time }) {
  const date = time && new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [summary, date].filter(Boolean).join(" · ");
}
