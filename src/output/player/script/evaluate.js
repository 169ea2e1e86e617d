// Expressions, in 64-bit arithmetic that fails rather than wraps. This follows `machine/eval.rs`.

/**
 * @typedef {object} State
 * @property {string} vertex
 * @property {Set<string>} properties
 * @property {Map<string, bigint>} numbers
 * @property {Map<string, Value>} open
 * @property {Lists} lists These give the items among the open values their meaning.
 */

/** @type {Partial<Record<Operator, (left: bigint, right: bigint) => boolean>>} */
const COMPARISONS = {
  Equal: (left, right) => left === right,
  Unequal: (left, right) => left !== right,
  Less: (left, right) => left < right,
  AtMost: (left, right) => left <= right,
  Greater: (left, right) => left > right,
  AtLeast: (left, right) => left >= right,
};

/** @type {Partial<Record<Operator, (left: bigint, right: bigint) => bigint>>} */
const ARITHMETIC = {
  Add: (left, right) => left + right,
  Subtract: (left, right) => left - right,
  Multiply: (left, right) => left * right,
  Divide: divide,
  Modulo: (left, right) => left - right * divide(left, right),
  Min: (left, right) => (left < right ? left : right),
  Max: (left, right) => (left > right ? left : right),
};

/** @type {(value: bigint) => bigint} */
function checked(value) {
  if (BigInt.asIntN(64, value) !== value) throw new Trouble("fault");
  return value;
}

/**
 * Divides so that the remainder is never negative.
 * @type {(left: bigint, right: bigint) => bigint}
 */
function divide(left, right) {
  if (right === 0n) throw new Trouble("fault");
  const excess = left % right >= 0n ? 0n : right > 0n ? 1n : -1n;
  return checked(left / right - excess);
}

/** @type {(expr: Expr, state: State, locals?: bigint[]) => bigint} */
function evaluate(expr, state, locals = []) {
  if (typeof expr === "bigint") return expr;
  /** @type {(part: Expr) => bigint} */
  const valueOf = (part) => evaluate(part, state, locals);
  switch (expr[0]) {
    case "Property":
      return BigInt(state.properties.has(expr[1]));
    case "Number":
      return state.numbers.get(expr[1]) ?? 0n;
    case "Local":
      return locals[expr[1]];
    case "Let": {
      const inner = [...locals];
      for (const value of expr[1]) inner.push(evaluate(value, state, inner));
      return evaluate(expr[2], state, inner);
    }
    case "Call":
      return evaluate(expr[1], state, expr[2].map(valueOf));
    case "HasLink": {
      const link = expr[1].links[expr[3]];
      const tokens = expand(expr[1].root, seedOf(expr[2], state));
      return BigInt(tokens.some((token) => token[0] === "LinkStart" && token[1] === link));
    }
    default: {
      const [operator, ...operands] = expr;
      return operate(operator, operands, valueOf);
    }
  }
}

/**
 * Evaluates the operands from left to right, and no more of them than the result needs.
 * @type {(operator: Operator, operands: Expr[], valueOf: (part: Expr) => bigint) => bigint}
 */
function operate(operator, operands, valueOf) {
  if (operator === "And") return BigInt(operands.every(valueOf));
  if (operator === "Or") return BigInt(operands.some(valueOf));
  const [first, ...rest] = operands;
  let left = valueOf(first);
  if (operator === "If") return valueOf(rest[left ? 0 : 1]);
  if (operator === "Roll") return 1n + ((mix(rest.map(valueOf).reduce(mix, 0n), left) * left) >> 64n);
  if (operator === "Not") return 1n - left;
  if (operator === "Abs") return checked(left < 0n ? -left : left);
  if (operator === "Subtract" && rest.length === 0) return checked(-left);
  const [compare, combine] = [COMPARISONS[operator], ARITHMETIC[operator]];
  for (const operand of rest) {
    const right = valueOf(operand);
    if (compare && !compare(left, right)) return 0n;
    left = combine ? checked(combine(left, right)) : right;
  }
  return compare ? 1n : left;
}

/** @type {(guard: Expr | undefined, state: State) => boolean} */
function holds(guard, state) {
  return guard === undefined || evaluate(guard, state) !== 0n;
}

/** @type {(parts: Expr[], state: State) => bigint} */
function seedOf(parts, state) {
  return parts.map((part) => evaluate(part, state)).reduce(mix, 0n);
}
