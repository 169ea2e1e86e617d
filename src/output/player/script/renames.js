// Finds what an old spelling stands for, after the author has changed some names. This follows `name/renames.rs`.

/**
 * @typedef {object} Renamed
 * @property {[string, string][]} pairs Each has an old name and its new one. The longest new name comes first.
 * @property {string} separators These stand between the written names within a made-up one.
 * @property {string[]} vertexes These have a new name within their spelling.
 * @property {string[]} properties So have these.
 */

class Renames {
  /** @param {GameFile} game */
  constructor({ renamed, numbers, open }) {
    this.pairs = renamed.pairs;
    this.separators = renamed.separators;
    /** @type {(spellings: string[]) => Map<string, string>} */
    const byFirstSpelling = (spellings) => new Map(spellings.map((it) => [this.firstSpelling(it), it]));
    this.vertexes = byFirstSpelling(renamed.vertexes);
    this.variables = byFirstSpelling([...renamed.properties, ...[...numbers, ...open.variables].map(({ name }) => name)]);
  }

  /** @param {string} spelling */
  vertex(spelling) {
    return this.vertexes.get(this.firstSpelling(spelling)) ?? spelling;
  }

  /** @param {string} spelling */
  variable(spelling) {
    return this.variables.get(this.firstSpelling(spelling)) ?? spelling;
  }

  /**
   * @param {string} left
   * @param {string} right
   */
  areSame(left, right) {
    return left === right || this.firstSpelling(left) === this.firstSpelling(right);
  }

  /** @param {string} spelling */
  firstSpelling(spelling) {
    const first = this.pairs.reduce((later) => this.previousSpelling(later), spelling);
    if (first === spelling || !first.startsWith("once[")) return first;
    const parts = first.split(";");
    const homeLength = parts[0] === "once[use" ? 2 : 1;
    const names = parts.splice(homeLength, parts.length - 1 - homeLength).sort();
    parts.splice(homeLength, 0, ...names);
    return parts.join(";");
  }

  /** @param {string} spelling */
  previousSpelling(spelling) {
    /** @type {(index: number) => boolean} */
    const isBoundary = (index) => index < 0 || index >= spelling.length || this.separators.includes(spelling[index]);
    let previous = "";
    let index = 0;
    while (index < spelling.length) {
      /** @type {(pair: [string, string]) => boolean} */
      const isNext = ([, name]) => spelling.startsWith(name, index) && isBoundary(index + name.length);
      const pair = isBoundary(index - 1) ? this.pairs.find(isNext) : undefined;
      previous += pair ? pair[0] : spelling[index];
      index += pair ? pair[1].length : 1;
    }
    return previous;
  }
}
