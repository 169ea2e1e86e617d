//! Tests compiled for one alphabet, so that the common ones look up no name in each state.

use serde::Serialize;

use super::Alphabet;
use super::row::{Bit, Digits};
use crate::language::{Formula, Operator, Outcome};

#[derive(Debug, Serialize)]
pub(super) enum Predicate {
    Settled(bool),
    Held(Bit),
    /// A number has the value with this code. Nearly all that a world asks comes down to these.
    Is(Digits, u64),
    Not(Box<Predicate>),
    All(Box<[Predicate]>),
    Any(Box<[Predicate]>),
    Other(Formula),
}

impl Predicate {
    pub(super) fn compile(formula: &Formula, alphabet: &Alphabet) -> Self {
        let each = |parts: &[Formula]| parts.iter().map(|part| Self::compile(part, alphabet)).collect();
        match formula {
            Formula::Held(property) => alphabet.bit(property).map_or(Self::Settled(false), Self::Held),
            Formula::Apply(operator, parts) => match (operator, parts.as_slice()) {
                (Operator::And, _) => Self::All(each(parts)),
                (Operator::Or, _) => Self::Any(each(parts)),
                (Operator::Not, [part]) => Self::Not(Box::new(Self::compile(part, alphabet))),
                (Operator::Equal, [Formula::Number(number), Formula::Constant(value)]) => {
                    match (alphabet.digits(number), number.encode(*value)) {
                        (Some(digits), Some(code)) => Self::Is(digits, code),
                        _ => Self::Settled(*value == number.start),
                    }
                }
                _ => Self::Other(formula.clone()),
            },
            _ => Self::Other(formula.clone()),
        }
    }

    /// Like a formula, it works out no more than it needs.
    #[inline]
    pub(super) fn verdict(&self, alphabet: &Alphabet, row: &[u64]) -> Outcome<bool> {
        Ok(match self {
            Self::Settled(verdict) => *verdict,
            Self::Held(bit) => bit.is_in(row),
            Self::Is(digits, code) => digits.read(row) == *code,
            Self::Not(test) => Self::any_gives(false, std::slice::from_ref(test), alphabet, row)?,
            Self::All(tests) => !Self::any_gives(false, tests, alphabet, row)?,
            Self::Any(tests) => Self::any_gives(true, tests, alphabet, row)?,
            Self::Other(formula) => formula.value(&alphabet.read(row))? != 0,
        })
    }

    pub(super) fn any_gives(wanted: bool, tests: &[Self], alphabet: &Alphabet, row: &[u64]) -> Outcome<bool> {
        for test in tests {
            if test.verdict(alphabet, row)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
