// What a state shows, and where a link leads. This follows `page.rs`, `effects.rs`, `settle.rs` and `transit.rs`
// in `machine`.

/**
 * @typedef {object} Choice This is a link that a page shows.
 * @property {Link} link
 * @property {string} label
 * @property {string} target
 * @property {number} modifier This is the position of its modifier among all those of the vertex.
 *
 * @typedef {object} Page
 * @property {string} heading
 * @property {string} classes
 * @property {string} [status]
 * @property {Inline[]} text A link starts with the position of its modifier.
 * @property {string} figure
 * @property {{ item: Item, links: Choice[] }[]} items
 * @property {Choice[]} links
 */

/** The number that decides the luck of a game with chance. These four follow `chance.rs` and `settle.rs`. */
const SEED = "luck(seed)";
const SEED_MODULUS = 999999937n;
const SEED_MULTIPLIER = 48271n;
const MAX_CHANCE_STEPS = 100000;

/**
 * Gives a state a seed if its game has chance and it has none yet. Tells whether it did.
 * @type {(state: State) => boolean}
 */
function drawSeed(state) {
  if (state.numbers.get(SEED) !== 0n) return false;
  state.numbers.set(SEED, 1n + BigInt(Math.floor(Math.random() * Number(SEED_MODULUS - 1n))));
  return true;
}

/**
 * Moves a state's seed on, and gives the one of a chance step's links that the seed picks.
 * @type {(state: State, links: Choice[]) => Choice}
 */
function pickByChance(state, links) {
  const seed = ((state.numbers.get(SEED) || 1n) * SEED_MULTIPLIER) % SEED_MODULUS;
  state.numbers.set(SEED, seed);
  const count = BigInt(links.length);
  return links[Number((mix(seed, count) * count) >> 64n)];
}

/** @type {(program: Program, vertex: string) => State} */
function freshState(program, vertex) {
  return { vertex, properties: new Set(), numbers: new Map(program.game.numbers.map((it) => [it.name, it.start])) };
}

/** @type {(previous: Piece | undefined, piece: Piece) => string} */
function separator(previous, piece) {
  return isSpaced(previous, piece) ? "\n" : "";
}

/** @type {(piece: Piece, state: State) => Inline[]} */
function assemble({ content }, state) {
  if (content[0] === "Html") return [content[1]];
  if (content[0] === "Number") return [String(evaluate(content[1], state))];
  if (content[0] === "Generated") return sentences(content[1], expand(content[1].root, seedOf(content[2], state)));
  return [];
}

/**
 * The words of pieces that hold no links, if any of the pieces show.
 * @type {(pieces: Piece[] | undefined, state: State) => string | undefined}
 */
function plainRun(pieces, state) {
  const shown = pieces?.filter((piece) => holds(piece.condition, state)) ?? [];
  const parts = shown.flatMap((piece, at) => [separator(shown[at - 1], piece), ...assemble(piece, state)]);
  return shown.length ? parts.join("") : undefined;
}

/** @type {(link: Link, state: State) => string} */
function labelOf({ label, computedLabel }, state) {
  const words = plainRun(computedLabel, state);
  return !computedLabel ? label : words?.trim() ? words : "…";
}

/** @type {(vertex: Vertex, state: State) => Page} */
function view(vertex, state) {
  if (holds(vertex.isBroken ?? 0n, state)) throw new Trouble("fault");
  const figure = holds(vertex.figureGuard, state) ? (vertex.figure ?? []).join("") : "";
  /** @type {Page} */
  const page = { heading: vertex.heading, classes: "", text: [], figure, items: [], links: [] };
  /** @type {Record<Region, Piece[]>} */
  const regions = { Heading: [], Status: [], Class: [] };
  /** @type {Piece | undefined} */
  let previous;
  /** @type {(piece: Piece, words: Inline[]) => void} */
  const addText = (piece, words) => {
    page.text.push(separator(previous, piece), ...words);
    previous = piece;
  };
  if (vertex.description) addText(vertex.description, assemble(vertex.description, state));

  const all = vertex.groups.flat().flatMap(([modifiers, targets]) => modifiers.map((it) => ({ ...it, targets })));
  all.forEach(({ guard, text, region, link, targets }, modifier) => {
    if (!holds(guard, state)) return;
    if (link) {
      const target = link.target === undefined ? vertex.name : targets[link.target];
      const choice = { link, label: labelOf(link, state), modifier, target };
      // Of the links with one direction, only the last shows.
      if (link.direction) page.links = page.links.filter((earlier) => earlier.link.direction !== link.direction);
      if (link.beside !== undefined) page.items[page.items.length - 1]?.links.push(choice);
      page.links.push(choice);
    }
    if (text && region) {
      regions[region].push(text);
    } else if (text?.content[0] === "Item") {
      page.items.push({ item: text.content[1], links: [] });
    } else if (text?.content[0] === "Link") {
      addText(text, [{ start: modifier }, page.links[page.links.length - 1].label, { isEnd: true }]);
    } else if (text) {
      // The modifiers of a grammar's links follow that of its text.
      /** @type {(inline: Inline) => Inline} */
      const placed = (it) => (typeof it === "object" && "start" in it ? { start: modifier + 1 + it.start } : it);
      addText(text, assemble(text, state).map(placed));
    }
  });
  page.items.sort((a, b) => a.item.list - b.item.list);
  page.heading = plainRun(regions.Heading, state)?.replace(/\n/g, " ") ?? page.heading;
  page.classes = plainRun(regions.Class, state)?.replace(/\n/g, " ") ?? "";
  page.status = plainRun(regions.Status, state);
  return page;
}

/**
 * All of a link's effects work from the state before it.
 * @type {(program: Program, state: State, choice: Choice) => State}
 */
function step(program, state, { link, target }) {
  const next = { vertex: target, properties: new Set(state.properties), numbers: new Map(state.numbers) };
  if (link.keepOnly) {
    const kept = new Set([...link.keepOnly, SEED]);
    for (const name of state.properties) if (!kept.has(name)) next.properties.delete(name);
    for (const { name, start } of program.game.numbers) if (!kept.has(name)) next.numbers.set(name, start);
  }
  for (const [kind, name, expr] of link.sets ?? []) {
    const [value, number] = [evaluate(expr, state), program.numbers.get(name)];
    if (kind === "Property") next.properties[value ? "add" : "delete"](name);
    else if (number && number.low <= value && value <= number.high) next.numbers.set(name, value);
    else throw new Trouble("fault");
  }
  return next;
}

/** These are the first two values of `Seam` in `prose.rs`. */
const [OPEN_SEAM, PARAGRAPH_SEAM] = [0, 1];

/**
 * Adds a message to the paragraphs told so far, which end in `seam`. Gives the seam that they then end in.
 * @type {(message: Piece[], state: State, told: string[], seam: number) => number}
 */
function tell(message, state, told, seam) {
  if (!message.some(({ content }) => content[0] === "Seam")) {
    const paragraph = plainRun(message, state);
    if (paragraph !== undefined) told.push(paragraph);
    return seam;
  }
  for (const piece of message.filter(({ condition }) => holds(condition, state))) {
    if (piece.content[0] === "Seam") seam = Math.max(seam, piece.content[1]);
    const words = assemble(piece, state).join("");
    const trimmed = words.replace(/^[ \t]+/, "");
    if (told.length && seam !== PARAGRAPH_SEAM) told[told.length - 1] += words;
    else if (trimmed) told.push(trimmed);
    if (trimmed) seam = OPEN_SEAM;
  }
  return seam;
}

/**
 * Goes on from a state to the first one that has a page, and adds each paragraph that is told on the way to `told`.
 * @type {(program: Program, state: State, told: string[]) => Promise<{ state: State, page: Page }>}
 */
async function settle(program, state, told) {
  let chanceSteps = 0;
  // This is Brent's way to find a cycle: each state is compared with the one at the last power of two.
  for (let steps = 1, mark = "", seam = PARAGRAPH_SEAM; ; steps += 1) {
    const vertex = await program.vertex(state.vertex);
    if (!vertex) throw new Trouble("outdated");
    const page = view(vertex, state);
    if (!vertex.isTransient) return { state, page };
    const address = addressOf(program, state);
    if (address === mark) throw new Trouble("fault");
    if ((steps & (steps - 1)) === 0) mark = address;
    if (page.text.length) told.push(page.text.filter((inline) => typeof inline === "string").join(""));
    const isChance = page.links.length > 1;
    if (isChance && ++chanceSteps > MAX_CHANCE_STEPS) throw new Trouble("fault");
    const choice = isChance ? pickByChance(state, page.links) : page.links[0];
    state = step(program, state, choice);
    seam = tell(choice.link.message ?? [], state, told, seam);
  }
}
