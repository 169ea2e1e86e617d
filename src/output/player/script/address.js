// A state as the fragment of an address. Players' bookmarks rest on every byte here, so none of it may change.
//
// A state is spelt as lines with a zero byte between them: the vertex, each property held, and each number with a space
// and its value. Each open variable follows likewise, in JSON, and stands for a number of the same name too. Only what
// is made up, and so has a start that no edit changes, is left out while it is at its start.
//
// A message adds a line of a space, the vertex that tells it, a space, and the checksum of its text. An address never
// holds the text, or a stranger's link could show any HTML. `(luck)` gives outcomes that overrule the seed, and
// `(logic)` the stamp of the game's logic. An address with no stamp is taken on trust.

/**
 * @typedef {{ teller: string, checksum: number }} MessageMark
 * @typedef {{ state: State, message?: MessageMark, script?: number[] }} Addressed
 */

const LOGIC_LINE = "(logic)";
const LUCK_LINE = "(luck)";
/** `Question::MAX_ANSWER_CHARS` is the same. */
const MAX_ANSWER_CHARS = 100;

/** The digit is the version of the spelling. With nothing after it, this is the address of the start. */
const START_ADDRESS = "#1.";

/**
 * This is 32-bit FNV-1a.
 * @type {(text: string) => number}
 */
function checksumOf(text) {
  return new TextEncoder().encode(text).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
}

/**
 * Keeps names from being read at a glance, and is no secret. Doing it twice gives the bytes back.
 * @type {(bytes: Uint8Array, key: number) => Uint8Array}
 */
function scramble(bytes, key) {
  return bytes.map((byte) => byte ^ ((key = Math.imul(key, 1664525) + 1013904223) >>> 24));
}

/** @type {(name: string) => boolean} */
function isWritten(name) {
  return !/[([]/.test(name);
}

/**
 * The numbers and the open variables of a state, each with its value spelt out.
 * @type {(program: Program, state: State) => Map<string, string>}
 */
function spellingsOf({ game }, state) {
  const spellings = new Map();
  for (const { name, start, labels } of game.numbers) {
    const value = state.numbers.get(name);
    if (labels) spellings.set(name, labels[Number(value)]);
    else if (value !== 0n || start !== 0n || isWritten(name)) spellings.set(name, String(value));
  }
  for (const { name, start } of game.open.variables) {
    const spelling = JSON.stringify(state.open.get(name));
    if (isWritten(name) || spelling !== JSON.stringify(JSON.parse(start))) spellings.set(name, spelling);
  }
  return spellings;
}

/** @type {(program: Program, addressed: Addressed) => string} */
function addressOf(program, { state, message, script }) {
  const lines = [state.vertex, ...[...state.properties].sort()];
  for (const [name, spelling] of spellingsOf(program, state)) lines.push(`${name} ${spelling}`);
  if (message) lines.push(` ${message.teller} ${message.checksum}`);
  if (script?.length) lines.push(`${LUCK_LINE} ${script}`);
  lines.push(`${LOGIC_LINE} ${program.files.logic}`);
  const spelling = lines.join("\0");
  const checksum = checksumOf(spelling);
  let bytes = String.fromCharCode(...[24, 16, 8, 0].map((shift) => (checksum >>> shift) & 255));
  for (const byte of scramble(new TextEncoder().encode(spelling), checksum)) bytes += String.fromCharCode(byte);
  return START_ADDRESS + btoa(bytes).replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");
}

/** @type {(address: string) => string} */
function spellingIn(address) {
  const digits = address.slice(START_ADDRESS.length);
  if (address.startsWith(START_ADDRESS) && /^[\w-]{6,}$/.test(digits) && digits.length % 4 !== 1) {
    const bytes = Uint8Array.from(atob(digits.replace(/-/g, "+").replace(/_/g, "/")), (byte) => byte.charCodeAt(0));
    const checksum = new DataView(bytes.buffer).getUint32(0);
    const spelling = new TextDecoder().decode(scramble(bytes.subarray(4), checksum));
    if (checksumOf(spelling) === checksum) return spelling;
  }
  throw new Trouble("damaged");
}

/** @type {(address: string) => string[]} */
function linesIn(address) {
  return address === START_ADDRESS ? [] : spellingIn(address).split("\0");
}

/**
 * Whether an address means what it meant when it was made.
 * @type {(program: Program, address: string) => boolean}
 */
function isTrusted(program, address) {
  const stamp = linesIn(address).find((line) => line.startsWith(`${LOGIC_LINE} `));
  return stamp === undefined || stamp === `${LOGIC_LINE} ${program.files.logic}`;
}

/** @type {(program: Program, address: string) => Addressed} */
function readAddress(program, address) {
  const { renames } = program;
  const [vertex, ...lines] = linesIn(address);
  /** @type {Addressed} */
  const addressed = { state: freshState(program, vertex === undefined ? program.game.start : renames.vertex(vertex)) };
  for (const line of lines) {
    const [name, ...words] = line.split(" ");
    if (words.length === 0) addressed.state.properties.add(renames.variable(name));
    else if (name === "") addressed.message = { teller: renames.vertex(words[0]), checksum: Number(words[1]) };
    else if (name === LUCK_LINE) addressed.script = words[0].split(",").map(Number);
    else setSpelt(program, addressed.state, name, words.join(" "));
  }
  return addressed;
}

/**
 * Gives a number or an open variable its value. One that the game has lost can matter to nothing.
 * @type {(program: Program, state: State, oldName: string, spelling: string) => void}
 */
function setSpelt(program, state, oldName, spelling) {
  const name = program.renames.variable(oldName);
  const number = program.numbers.get(name);
  if (number) state.numbers.set(name, valueSpelt(program, number, spelling));
  if (program.openVariables.has(name)) state.open.set(name, openValueSpelt(program, name, spelling));
}

/** @type {(program: Program, number: Counter, spelling: string) => bigint} */
function valueSpelt({ renames }, number, spelling) {
  if (!number.labels && !/^-?\d+$/.test(spelling)) throw new Trouble("outdated");
  const value = BigInt(number.labels ? number.labels.findIndex((label) => renames.areSame(label, spelling)) : spelling);
  if (number.isCapped && value > number.high) return number.high;
  if (!admits(number, value)) throw new Trouble("outdated");
  return value;
}

/** @type {(program: Program, name: string, spelling: string) => Value} */
function openValueSpelt(program, name, spelling) {
  const start = JSON.parse(program.openVariables.get(name)?.start ?? "null");
  try {
    const value = JSON.parse(spelling);
    // What a player types is always shown as text, so it may be anything.
    const isTyped = program.game.open.typed.includes(name);
    if (value === start || (isTyped ? typeof value === "string" : isPossible(program, value))) return value;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new Trouble("outdated");
}

/**
 * Whether some JSON is a value that the game can have.
 * @type {(program: Program, json: unknown) => boolean}
 */
function isPossible(program, json) {
  if (typeof json === "string") return isBuiltByGame(program, json);
  if (typeof json === "number") return Number.isInteger(json) && Math.abs(json) <= WIDE_LIMIT;
  if (typeof json !== "object" || json === null) return true;
  if (Array.isArray(json)) return json.every((inner) => isPossible(program, inner));
  const [[kind, content] = [], other] = Object.entries(json);
  if (other) return false;
  if (kind === "float") return typeof content === "number";
  if (kind === "place") return program.game.open.places.includes(content);
  if (!Array.isArray(content)) return false;
  if (kind === "types") return content.every((name) => program.lists.types.has(name));
  return kind === "items" && content.length > 0 && content.every((name) => program.lists.entries.has(name));
}

/**
 * Text is shown as HTML. So an address may hold only text that is made of the author's own strings, of the names of
 * items and places, and of numbers.
 * @type {(program: Program, text: string) => boolean}
 */
function isBuiltByGame({ game, lists }, text) {
  const items = [...lists.entries.values()].map(({ name }) => name);
  const places = game.open.places.map((place) => show({ place }, lists));
  const parts = [...game.open.fragments, ...items, ...places, "true", "false", "e+", "e-", ...`0123456789-., \n${GLUE}`];
  const canEnd = new Set([0]);
  for (let start = 0; start < text.length; start += 1) {
    if (!canEnd.has(start)) continue;
    for (const part of parts) if (text.startsWith(part, start)) canEnd.add(start + part.length);
  }
  return canEnd.has(text.length);
}
