//! Expressions over the variables of a state.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Grammar, Name, Number, Variable};
use crate::support::fingerprint::{Shared, fingerprint};

/// An expression with a whole number as its value. A condition has the value 1 or 0.
///
/// `V` says how a variable is referred to: the machine swaps names for places in a row of bits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Expr<V = Variable> {
    Constant(i64),
    Read(V),
    /// The value of a local. A function's parameters are numbered from 0, and the locals of each
    /// `let` follow them.
    Local(usize),
    /// Binds each value to a new local in turn, and then evaluates the body.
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
    /// A number from 1 to the first operand, which is a positive constant. The other operands are
    /// the seed.
    Roll,
}

/// A function reads no variable, and never calls itself.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Function {
    pub(crate) name: Name,
    pub(crate) body: Expr,
    pub(crate) cost: Cost,
}

/// An upper bound on the work of evaluating something, including all that it calls.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub(crate) steps: u64,
    pub(crate) depth: u64,
}

fingerprint!(Expr: Constant(value) | Read(variable) | Local(index) | Let(values, body)
    | Apply(operator, operands) | Call(function, arguments) | HasLink(grammar, seed, position));
fingerprint!(Operator => |operator| *operator as u8);
fingerprint!(Function { name, body } ignoring cost);

impl Operator {
    /// Whether the operator compares each operand with the next, and holds if all those pairs do.
    #[inline]
    pub(crate) fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Equal | Self::Unequal | Self::Less | Self::AtMost | Self::Greater | Self::AtLeast
        )
    }
}

impl Expr {
    pub(crate) fn property(name: &Name) -> Self {
        Self::Read(Variable::Property(name.clone()))
    }

    pub(crate) fn number(number: &Shared<Number>) -> Self {
        Self::Read(Variable::Number(number.clone()))
    }

    /// The expressions that stand directly within this one.
    fn children(&self) -> impl Iterator<Item = &Self> {
        let list: &[Self] = match self {
            Self::Let(list, _)
            | Self::Apply(_, list)
            | Self::Call(_, list)
            | Self::HasLink(_, list, _) => list,
            Self::Constant(_) | Self::Read(_) | Self::Local(_) => &[],
        };
        let body = match self {
            Self::Let(_, body) => Some(&**body),
            _ => None,
        };
        list.iter().chain(body)
    }

    /// This expression and all within it, but not the bodies of the functions that it calls.
    pub(crate) fn subexpressions(&self) -> impl Iterator<Item = &Self> {
        let mut stack = SmallVec::<[&Self; 4]>::from_slice(&[self]);
        std::iter::from_fn(move || {
            let expr = stack.pop()?;
            stack.extend(expr.children());
            Some(expr)
        })
    }

    /// The variables that the value depends on, with repeats.
    pub(crate) fn reads(&self) -> impl Iterator<Item = &Variable> {
        self.subexpressions().filter_map(|expr| match expr {
            Self::Read(variable) => Some(variable),
            _ => None,
        })
    }

    pub(crate) fn cost(&self) -> Cost {
        let function_cost = match self {
            Self::Call(function, _) => Some(function.cost),
            _ => None,
        };
        Cost::of_all(self.children().map(Self::cost).chain(function_cost))
    }
}

impl Cost {
    /// The cost of one step that evaluates all of `parts`.
    pub(crate) fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut total = Self { steps: 1, depth: 1 };
        for part in parts {
            total.steps += part.steps;
            total.depth = total.depth.max(part.depth + 1);
        }
        total
    }

    /// The cost of one step that evaluates any one of `parts`.
    pub(crate) fn of_any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut worst = Self::default();
        for part in parts {
            worst.steps = worst.steps.max(part.steps);
            worst.depth = worst.depth.max(part.depth);
        }
        Self::of_all([worst])
    }
}
