// What a state shows, and where a link leads. This follows `machine/page.rs` and `machine/effects.rs`.

/**
 * @typedef {object} Choice This is a link that a page shows.
 * @property {Link} link
 * @property {string} target
 * @property {number} modifier This is the position of its modifier among all those of the vertex.
 *
 * @typedef {object} Page
 * @property {string} heading
 * @property {Inline[]} text A link starts with the position of its modifier.
 * @property {string} figure
 * @property {{ item: Item, links: Choice[] }[]} items
 * @property {Choice[]} links
 */

/** @type {(program: Program, vertex: string) => State} */
function freshState(program, vertex) {
  return { vertex, properties: new Set(), numbers: new Map(program.game.numbers.map((it) => [it.name, it.start])) };
}

/** @type {(previous: Piece | undefined, piece: Piece) => string} */
function separator(previous, piece) {
  return previous && !previous.joinsNext && !piece.joinsPrevious ? "\n" : "";
}

/** @type {(piece: Piece, state: State) => Inline[]} */
function assemble({ content }, state) {
  if (content[0] === "Html") return [content[1]];
  if (content[0] === "Number") return [String(evaluate(content[1], state))];
  if (content[0] === "Generated") return sentences(content[1], expand(content[1].root, seedOf(content[2], state)));
  return [];
}

/**
 * A message shows the values of the state that it leads to.
 * @type {(pieces: Piece[], arrival: State) => string}
 */
function messageText(pieces, arrival) {
  return pieces.flatMap((piece, at) => [separator(pieces[at - 1], piece), ...assemble(piece, arrival)]).join("");
}

/** @type {(vertex: Vertex, state: State) => Page} */
function view(vertex, state) {
  if (holds(vertex.isBroken ?? 0n, state)) throw new Trouble("fault");
  const figure = holds(vertex.figureGuard, state) ? (vertex.figure ?? []).join("") : "";
  /** @type {Page} */
  const page = { heading: vertex.heading, text: [], figure, items: [], links: [] };
  /** @type {Piece | undefined} */
  let previous;
  /** @type {(piece: Piece, words: Inline[]) => void} */
  const addText = (piece, words) => {
    page.text.push(separator(previous, piece), ...words);
    previous = piece;
  };
  if (vertex.description) addText(vertex.description, assemble(vertex.description, state));

  const all = vertex.groups.flat().flatMap(([modifiers, targets]) => modifiers.map((it) => ({ ...it, targets })));
  all.forEach(({ guard, text, link, targets }, modifier) => {
    if (!holds(guard, state)) return;
    if (link) {
      const choice = { link, modifier, target: link.target === undefined ? vertex.name : targets[link.target] };
      // Of the links with one direction, only the last shows.
      if (link.direction) page.links = page.links.filter((earlier) => earlier.link.direction !== link.direction);
      if (link.beside !== undefined) page.items[page.items.length - 1]?.links.push(choice);
      page.links.push(choice);
    }
    if (text?.content[0] === "Item") {
      page.items.push({ item: text.content[1], links: [] });
    } else if (text?.content[0] === "Link") {
      addText(text, [{ start: modifier }, link?.label ?? "", { isEnd: true }]);
    } else if (text) {
      // The modifiers of a grammar's links follow that of its text.
      /** @type {(inline: Inline) => Inline} */
      const placed = (it) => (typeof it === "object" && "start" in it ? { start: modifier + 1 + it.start } : it);
      addText(text, assemble(text, state).map(placed));
    }
  });
  page.items.sort((a, b) => a.item.list - b.item.list);
  return page;
}

/**
 * All of a link's effects work from the state before it.
 * @type {(program: Program, state: State, choice: Choice) => State}
 */
function step(program, state, { link, target }) {
  const next = { vertex: target, properties: new Set(state.properties), numbers: new Map(state.numbers) };
  if (link.keepOnly) {
    const kept = new Set(link.keepOnly);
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
