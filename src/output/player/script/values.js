// Open values, and the formulas over them. This follows `machine/builtins.rs` and `machine/open.rs`.
// A value is held as `value_spelling.rs` spells it, so a whole number is a plain number here.

/**
 * @typedef {{ items: string[] } | { types: string[] }} List An empty list has the types of the items that it last had.
 * @typedef {{ name: string, names: string[], numbers: bigint[] }} ListType
 * @typedef {{ name: string, start: string, isFleeting?: boolean }} OpenVariable Its start is JSON.
 *
 * @typedef {object} OpenDeclarations
 * @property {OpenVariable[]} variables
 * @property {ListType[]} listTypes
 * @property {string[]} places
 * @property {string[]} fragments
 * @property {string[]} typed These variables hold what a player types.
 */

/** Stands for glue in a text that is still being built. */
const GLUE = "\u0001";
const MAX_TEXT_BYTES = 1 << 20;
const MAX_STACK_VALUES = 10000;
/** How far from zero a whole number may go. */
const WIDE_LIMIT = 2 ** 53;

/** @type {() => never} */
function fail() {
  throw new Trouble("fault");
}

/** @type {(value: Value) => value is List} */
function isList(value) {
  return typeof value === "object" && value !== null && ("items" in value || "types" in value);
}

/** @type {(value: Value) => value is { place: string }} */
function isPlace(value) {
  return typeof value === "object" && value !== null && "place" in value;
}

/** @type {(value: Value) => value is { float: number }} */
function isFloat(value) {
  return typeof value === "object" && value !== null && "float" in value;
}

/** @type {(value: Value) => number} */
function asNumber(value) {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  return isFloat(value) ? value.float : fail();
}

/** @type {(value: Value) => boolean} */
function isTrue(value) {
  if (value === null || typeof value === "string") return Boolean(value);
  return isList(value) ? "items" in value : asNumber(value) !== 0;
}

/** @type {(value: Value, lists: Lists) => string} */
function show(value, lists) {
  if (value === null || Array.isArray(value)) return "";
  if (isList(value)) return lists.show(value);
  if (isPlace(value)) return `DivertTargetValue(${value.place})`;
  return String(isFloat(value) ? value.float : value);
}

/** @type {(text: string) => string} */
function limitedText(text) {
  const mayBeLong = text.length * 3 > MAX_TEXT_BYTES;
  return mayBeLong && new TextEncoder().encode(text).length > MAX_TEXT_BYTES ? fail() : text;
}

/** @type {(text: string) => string} */
function trimSpaces(text) {
  return text.replace(/^[ \t]+|[ \t]+$/g, "");
}

/** @type {(text: string) => string} */
function tidy(text) {
  let tidied = "";
  let isGlued = true;
  for (const line of text.split("\n").filter(trimSpaces)) {
    if (!isGlued && !trimSpaces(line).startsWith(GLUE)) tidied += "\n";
    isGlued = trimSpaces(line).endsWith(GLUE);
    tidied += line.split(GLUE).join("");
  }
  return tidied;
}

/**
 * A whole result is an integer, even if it comes of floats. Adding zero turns a negative zero into a plain one.
 * @type {(result: number) => Value}
 */
function numberValue(result) {
  if (!Number.isFinite(result)) fail();
  return Number.isInteger(result) && Math.abs(result) <= WIDE_LIMIT ? result + 0 : { float: result };
}

/** @type {Record<string, (operand: number) => number>} */
const ON_ONE_NUMBER = { Negate: (operand) => -operand, Floor: Math.floor, Ceiling: Math.ceil };

/** @type {Record<string, (left: number, right: number) => number | boolean>} */
const ON_TWO_NUMBERS = {
  Add: (left, right) => left + right,
  Subtract: (left, right) => left - right,
  Multiply: (left, right) => left * right,
  Divide: (left, right) => left / right,
  Modulo: (left, right) => left % right,
  Min: Math.min,
  Max: Math.max,
  Power: Math.pow,
  Equal: (left, right) => left === right,
  Unequal: (left, right) => left !== right,
  Less: (left, right) => left < right,
  AtMost: (left, right) => left <= right,
  Greater: (left, right) => left > right,
  AtLeast: (left, right) => left >= right,
  And: (left, right) => left !== 0 && right !== 0,
  Or: (left, right) => left !== 0 || right !== 0,
};

/** @type {Record<string, (left: string, right: string) => Value>} */
const ON_TEXTS = {
  Add: (left, right) => limitedText(left + right),
  Equal: (left, right) => left === right,
  Unequal: (left, right) => left !== right,
  Has: (left, right) => left.includes(right),
  Lacks: (left, right) => !left.includes(right),
};

/** @type {(builtin: string, value: Value) => Value} */
function onNumber(builtin, value) {
  const operand = asNumber(value);
  if (builtin === "Not") return operand === 0;
  if (builtin === "ToInteger") return numberValue(Math.floor(operand));
  if (builtin === "ToFloat") return { float: operand };
  const result = (ON_ONE_NUMBER[builtin] ?? fail)(operand);
  return isFloat(value) ? { float: result + 0 } : numberValue(result);
}

/** @type {(builtin: string, left: Value, right: Value) => Value} */
function onNumbers(builtin, left, right) {
  const result = (ON_TWO_NUMBERS[builtin] ?? fail)(asNumber(left), asNumber(right));
  if (typeof result === "boolean") return result;
  const isWholeDivision = builtin === "Divide" && !isFloat(left) && !isFloat(right);
  return numberValue(isWholeDivision ? Math.floor(result) : result);
}

/** @type {(builtin: string, stack: Value[], rest: Value[]) => Value} */
function onStack(builtin, stack, rest) {
  if (builtin === "Push") return stack.length + rest.length > MAX_STACK_VALUES ? fail() : [...stack, ...rest];
  const below = stack.slice(0, Math.max(0, stack.length - asNumber(rest[0])));
  return builtin === "Pop" ? below : (below[below.length - 1] ?? null);
}

/** @type {(builtin: string, operands: Value[], lists: Lists) => Value} */
function applyBuiltin(builtin, operands, lists) {
  const [left, right] = operands;
  if (builtin === "Truth") return isTrue(left);
  if (builtin === "Same") return JSON.stringify(left) === JSON.stringify(right);
  if (builtin === "Whole") return typeof left === "number" ? left : fail();
  if (builtin === "Join") return limitedText(operands.map((part) => show(part, lists)).join(""));
  if (builtin === "Tidy") return tidy(show(left, lists));
  if (builtin === "Replace") return isList(left) && isList(right) ? listOf(itemsOf(right), lists.typesOf(left)) : right;
  if (Array.isArray(left)) return onStack(builtin, left, operands.slice(1));
  if (operands.includes(null)) fail();
  if ((builtin === "And" || builtin === "Or") && operands.some(isList)) return onNumbers(builtin, isTrue(left), isTrue(right));
  if (isList(left)) return lists.apply(builtin, left, operands.slice(1));
  if (operands.length === 1) return onNumber(builtin, left);
  if (isPlace(left) && isPlace(right) && ["Equal", "Unequal"].includes(builtin)) {
    return ON_TEXTS[builtin](left.place, right.place);
  }
  if (typeof left !== "string" && typeof right !== "string") return onNumbers(builtin, left, right);
  if (operands.some((operand) => isList(operand) || isPlace(operand))) fail();
  return (ON_TEXTS[builtin] ?? fail)(show(left, lists), show(right, lists));
}

/** @type {(formula: Formula, state: State) => Value} */
function compute(formula, state) {
  /** @type {(members: [Expr, string][]) => string[]} */
  const present = (members) => members.filter(([test]) => holds(test, state)).map(([, name]) => name);
  switch (formula[0]) {
    case "Constant":
      return JSON.parse(formula[1]);
    case "Read":
      return state.open.get(formula[1]) ?? null;
    case "Integer":
      return Number(evaluate(formula[1], state));
    case "Cases":
      return compute((formula[1].find(([test]) => holds(test, state)) ?? fail())[1], state);
    case "Members":
      return listOf(present(formula[1]), present(formula[2]));
    case "Apply": {
      const [, builtin, operands] = formula;
      if (builtin === "If") return compute(operands[isTrue(compute(operands[0], state)) ? 1 : 2], state);
      if (builtin === "Fails") return unlessFault(() => compute(operands[0], state)) === undefined;
      return applyBuiltin(builtin, operands.map((operand) => compute(operand, state)), state.lists);
    }
  }
}
