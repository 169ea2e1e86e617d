//! Finds the `once` links that take each other away, because they remember by the same property.

use std::collections::BTreeMap;

use super::{Mention, Problem};
use crate::front::syntax::Origin;
use crate::model::program::{Condition, Expr, Name, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};

/// A `once` is compared with at most this many earlier ones that add the same property.
const MAX_COMPARED: usize = 20;

/// A `once` that remembers by a property of the author's.
pub(crate) struct Once {
    pub(super) property: Mention,
    pub(super) vertex: VertexName,
    /// The conditions that the `once` stands under.
    pub(super) guard: Vec<Condition>,
    /// Whether the link also adds a second property.
    pub(super) adds_another: bool,
}

impl Once {
    /// Whether choosing this link is likely to take `other` away against the author's intent.
    fn may_remove(&self, other: &Self) -> bool {
        if self.property.origin == other.property.origin {
            return false;
        }
        if self.vertex != other.vertex {
            // Links in different vertexes that add just one property are most often the same
            // action, offered in two places.
            return self.adds_another || other.adds_another;
        }
        let are_alternatives = self.excludes(other)
            || other.excludes(self)
            || (self.has_test_not_in(other) && other.has_test_not_in(self));
        !are_alternatives
    }

    /// Whether the guard of `other` holds the opposite of one of this link's conditions.
    fn excludes(&self, other: &Self) -> bool {
        self.guard.iter().any(|condition| {
            let opposite = !Expr::of_guard(std::slice::from_ref(condition));
            let parts = opposite.into_guard();
            parts.iter().all(|part| other.guard.contains(part))
        })
    }

    fn has_test_not_in(&self, other: &Self) -> bool {
        self.guard
            .iter()
            .any(|condition| condition.test().is_some() && !other.guard.contains(condition))
    }
}

/// Warns of each `once` that an earlier one takes away, since both remember by one property.
pub(crate) fn shared_onces<'a>(onces: impl Iterator<Item = &'a Once>) -> Vec<Problem> {
    let mut by_property: BTreeMap<&Name, Vec<&Once>> = BTreeMap::new();
    let mut problems: BTreeMap<Origin, Problem> = BTreeMap::new();
    for once in onces {
        let earlier = by_property.entry(&once.property.name).or_default();
        let mut latest = earlier.iter().rev().take(MAX_COMPARED);
        if let Some(other) = latest.find(|other| other.may_remove(once)) {
            problems.insert(once.property.origin, warning(once, other));
        }
        earlier.push(once);
    }
    problems.into_values().collect()
}

fn warning(once: &Once, earlier: &Once) -> Problem {
    let name = &once.property.name;
    let message =
        format!("choosing this `once` also takes away another, since both add `{name}` first");
    let diagnostic = Diagnostic::error(Code::SharedOnce, message)
        .into_warning()
        .hint("a `once` remembers by the first property that it adds, so put one of its own first")
        .hint(format!(
            "if only one may be chosen, write plain links inside (when (not {name}) …)"
        ));
    Problem {
        diagnostic,
        origin: once.property.origin,
        first: Some(earlier.property.origin),
    }
}
