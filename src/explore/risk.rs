//! Sums that can fail. Exploring tries them in every state, so that rendering never meets a failure.

use serde::Serialize;

use super::{Alphabet, Guard};
use crate::language::{Condition, Fault, Formula, ModifierId, ModifierLogic, VertexLogic};

/// A modifier with a sum in its condition or its text, which might have no value in some state.
#[derive(Debug, Serialize)]
pub(super) struct Risk {
    #[serde(skip)]
    modifier: ModifierId,
    guard: Guard,
    shows: Vec<Formula>,
}

impl Risk {
    pub(super) fn all_in(vertex: &VertexLogic, alphabet: &Alphabet) -> Box<[Self]> {
        let mut tried: Option<&[Condition]> = None;
        let mut risks = Vec::new();
        for (at, ModifierLogic { guard, shows, .. }) in vertex.modifiers.iter().enumerate() {
            let shows: Vec<Formula> = shows.iter().filter(|sum| sum.may_fail()).cloned().collect();
            let is_risky =
                tried != Some(guard) && guard.iter().filter_map(Condition::test).any(Formula::may_fail);
            if is_risky || !shows.is_empty() {
                tried = Some(guard);
                risks.extend(Guard::compile(guard, alphabet).map(|guard| Self {
                    modifier: ModifierId(at),
                    guard,
                    shows,
                }));
            }
        }
        risks.into()
    }

    pub(super) fn mishap(&self, alphabet: &Alphabet, row: &[u64]) -> Option<Mishap> {
        let (whence, fault) = match self.guard.verdict(alphabet, row) {
            Ok(false) => return None,
            Ok(true) => {
                (Whence::Text, self.shows.iter().find_map(|sum| sum.value(&alphabet.read(row)).err())?)
            }
            Err(fault) => (Whence::Condition, fault),
        };
        Some(Mishap { modifier: self.modifier, whence, fault })
    }
}

/// A formula that has no value in some state.
pub(crate) struct Mishap {
    pub(crate) modifier: ModifierId,
    pub(crate) whence: Whence,
    pub(crate) fault: Box<Fault>,
}

/// The part of a modifier that a formula is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Whence {
    Condition,
    Text,
    Link,
}
