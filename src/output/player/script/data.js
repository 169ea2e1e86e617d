// The files that hold a game's program, and the shapes of what is in them. `encode.rs` writes them.

/**
 * @typedef {"Add" | "Subtract" | "Multiply" | "Divide" | "Modulo" | "Min" | "Max" | "Abs" | "Equal" | "Unequal"
 *   | "Less" | "AtMost" | "Greater" | "AtLeast" | "Not" | "And" | "Or" | "If" | "Roll"} Operator
 *
 * @typedef {object} Edges These say how the two ends of some text meet its neighbours.
 * @property {boolean} [joinsPrevious]
 * @property {boolean} [joinsNext]
 * @property {boolean} [startsWithEllipsis]
 * @property {boolean} [endsSentence]
 *
 * @typedef {object} Words
 * @property {string} html
 * @property {string} [capitalised] Only words with a letter or a digit have this.
 * @property {Edges} edges
 * @property {boolean} [takesSecondArticle]
 *
 * @typedef {["Words", Words] | ["Article", Words, Words] | ["Pause", number]} Leaf
 * @typedef {{ root: Part, pauses: string[], links: bigint[], isSentence?: boolean }} Grammar
 *
 * @typedef {{ list: number, heading: string, html: string }} Item
 * @typedef {["Html", string] | ["Number", Expr] | ["Generated", Grammar, Expr[]] | ["Value", Formula]} Prose
 * @typedef {"InsertStart" | "InsertEnd" | "TagStart" | "TagEnd" | "Space"} Mark
 * @typedef {["Tag", string] | ["Typed", string] | ["Question", string, string]} Aside A question has its prompt last.
 * @typedef {Prose | Aside | ["Link"] | ["Item", Item] | ["Seam", number] | ["Mark", Mark] | Unavailable} Content
 * @typedef {{ content: Content, edges: Edges, condition?: Expr }} Piece
 *
 * @typedef {object} Link
 * @property {number} [target] This is a position among its group's targets. Without it, the link stays.
 * @property {string[]} [keepOnly] All other variables go back to their start.
 * @property {(["Property" | "Number", string, Expr] | ["Open", string, Formula])[]} [sets]
 * @property {string} [direction]
 * @property {string} label
 * @property {Piece[]} [computedLabel]
 * @property {string} [prefix]
 * @property {string} [suffix]
 * @property {boolean} [isInText]
 * @property {string} [beside] The link stands beside a list item, with these shorter words.
 * @property {Piece[]} [message]
 * @property {Piece[][]} [tags]
 * @property {string} [name] The author has given the link this label.
 *
 * @typedef {"Heading" | "Status" | "Class"} Region
 * @typedef {{ guard?: Expr, text?: Piece, region?: Region, link?: Link }} Modifier
 *
 * @typedef {object} Vertex
 * @property {string} name
 * @property {boolean} [isTransient] It has no page: its text is told, and one of its links is followed at once.
 * @property {["Test" | "Reseed", Formula] | ["Draw", Formula, string]} [decision] A draw names its variable.
 * @property {boolean} [isDecisive] The decision changes more than what is told.
 * @property {string} heading
 * @property {Piece} [description]
 * @property {string[]} [figure] These are the parts of its HTML.
 * @property {Expr} [figureGuard]
 * @property {Expr} [isBroken] This holds where the page would copy a description that does not exist.
 * @property {[Modifier[], string[]][][]} groups These come in runs, and each has its modifiers and its targets.
 *
 * @typedef {object} Counter
 * @property {string} name
 * @property {bigint} low
 * @property {bigint} high
 * @property {bigint} start
 * @property {string[]} [labels]
 * @property {boolean} [isCapped] Its highest value stands for all higher ones.
 * @property {boolean} [isGuessed] A player may take it out of its range.
 *
 * @typedef {{ direction?: string, label?: string, spoken?: string }} CompassCell
 *
 * @typedef {object} GameFile
 * @property {string} start
 * @property {Counter[]} numbers
 * @property {OpenDeclarations} open
 * @property {Renamed} renamed
 * @property {string} [endOfStory] Only a story in Ink has this, which is HTML.
 * @property {string[][]} vertexes Each level lists the vertexes that would not be looked for there otherwise.
 * @property {number} largestLevel
 * @property {CompassCell[][]} compass Its last column is left out unless it has a link.
 * @property {string} compassStart
 * @property {[string, string, string][]} endings Each has the name of its vertex, its classes and the HTML of its mark.
 * @property {boolean} [hasInlineMessages]
 * @property {string} [title]
 * @property {string} continueText
 * @property {string} restart This is the HTML for a page that has no link.
 *
 * @typedef {{ format: number, logic: string, game: string, levels: string[] }} Latest `logic` is a stamp of that.
 */

/** The version of these shapes. `DATA_FORMAT` in `data.rs` is the same. */
const DATA_FORMAT = 6;
const DATA_FOLDER = "advgen-data/";

/** Something that keeps a page from showing. The message names the template that tells the player. */
class Trouble extends Error {
  /** @param {"fault" | "damaged" | "outdated" | "offline"} kind */
  constructor(kind) {
    super(kind);
    this.kind = kind;
  }
}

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

/**
 * Each entry of a table is a plain value, or else holds the positions of earlier entries. A negative position counts
 * back from the entry itself. A record's key is a position in `keys`. The last entry is the root.
 * @typedef {{ keys: string[], entries: any[] }} Table
 */

/**
 * @param {Table} table
 * @returns {unknown}
 */
function unpack({ keys, entries }) {
  entries.forEach((entry, at) => {
    /** @type {(position: number) => unknown} */
    const find = (position) => entries[position < 0 ? at + position : position];
    if (Array.isArray(entry)) entries[at] = entry.map(find);
    else if (typeof entry === "object") {
      entries[at] = Object.fromEntries(Object.entries(entry).map(([key, value]) => [keys[Number(key)], find(value)]));
    }
  });
  return entries[entries.length - 1];
}

/**
 * Data comes as a script, because `fetch` does not work on a page that was opened from disk.
 * @param {string} file
 * @returns {Promise<unknown>}
 */
function loadFile(file) {
  /** @type {HTMLScriptElement & { table?: Table }} */
  const script = document.createElement("script");
  return new Promise((resolve, reject) => {
    script.onload = script.onerror = () => {
      script.remove();
      if (script.table) resolve(unpack(script.table));
      else reject(new Trouble("offline"));
    };
    script.src = DATA_FOLDER + file;
    document.head.append(script);
  });
}

/** One build of a game. It loads each level when a vertex of it is first needed. */
class Program {
  /**
   * @param {Latest} files
   * @param {GameFile} game
   */
  constructor(files, game) {
    this.files = files;
    this.game = game;
    this.numbers = new Map(game.numbers.map((number) => [number.name, number]));
    this.openVariables = new Map(game.open.variables.map((variable) => [variable.name, variable]));
    this.renames = new Renames(game);
    this.lists = new Lists(game.open.listTypes);
    this.homes = new Map(game.vertexes.flatMap((names, level) => names.map((name) => [name, level])));
    /** Any edit of the game changes this. */
    this.build = checksumOf(JSON.stringify(files));
    /** @type {Map<number, Map<string, Vertex>>} */
    this.levels = new Map();
  }

  /**
   * Loads the build that the site holds now.
   * @returns {Promise<Program>}
   */
  static async latest() {
    // All other files are named by their contents, so only this one must not come from a cache.
    const files = /** @type {Latest} */ (await loadFile(`latest.js?${Date.now()}`));
    if (files.format !== DATA_FORMAT) throw new Trouble("offline");
    return new Program(files, /** @type {GameFile} */ (await loadFile(files.game)));
  }

  /**
   * @param {string} name
   * @returns {Promise<Vertex | undefined>}
   */
  async vertex(name) {
    const home = this.homes.get(name) ?? this.homes.get(name.split("[")[0]) ?? this.game.largestLevel;
    if (!this.levels.has(home)) {
      const vertexes = /** @type {Vertex[]} */ (await loadFile(this.files.levels[home]));
      this.levels.set(home, new Map(vertexes.map((vertex) => [vertex.name, vertex])));
    }
    return this.levels.get(home)?.get(name);
  }
}
