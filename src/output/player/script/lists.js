// The operations whose first operand is a list. This follows `machine/lists.rs`. An item is known by its full name.

/** @typedef {{ type: string, name: string, number: number }} ListEntry */

/** @type {(list: List) => string[]} */
function itemsOf(list) {
  return "items" in list ? list.items : [];
}

/**
 * `types` count only if there is no item.
 * @type {(items: string[], types?: string[]) => List}
 */
function listOf(items, types = []) {
  return items.length ? { items } : { types };
}

/** The list types of one game. */
class Lists {
  /** @param {ListType[]} types */
  constructor(types) {
    /** @type {Map<string, ListEntry>} */
    this.entries = new Map();
    /** @type {Map<string, string[]>} */
    this.types = new Map();
    for (const { name: type, names, numbers } of types) {
      this.types.set(type, names.map((name) => `${type}.${name}`));
      names.forEach((name, index) => this.entries.set(`${type}.${name}`, { type, name, number: Number(numbers[index]) }));
    }
  }

  /**
   * @param {string} item
   * @returns {ListEntry}
   */
  entry(item) {
    return this.entries.get(item) ?? fail();
  }

  /**
   * @param {List} list
   * @returns {string[]}
   */
  typesOf(list) {
    return "types" in list ? list.types : [...new Set(list.items.map((item) => this.entry(item).type))];
  }

  /**
   * The items as a list shows them: by their numbers, and then by the names of their types.
   * @param {List} list
   * @returns {string[]}
   */
  sorted(list) {
    /** @type {(left: string, right: string) => number} */
    const compare = (left, right) => Number(left > right) - Number(left < right);
    return [...itemsOf(list)].sort((left, right) => {
      const [a, b] = [this.entry(left), this.entry(right)];
      const order = this.types.get(a.type) ?? [];
      const byType = compare(a.type.toLowerCase(), b.type.toLowerCase()) || compare(a.type, b.type);
      return a.number - b.number || byType || order.indexOf(left) - order.indexOf(right);
    });
  }

  /**
   * @param {List} list
   * @returns {string}
   */
  show(list) {
    return this.sorted(list).map((item) => this.entry(item).name).join(", ");
  }

  /**
   * The lowest and the highest number. Those of an empty list are below any number.
   * @param {List} list
   * @returns {[number, number]}
   */
  ends(list) {
    const numbers = itemsOf(list).map((item) => this.entry(item).number);
    return [numbers.length ? Math.min(...numbers) : -Infinity, Math.max(...numbers)];
  }

  /**
   * The first of some items that stands for a number, as a list of one item or none.
   * @param {string[] | undefined} items
   * @param {number} number
   * @returns {string[]}
   */
  numbered(items, number) {
    return (items ?? []).filter((item) => this.entry(item).number === number).slice(0, 1);
  }

  /**
   * @param {string} builtin
   * @param {List} list
   * @param {Value[]} rest
   * @returns {Value}
   */
  apply(builtin, list, rest) {
    const [other] = rest;
    if (rest.length === 0) return this.onOne(builtin, list);
    if (rest.length === 2) return this.range(list, other, rest[1]);
    if (isList(other)) return this.onTwo(builtin, list, other);
    return typeof other === "number" ? listOf(this.withNumber(builtin, list, other)) : fail();
  }

  /**
   * @param {string} builtin
   * @param {List} list
   * @returns {Value}
   */
  onOne(builtin, list) {
    const items = itemsOf(list);
    const [lowest, highest] = this.ends(list);
    if (builtin === "Not") return items.length === 0;
    if (builtin === "ListCount") return items.length;
    if (builtin === "ListValue") return items.length ? highest : 0;
    if (builtin === "ListMin") return listOf(this.numbered(items, lowest));
    if (builtin === "ListMax") return listOf(this.numbered(items, highest));
    const all = this.typesOf(list).flatMap((type) => this.types.get(type) ?? []);
    if (builtin === "ListAll") return listOf(all);
    return builtin === "ListInvert" ? listOf(all.filter((item) => !items.includes(item))) : fail();
  }

  /**
   * @param {string} builtin
   * @param {List} left
   * @param {List} right
   * @returns {Value}
   */
  onTwo(builtin, left, right) {
    const [own, others] = [itemsOf(left), itemsOf(right)];
    const missing = others.filter((item) => !own.includes(item));
    if (builtin === "Add") return listOf([...own, ...missing], this.typesOf(left));
    if (builtin === "Subtract") return listOf(own.filter((item) => !others.includes(item)), this.typesOf(left));
    if (builtin === "Intersect") return listOf(own.filter((item) => others.includes(item)));
    if (builtin === "Has" || builtin === "Lacks") return (!missing.length && others.length > 0) === (builtin === "Has");
    if (builtin === "Equal" || builtin === "Unequal") {
      return (!missing.length && own.length === others.length) === (builtin === "Equal");
    }
    const isRising = builtin === "Less" || builtin === "AtMost";
    const [upper, lower] = (isRising ? [right, left] : [left, right]).map((list) => this.ends(list));
    if (builtin === "Greater" || builtin === "Less") return upper[0] > lower[1];
    if (builtin !== "AtLeast" && builtin !== "AtMost") fail();
    return upper[0] > -Infinity && upper[0] >= lower[0] && upper[1] >= lower[1];
  }

  /**
   * @param {string} builtin
   * @param {List} list
   * @param {number} number
   * @returns {string[]}
   */
  withNumber(builtin, list, number) {
    if (builtin === "ListItem") return this.numbered(this.types.get(this.typesOf(list)[0]), number);
    if (builtin === "ListNth") return this.sorted(list).slice(number, number + 1);
    if (builtin !== "Add" && builtin !== "Subtract") fail();
    const steps = builtin === "Add" ? number : -number;
    const entries = itemsOf(list).map((item) => this.entry(item));
    return entries.flatMap((entry) => this.numbered(this.types.get(entry.type), entry.number + steps));
  }

  /**
   * @param {List} list
   * @param {Value} low
   * @param {Value} high
   * @returns {List}
   */
  range(list, low, high) {
    /** @type {(value: Value, end: number, otherwise: number) => number} */
    const bound = (value, end, otherwise) => {
      if (isList(value) && isTrue(value)) return this.ends(value)[end];
      return typeof value === "number" ? value : otherwise;
    };
    const [least, most] = [bound(low, 0, 0), bound(high, 1, Infinity)];
    const items = this.sorted(list).filter((item) => least <= this.entry(item).number && this.entry(item).number <= most);
    return listOf(items, isTrue(list) ? this.typesOf(list) : []);
  }
}
