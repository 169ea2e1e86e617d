//! What is known of a function's variables without playing. With this, a recursive function whose
//! arguments are constants can be written out call by call, until it stops.

use std::collections::BTreeMap;

use crate::front::ink::graph::{Assignment, Term, VariableId, Variables};
use crate::model::machine::is_true;
use crate::model::program::Value;

/// The variables that have the same value whenever a play comes to some point. This is `None` for
/// a point that no play comes to.
#[derive(Clone)]
pub(super) struct Known(Option<BTreeMap<VariableId, Value>>);

impl Known {
    pub(super) fn nothing() -> Self {
        Self(Some(BTreeMap::new()))
    }

    pub(super) fn unreachable() -> Self {
        Self(None)
    }

    pub(super) fn is_reachable(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn value_of(&self, variable: VariableId) -> Option<&Value> {
        self.0.as_ref()?.get(&variable)
    }

    /// Only a function's own variables are followed, since nothing else can change those.
    pub(super) fn note(&mut self, sets: &[Assignment], variables: &Variables) {
        let Some(values) = &mut self.0 else {
            return;
        };
        for Assignment { variable, value } in sets {
            match value.constant() {
                Some(value) if variables[*variable].is_fleeting() => {
                    values.insert(*variable, value.clone())
                }
                _ => values.remove(variable),
            };
        }
    }

    /// Gives what is known in the arm with this test, and becomes what is known for the later arms.
    pub(super) fn enter(&mut self, test: Option<&Term>) -> Self {
        match test.and_then(Term::constant).map(is_true) {
            Some(Ok(true)) => Self(self.0.take()),
            Some(Ok(false)) => Self::unreachable(),
            _ => self.clone(),
        }
    }

    /// Keeps only what also holds on another way to the same point.
    pub(super) fn merge(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (Some(own), Some(others)) => own.retain(|id, value| others.get(id) == Some(value)),
            (None, _) => *self = other.clone(),
            (_, None) => {}
        }
    }
}
