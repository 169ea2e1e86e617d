// What a saved game holds, and where it puts a player in a game that may have been edited since.

/**
 * Storage and files hold these fields by name.
 * @typedef {object} Save
 * @property {number} advgenSave This is the version of the format.
 * @property {string} address
 * @property {number} [build] A save from the present build needs no replay.
 * @property {Step[]} [steps]
 * @property {boolean} [isReading] The page of the last step's message is on show.
 * @property {number} [firstVisit] A bookmark may have been made as early as this step. This field is never stored.
 * @property {number} [text]
 * @property {Lasting} [lasting]
 * @property {string} [summary] These few words tell a player where the save is.
 * @property {number} [time]
 *
 * @typedef {Trouble["kind"] | "changed" | "rewound" | "storage" | "not-a-save" | "other-game"} Notice
 * @typedef {{ moment: Moment, notice?: Notice }} Restored
 */

const SAVE_FORMAT = 1;
const MAX_SUMMARY_CHARS = 60;

/** @type {(turn: Turn) => string} */
function summaryOf(turn) {
  const characters = [...(turn.page.heading.trim() || textOf(turn))];
  return characters.slice(0, MAX_SUMMARY_CHARS).join("") + (characters.length > MAX_SUMMARY_CHARS ? "…" : "");
}

/** @type {(moment: Moment) => Save} */
function saveOf({ turn, text, steps, lasting }) {
  const { address, program, isMessage } = turn;
  const summary = summaryOf(turn);
  return { advgenSave: SAVE_FORMAT, address, build: program.build, steps, isReading: isMessage, text, lasting, summary, time: Date.now() };
}

/**
 * Whether some JSON, which may come from anywhere, has the shape of a save.
 * @type {(json: any) => json is Save}
 */
function isSave(json) {
  /** @type {(list: any, isElement: (element: any) => boolean) => boolean} */
  const isListOf = (list, isElement) => Array.isArray(list) && list.every(isElement);
  /** @type {(value: unknown) => boolean} */
  const isText = (value) => typeof value === "string";
  /** @type {(rolls: any) => boolean} */
  const areRolls = (rolls) => isListOf(rolls ?? [], (roll) => Number.isInteger(roll?.outcome));
  /** @type {(it: any) => boolean} */
  const isOpening = (it) => {
    return Number.isSafeInteger(it?.seed) && it.seed >= 0 && areRolls(it.rolls) && isListOf(it.starts, (pair) => isListOf(pair, isText));
  };
  /** @type {(step: any) => boolean} */
  const isMove = ({ click, answer }) => {
    if (answer) return [answer.name, answer.text].every(isText);
    return [click?.place, click?.words, click?.label ?? ""].every(isText) && Number.isInteger(click.position) && areRolls(click.rolls);
  };
  if (json?.advgenSave !== SAVE_FORMAT || !isText(json.address)) return false;
  if (json.steps === undefined) return true;
  return isListOf(json.steps, (step) => Array.isArray(step?.marks)) && isOpening(json.steps[0]?.opening) && json.steps.slice(1).every(isMove);
}

/**
 * The part of a save's history that last led to an address, if the play came by there.
 * @type {(save: Save, address: string) => Save | undefined}
 */
function saveUpTo({ steps = [] }, address) {
  const mark = checksumOf(address);
  const visits = steps.map(({ marks }) => marks.includes(mark));
  const last = visits.lastIndexOf(true);
  if (last < 0) return undefined;
  const isReading = steps[last].marks.lastIndexOf(mark) % 2 === 0;
  return { advgenSave: SAVE_FORMAT, address, steps: steps.slice(0, last + 1), isReading, firstVisit: visits.indexOf(true) };
}

/**
 * `needsPast` asks for the earlier moments too, which only a replay gives.
 * @type {(program: Program, save: Save, needsPast: boolean) => Promise<Restored>}
 */
async function restore(program, save, needsPast) {
  const isSameLogic = isTrusted(program, save.address);
  if (!save.steps || (save.build === program.build && !needsPast)) {
    const turn = await turnAt(program, save.address);
    if (turn.isRestart) return { moment: await begin(program) };
    const bare = momentAt(turn);
    const moment = { ...bare, steps: save.steps, text: save.text ?? bare.text, lasting: save.lasting ?? bare.lasting };
    return { moment, notice: isSameLogic ? undefined : "changed" };
  }
  const { moment, isWhole } = await replay(program, save.steps, isSameLogic);
  if (!isWhole) return { moment, notice: "rewound" };
  // A play keeps the first values that it began with, though the proof no longer covers them.
  const opening = save.steps[0].opening;
  const hasOldStarts = opening && !areSameState(startOf(program, opening), startOf(program, { ...opening, starts: [] }));
  const isInDoubt = !isSameLogic && (hasOldStarts || (await haveVisitsParted(save, moment)));
  return { moment: save.isReading ? moment : pastMessage(moment), notice: isInDoubt ? "changed" : undefined };
}

/**
 * Whether the first and the last visit to a bookmark's address now lead to different states.
 * @type {(save: Save, last: Moment) => Promise<boolean>}
 */
async function haveVisitsParted({ steps = [], firstVisit = steps.length }, last) {
  if (firstVisit + 1 >= steps.length) return false;
  const first = await replay(last.turn.program, steps.slice(0, firstVisit + 1), false);
  return !areSameState(first.moment.turn.state, last.turn.state);
}
