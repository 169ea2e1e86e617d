// What a state shows, and where a link leads. This follows `page.rs`, `effects.rs` and `settle.rs` in `machine`.

/**
 * @typedef {object} Choice This is a link that a page shows.
 * @property {Link} link
 * @property {string} label
 * @property {string[]} tags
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
 * @property {{ label: string, modifier: number }[]} unavailable These choices are shown, but are no links.
 * @property {{ name: string, prompt: string, answer: string }[]} questions
 *
 * @typedef {{ outcome: number, sides: number }} Roll This is how one chance step fell.
 * @typedef {{ script: number[], rolls: Roll[] }} Luck The script has the outcomes of the first decisive steps.
 */

/** The number that decides the luck of a game with chance. These five follow `chance.rs` and `settle.rs`. */
const SEED = "luck(seed)";
const SEED_MODULUS = 999999937n;
const SEED_MULTIPLIER = 48271n;
const MAX_CHANCE_STEPS = 100000;
const MAX_STEPS = 5000000;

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
 * Moves a state's seed on, and gives the index of the outcome that the seed picks. With `luck`, the step can change the
 * course of the game: the luck's script then comes before the seed, and the roll is recorded.
 * @type {(state: State, sides: number, luck?: Luck) => number}
 */
function pickByChance(state, sides, luck) {
  const seed = ((state.numbers.get(SEED) || 1n) * SEED_MULTIPLIER) % SEED_MODULUS;
  state.numbers.set(SEED, seed);
  const scripted = luck?.script[luck.rolls.length];
  const isScripted = scripted !== undefined && Number.isInteger(scripted) && scripted >= 0;
  const outcome = isScripted ? Math.min(scripted, sides - 1) : Number((mix(seed, BigInt(sides)) * BigInt(sides)) >> 64n);
  luck?.rolls.push({ outcome, sides });
  return outcome;
}

/** @type {(program: Program, vertex: string) => State} */
function freshState({ game, lists }, vertex) {
  const numbers = new Map(game.numbers.map(({ name, start }) => [name, start]));
  const open = new Map(game.open.variables.map(({ name, start }) => [name, JSON.parse(start)]));
  return { vertex, properties: new Set(), numbers, open, lists };
}

/** @type {(state: State) => State} */
function copyOf(state) {
  return { ...state, properties: new Set(state.properties), numbers: new Map(state.numbers), open: new Map(state.open) };
}

/** @type {(left: State, right: State) => boolean} */
function areSameState(left, right) {
  return (
    left.vertex === right.vertex &&
    left.properties.size === right.properties.size &&
    [...left.properties].every((name) => right.properties.has(name)) &&
    [...left.numbers].every(([name, value]) => right.numbers.get(name) === value) &&
    [...left.open].every(([name, value]) => JSON.stringify(right.open.get(name)) === JSON.stringify(value))
  );
}

/** @type {(number: Counter, value: bigint) => boolean} */
function admits({ low, high, isGuessed }, value) {
  return isGuessed ? -WIDE_LIMIT <= value && value <= WIDE_LIMIT : low <= value && value <= high;
}

/** @type {(previous: Piece | undefined, piece: Piece) => string} */
function separator(previous, piece) {
  return isSpaced(previous, piece) ? "\n" : "";
}

/** @type {(piece: Piece, state: State) => Inline[]} */
function assemble({ content }, state) {
  if (content[0] === "Html") return [content[1]];
  if (content[0] === "Number") return [String(evaluate(content[1], state))];
  if (content[0] === "Value") return [unlessFault(() => show(compute(content[1], state), state.lists)) ?? ""];
  if (content[0] === "Generated") return sentences(content[1], expand(content[1].root, seedOf(content[2], state)));
  if (content[0] === "Typed") return [escapeAttribute(String(state.open.get(content[1]))).replace(/'/g, "&#x27;")];
  return [];
}

/**
 * The words of pieces that hold no links, if any of the pieces show.
 * @type {(pieces: Piece[] | undefined, state: State) => string | undefined}
 */
function plainRun(pieces, state) {
  const shown = pieces?.filter((piece) => piece.content[0] !== "Tag" && holds(piece.condition, state)) ?? [];
  const parts = shown.flatMap((piece, at) => [separator(shown[at - 1], piece), ...assemble(piece, state)]);
  return shown.length ? parts.join("") : undefined;
}

/** @type {(link: Pick<Link, "label" | "computedLabel">, state: State) => string} */
function labelOf({ label, computedLabel }, state) {
  const words = plainRun(computedLabel, state);
  return !computedLabel ? label : words?.trim() ? words : "…";
}

/** @type {(vertex: Vertex, state: State) => Page} */
function view(vertex, state) {
  if (holds(vertex.isBroken ?? 0n, state)) throw new Trouble("fault");
  const figure = holds(vertex.figureGuard, state) ? (vertex.figure ?? []).join("") : "";
  /** @type {Page} */
  const page = { heading: vertex.heading, classes: "", text: [], figure, items: [], links: [], unavailable: [], questions: [] };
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
      const tags = (link.tags ?? []).map((tag) => tagText(plainRun(tag, state) ?? "")).filter(Boolean);
      const choice = { link, label: labelOf(link, state), tags, modifier, target };
      // Of the links with one direction, only the last shows.
      if (link.direction) page.links = page.links.filter((earlier) => earlier.link.direction !== link.direction);
      if (link.beside !== undefined) page.items[page.items.length - 1]?.links.push(choice);
      page.links.push(choice);
    }
    if (text && region) {
      regions[region].push(text);
    } else if (text?.content[0] === "Item") {
      page.items.push({ item: text.content[1], links: [] });
    } else if (text?.content[0] === "Unavailable") {
      page.unavailable.push({ label: labelOf({ label: "", computedLabel: text.content[1] }, state), modifier });
    } else if (text?.content[0] === "Question") {
      const [, name, prompt] = text.content;
      page.questions.push({ name, prompt, answer: String(state.open.get(name)) });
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
 * Moves a state along a link. All of the link's effects work from the state before it.
 * @type {(program: Program, state: State, choice: Choice) => void}
 */
function step(program, state, { link, target }) {
  const writes = (link.sets ?? []).map((set) => writeOf(program, state, set));
  if (link.keepOnly) {
    const kept = new Set([...link.keepOnly, SEED]);
    for (const name of state.properties) if (!kept.has(name)) state.properties.delete(name);
    for (const { name, start } of program.game.numbers) if (!kept.has(name)) state.numbers.set(name, start);
  }
  for (const write of writes) write();
  state.vertex = target;
}

/**
 * Works out one new value, and gives the work of putting it in place.
 * @type {(program: Program, state: State, set: NonNullable<Link["sets"]>[number]) => () => unknown}
 */
function writeOf(program, state, set) {
  const name = set[1];
  if (set[0] === "Open") {
    const computed = compute(set[2], state);
    return () => state.open.set(name, computed);
  }
  const value = evaluate(set[2], state);
  if (set[0] === "Property") return () => state.properties[value ? "add" : "delete"](name);
  const number = program.numbers.get(name);
  return number && admits(number, value) ? () => state.numbers.set(name, value) : fail();
}

/**
 * The index of the link by which a player leaves a transient state. A draw and a new seed are put into the state.
 * @type {(vertex: Vertex, state: State, linkCount: number, luck: Luck) => number}
 */
function wayOn({ decision, isDecisive }, state, linkCount, luck) {
  if (!decision) return linkCount > 1 ? pickByChance(state, linkCount, luck) : 0;
  if (decision[0] === "Test") return unlessFault(() => isTrue(compute(decision[1], state))) ? 0 : 1;
  const value = unlessFault(() => compute(decision[1], state));
  const number = typeof value === "number" ? value : 0;
  if (decision[0] === "Draw") {
    state.open.set(decision[2], pickByChance(state, Math.max(number, 1), isDecisive ? luck : undefined));
  } else if (state.numbers.has(SEED)) {
    state.numbers.set(SEED, 1n + (mix(BigInt.asUintN(64, BigInt(number)), 0n) % (SEED_MODULUS - 1n)));
  }
  return 0;
}

/**
 * Moves a state on to the first one that has a page, and gives that page.
 * @type {(program: Program, state: State, told: Narration, luck: Luck) => Promise<Page>}
 */
async function settle(program, state, told, luck) {
  let chanceSteps = 0;
  // This is Brent's way to find a cycle: each state is compared with the one at the last power of two.
  /** @type {State | undefined} */
  let mark;
  for (let steps = 1; steps <= MAX_STEPS && chanceSteps <= MAX_CHANCE_STEPS; steps += 1) {
    const vertex = await program.vertex(state.vertex);
    if (!vertex) throw new Trouble("outdated");
    if (!vertex.isTransient) {
      for (const { name, start, isFleeting } of program.game.open.variables) {
        if (isFleeting) state.open.set(name, JSON.parse(start));
      }
      return view(vertex, state);
    }
    const page = view(vertex, state);
    if (mark && areSameState(state, mark)) break;
    if ((steps & (steps - 1)) === 0) mark = copyOf(state);
    if (page.text.length) told.paragraphs.push(page.text.filter((inline) => typeof inline === "string").join(""));
    const seed = state.numbers.get(SEED);
    const choice = page.links[wayOn(vertex, state, page.links.length, luck)] ?? fail();
    if (state.numbers.get(SEED) !== seed) chanceSteps += 1;
    step(program, state, choice);
    told.addMessage(choice.link.message ?? [], state);
  }
  return fail();
}
