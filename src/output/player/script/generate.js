// Generated text. This follows `machine/expand.rs` and `machine/sentences.rs`, and must give the same words.

/**
 * @typedef {Leaf | ["Join"] | ["LinkStart", bigint] | ["LinkEnd", Words]} Token
 * @typedef {string | { start: number } | { isEnd: true }} Inline This is HTML, or the start or the end of a link.
 */

const [NO_PAUSE, STOP, PARAGRAPH] = [0, 3, 4];

/** @type {(previous: { edges: Edges } | undefined, next: { edges: Edges }) => boolean} */
function isSpaced(previous, { edges }) {
  if (!previous || previous.edges.joinsNext || edges.joinsPrevious) return false;
  return previous.edges.endsSentence || !edges.startsWithEllipsis;
}

/**
 * One step of SplitMix64, from a state that `more` is stirred into.
 * @type {(state: bigint, more: bigint) => bigint}
 */
function mix(state, more) {
  let bits = BigInt.asUintN(64, (state ^ more) + 0x9e3779b97f4a7c15n);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  return bits ^ (bits >> 31n);
}

/**
 * Makes every choice of a text.
 * @type {(root: Part, seed: bigint) => Token[]}
 */
function expand(root, seed) {
  /** @type {Token[]} */
  const tokens = [];
  /** @type {Map<bigint, bigint>} */
  const rolls = new Map();
  /** @type {Map<bigint, Part[]>} */
  const decks = new Map();
  /** @type {Map<string, string>} */
  const keys = new Map();

  /** @type {(choice: bigint, sides: bigint) => bigint} */
  function roll(choice, sides) {
    const count = (rolls.get(choice) ?? 0n) + 1n;
    rolls.set(choice, count);
    return (mix(mix(seed, choice), count) * sides) >> 64n;
  }

  /** @type {(part: Part) => void} */
  function add(part) {
    switch (part[0]) {
      case "Seq":
        return part[1].forEach(add);
      case "Join": {
        // A part that gives nothing must not join its neighbour to what stands outside.
        const start = tokens.length;
        for (const inner of part[1]) {
          const end = tokens.length;
          add(inner);
          if (start < end && end < tokens.length) tokens.splice(end, 0, ["Join"]);
        }
        return;
      }
      case "Choice": {
        const [, choice, totals, options] = part;
        const rolled = roll(choice, totals[totals.length - 1]);
        return add(options[totals.findIndex((total) => total > rolled)]);
      }
      case "Shuffle": {
        const [, choice, options] = part;
        const left = decks.get(choice);
        const deck = left?.length ? left : [...options];
        decks.set(choice, deck);
        return add(deck.splice(Number(roll(choice, BigInt(deck.length))), 1)[0]);
      }
      case "SetKey":
        keys.set(part[1], part[2]);
        return;
      case "Switch": {
        const [, key, values, options] = part;
        const found = values.findIndex((value) => value === keys.get(key));
        return add(options[found < 0 ? values.length : found]);
      }
      case "Link":
        tokens.push(["LinkStart", part[1]]);
        add(part[2]);
        tokens.push(["LinkEnd", part[3]]);
        return;
      default:
        tokens.push(part);
    }
  }

  add(root);
  return tokens;
}

/**
 * Joins chosen words with spaces, punctuation and capitals. A link starts with its position in the grammar.
 * @type {(grammar: Grammar, tokens: Token[]) => Inline[]}
 */
function sentences(grammar, tokens) {
  /** @type {Inline[]} */
  const text = [];
  /** @type {Words | undefined} */
  let last;
  // These three wait for the next words.
  let [pause, isJoined, link] = [NO_PAUSE, false, -1];
  let needsCapital = Boolean(grammar.isSentence);

  function punctuate() {
    const mark = grammar.pauses[Math.min(pause, STOP) - 1];
    if (mark && last && (pause < STOP || !last.edges.endsSentence)) text.push(mark);
    if (pause === PARAGRAPH) text.push("\n<p>");
  }

  /** @type {(words: Words) => void} */
  function write(words) {
    punctuate();
    needsCapital ||= pause >= STOP;
    if (pause !== PARAGRAPH && !isJoined && isSpaced(last, words)) text.push(" ");
    if (link >= 0) text.push({ start: link });
    text.push((needsCapital && words.capitalised) || words.html);
    needsCapital &&= !words.capitalised;
    [last, pause, isJoined, link] = [words, NO_PAUSE, false, -1];
  }

  tokens.forEach((token, at) => {
    switch (token[0]) {
      case "Words":
        return write(token[1]);
      case "Article": {
        const next = tokens.slice(at).find((later) => later[0] === "Words" && later[1].capitalised);
        return write(next?.[0] === "Words" && next[1].takesSecondArticle ? token[2] : token[1]);
      }
      case "Pause":
        pause = Math.max(pause, token[1]);
        return;
      case "Join":
        isJoined = true;
        return;
      case "LinkStart":
        link = grammar.links.indexOf(token[1]);
        return;
      case "LinkEnd":
        if (link >= 0) write(token[1]);
        text.push({ isEnd: true });
    }
  });
  if (grammar.isSentence) pause = Math.max(pause, STOP);
  punctuate();
  return text;
}
