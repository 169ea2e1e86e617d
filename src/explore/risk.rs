//! Sums that can fail. Exploring tries them in every state, so that rendering never meets a failure.

use serde::Serialize;

use super::{Guard, StateLayout};
use crate::language::{Condition, Expr, Fault, ModifierId, ModifierLogic, VertexLogic};

/// A modifier with a sum in its condition or its text, which might have no value in some state.
#[derive(Debug, Serialize)]
pub(super) struct Risk {
    #[serde(skip)]
    modifier: ModifierId,
    guard: Guard,
    shows: Vec<Expr>,
}

impl Risk {
    pub(super) fn all_in(vertex: &VertexLogic, layout: &StateLayout) -> Box<[Self]> {
        let mut tried: Option<&[Condition]> = None;
        let mut risks = Vec::new();
        for (at, ModifierLogic { guard, shows, .. }) in vertex.modifiers.iter().enumerate() {
            let shows: Vec<Expr> = shows.iter().filter(|sum| sum.may_fail()).cloned().collect();
            let is_risky =
                tried != Some(guard) && guard.iter().filter_map(Condition::test).any(Expr::may_fail);
            if is_risky || !shows.is_empty() {
                tried = Some(guard);
                risks.extend(Guard::compile(guard, layout).map(|guard| Self {
                    modifier: ModifierId(at),
                    guard,
                    shows,
                }));
            }
        }
        risks.into()
    }

    pub(super) fn mishap(&self, layout: &StateLayout, row: &[u64]) -> Option<RuntimeFault> {
        let (whence, fault) = match self.guard.verdict(layout, row) {
            Ok(false) => return None,
            Ok(true) => {
                (FaultSite::Text, self.shows.iter().find_map(|sum| sum.value(&layout.read(row)).err())?)
            }
            Err(fault) => (FaultSite::Condition, fault),
        };
        Some(RuntimeFault { modifier: self.modifier, whence, fault })
    }
}

/// An expression that has no value in some state.
pub(crate) struct RuntimeFault {
    pub(crate) modifier: ModifierId,
    pub(crate) whence: FaultSite,
    pub(crate) fault: Box<Fault>,
}

/// The part of a modifier that an expression is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FaultSite {
    Condition,
    Text,
    Link,
}
