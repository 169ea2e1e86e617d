// A state as the fragment of an address. Players' bookmarks rest on every byte here, so none of it may change.
//
// A state is spelt as lines with a zero byte between them: the vertex, each property held, and each number that
// is not at its start, with a space and its value. Each open variable that is not at its start follows likewise,
// in JSON, and stands for a number of the same name too. A message adds a line of a space, the vertex that tells it,
// a space, and the checksum of its text. An address never holds the text, or a stranger's link could show any HTML.

/** @typedef {{ teller: string, checksum: number }} MessageMark */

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

/** @type {(program: Program, state: State, message?: MessageMark) => string} */
function addressOf(program, state, message) {
  const lines = [state.vertex, ...[...state.properties].sort()];
  const open = new Map();
  for (const { name, start } of program.game.open.variables) {
    const spelling = JSON.stringify(state.open.get(name));
    if (spelling !== JSON.stringify(JSON.parse(start))) open.set(name, spelling);
  }
  for (const { name, start, labels } of program.game.numbers) {
    const value = state.numbers.get(name);
    if (value !== start && !open.has(name)) lines.push(`${name} ${labels ? labels[Number(value)] : value}`);
  }
  for (const name of [...open.keys()].sort()) lines.push(`${name} ${open.get(name)}`);
  if (message) lines.push(` ${message.teller} ${message.checksum}`);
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

/** @type {(program: Program, address: string) => { state: State, message?: MessageMark }} */
function readAddress(program, address) {
  const [vertex, ...lines] = address === START_ADDRESS ? [program.game.start] : spellingIn(address).split("\0");
  const state = freshState(program, vertex);
  let message;
  for (const line of lines) {
    const [name, ...words] = line.split(" ");
    const number = program.numbers.get(name);
    if (words.length === 0) state.properties.add(name);
    else if (name === "") message = { teller: words[0], checksum: Number(words[1]) };
    // A number that the game has lost can matter to nothing.
    else if (number) state.numbers.set(name, valueSpelt(number, words.join(" ")));
    if (words.length && program.openVariables.has(name)) state.open.set(name, openValueSpelt(program, words.join(" ")));
  }
  return { state, message };
}

/** @type {(number: Counter, spelling: string) => bigint} */
function valueSpelt(number, spelling) {
  if (!number.labels && !/^-?\d+$/.test(spelling)) throw new Trouble("outdated");
  const value = BigInt(number.labels ? number.labels.indexOf(spelling) : spelling);
  if (number.isCapped && value > number.high) return number.high;
  if (!admits(number, value)) throw new Trouble("outdated");
  return value;
}

/** @type {(program: Program, spelling: string) => Value} */
function openValueSpelt(program, spelling) {
  try {
    const value = JSON.parse(spelling);
    if (isPossible(program, value)) return value;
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
