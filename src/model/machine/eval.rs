//! Evaluates expressions, in 64-bit arithmetic that fails rather than wraps.

use smallvec::SmallVec;

use super::expand;
use super::fault::{Fallible, Fault};
use crate::model::program::{Expr, Function, Name, Operator, Value, Variable};

/// Gives the values of variables that are referred to by a `V`.
pub(crate) trait Env<V = Variable> {
    fn read(&self, variable: &V) -> i64;

    /// Gives `None` for an open variable that is at its start.
    fn open(&self, _name: &Name) -> Option<&Value> {
        None
    }
}

/// The state in which a game starts.
pub(crate) struct Start;

impl Env for Start {
    fn read(&self, variable: &Variable) -> i64 {
        variable.start()
    }
}

type Locals = SmallVec<[i64; 8]>;

#[inline]
pub(crate) fn evaluate<V>(expr: &Expr<V>, env: &(impl Env<V> + ?Sized)) -> Fallible<i64> {
    value_of(expr, env, &mut Locals::new())
}

/// Mixes the values of a generated text's seed into one number. The seed sees no locals.
pub(super) fn evaluate_seed<V>(parts: &[Expr<V>], env: &(impl Env<V> + ?Sized)) -> Fallible<u64> {
    let mut seed = 0;
    for part in parts {
        seed = expand::mix(seed, evaluate(part, env)? as u64);
    }
    Ok(seed)
}

#[inline(always)]
fn value_of<V>(expr: &Expr<V>, env: &(impl Env<V> + ?Sized), locals: &mut Locals) -> Fallible<i64> {
    match expr {
        Expr::Constant(value) => Ok(*value),
        Expr::Read(variable) => Ok(env.read(variable)),
        Expr::Local(index) => Ok(locals[*index]),
        Expr::Apply(operator, operands) => apply(*operator, operands, env, locals),
        Expr::Let(values, body) => evaluate_let(values, body, env, locals),
        Expr::Call(function, arguments) => call(function, arguments, env, locals),
        Expr::HasLink(grammar, seed, position) => {
            let seed = evaluate_seed(seed, env)?;
            Ok(expand::has_link(grammar, seed, *position).into())
        }
    }
}

fn evaluate_let<V>(
    values: &[Expr<V>],
    body: &Expr<V>,
    env: &(impl Env<V> + ?Sized),
    locals: &mut Locals,
) -> Fallible<i64> {
    let outer_count = locals.len();
    for expr in values {
        let value = value_of(expr, env, locals)?;
        locals.push(value);
    }
    let result = value_of(body, env, locals);
    locals.truncate(outer_count);
    result
}

fn call<V>(
    function: &Function,
    arguments: &[Expr<V>],
    env: &(impl Env<V> + ?Sized),
    locals: &mut Locals,
) -> Fallible<i64> {
    let mut parameters = Locals::new();
    for argument in arguments {
        parameters.push(value_of(argument, env, locals)?);
    }
    // A function reads no variable, so any state will do for its body.
    let mut result = value_of(&function.body, &Start, &mut parameters);
    // A fault names the innermost function in which it happens.
    if let Err(fault) = &mut result
        && let Fault::DivisionByZero(name @ None) | Fault::Overflow(name @ None) = &mut **fault
    {
        *name = Some(function.name.clone());
    }
    result
}

/// Evaluates the operands from left to right, and no more of them than the result needs.
fn apply<V>(
    operator: Operator,
    operands: &[Expr<V>],
    env: &(impl Env<V> + ?Sized),
    locals: &mut Locals,
) -> Fallible<i64> {
    use Operator::{
        Abs, Add, And, Divide, If, Max, Min, Modulo, Multiply, Not, Or, Roll, Subtract,
    };
    let Some((first, rest)) = operands.split_first() else {
        // An empty `And` is true, and an empty `Or` is false.
        return Ok((operator == And).into());
    };
    let mut left = value_of(first, env, locals)?;
    match (operator, rest) {
        (If, [yes, no]) => {
            let branch = if left != 0 { yes } else { no };
            return value_of(branch, env, locals);
        }
        (Roll, _) => return roll(left, rest, env, locals),
        (Not, _) => return Ok(1 - left),
        (Abs, _) => return or_overflow(left.checked_abs()),
        (Subtract, []) => return or_overflow(left.checked_neg()),
        _ => {}
    }
    for operand in rest {
        let is_decided = matches!((operator, left), (And, 0) | (Or, 1));
        if is_decided {
            break;
        }
        let right = value_of(operand, env, locals)?;
        left = match operator {
            Divide | Modulo if right == 0 => return Err(Fault::DivisionByZero(None).into()),
            Add => or_overflow(left.checked_add(right))?,
            Subtract => or_overflow(left.checked_sub(right))?,
            Multiply => or_overflow(left.checked_mul(right))?,
            Divide => or_overflow(left.checked_div_euclid(right))?,
            Modulo => or_overflow(left.checked_rem_euclid(right))?,
            Min => left.min(right),
            Max => left.max(right),
            _ if fails_comparison(operator, left, right) => return Ok(0),
            // `And`, `Or` and a chain of comparisons go on from the latest operand.
            _ => right,
        };
    }
    if operator.is_comparison() {
        // Every pair of neighbouring operands has passed the comparison.
        return Ok(1);
    }
    Ok(left)
}

fn roll<V>(
    sides: i64,
    seed_parts: &[Expr<V>],
    env: &(impl Env<V> + ?Sized),
    locals: &mut Locals,
) -> Fallible<i64> {
    let mut seed = 0;
    for part in seed_parts {
        seed = expand::mix(seed, value_of(part, env, locals)? as u64);
    }
    Ok(expand::roll(seed, sides))
}

#[inline]
fn or_overflow(result: Option<i64>) -> Fallible<i64> {
    result.ok_or_else(|| Box::new(Fault::Overflow(None)))
}

/// Whether `operator` is a comparison that does not hold between two values.
#[inline]
fn fails_comparison(operator: Operator, left: i64, right: i64) -> bool {
    let holds = match operator {
        Operator::Equal => left == right,
        Operator::Unequal => left != right,
        Operator::Less => left < right,
        Operator::AtMost => left <= right,
        Operator::Greater => left > right,
        Operator::AtLeast => left >= right,
        _ => return false,
    };
    !holds
}
