//! Evaluates expressions, in 64-bit arithmetic that fails rather than wraps.

use smallvec::SmallVec;

use super::expand;
use crate::model::program::{Expr, Function, Name, Number, Operator, Variable};
use crate::support::fingerprint::Shared;

/// Gives the values of variables that are named by a `V`.
pub(crate) trait Env<V = Variable> {
    fn read(&self, variable: &V) -> i64;
}

/// The state in which a game starts.
pub(crate) struct Start;

impl Env for Start {
    fn read(&self, variable: &Variable) -> i64 {
        variable.start()
    }
}

/// Why an expression has no value, or a number cannot take one. A name is that of the function in
/// which it happens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    OutOfRange(Shared<Number>, i64),
    DivisionByZero(Option<Name>),
    Overflow(Option<Name>),
}

/// The fault is boxed, so that a value comes back in registers.
pub(crate) type Fallible<T> = Result<T, Box<Fault>>;

type Locals = SmallVec<[i64; 8]>;

#[inline]
pub(crate) fn evaluate<V>(expr: &Expr<V>, env: &(impl Env<V> + ?Sized)) -> Fallible<i64> {
    value(expr, env, &mut Locals::new())
}

/// Mixes the values of a seed's parts into one.
pub(super) fn seed<V>(parts: &[Expr<V>], env: &(impl Env<V> + ?Sized)) -> Fallible<u64> {
    parts.iter().try_fold(0, |all, part| {
        Ok(expand::mix(all, evaluate(part, env)? as u64))
    })
}

#[inline(always)]
fn value<V>(expr: &Expr<V>, env: &(impl Env<V> + ?Sized), locals: &mut Locals) -> Fallible<i64> {
    match expr {
        Expr::Constant(value) => Ok(*value),
        Expr::Read(variable) => Ok(env.read(variable)),
        Expr::Local(at) => Ok(locals[*at]),
        Expr::Apply(operator, operands) => apply(*operator, operands, env, locals),
        Expr::Let(values, body) => bind(values, body, env, locals),
        Expr::Call(function, arguments) => call(function, arguments, env, locals),
        Expr::HasLink(grammar, parts, link) => {
            seed(parts, env).map(|seed| expand::has_link(grammar, seed, *link).into())
        }
    }
}

fn bind<V>(
    values: &[Expr<V>],
    body: &Expr<V>,
    env: &(impl Env<V> + ?Sized),
    locals: &mut Locals,
) -> Fallible<i64> {
    let outer = locals.len();
    for expr in values {
        let bound = value(expr, env, locals)?;
        locals.push(bound);
    }
    let result = value(body, env, locals);
    locals.truncate(outer);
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
        parameters.push(value(argument, env, locals)?);
    }
    value(&function.body, &Start, &mut parameters).map_err(|mut fault| {
        if let Fault::DivisionByZero(place) | Fault::Overflow(place) = &mut *fault {
            place.get_or_insert_with(|| function.name.clone());
        }
        fault
    })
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
    let checked = |result: Option<i64>| result.ok_or_else(|| Box::new(Fault::Overflow(None)));
    let Some((first, rest)) = operands.split_first() else {
        return Ok((operator == And).into());
    };
    let mut left = value(first, env, locals)?;
    match (operator, rest) {
        (If, [yes, no]) => return value(if left != 0 { yes } else { no }, env, locals),
        (Roll, _) => {
            let stir = |seed: u64, part: &Expr<V>| {
                Fallible::Ok(expand::mix(seed, value(part, env, locals)? as u64))
            };
            return Ok(expand::roll(rest.iter().try_fold(0, stir)?, left));
        }
        (Not, _) => return Ok(1 - left),
        (Abs, _) => return checked(left.checked_abs()),
        (Subtract, []) => return checked(left.checked_neg()),
        _ => {}
    }
    for operand in rest {
        if matches!((operator, left), (And, 0) | (Or, 1)) {
            break;
        }
        let right = value(operand, env, locals)?;
        left = match operator {
            Divide | Modulo if right == 0 => return Err(Fault::DivisionByZero(None).into()),
            Add => checked(left.checked_add(right))?,
            Subtract => checked(left.checked_sub(right))?,
            Multiply => checked(left.checked_mul(right))?,
            Divide => checked(left.checked_div_euclid(right))?,
            Modulo => checked(left.checked_rem_euclid(right))?,
            Min => left.min(right),
            Max => left.max(right),
            _ if compare(operator, left, right) == Some(false) => return Ok(0),
            _ => right,
        };
    }
    Ok(if compare(operator, 0, 0).is_some() {
        1
    } else {
        left
    })
}

/// Gives `None` for an operator that is no comparison.
fn compare(operator: Operator, left: i64, right: i64) -> Option<bool> {
    Some(match operator {
        Operator::Equal => left == right,
        Operator::Unequal => left != right,
        Operator::Less => left < right,
        Operator::AtMost => left <= right,
        Operator::Greater => left > right,
        Operator::AtLeast => left >= right,
        _ => return None,
    })
}
