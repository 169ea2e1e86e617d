//! Tests compiled for one layout, so that the common ones look up no name in each state.

use serde::Serialize;

use super::StateLayout;
use super::row::{Bit, Digits};
use crate::language::{Expr, Operator, Outcome};

#[derive(Debug, Serialize)]
pub(super) enum Predicate {
    Settled(bool),
    Held(Bit),
    /// A number has the value with this code. Nearly all that a world asks comes down to these.
    Is(Digits, u64),
    Not(Box<Predicate>),
    All(Box<[Predicate]>),
    Any(Box<[Predicate]>),
    Other(Expr),
}

impl Predicate {
    pub(super) fn compile(expr: &Expr, layout: &StateLayout) -> Self {
        let each = |parts: &[Expr]| parts.iter().map(|part| Self::compile(part, layout)).collect();
        match expr {
            Expr::Held(property) => layout.bit(property).map_or(Self::Settled(false), Self::Held),
            Expr::Apply(operator, parts) => match (operator, parts.as_slice()) {
                (Operator::And, _) => Self::All(each(parts)),
                (Operator::Or, _) => Self::Any(each(parts)),
                (Operator::Not, [part]) => Self::Not(Box::new(Self::compile(part, layout))),
                (Operator::Equal, [Expr::Number(number), Expr::Constant(value)]) => {
                    match (layout.digits(number), number.encode(*value)) {
                        (Some(digits), Some(code)) => Self::Is(digits, code),
                        _ => Self::Settled(*value == number.start),
                    }
                }
                _ => Self::Other(expr.clone()),
            },
            _ => Self::Other(expr.clone()),
        }
    }

    /// Like an expression, it works out no more than it needs.
    #[inline]
    pub(super) fn verdict(&self, layout: &StateLayout, row: &[u64]) -> Outcome<bool> {
        Ok(match self {
            Self::Settled(verdict) => *verdict,
            Self::Held(bit) => bit.is_in(row),
            Self::Is(digits, code) => digits.read(row) == *code,
            Self::Not(test) => Self::any_gives(false, std::slice::from_ref(test), layout, row)?,
            Self::All(tests) => !Self::any_gives(false, tests, layout, row)?,
            Self::Any(tests) => Self::any_gives(true, tests, layout, row)?,
            Self::Other(expr) => expr.value(&layout.read(row))? != 0,
        })
    }

    pub(super) fn any_gives(
        wanted: bool,
        tests: &[Self],
        layout: &StateLayout,
        row: &[u64],
    ) -> Outcome<bool> {
        for test in tests {
            if test.verdict(layout, row)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
