// A page as the HTML inside <main>. This follows `render/markup.rs`, so that one stylesheet serves both formats.

/** @typedef {(choice: Choice) => string} OpenLink This gives a start tag as far as its address, and leaves it open. */

/** @type {(text: string) => string} */
function escapeText(text) {
  return text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
}

/** @type {(text: string) => string} */
function escapeAttribute(text) {
  return escapeText(text).replace(/"/g, "&quot;");
}

/** @type {(game: GameFile, page: Page, open: OpenLink) => string} */
function pageMarkup(game, page, open) {
  return [
    page.heading.trim() && `<h1>${escapeText(page.heading)}</h1>\n`,
    textMarkup(page, open),
    page.figure,
    listMarkup(page, open),
    questionMarkup(page),
    choiceMarkup(page, open),
    compassMarkup(game, page, open),
  ].join("");
}

/**
 * What stands above a page's heading.
 * @type {(status: string | undefined, message: string | undefined) => string}
 */
function leadMarkup(status, message) {
  const line = status === undefined ? "" : `<div class="status">${status}</div>\n`;
  if (message === undefined) return line;
  // A tag may end the paragraph, and what follows it is still part of the message.
  return line + (message.includes("<") ? `<div class="message"><p>${message}</div>\n` : `<p class="message">${message}\n`);
}

/** @type {(game: GameFile, address: string) => string} */
function onwardMarkup(game, address) {
  return `<nav class="onward"><a href="${address}">${escapeText(game.continueText)}</a></nav>\n`;
}

/** @type {(page: Page, open: OpenLink) => string} */
function textMarkup({ text, links }, open) {
  const parts = text.map((inline) => {
    if (typeof inline === "string") return inline;
    const choice = "start" in inline && links.find(({ modifier }) => modifier === inline.start);
    return choice ? `${open(choice)}>` : "</a>";
  });
  return parts.length ? `<p>${parts.join("")}\n` : "";
}

/** @type {(page: Page, open: OpenLink) => string} */
function listMarkup({ items }, open) {
  const lines = items.map(({ item, links }, at) => {
    const isFirst = items[at - 1]?.item.list !== item.list;
    const isLast = items[at + 1]?.item.list !== item.list;
    const start = isFirst ? `<h2 class="shelf">${item.heading}</h2>\n<ul class="items">\n` : "";
    const buttons = links.map((it) => ` ${open(it)} aria-label="${it.link.label}">${it.link.beside}</a>`);
    return `${start}<li><span>${item.html}</span>${buttons.join("")}</li>\n${isLast ? "</ul>\n" : ""}`;
  });
  return lines.join("");
}

/**
 * Only the player asks, so pages have no such markup.
 * @type {(page: Page) => string}
 */
function questionMarkup({ questions }) {
  const fields = questions.map(({ name, prompt, answer }) => {
    const attributes = `name="${escapeAttribute(name)}" value="${escapeAttribute(answer)}" maxlength="${MAX_ANSWER_CHARS}"`;
    return `<label>${prompt} <input type="text" ${attributes} autocomplete="off" spellcheck="false"></label>\n`;
  });
  return fields.length ? `<div class="ask">\n${fields.join("")}</div>\n` : "";
}

/** @type {(page: Page, open: OpenLink) => string} */
function choiceMarkup({ links, unavailable }, open) {
  const choices = links.filter(({ link }) => !link.direction && !link.isInText && link.beside === undefined);
  /** @type {(choice: Choice) => string} */
  const lineOf = (it) => `<li${attributesOf(it.tags)}>${it.link.prefix ?? ""}${open(it)}>${it.label}</a>${it.link.suffix ?? ""}`;
  const offered = choices.map((it) => ({ modifier: it.modifier, line: lineOf(it) }));
  const others = unavailable.map((it) => ({ modifier: it.modifier, line: `<li class="unclickable">${it.label}` }));
  const lines = [...offered, ...others].sort((a, b) => a.modifier - b.modifier).map(({ line }) => `${line}</li>\n`);
  return lines.length ? `<ul class="choices">\n${lines.join("")}</ul>\n` : "";
}

/** @type {(game: GameFile, page: Page, open: OpenLink) => string} */
function compassMarkup({ compass, compassStart }, { links }, open) {
  if (!links.some(({ link }) => link.direction)) return "";
  /** @type {(cell: CompassCell) => Choice | undefined} */
  const choiceAt = ({ direction }) => links.find(({ link }) => direction && link.direction === direction);
  /** @type {(cell: CompassCell) => string} */
  const cellMarkup = (cell) => {
    const choice = choiceAt(cell);
    return choice ? `<td>${open(choice)} aria-label="${cell.spoken}">${cell.label}</a>` : "<td>";
  };
  const width = compass.some((cells) => choiceAt(cells[4])) ? 5 : 4;
  const rows = compass.map((cells) => `<tr>${cells.slice(0, width).map(cellMarkup).join("")}\n`);
  return `${compassStart}${rows.join("")}</table></nav>\n`;
}
