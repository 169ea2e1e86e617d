// Keeps saved games in the browser: the slots, and the last moment of each play that is under way.
//
// Each play has a key of its own, and a tab writes only to a play that nobody else has moved on. So beginning again, an
// old bookmark or a second tab starts another play, and never overwrites one.

/** @typedef {{ key?: string, save: Save }} StoredPlay A save from a slot, a file or an address has no key. */

const MAX_PLAYS = 5;
const MAX_ENDED_PLAYS = 5;
const FOLDER = new URL(".", location.href).pathname;
/** A game with no id is known by its title and its folder. */
const TITLE_PART = ` of ${JSON.stringify(titlePage.title)} `;
const PREFIX_IN_FOLDER = `advgen in ${JSON.stringify(FOLDER)}${TITLE_PART}`;
const KEY_PREFIX = gameId === undefined ? PREFIX_IN_FOLDER : `advgen game ${JSON.stringify(gameId)} `;
/** This key tells that the game has stored something, and so needs nothing that was stored under other keys. */
const USED_KEY = `${KEY_PREFIX}used`;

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

/** @type {(prefix: string) => string[]} */
function keysWith(prefix) {
  return withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(prefix))) ?? [];
}

/** @type {(key: string) => Save | undefined} */
function readSave(key) {
  const json = withStorage((storage) => JSON.parse(storage.getItem(key) ?? "null"));
  return isSave(json) ? json : undefined;
}

/**
 * Tells whether the browser took the text.
 * @type {(key: string, text: string) => boolean}
 */
function store(key, text) {
  const wasStored = withStorage((storage) => {
    storage.setItem(key, text);
    storage.setItem(USED_KEY, "");
    return true;
  });
  return wasStored ?? false;
}

/** @type {(number: number) => string} */
function slotKey(number) {
  return `${KEY_PREFIX}slot ${number}`;
}

/**
 * The latest comes first.
 * @type {(kind?: "play" | "ended" | "slot") => StoredPlay[]}
 */
function storedPlays(kind = "play") {
  const plays = keysWith(`${KEY_PREFIX}${kind} `).flatMap((key) => {
    const save = readSave(key);
    return save ? [{ key, save }] : [];
  });
  return plays.sort((a, b) => (b.save.time ?? 0) - (a.save.time ?? 0));
}

/**
 * Stores the last moment of a play, and gives its key. Gives nothing if the browser will not take it.
 * @type {(key: string | undefined, save: Save) => string | undefined}
 */
function storePlay(key, save) {
  const own = key !== undefined && isOwn(key) ? key : newKey("play", MAX_PLAYS);
  if (!store(own, JSON.stringify(save))) return undefined;
  claimPlay(own, save);
  return own;
}

/**
 * Notes, for this tab alone, which save it last knew under a play's key.
 * @type {(key: string, save: Save) => void}
 */
function claimPlay(key, { time }) {
  withStorage(() => sessionStorage.setItem(key, String(time)));
}

/** @type {(key: string) => boolean} */
function isOwn(key) {
  const stored = readSave(key);
  return !stored || String(stored.time) === withStorage(() => sessionStorage.getItem(key));
}

/**
 * Removes all but `count` of some plays. The shortest go, since they cost a player the least.
 * @type {(plays: StoredPlay[], count: number) => void}
 */
function keepLongest(plays, count) {
  // A play with no history may be of any length, so the oldest such play is taken to be the longest of all.
  const oldestWithoutSteps = plays.filter(({ save }) => !save.steps).pop();
  /** @type {(play: StoredPlay) => number} */
  const lengthOf = (play) => (play === oldestWithoutSteps ? Number.MAX_SAFE_INTEGER : (play.save.steps?.length ?? 0));
  const surplus = plays.sort((a, b) => lengthOf(b) - lengthOf(a)).slice(count);
  for (const { key = "" } of surplus) withStorage((storage) => storage.removeItem(key));
}

/**
 * Makes room for another play of a kind. The latest one stays in any case.
 * @type {(kind: "play" | "ended", limit: number) => string}
 */
function newKey(kind, limit) {
  keepLongest(storedPlays(kind).slice(1), limit - 2);
  return `${KEY_PREFIX}${kind} ${Math.random().toString(36).slice(2)}`;
}

/**
 * The title page no longer offers a play that has ended, but its bookmarks still need its history.
 * @type {(key: string | undefined, last?: Save) => void}
 */
function endPlay(key, last) {
  const isStored = key !== undefined && isOwn(key);
  const save = last ?? (isStored ? readSave(key) : undefined);
  if (isStored) withStorage((storage) => storage.removeItem(key));
  if (clickCount(save?.steps)) store(newKey("ended", MAX_ENDED_PLAYS), JSON.stringify(save));
}

/**
 * An address with its history, if any stored game came by there.
 * @type {(address: string) => Save}
 */
function saveForAddress(address) {
  for (const { save } of [...storedPlays(), ...storedPlays("slot"), ...storedPlays("ended")]) {
    const part = saveUpTo(save, address);
    if (part) return part;
  }
  return { advgenSave: SAVE_FORMAT, address };
}

/** @type {(prefix: string) => void} */
function copySavesFrom(prefix) {
  for (const key of keysWith(prefix)) store(KEY_PREFIX + key.slice(prefix.length), localStorage.getItem(key) ?? "");
}

/**
 * Takes over what this game has stored under other keys. `isThisGame` tells whether a save began as this game begins.
 * @type {(isThisGame: (save: Save) => Promise<boolean>) => Promise<void>}
 */
async function adoptSaves(isThisGame) {
  if (keysWith(USED_KEY).length) return;
  // The game may have got its id since. With no id, a host such as itch.io may have given it a new folder.
  if (keysWith(PREFIX_IN_FOLDER).length) return copySavesFrom(PREFIX_IN_FOLDER);
  for (const key of keysWith("advgen in ").filter((it) => it.includes(TITLE_PART))) {
    const save = readSave(key);
    if (save && (await isThisGame(save))) return copySavesFrom(key.slice(0, key.indexOf(TITLE_PART) + TITLE_PART.length));
  }
  // The first version of the stored place is a bare address, under the folder and under the title. Any game may have
  // that title, so one with an id goes by its folder alone.
  const titleKeys = gameId === undefined ? [`advgen of ${titlePage.title}`] : [];
  const [address] = [`advgen at ${FOLDER}`, ...titleKeys].flatMap((key) => {
    return withStorage((storage) => storage.getItem(key)) ?? [];
  });
  if (address?.startsWith(START_ADDRESS)) storePlay(undefined, { advgenSave: SAVE_FORMAT, address });
}
