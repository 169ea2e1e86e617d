// The text of one turn of a story, dressed by its tags. This follows `render/story.rs`.

/** @type {(text: string) => string} */
function escapeAttribute(text) {
  return escapeText(text).replace(/"/g, "&quot;");
}

/**
 * Gives a tag's key in lower case, and its value.
 * @type {(tag: string) => [string, string]}
 */
function splitTag(tag) {
  const [key, ...rest] = tag.split(":");
  return [key.trim().toLowerCase(), rest.join(":").trim()];
}

/** @type {(tags: Tag[], keys: string[]) => Tag | undefined} */
function lastTagWith(tags, keys) {
  return tags.filter(({ text }) => keys.includes(splitTag(text)[0])).pop();
}

/**
 * The attributes that tags give a paragraph or a choice.
 * @type {(tags: string[]) => string}
 */
function attributesOf(tags) {
  const parts = tags.map(splitTag).map(([key, value]) => [key.replace(/ /g, "-"), value]);
  const classes = parts.filter(([name]) => name === "class").map(([, value]) => value);
  const attributes = new Map(classes.length ? [["class", classes.join(" ")]] : []);
  for (const [name, value] of parts) {
    const isName = /^[\p{Alphabetic}\p{N}_-]+$/u.test(name) && name !== "class" && name !== "tags";
    if (isName && !attributes.has(`data-${name}`)) attributes.set(`data-${name}`, value);
  }
  if (tags.length) attributes.set("data-tags", tags.join(" # "));
  return [...attributes].map(([name, value]) => ` ${name}="${escapeAttribute(value)}"`).join("");
}

/**
 * The element that a tag stands for, or nothing. `hidden` is the attribute, or nothing.
 * @type {(tag: string, hidden: string) => string}
 */
function elementOf(tag, hidden) {
  const [key, value] = splitTag(tag);
  const address = value.replace(/\\/g, "/");
  const source = escapeAttribute(address);
  /** @type {(more: string) => string} */
  const link = (more) => `<p class="link"${hidden}><a href="${source}"${more}>${escapeText(value)}</a></p>\n`;
  /** @type {(character: string) => string} */
  const encoded = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  const url = address.replace(/[^!-~\u0080-\uffff]|["'<>()&]/g, encoded);
  const elements = new Map([
    ["image", `<img src="${source}" alt=""${hidden}>\n`],
    ["audio", `<audio src="${source}" controls autoplay></audio>\n`],
    ["audioloop", `<audio src="${source}" controls autoplay loop></audio>\n`],
    ["background", `<div class="backdrop" style="background-image:url(${url})"></div>\n`],
    ["link", link("")],
    ["linkopen", link(' target="_blank" rel="noopener"')],
  ]);
  return (value && elements.get(key)) ?? "";
}

/** @type {(told: Narration) => string} */
function storyText({ paragraphs, tags }) {
  const firstShown = lastTagWith(tags, ["clear", "restart"])?.paragraph ?? 0;
  const all = tags.some(({ paragraph }) => paragraph >= paragraphs.length) ? [...paragraphs, ""] : paragraphs;
  const parts = all.map((words, index) => {
    const own = tags.filter(({ paragraph }) => paragraph === index).map(({ text }) => text);
    const hidden = index < firstShown ? " hidden" : "";
    const elements = own.map((tag) => elementOf(tag, hidden)).join("");
    return `${elements}<p${attributesOf(own)}${words ? hidden : " hidden"}>${words}\n`;
  });
  return parts.length ? `<div class="text">\n${parts.join("")}</div>\n` : "";
}

/**
 * The background and the sound that loops. They outlast the page that asks for them.
 * @type {Map<string, Element>}
 */
const lasting = new Map();

/**
 * Moves those two out of a page that is about to show, in place of the earlier ones.
 * @type {(content: DocumentFragment) => void}
 */
function keepLasting(content) {
  for (const selector of [".text > .backdrop", ".text > audio[loop][controls]"]) {
    for (const element of content.querySelectorAll(selector)) {
      element.remove();
      // To ask for the same sound again must not start it afresh.
      if (lasting.get(selector)?.outerHTML === element.outerHTML) continue;
      lasting.get(selector)?.remove();
      lasting.set(selector, element);
      document.querySelector("main")?.after(element);
    }
  }
}

function dropLasting() {
  lasting.forEach((element) => element.remove());
  lasting.clear();
}
