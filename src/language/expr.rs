//! Sums and tests over a player's state.

use serde::Serialize;
use smallvec::SmallVec;

use super::generator::Draw;
use super::{Name, Number};
use crate::digest::Digested;

pub(crate) trait State {
    fn holds(&self, property: &Name) -> bool;
    fn value(&self, number: &Number) -> i64;
}

/// The state in which a game starts.
pub(super) struct Start;

impl State for Start {
    fn holds(&self, _: &Name) -> bool {
        false
    }

    fn value(&self, number: &Number) -> i64 {
        number.start
    }
}

/// Why an expression has no value in some state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    OutOfRange(Number, i64),
    /// With the function that it happens in.
    DivisionByZero(Option<Name>),
    Overflow(Option<Name>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Min,
    Max,
    Abs,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Not,
    And,
    Or,
    If,
}

/// A test's value is 1 or 0. Lowering has made sure that the two kinds are not mixed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Expr {
    Constant(i64),
    Held(Name),
    Number(#[serde(serialize_with = "Number::without_labels")] Number),
    /// A parameter, or past those a name from `let`.
    Local(usize),
    Let(Vec<Expr>, Box<Expr>),
    Apply(Operator, Vec<Expr>),
    Call(Digested<Function>, Vec<Expr>),
    /// Whether a generated text has the link with this position among its possible ones.
    Drawn(Digested<Draw>, usize),
}

#[derive(Debug, Serialize)]
pub(crate) struct Function {
    pub(super) name: Name,
    pub(super) body: Expr,
    pub(super) cost: Cost,
}

/// The most that working something out can take, with all that it calls.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Cost {
    pub(super) steps: u64,
    pub(super) depth: u64,
}

impl Cost {
    /// Of one step that takes all of `parts`.
    pub(super) fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        let add = |all: Self, part: Self| Self {
            steps: all.steps + part.steps,
            depth: all.depth.max(part.depth + 1),
        };
        parts.into_iter().fold(Self { steps: 1, depth: 1 }, add)
    }

    /// Of whichever of `parts` is worst.
    pub(super) fn of_any(parts: impl IntoIterator<Item = Self>) -> Self {
        let worse = |a: Self, b: Self| Self { steps: a.steps.max(b.steps), depth: a.depth.max(b.depth) };
        parts.into_iter().fold(Self::default(), worse)
    }
}

/// Boxed, so that a value comes back in registers.
pub(crate) type Outcome<T> = Result<T, Box<Fault>>;

type Locals = SmallVec<[i64; 8]>;

impl Expr {
    pub(crate) fn value(&self, state: &dyn State) -> Outcome<i64> {
        self.work_out(state, &mut Locals::new())
    }

    #[inline]
    fn work_out(&self, state: &dyn State, locals: &mut Locals) -> Outcome<i64> {
        match self {
            Self::Constant(value) => Ok(*value),
            Self::Local(at) => Ok(locals[*at]),
            Self::Held(property) => Ok(state.holds(property).into()),
            Self::Number(number) => Ok(state.value(number)),
            Self::Drawn(draw, link) => draw.has(*link, state).map(i64::from),
            Self::Apply(operator, parts) => operator.apply(parts, state, locals),
            Self::Let(values, body) => Self::bind(values, body, state, locals),
            Self::Call(function, arguments) => function.call(arguments, state, locals),
        }
    }

    fn bind(values: &[Self], body: &Self, state: &dyn State, locals: &mut Locals) -> Outcome<i64> {
        let outer = locals.len();
        for value in values {
            let value = value.work_out(state, locals)?;
            locals.push(value);
        }
        let result = body.work_out(state, locals);
        locals.truncate(outer);
        result
    }

    fn parts(&self) -> impl Iterator<Item = &Self> {
        let (many, last): (&[Self], Option<&Self>) = match self {
            Self::Let(values, body) => (values, Some(body)),
            Self::Apply(_, parts) | Self::Call(_, parts) => (parts, None),
            Self::Drawn(draw, _) => (&draw.seed, None),
            Self::Constant(_) | Self::Held(_) | Self::Number(_) | Self::Local(_) => (&[], None),
        };
        many.iter().chain(last)
    }

    /// It and all that is written inside it. A function reads nothing of a state, so its body is left out.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = SmallVec::<[&Self; 4]>::from_slice(&[self]);
        std::iter::from_fn(move || waiting.pop().inspect(|next| waiting.extend(next.parts())))
    }

    /// The properties and numbers that it depends on, with repeats.
    pub(crate) fn reads(&self) -> impl Iterator<Item = &Name> {
        self.all().filter_map(|expr| match expr {
            Self::Held(name) | Self::Number(Number { name, .. }) => Some(name),
            _ => None,
        })
    }

    pub(crate) fn may_fail(&self) -> bool {
        use Operator::{Abs, Add, Divide, Modulo, Multiply, Subtract};
        let is_sum = |part: &Self| {
            matches!(part, Self::Call(..) | Self::Apply(Add | Subtract | Multiply | Divide | Modulo | Abs, _))
        };
        self.all().any(is_sum)
    }

    pub(super) fn cost(&self) -> Cost {
        let called = if let Self::Call(function, _) = self { Some(function.cost) } else { None };
        Cost::of_all(self.parts().map(Self::cost).chain(called))
    }
}

impl Function {
    fn call(&self, arguments: &[Expr], state: &dyn State, locals: &mut Locals) -> Outcome<i64> {
        let mut own = Locals::new();
        for argument in arguments {
            own.push(argument.work_out(state, locals)?);
        }
        self.body.work_out(state, &mut own).map_err(|mut fault| {
            if let Fault::DivisionByZero(function) | Fault::Overflow(function) = &mut *fault {
                function.get_or_insert_with(|| self.name.clone());
            }
            fault
        })
    }
}

impl Operator {
    /// Works out no more of `parts` than it needs.
    #[inline(never)]
    fn apply(self, parts: &[Expr], state: &dyn State, locals: &mut Locals) -> Outcome<i64> {
        // Most parts are these two, which are not worth a call.
        let mut value = |part: &Expr| match part {
            Expr::Constant(value) => Ok(*value),
            Expr::Local(at) => Ok(locals[*at]),
            _ => part.work_out(state, locals),
        };
        let checked = |result: Option<i64>| result.ok_or_else(|| Box::new(Fault::Overflow(None)));
        let Some((first, rest)) = parts.split_first() else { return Ok((self == Self::And).into()) };
        let mut left = value(first)?;
        match (self, rest) {
            (Self::If, [yes, no]) => return value(if left != 0 { yes } else { no }),
            (Self::Not, _) => return Ok(1 - left),
            (Self::Abs, _) => return checked(left.checked_abs()),
            (Self::Subtract, []) => return checked(left.checked_neg()),
            _ => {}
        }
        for part in rest {
            if matches!((self, left), (Self::And, 0) | (Self::Or, 1)) {
                break;
            }
            let right = value(part)?;
            left = match self {
                Self::Divide | Self::Modulo if right == 0 => return Err(Fault::DivisionByZero(None).into()),
                Self::Add => checked(left.checked_add(right))?,
                Self::Subtract => checked(left.checked_sub(right))?,
                Self::Multiply => checked(left.checked_mul(right))?,
                Self::Divide => checked(left.checked_div_euclid(right))?,
                Self::Modulo => checked(left.checked_rem_euclid(right))?,
                Self::Min => left.min(right),
                Self::Max => left.max(right),
                _ if self.compare(left, right) == Some(false) => return Ok(0),
                _ => right,
            };
        }
        Ok(if self.compare(0, 0).is_some() { 1 } else { left })
    }

    /// `None` unless it is a comparison.
    fn compare(self, left: i64, right: i64) -> Option<bool> {
        Some(match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
            _ => return None,
        })
    }
}
