//! Expressions over the variables of a state.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Grammar, Name, Number, Variable};
use crate::support::fingerprint::{Shared, fingerprint};

/// A condition is an expression whose value is 1 or 0. `V` says how a variable is named: the machine
/// swaps the names for places in a row of bits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Expr<V = Variable> {
    Constant(i64),
    Read(V),
    /// A function's parameters count from 0, and the names of each `let` follow them.
    Local(usize),
    Let(Vec<Self>, Box<Self>),
    Apply(Operator, Vec<Self>),
    Call(Shared<Function>, Vec<Self>),
    /// Whether the text that a grammar gives for a seed has the grammar's link at this position.
    HasLink(Shared<Grammar>, Vec<Self>, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// A number from 1 to the first operand, which is a positive constant. The others are its seed.
    Roll,
}

/// A function reads no variable, and never calls itself.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Function {
    pub(crate) name: Name,
    pub(crate) body: Expr,
    pub(crate) cost: Cost,
}

/// The most that evaluating something can take, with all that it calls.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub(crate) steps: u64,
    pub(crate) depth: u64,
}

fingerprint!(Expr: Constant(value) | Read(variable) | Local(at) | Let(values, body) | Apply(operator, parts)
    | Call(function, arguments) | HasLink(grammar, seed, position));
fingerprint!(Operator => |operator| *operator as u8);
fingerprint!(Function { name, body } ignoring cost);

impl Expr {
    pub(crate) fn property(name: &Name) -> Self {
        Self::Read(Variable::Property(name.clone()))
    }

    pub(crate) fn number(number: &Shared<Number>) -> Self {
        Self::Read(Variable::Number(number.clone()))
    }

    fn operands(&self) -> impl Iterator<Item = &Self> {
        let (many, last): (&[Self], Option<&Self>) = match self {
            Self::Let(values, body) => (values, Some(body)),
            Self::Apply(_, parts) | Self::Call(_, parts) | Self::HasLink(_, parts, _) => {
                (parts, None)
            }
            Self::Constant(_) | Self::Read(_) | Self::Local(_) => (&[], None),
        };
        many.iter().chain(last)
    }

    /// This expression and all within it, but not the bodies of the functions that it calls.
    pub(crate) fn subexpressions(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = SmallVec::<[&Self; 4]>::from_slice(&[self]);
        std::iter::from_fn(move || {
            waiting
                .pop()
                .inspect(|next| waiting.extend(next.operands()))
        })
    }

    /// The variables that the value depends on, with repeats.
    pub(crate) fn reads(&self) -> impl Iterator<Item = &Variable> {
        self.subexpressions().filter_map(|expr| {
            if let Self::Read(variable) = expr {
                Some(variable)
            } else {
                None
            }
        })
    }

    pub(crate) fn cost(&self) -> Cost {
        let called = if let Self::Call(function, _) = self {
            Some(function.cost)
        } else {
            None
        };
        Cost::of_all(self.operands().map(Self::cost).chain(called))
    }
}

impl Cost {
    /// The cost of one step that evaluates all of `parts`.
    pub(crate) fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        let add = |all: Self, part: Self| Self {
            steps: all.steps + part.steps,
            depth: all.depth.max(part.depth + 1),
        };
        parts.into_iter().fold(Self { steps: 1, depth: 1 }, add)
    }

    /// The cost of one step that evaluates any one of `parts`.
    pub(crate) fn of_any(parts: impl IntoIterator<Item = Self>) -> Self {
        let worse = |a: Self, b: Self| Self {
            steps: a.steps.max(b.steps),
            depth: a.depth.max(b.depth),
        };
        Self::of_all([parts.into_iter().fold(Self::default(), worse)])
    }
}
