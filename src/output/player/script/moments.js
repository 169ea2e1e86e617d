// A play as a chain of moments, and the moves that lead from one to the next.

/**
 * @typedef {object} Moment
 * @property {Turn} turn
 * @property {number} text This stands for all that the player has just read.
 * @property {Step[]} [steps] A play that has gone on from a bare address has no history.
 * @property {Lasting} lasting
 * @property {Moment} [before] Undoing leads here. A moment from a save may lack this, and yet have steps.
 * @property {Moment} [above] This one's text stands above, if earlier text stays.
 * @property {string} [chosen] These are the words of the link that has led here.
 */

/** A step keeps the marks of this many builds. */
const MARKED_BUILDS = 4;

/** @type {(turn: Turn, earlier?: number[]) => number[]} */
function marksOf(turn, earlier = []) {
  const own = checksumOf(turn.address);
  if (earlier.includes(own)) return earlier;
  const onward = turn.isMessage ? checksumOf(turnAfterMessage(turn).address) : own;
  return [...earlier, own, onward].slice(-2 * MARKED_BUILDS);
}

/**
 * A moment that has no past.
 * @type {(turn: Turn) => Moment}
 */
function momentAt(turn) {
  return { turn, text: checksumOf(textOf(turn)), lasting: lastingAfter(undefined, turn.told.tags) };
}

/**
 * The state in which a play began. A value that the game can no longer have gives way to its present start.
 * @type {(program: Program, opening?: Opening) => State}
 */
function startOf(program, opening) {
  const state = freshState(program, program.game.start);
  for (const [name, spelling] of opening?.starts ?? []) unlessFault(() => setSpelt(program, state, name, spelling));
  if (opening && state.numbers.has(SEED)) state.numbers.set(SEED, BigInt(opening.seed) % SEED_MODULUS);
  drawSeed(state);
  return state;
}

/**
 * Begins a new play, or an old one again.
 * @type {(program: Program, old?: Step) => Promise<Moment>}
 */
async function begin(program, old) {
  const state = startOf(program, old?.opening);
  const isPlain = areSameState(state, freshState(program, program.game.start));
  /** @type {(script: number[]) => string} */
  const addressWith = (script) => (isPlain ? START_ADDRESS : addressOf(program, { state, script }));
  const rolls = old?.opening?.rolls ?? [];
  let turn = await turnWithRolls(program, rolls, addressWith);
  if (!areSameDice(rolls, turn.rolls)) turn = await turnAt(program, addressWith([]));
  const starts = [...spellingsOf(program, state)].filter(([name]) => isWritten(name) && program.numbers.has(name));
  const opening = { seed: Number(state.numbers.get(SEED) ?? 0n), starts, rolls: turn.rolls };
  return { ...momentAt(turn), steps: [{ opening, marks: marksOf(turn, old?.marks) }] };
}

/**
 * Goes on from a message's own page. That is no step.
 * @type {(moment: Moment) => Moment}
 */
function pastMessage(moment) {
  if (!moment.turn.isMessage) return moment;
  return { ...moment, turn: turnAfterMessage(moment.turn), above: moment, chosen: undefined };
}

/** @type {(from: Moment, made: Made, marks?: number[]) => Moment} */
function afterClick(from, { click, turn }, marks) {
  return {
    turn,
    text: click.after,
    steps: from.steps && [...from.steps, { click, marks: marksOf(turn, marks) }],
    lasting: lastingAfter(from.lasting, turn.told.tags),
    before: from,
    above: lastTagWith(turn.told.tags, ["clear"]) ? undefined : from,
    chosen: click.words,
  };
}

/** @type {(from: Moment, position: number) => Promise<Moment>} */
async function choose(from, position) {
  const made = await makeClick(from, position);
  if (made.turn.isRestart) return { ...(await begin(from.turn.program)), before: from };
  return afterClick(from, made);
}

/**
 * Gives a variable what the player has typed, unless the game no longer asks for it.
 * @type {(from: Moment, answer: Answer, marks?: number[]) => Promise<Moment>}
 */
async function afterAnswer(from, answer, marks) {
  const { program, address } = from.turn;
  const name = program.renames.variable(answer.name);
  if (!program.game.open.typed.includes(name)) return from;
  const text = [...answer.text.replace(/\p{Cc}/gu, " ")].slice(0, MAX_ANSWER_CHARS).join("");
  // No logic reads or sets typed text, so the way to the page is the same with the answer as without.
  const addressed = readAddress(program, address);
  addressed.state.open.set(name, text);
  const turn = await turnAt(program, addressOf(program, addressed));
  const steps = from.steps && [...from.steps, { answer: { name, text }, marks: marksOf(turn, marks) }];
  return { ...from, turn, steps };
}

/**
 * Plays a history again, as far as it holds. With the same logic a position is enough to find a link, however its words
 * have changed.
 * @type {(program: Program, steps: Step[], isSameLogic: boolean) => Promise<{ moment: Moment, isWhole: boolean }>}
 */
async function replay(program, [first, ...later], isSameLogic) {
  let moment = await begin(program, first);
  for (const { click, answer, marks } of later) {
    const from = pastMessage(moment);
    if (answer) moment = await afterAnswer(from, answer, marks);
    if (!click) continue;
    let made = await repeatClick(from, click);
    if (!made && isSameLogic && !(await isDisplaced(from, click))) made = await tryClick(from, click.position, click.rolls);
    if (made) moment = afterClick(from, made, marks);
    // A click that changed nothing is not missed.
    else if (!click.isIdle) return { moment: from, isWhole: false };
  }
  return { moment, isWhole: true };
}

/** @type {(steps: Step[] | undefined) => number} */
function clickCount(steps) {
  return steps?.filter(({ click }) => click).length ?? 0;
}

/** @type {(moment: Moment) => boolean} */
function canUndo({ before, steps }) {
  return before !== undefined || clickCount(steps) > 0;
}

/** @type {(moment: Moment) => Promise<Moment>} */
async function undo(moment) {
  if (moment.before || !moment.steps) return moment.before ?? moment;
  const replayed = await replay(moment.turn.program, moment.steps, true);
  return replayed.moment.before ?? moment;
}
