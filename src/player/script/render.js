// Turns an address into a finished page, with the address of each link worked out.

/** @typedef {{ title: string, html: string, isEnding?: boolean }} Rendered */

/** A link whose effects fail has this address. */
const FAULT_ADDRESS = `${START_ADDRESS}fault`;

/**
 * Gives nothing if the work meets a fault of the game.
 * @template T
 * @param {() => T} work
 * @returns {T | undefined}
 */
function unlessFault(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Trouble) return undefined;
    throw error;
  }
}

/** @type {(program: Program, state: State, choice: Choice) => string} */
function linkAddress(program, state, choice) {
  const [next, pieces] = [step(program, state, choice), choice.link.message];
  return addressOf(program, next, pieces && { teller: state.vertex, checksum: checksumOf(messageText(pieces, next)) });
}

/**
 * Gives nothing if the message has been reworded since its address was made.
 * @type {(program: Program, message: MessageMark, arrival: State) => Promise<string | undefined>}
 */
async function findMessage(program, { teller, checksum }, arrival) {
  for (const { link } of (await program.vertex(teller))?.groups.flat().flatMap(([modifiers]) => modifiers) ?? []) {
    const text = unlessFault(() => link?.message && messageText(link.message, arrival));
    if (text !== undefined && checksumOf(text) === checksum) return text;
  }
  return undefined;
}

/** @type {(program: Program, address: string) => Promise<Rendered>} */
async function render(program, address) {
  if (address === FAULT_ADDRESS) throw new Trouble("fault");
  const { game } = program;
  const { state, message } = readAddress(program, address);
  const vertex = await program.vertex(state.vertex);
  if (!vertex) throw new Trouble("outdated");
  // Even on the way to it, a page is made first, so that a fault in it leaves the player where they were.
  const page = view(vertex, state);
  const text = message && (await findMessage(program, message, state));
  /** @type {(heading: string) => string} */
  const titled = (heading) => [heading, game.title].filter((part) => part?.trim()).join(" · ") || "…";
  if (text !== undefined) return { title: titled(""), html: messageMarkup(game, text, addressOf(program, state)) };
  /** @type {OpenLink} */
  const open = (choice) => `<a href="${unlessFault(() => linkAddress(program, state, choice)) ?? FAULT_ADDRESS}"`;
  return { title: titled(page.heading), html: pageMarkup(game, page, open), isEnding: page.links.length === 0 };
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
