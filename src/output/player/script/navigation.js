// Keeps the document, its address, the browser's history and the stored play in step.

/**
 * What one entry of the browser's history knows.
 * @typedef {{ save: Save, playKey?: string, scroll?: number }} Entry
 */

/** In milliseconds. Browsers limit how often an entry of their history may be replaced. */
const SCROLL_DELAY = 400;

/** @type {Program | undefined} */
let currentProgram;
/** @type {Moment | undefined} */
let current;
/**
 * The key under which the current play is stored, once it is.
 * @type {string | undefined}
 */
let playKey;
/** The address whose page shows, which is empty for the title page. */
let shownAddress = "";
/** Each move takes a number, so that a slow one cannot overwrite a later one. */
let moveCount = 0;
/** @type {number | undefined} */
let scrollTimer;

/** This tells the menu that there is another page on show. */
const pageEvents = new EventTarget();

/** @type {(error: unknown) => Trouble["kind"]} */
function kindOf(error) {
  if (error instanceof Trouble) return error.kind;
  console.error(error);
  return "fault";
}

/**
 * A deploy removes old levels and adds new vertexes, so trouble is a reason to try the site's latest build.
 * @template T
 * @param {(program: Program) => Promise<T>} work
 * @returns {Promise<T>}
 */
async function withProgram(work) {
  const program = (currentProgram ??= await Program.latest());
  try {
    return await work(program);
  } catch (error) {
    if (!(error instanceof Trouble) || error.kind === "fault" || error.kind === "damaged") throw error;
    const latest = await Program.latest();
    if (latest.build === program.build) throw error;
    return work((currentProgram = latest));
  }
}

/** @type {(save: Save) => Promise<Restored>} */
function restoreLatest(save) {
  return withProgram((program) => restore(program, save, keepsEarlierText));
}

/**
 * Does some work on the current moment, which is first carried over if the site has a new build.
 * @type {(work: (moment: Moment) => Promise<Restored>) => () => Promise<Restored>}
 */
function fromCurrent(work) {
  const from = current;
  return () => {
    return withProgram(async (program) => {
      if (!from) return fail();
      if (from.turn.program === program) return work(from);
      const restored = await restore(program, saveOf(from), keepsEarlierText);
      return restored.notice ? restored : work(restored.moment);
    });
  };
}

/**
 * The preview and an author's scripts may keep things of their own in the same state.
 * @type {(entry: Entry, address?: string) => void}
 */
function keepEntry(entry, address) {
  try {
    history.replaceState({ ...history.state, advgenPlayer: entry }, "", address);
  } catch {
    // Some browsers refuse this to a very fast player. The address alone still gives the page.
  }
}

function keepScroll() {
  clearTimeout(scrollTimer);
  /** @type {Entry | undefined} */
  const entry = history.state?.advgenPlayer;
  if (entry && location.hash === shownAddress && (entry.scroll ?? 0) !== scrollY) keepEntry({ ...entry, scroll: scrollY });
}

function keepScrollSoon() {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(keepScroll, SCROLL_DELAY);
}

/** @type {(restored: Restored | undefined) => void} */
function setCurrent(restored) {
  current = restored?.moment;
  shownAddress = location.hash;
  if (current) displayMoment(current);
  if (restored?.notice) showNotice(restored.notice);
  pageEvents.dispatchEvent(new Event("change"));
}

/**
 * Stores a play that has begun and is not over. Gives false if the browser refuses.
 * @type {(moment: Moment, save: Save) => boolean}
 */
function autosave(moment, save) {
  if (isEnding(moment.turn)) endPlay(playKey, save);
  if (isEnding(moment.turn) || (moment.steps && !clickCount(moment.steps))) return true;
  const key = storePlay(playKey, save);
  playKey = key ?? playKey;
  return key !== undefined;
}

/**
 * Moves the player on. The address changes only once its page is ready, so any trouble leaves the player in place.
 * `play` is the stored play that the move goes on with, if it leaves the current one. `{}` stands for a new play.
 * @type {(work: () => Promise<Restored>, play?: Partial<StoredPlay>) => Promise<void>}
 */
async function move(work, play) {
  const number = ++moveCount;
  showLoading(true);
  try {
    const restored = await work();
    if (number !== moveCount) return;
    const { moment, notice } = restored;
    const hasRestarted = moment.steps !== undefined && !clickCount(moment.steps) && moment.before !== undefined;
    if (hasRestarted) endPlay(playKey);
    if (play || hasRestarted) playKey = play?.key;
    if (play?.key && play.save) claimPlay(play.key, play.save);
    // A save that no longer fits is left as it is, since a later edit may make it fit again.
    if (notice) playKey = undefined;

    const save = saveOf(moment);
    const hasFailedToStore = !notice && !autosave(moment, save);
    keepScroll();
    location.hash = moment.turn.address;
    keepEntry({ save, playKey });
    setCurrent(restored);
    if (hasFailedToStore) warnOfStorage();
  } catch (error) {
    // If a link of the game itself leads nowhere, no save is to blame.
    if (number === moveCount) showNotice(kindOf(error) === "outdated" && !play ? "fault" : kindOf(error));
  } finally {
    if (number === moveCount) showLoading(false);
  }
}

function beginAgain() {
  return move(async () => ({ moment: await withProgram(begin) }), {});
}

/** @type {(play: StoredPlay) => Promise<void>} */
function resumePlay(play) {
  return move(() => restoreLatest(play.save), play);
}

/**
 * Gives the page's variables what stands in their fields.
 * @type {(moment: Moment) => Promise<Moment>}
 */
async function withAnswers(moment) {
  for (const field of main.querySelectorAll(".ask input")) {
    const text = field instanceof HTMLInputElement ? field.value.trim() : "";
    if (text) moment = await afterAnswer(moment, { name: field.getAttribute("name") ?? "", text });
  }
  return moment;
}

/** @type {(turn: Turn, position: number) => Promise<void>} */
function followChoice(shown, position) {
  return move(
    fromCurrent(async (from) => {
      const { program } = from.turn;
      let own = /** @type {number | undefined} */ (position);
      if (program !== shown.program) {
        const found = findByName(from.turn, { words: wordsOfLinks(shown.page)[position], label: shown.page.links[position].link.name });
        own = found ?? (program.files.logic === shown.program.files.logic ? position : undefined);
      }
      return own === undefined ? { moment: from, notice: "rewound" } : { moment: await choose(await withAnswers(from), own) };
    }),
  );
}

/**
 * Shows a state that the address bar names, after Back, Forward, a reload or a bookmark. That is no move, so nothing is stored.
 * @type {(address: string) => Promise<void>}
 */
async function followAddress(address) {
  const number = ++moveCount;
  /** @type {Entry | undefined} */
  const entry = history.state?.advgenPlayer;
  // The title page must not show meanwhile, or a click on it would begin again.
  if (!current) displayWithoutGame([]);
  showLoading(true);
  try {
    const save = entry?.save.address === address ? entry.save : saveForAddress(address);
    const restored = address === START_ADDRESS ? { moment: await withProgram(begin) } : await restoreLatest(save);
    if (number !== moveCount) return;
    playKey = restored.notice ? undefined : entry?.playKey;
    if (!restored.notice) keepEntry({ ...entry, save: saveOf(restored.moment) }, restored.moment.turn.address);
    setCurrent(restored);
    if (entry?.scroll !== undefined && !restored.notice) scrollTo({ top: entry.scroll, behavior: "instant" });
  } catch (error) {
    if (number !== moveCount) return;
    displayWithoutGame([fromTemplate(kindOf(error)), fromTemplate("restart")].filter((part) => part !== undefined));
    setCurrent(undefined);
  } finally {
    if (number === moveCount) showLoading(false);
  }
}
