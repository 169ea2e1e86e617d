//! Expressions over [open](super::value) values, and the decisions that rest on them.

use serde::{Deserialize, Serialize};

use super::{Expr, Item, ListType, Name, OpenVariable, Value};
use crate::support::fingerprint::{Shared, fingerprint};

/// An expression whose value can be of any kind. No prover evaluates one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Formula {
    Constant(Value),
    Read(Shared<OpenVariable>),
    Integer(Expr),
    /// The first formula whose condition holds. The last is taken if none does.
    Cases(Vec<(Expr, Formula)>),
    /// The list of the items whose conditions hold. If it is empty, it has the types whose
    /// conditions hold.
    Members(Vec<(Expr, Item)>, Vec<(Expr, Shared<ListType>)>),
    Apply(Builtin, Vec<Formula>),
}

/// An operation on values. `machine/builtins.rs` gives each its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Builtin {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Negate,
    Min,
    Max,
    Power,
    Floor,
    Ceiling,
    ToInteger,
    ToFloat,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Not,
    And,
    Or,
    Has,
    Lacks,
    Intersect,
    ListMin,
    ListMax,
    ListAll,
    ListInvert,
    ListCount,
    ListValue,
    ListRange,
    /// The item of the first operand's type that stands for a number.
    ListItem,
    /// The item at a position, counted from 0 in the order in which a list is shown.
    ListNth,
    /// The second operand. If both are lists and it is empty, it takes the types of the first.
    Replace,
    /// Whether a value counts as true in a condition.
    Truth,
    /// Whether two values are identical. Unlike `Equal`, this never fails.
    Same,
    /// An integer as it is. Any other value is a fault.
    Whole,
    /// The operands as text, end to end.
    Join,
    /// A text without the line breaks at its ends, and those that glue takes away.
    Tidy,
    /// A stack with more values on it.
    Push,
    /// The value that has so many others above it on a stack.
    Peek,
    /// A stack without so many of its latest values.
    Pop,
    /// Evaluates only the second operand if the first is true, and otherwise only the third.
    If,
    /// Whether evaluating the operand meets a fault.
    Fails,
}

/// What a transient vertex does that the provers cannot follow.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Decision {
    pub(crate) rule: Rule,
    /// If this is false, the outcome changes only what is told.
    pub(crate) is_decisive: bool,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Rule {
    /// Takes the first of two links if the formula is true, and the second if it is false or fails.
    /// The provers take both.
    Test(Formula),
    /// Gives a variable a number by chance, from 0 to one less than the formula's value.
    Draw(Shared<OpenVariable>, Formula),
    /// Makes all later luck follow from the formula's value.
    Reseed(Formula),
}

fingerprint!(Formula: Constant(value) | Read(variable) | Integer(expr) | Cases(cases)
    | Members(items, types) | Apply(builtin, operands));
fingerprint!(Builtin => |builtin| *builtin as u8);
fingerprint!(Decision { rule, is_decisive });
fingerprint!(Rule: Test(test) | Draw(variable, count) | Reseed(seed));

impl Formula {
    /// This formula and all within it.
    fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let part = stack.pop()?;
            match part {
                Self::Cases(cases) => stack.extend(cases.iter().map(|(_, value)| value)),
                Self::Apply(_, operands) => stack.extend(operands),
                _ => {}
            }
            Some(part)
        })
    }

    /// The expressions through which the formula reads properties and numbers.
    pub(crate) fn inputs(&self) -> Vec<&Expr> {
        let mut inputs = Vec::new();
        for part in self.parts() {
            match part {
                Self::Integer(expr) => inputs.push(expr),
                Self::Cases(cases) => inputs.extend(cases.iter().map(|(test, _)| test)),
                Self::Members(items, types) => {
                    inputs.extend(items.iter().map(|(test, _)| test));
                    inputs.extend(types.iter().map(|(test, _)| test));
                }
                Self::Constant(_) | Self::Read(_) | Self::Apply(..) => {}
            }
        }
        inputs
    }

    /// The names of the open variables that the formula reads, with repeats.
    pub(crate) fn open_reads(&self) -> impl Iterator<Item = &Name> {
        self.parts().filter_map(|part| match part {
            Self::Read(variable) => Some(&variable.name),
            _ => None,
        })
    }
}

impl Rule {
    pub(crate) fn formula(&self) -> &Formula {
        match self {
            Self::Test(formula) | Self::Draw(_, formula) | Self::Reseed(formula) => formula,
        }
    }
}
