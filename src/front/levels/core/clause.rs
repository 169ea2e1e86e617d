//! The clauses of a lowered `when` or `cond`.

use super::{Authorship, Enclosing, GroupBuilder, Mention, Modifier};
use crate::front::syntax::Origin;
use crate::model::program::Condition;

/// One branch of a `when` or a `cond`. In every state, exactly one of a form's clauses holds: if
/// the author wrote no `else`, an implied one with no forms comes last.
pub(super) struct Clause<T> {
    pub(super) test: ClauseTest,
    pub(super) body: T,
}

/// What must hold for the forms of one clause to count.
#[derive(Clone)]
pub(super) struct ClauseTest {
    /// The conditions which say that the clauses before this one are false.
    pub(super) passed_over: Vec<Condition>,
    pub(super) guard: Vec<Condition>,
    pub(super) origin: Origin,
    pub(super) authorship: Authorship,
    pub(super) mentions: Vec<Mention>,
}

impl ClauseTest {
    pub(super) fn new(guard: Vec<Condition>, origin: Origin, authorship: Authorship) -> Self {
        Self {
            passed_over: Vec::new(),
            guard,
            origin,
            authorship,
            mentions: Vec::new(),
        }
    }

    /// All that must hold, in the order in which it is tried.
    pub(super) fn conditions(&self) -> Vec<Condition> {
        [&self.passed_over[..], &self.guard].concat()
    }

    /// The same test for use in an arrival, since the page's modifier has its mentions already.
    pub(super) fn without_mentions(self) -> Self {
        Self {
            mentions: Vec::new(),
            ..self
        }
    }

    /// Adds a modifier that shows nothing and stands for the test, so that a check reports the
    /// test once. Gives the [`Enclosing`] for the clause's forms.
    pub(super) fn nest(self, group: &mut GroupBuilder, within: &Enclosing) -> Enclosing {
        let mut within = within.clone();
        for condition in self.passed_over {
            within.require(condition);
        }
        let modifier = Modifier {
            guard: self.guard,
            authorship: self.authorship,
            mentions: self.mentions,
            ..Modifier::at(self.origin)
        };
        group.nest(&within, modifier)
    }
}
