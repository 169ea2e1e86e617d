// A state as the fragment of an address. Players' bookmarks rest on every byte here, so none of it may change.
//
// A state is spelt as lines with a zero byte between them: the vertex, each property held, and each number that
// is not at its start, with a space and its value. A message adds a line of a space, the vertex that tells it,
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
  for (const { name, start, labels } of program.game.numbers) {
    const value = state.numbers.get(name);
    if (value !== start) lines.push(`${name} ${labels ? labels[Number(value)] : value}`);
  }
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
  }
  return { state, message };
}

/** @type {(number: Counter, spelling: string) => bigint} */
function valueSpelt({ low, high, labels }, spelling) {
  const value = labels ? BigInt(labels.indexOf(spelling)) : /^-?\d+$/.test(spelling) ? BigInt(spelling) : low - 1n;
  if (value < low || value > high) throw new Trouble("outdated");
  return value;
}
