// Records a click, and finds its link again in a game that may have been edited. This follows `tools/history`, whose
// `steps.rs` says what each field of a step is for.

/**
 * @typedef {{ seed: number, starts: [string, string][], rolls: Roll[] }} Opening
 * @typedef {{ name: string, text: string }} Answer
 *
 * @typedef {object} Click
 * @property {string} place
 * @property {string} words
 * @property {string} [label]
 * @property {number} position
 * @property {true} [hasTwin]
 * @property {true} [isIdle]
 * @property {number} before
 * @property {number} after
 * @property {number} outcome
 * @property {number} context
 * @property {Roll[]} [rolls]
 *
 * @typedef {object} Step A history starts with an opening, and has no other.
 * @property {Opening} [opening]
 * @property {Click} [click]
 * @property {Answer} [answer]
 * @property {number[]} marks These are the checksums of the addresses that the step has led to in its last few builds.
 *   They come in pairs: the address of the step itself, and that of the page after its message.
 *
 * @typedef {{ turn: Turn, text: number }} Scene `text` stands for all that the player has just read.
 * @typedef {{ click: Click, turn: Turn }} Made
 */

/** @type {(html: string) => string} */
function plainText(html) {
  let text = html;
  if (/[<&]/.test(html)) {
    // Nothing in a template runs or loads.
    const template = document.createElement("template");
    template.innerHTML = html;
    text = template.content.textContent ?? "";
  }
  return text.trim().replace(/\s+/g, " ");
}

/** @type {(inlines: Inline[]) => string} */
function wordsIn(inlines) {
  return inlines.filter((inline) => typeof inline === "string").join("");
}

/** @type {(page: Page) => string[]} */
function wordsOfLinks({ links, text }) {
  return links.map(({ modifier, label }) => {
    const start = text.findIndex((inline) => typeof inline === "object" && "start" in inline && inline.start === modifier);
    if (start < 0) return plainText(label);
    const end = text.findIndex((inline, at) => at > start && typeof inline === "object");
    return plainText(wordsIn(text.slice(start, end)));
  });
}

/** @type {(turn: Turn) => string} */
function textOf({ told, page }) {
  return plainText([...told.paragraphs, wordsIn(page.text)].join("\n"));
}

/**
 * The author's own variables that differ between two turns.
 * @type {(from: Turn, to: Turn) => string[]}
 */
function changesBetween(from, to) {
  const [before, after] = [from, to].map(({ program, state }) => {
    const values = [...spellingsOf(program, state)].filter(([name]) => isWritten(name));
    return new Set([...[...state.properties].filter(isWritten), ...values.map((pair) => pair.join(" "))]);
  });
  return [...before, ...after].filter((value) => before.has(value) !== after.has(value)).sort();
}

/** @type {(from: Scene, position: number, to: Turn) => Click} */
function recordClick({ turn, text }, position, to) {
  const { link } = turn.page.links[position];
  const others = wordsOfLinks(turn.page);
  const [words] = others.splice(position, 1);
  const pageText = plainText(wordsIn(turn.page.text));
  const textAfter = textOf(to);
  const sequel = textAfter.startsWith(words) ? textAfter.slice(words.length) : textAfter;
  const outcome = [sequel, ...changesBetween(turn, to)];
  const context = [...others.sort(), link.isInText ? pageText.replace(words, "") : pageText, ...outcome];
  return {
    place: writtenName(turn.state.vertex),
    words,
    label: link.name,
    position,
    hasTwin: others.includes(words) || undefined,
    isIdle: areSameState(turn.state, to.state) || undefined,
    before: text,
    after: checksumOf(textAfter),
    outcome: checksumOf(outcome.join("\0")),
    context: checksumOf(context.join("\0")),
    rolls: to.rolls.length ? to.rolls : undefined,
  };
}

/**
 * Gives the turn at an address in which the dice fall as they once did. The address holds their outcomes only if its
 * seed does not give them.
 * @type {(program: Program, rolls: Roll[], addressWith: (script: number[]) => string) => Promise<Turn>}
 */
async function turnWithRolls(program, rolls, addressWith) {
  const script = rolls.map(({ outcome }) => outcome);
  const turn = await turnAt(program, addressWith([]));
  const isAsBefore = turn.rolls.every(({ outcome }, index) => outcome === (script[index] ?? outcome));
  return isAsBefore ? turn : turnAt(program, addressWith(script));
}

/** @type {(old: Roll[], now: Roll[]) => boolean} */
function areSameDice(old, now) {
  return old.every(({ sides }, index) => sides === (now[index]?.sides ?? sides));
}

/** @type {(from: Scene, position: number, rolls?: Roll[]) => Promise<Made>} */
async function makeClick(from, position, rolls = []) {
  const choice = from.turn.page.links[position] ?? fail();
  const turn = await turnWithRolls(from.turn.program, rolls, (script) => linkAddress(from.turn, choice, script));
  return { click: recordClick(from, position, turn), turn };
}

/**
 * Gives nothing if the game has a fault on the way.
 * @type {(from: Scene, position: number, rolls?: Roll[]) => Promise<Made | undefined>}
 */
async function tryClick(from, position, rolls) {
  try {
    return await makeClick(from, position, rolls);
  } catch (error) {
    if (error instanceof Trouble && error.kind !== "offline") return undefined;
    throw error;
  }
}

/**
 * Follows each link of the page in turn.
 * @type {(from: Scene, rolls?: Roll[]) => Promise<Made[]>}
 */
async function eachClick(from, rolls) {
  const all = await Promise.all(from.turn.page.links.map((_, position) => tryClick(from, position, rolls)));
  return all.filter((made) => made !== undefined);
}

/**
 * Whether what a click led to now follows only links at other positions.
 * @type {(from: Scene, old: Click) => Promise<boolean>}
 */
async function isDisplaced(from, old) {
  const alike = (await eachClick(from, old.rolls)).filter(({ click }) => click.outcome === old.outcome);
  return alike.length > 0 && alike.every(({ click }) => click.position !== old.position);
}

/**
 * The position of the one link that has a click's label or its words.
 * @type {(turn: Turn, old: Pick<Click, "words" | "label" | "hasTwin">) => number | undefined}
 */
function findByName({ program, page }, { words, label, hasTwin }) {
  const byWords = wordsOfLinks(page).flatMap((own, position) => (own === words ? [position] : []));
  const byLabel = page.links.flatMap(({ link }, position) => {
    return link.name && label && program.renames.areSame(link.name, label) ? [position] : [];
  });
  if (byLabel.length === 1) return !byWords.length || byWords.includes(byLabel[0]) ? byLabel[0] : undefined;
  return byWords.length === 1 && !hasTwin ? byWords[0] : undefined;
}

/** @type {(old: Click, now: Click) => boolean} */
function isOutOfStep(old, now) {
  const isOnOtherPage = now.before !== old.before && old.before !== old.after;
  return isOnOtherPage && (now.before === old.after || now.after === old.before);
}

/**
 * Makes an old click again. Gives nothing unless its own link is on the page.
 * @type {(from: Scene, old: Click) => Promise<Made | undefined>}
 */
async function repeatClick(from, old) {
  const { program, state } = from.turn;
  if (!program.renames.areSame(writtenName(state.vertex), old.place)) return undefined;
  const position = findByName(from.turn, old);
  if (position === undefined) {
    const alike = (await eachClick(from, old.rolls)).filter(({ click }) => click.context === old.context);
    return alike.length > 1 ? alike.find(({ click }) => click.position === old.position) : alike[0];
  }
  const made = await tryClick(from, position, old.rolls);
  if (!made) return undefined;
  return areSameDice(old.rolls ?? [], made.turn.rolls) && !isOutOfStep(old, made.click) ? made : undefined;
}
