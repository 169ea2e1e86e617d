// The text of one turn of a story, dressed by its tags. This follows `render/story.rs`.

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
 * The element that a tag stands for within the page, or nothing. `hidden` is the attribute, or nothing.
 * @type {(tag: string, hidden: string) => string}
 */
function elementOf(tag, hidden) {
  const [key, value] = splitTag(tag);
  const source = escapeAttribute(mediaAddress(value));
  /** @type {(more: string) => string} */
  const link = (more) => `<p class="link"${hidden}><a href="${source}"${more}>${escapeText(value)}</a></p>\n`;
  const elements = new Map([
    ["image", `<img src="${source}" alt=""${hidden}>\n`],
    ["audio", `<audio src="${source}" controls autoplay></audio>\n`],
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
 * The sounds of a level, whose only tags those are. They play with no control.
 * @type {(tags: Tag[]) => string}
 */
function soundsMarkup(tags) {
  const sounds = tags.map(({ text }) => splitTag(text)).filter(([key]) => key === "audio");
  return sounds.map(([, value]) => `<audio src="${escapeAttribute(mediaAddress(value))}" autoplay></audio>\n`).join("");
}

/** @type {(value: string) => string} */
function mediaAddress(value) {
  return value.replace(/\\/g, "/");
}

/**
 * The addresses of the music and of the background, which outlast the page that asks for them.
 * @typedef {{ music: string, backdrop: string }} Lasting
 */

/** @type {(before: Lasting | undefined, tags: Tag[]) => Lasting} */
function lastingAfter(before, tags) {
  /** @type {(key: string) => string | undefined} */
  const latest = (key) => {
    const tag = lastTagWith(tags, [key]);
    return tag && mediaAddress(splitTag(tag.text)[1]);
  };
  return { music: latest("audioloop") ?? before?.music ?? "", backdrop: latest("background") ?? before?.backdrop ?? "" };
}
