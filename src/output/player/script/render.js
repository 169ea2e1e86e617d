// Turns an address into a turn of the game, and a turn into a page with the address of each link worked out.

/**
 * @typedef {object} Turn This is all that one address shows.
 * @property {Program} program
 * @property {string} address This differs from the address that was asked for if that had no seed yet.
 * @property {State} state This state has a page.
 * @property {Page} page
 * @property {Narration} told
 * @property {Roll[]} rolls
 * @property {boolean} isMessage What was told has a page of its own, which comes before that of the state.
 * @property {boolean} isRestart A tag asks for the game to start again.
 */

/** A link whose effects fail has this address. */
const FAULT_ADDRESS = `${START_ADDRESS}fault`;

/** @type {(vertex: string) => string} */
function writtenName(vertex) {
  return vertex.split(/[([]/)[0];
}

/** @type {(message: Piece[] | undefined, arrival: State) => number | undefined} */
function checksumOfMessage(message, arrival) {
  const tags = (message ?? []).flatMap(({ content }) => (content[0] === "Tag" ? [`\0${content[1]}`] : []));
  const text = plainRun(message, arrival);
  return text === undefined && !tags.length ? undefined : checksumOf((text ?? "") + tags.join(""));
}

/**
 * A link may lead to a transient state. The rest of the way is gone when it is followed, since that may need other levels.
 * @type {(turn: Turn, choice: Choice, script?: number[]) => string}
 */
function linkAddress({ program, state }, choice, script) {
  const next = copyOf(state);
  step(program, next, choice);
  const checksum = checksumOfMessage(choice.link.message, next);
  const message = checksum === undefined ? undefined : { teller: state.vertex, checksum };
  return addressOf(program, { state: next, message, script });
}

/**
 * Gives no pieces if the message has been reworded since its address was made.
 * @type {(program: Program, message: MessageMark, arrival: State) => Promise<Piece[]>}
 */
async function findMessage(program, { teller, checksum }, arrival) {
  for (const { link } of (await program.vertex(teller))?.groups.flat().flatMap(([modifiers]) => modifiers) ?? []) {
    if (unlessFault(() => checksumOfMessage(link?.message, arrival)) === checksum) return link?.message ?? [];
  }
  return [];
}

/** @type {(program: Program, address: string) => Promise<Turn>} */
async function turnAt(program, address) {
  if (address === FAULT_ADDRESS) throw new Trouble("fault");
  const addressed = readAddress(program, address);
  const { state, message, script = [] } = addressed;
  // A vertex may have lost its actions since the address was made.
  if (!(await program.vertex(state.vertex))) state.vertex = program.renames.vertex(state.vertex.replace("(arrival)", ""));
  const isStart = state.vertex === program.game.start;
  // The seed goes into the address, so that a reload does not throw the dice again.
  if (drawSeed(state)) address = addressOf(program, addressed);
  const told = new Narration();
  if (message) told.addMessage(await findMessage(program, message, state), state);
  /** @type {Roll[]} */
  const rolls = [];
  // Even on the way to it, a page is made first, so that a fault in it leaves the player where they were.
  const page = await settle(program, state, told, { script, rolls });
  const isMessage = told.paragraphs.length > 0 && !program.game.hasInlineMessages;
  const isRestart = !isStart && lastTagWith(told.tags, ["restart"]) !== undefined;
  return { program, address, state, page, told, rolls, isMessage, isRestart };
}

/**
 * The page that follows a message's own page.
 * @type {(turn: Turn) => Turn}
 */
function turnAfterMessage(turn) {
  const address = addressOf(turn.program, { state: turn.state });
  return { ...turn, address, told: new Narration(), rolls: [], isMessage: false };
}

/** @type {(turn: Turn) => boolean} */
function isEnding({ isMessage, page }) {
  return !isMessage && page.links.length === 0;
}

/**
 * The classes and the mark of a turn's page, as far as it is an ending.
 * @type {(turn: Turn) => { classes: string, mark: string }}
 */
function endingOf({ program: { game }, state, page }) {
  const [, classes = "", mark = ""] = game.endings.find(([name]) => name === writtenName(state.vertex)) ?? [];
  if (game.endOfStory === undefined) return { classes, mark };
  // A knot that is named as an ending may go on for many pages.
  return page.classes === "ending" ? { classes, mark: game.endOfStory } : { classes: "", mark: "" };
}

/** @type {(turn: Turn) => string} */
function titleOf({ program, page, isMessage }) {
  return [isMessage ? "" : page.heading, program.game.title].filter((part) => part?.trim()).join(" · ") || "…";
}

/** @type {(turn: Turn) => string} */
function classesOf(turn) {
  if (!turn.isMessage) return `${endingOf(turn).classes} ${turn.page.classes}`;
  return turn.program.game.endOfStory === undefined ? turn.page.classes : "";
}

/**
 * What stands above a page's heading.
 * @type {(game: GameFile, told: Narration, status?: string) => string}
 */
function toldMarkup(game, told, status) {
  if (game.endOfStory !== undefined) return storyText(told);
  const message = told.paragraphs.length ? told.paragraphs.join("\n<p>") : undefined;
  return leadMarkup(status, message) + soundsMarkup(told.tags);
}

/**
 * Each link has its position among the page's links in `data-choice`.
 * @type {(turn: Turn) => string}
 */
function markupOf(turn) {
  const { program, page, told } = turn;
  const { game } = program;
  const lead = toldMarkup(game, told, page.status);
  if (turn.isMessage) return lead + onwardMarkup(game, turnAfterMessage(turn).address);
  /** @type {OpenLink} */
  const open = (choice) => {
    const address = unlessFault(() => linkAddress(turn, choice)) ?? FAULT_ADDRESS;
    return `<a href="${address}" data-choice="${page.links.indexOf(choice)}"`;
  };
  const body = pageMarkup(game, page, open);
  const { mark } = endingOf(turn);
  return lead + (game.endOfStory === undefined ? body + mark : mark + body) + (isEnding(turn) ? game.restart : "");
}

/**
 * A page's words, with nothing to click on.
 * @type {(game: GameFile, told: Narration, page?: Page) => string}
 */
function stillMarkup(game, told, page) {
  const lead = toldMarkup(game, told);
  if (!page) return lead;
  const text = page.text.filter((inline) => typeof inline === "string");
  const items = page.items.map(({ item }) => ({ item, links: [] }));
  return lead + pageMarkup(game, { ...page, text, items, links: [], unavailable: [], questions: [] }, () => "");
}

/**
 * What a vertex would show a player who is in a turn's state.
 * @type {(turn: Turn, name: string) => Promise<string>}
 */
async function screenMarkup({ program, state }, name) {
  const entrance = await program.vertex(`${name}(arrival)`);
  const told = new Narration();
  const page = await settle(program, { ...copyOf(state), vertex: entrance?.name ?? name }, told, { script: [], rolls: [] }).catch(
    (error) => {
      // A screen may be a scene or a tunnel too. It then has no caller to go back to, but has told its text.
      if (error instanceof Trouble && error.kind !== "offline" && told.paragraphs.length) return undefined;
      throw error;
    },
  );
  return stillMarkup(program.game, told, page);
}
