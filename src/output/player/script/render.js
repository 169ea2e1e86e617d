// Turns an address into a finished page, with the address of each link worked out.

/**
 * @typedef {object} Rendered
 * @property {string} address This differs from the address that was asked for if that had no seed yet.
 * @property {string} title
 * @property {string} classes
 * @property {string} html
 * @property {boolean} [isEnding]
 * @property {boolean} [isRestart]
 */

/** A link whose effects fail has this address. */
const FAULT_ADDRESS = `${START_ADDRESS}fault`;

/**
 * A link may lead to a transient state. The rest of the way is gone when it is followed, since that may need other levels.
 * @type {(program: Program, state: State, choice: Choice) => string}
 */
function linkAddress(program, state, choice) {
  const next = copyOf(state);
  step(program, next, choice);
  const text = plainRun(choice.link.message, next);
  return addressOf(program, next, text === undefined ? undefined : { teller: state.vertex, checksum: checksumOf(text) });
}

/**
 * Gives nothing if the message has been reworded since its address was made.
 * @type {(program: Program, message: MessageMark, arrival: State) => Promise<string | undefined>}
 */
async function findMessage(program, { teller, checksum }, arrival) {
  for (const { link } of (await program.vertex(teller))?.groups.flat().flatMap(([modifiers]) => modifiers) ?? []) {
    const text = unlessFault(() => plainRun(link?.message, arrival));
    if (text !== undefined && checksumOf(text) === checksum) return text;
  }
  return undefined;
}

/** @type {(program: Program, address: string) => Promise<Rendered>} */
async function render(program, address) {
  if (address === FAULT_ADDRESS) throw new Trouble("fault");
  const { game } = program;
  const { state, message: mark } = readAddress(program, address);
  // A vertex may have lost its actions since the address was made.
  if (!(await program.vertex(state.vertex))) state.vertex = state.vertex.replace("(arrival)", "");
  const isStart = state.vertex === game.start;
  // The seed goes into the address, so that a reload does not throw the dice again.
  if (drawSeed(state)) address = addressOf(program, state, mark);
  const told = new Narration();
  const text = mark && (await findMessage(program, mark, state));
  if (text !== undefined) told.paragraphs.push(text);
  // Even on the way to it, a page is made first, so that a fault in it leaves the player where they were.
  const page = await settle(program, state, told);
  if (!isStart && lastTagWith(told.tags, ["restart"])) return { ...(await render(program, START_ADDRESS)), isRestart: true };

  const message = told.paragraphs.length ? told.paragraphs.join("\n<p>") : undefined;
  const lead = game.endOfStory === undefined ? leadMarkup(page.status, message) : storyText(told);
  /** @type {(heading: string) => string} */
  const titled = (heading) => [heading, game.title].filter((part) => part?.trim()).join(" · ") || "…";
  if (message !== undefined && !game.hasInlineMessages) {
    const html = lead + onwardMarkup(game, addressOf(program, state));
    return { address, title: titled(""), classes: game.endOfStory === undefined ? page.classes : "", html };
  }
  /** @type {OpenLink} */
  const open = (choice) => `<a href="${unlessFault(() => linkAddress(program, state, choice)) ?? FAULT_ADDRESS}"`;
  // A knot that is named as an ending may go on for many pages.
  const end = game.endOfStory === undefined || page.classes === "ending" ? (game.endOfStory ?? "") : undefined;
  const ending = end === undefined ? "" : (game.endings.find(([name]) => name === state.vertex.split("[")[0])?.[1] ?? "");
  const [title, classes] = [titled(page.heading), `${ending} ${page.classes}`];
  const html = lead + (end ?? "") + pageMarkup(game, page, open);
  return { address, title, classes, html, isEnding: page.links.length === 0 };
}

/** @type {Program | undefined} */
let currentProgram;

/**
 * A deploy removes old levels and adds new vertexes, so trouble is a reason to try the site's latest build.
 * @type {(address: string) => Promise<Rendered>}
 */
async function renderLatest(address) {
  try {
    return await render((currentProgram ??= await Program.latest()), address);
  } catch (error) {
    if (!(error instanceof Trouble) || error.kind === "fault" || error.kind === "damaged") throw error;
    const latest = await Program.latest();
    if (JSON.stringify(latest.files) === JSON.stringify(currentProgram?.files)) throw error;
    return render((currentProgram = latest), address);
  }
}
