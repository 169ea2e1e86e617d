//! The operators of expressions: how they are spelt, and what they take and give.

use std::ops::RangeInclusive;

use crate::front::levels::core::Type;
use crate::model::program::Operator;

/// What a word of [`OPERATORS`] stands for.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    Apply(Operator),
    Let,
}

pub(super) const OPERATORS: [(&str, Operation); 19] = [
    ("+", Operation::Apply(Operator::Add)),
    ("-", Operation::Apply(Operator::Subtract)),
    ("*", Operation::Apply(Operator::Multiply)),
    ("div", Operation::Apply(Operator::Divide)),
    ("mod", Operation::Apply(Operator::Modulo)),
    ("min", Operation::Apply(Operator::Min)),
    ("max", Operation::Apply(Operator::Max)),
    ("abs", Operation::Apply(Operator::Abs)),
    ("=", Operation::Apply(Operator::Equal)),
    ("!=", Operation::Apply(Operator::Unequal)),
    ("<", Operation::Apply(Operator::Less)),
    ("<=", Operation::Apply(Operator::AtMost)),
    (">", Operation::Apply(Operator::Greater)),
    (">=", Operation::Apply(Operator::AtLeast)),
    ("not", Operation::Apply(Operator::Not)),
    ("and", Operation::Apply(Operator::And)),
    ("or", Operation::Apply(Operator::Or)),
    ("if", Operation::Apply(Operator::If)),
    ("let", Operation::Let),
];

pub(super) fn operator_words<'a>() -> impl Iterator<Item = &'a str> {
    OPERATORS.into_iter().map(|(word, _)| word)
}

/// How many arguments an operator or a function takes, and the type that they all have.
pub(super) struct Parameters {
    pub(super) count: RangeInclusive<usize>,
    pub(super) ty: Type,
}

impl Parameters {
    /// Exactly `count` numbers.
    pub(super) fn numbers(count: usize) -> Self {
        Self {
            count: count..=count,
            ty: Type::Number,
        }
    }
}

pub(super) struct Signature {
    pub(super) parameters: Parameters,
    pub(super) result: Type,
}

impl Signature {
    /// The signature of any of the [`OPERATORS`] but `if`, whose arguments differ in type.
    pub(super) fn of(operator: Operator) -> Self {
        use Operator::{
            Abs, Add, And, Divide, Max, Min, Modulo, Multiply, Not, Or, Subtract, Unequal,
        };
        let count = match operator {
            Abs | Not => 1..=1,
            Divide | Modulo | Unequal => 2..=2,
            Subtract | And | Or => 1..=usize::MAX,
            _ => 2..=usize::MAX,
        };
        let ty = match operator {
            Not | And | Or => Type::Bool,
            _ => Type::Number,
        };
        let result = match operator {
            Add | Subtract | Multiply | Divide | Modulo | Min | Max | Abs => Type::Number,
            _ => Type::Bool,
        };
        Self {
            parameters: Parameters { count, ty },
            result,
        }
    }

    pub(super) fn is_comparison(&self) -> bool {
        self.parameters.ty == Type::Number && self.result == Type::Bool
    }
}
