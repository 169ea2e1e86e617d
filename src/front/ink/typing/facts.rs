//! Gathers what each analysis has found out about a story's variables.

use std::collections::BTreeSet;

use super::definitions::Definitions;
use super::openness::Openness;
use super::ranges::Ranges;
use super::subject::Subject;
use super::uses::Uses;
use crate::front::ink::graph::{Operation, Term, VariableId};
use crate::front::ink::kinds::KindTable;

/// All that is known of a story's variables.
pub(crate) struct Facts {
    pub(crate) kinds: KindTable,
    pub(crate) uses: Uses,
    pub(crate) ranges: Ranges,
    pub(crate) openness: Openness,
}

impl Facts {
    /// `opened` are to be open even if their values allow them to be closed.
    pub(super) fn gather(
        subject: &Subject,
        kinds: KindTable,
        opened: &BTreeSet<VariableId>,
    ) -> Self {
        let definitions = Definitions::new(subject);
        let uses = Uses::find(subject, &definitions);
        let ranges = Ranges::find(&subject.variables, &definitions, &kinds, &uses);
        let openness = Openness::find(subject, &definitions, &kinds, &ranges, opened);
        Self {
            kinds,
            uses,
            ranges,
            openness,
        }
    }

    pub(super) fn of(subject: &Subject, opened: &BTreeSet<VariableId>) -> Self {
        let kinds = KindTable::infer(&subject.flat.code, &subject.variables);
        Self::gather(subject, kinds, opened)
    }

    pub(crate) fn is_closed(&self, term: &Term) -> bool {
        self.openness.is_closed(term, &self.kinds)
    }

    pub(super) fn needs_player(&self, subject: &Subject) -> bool {
        let code = &subject.flat.code;
        let is_open = |variable| self.uses.matters(variable) && self.openness.is_open(variable);
        let has_open_guard = code.offers.iter().any(|it| !self.is_closed(&it.guard));
        has_open_guard
            || code.nodes.iter().any(|node| match &node.operation {
                Operation::Draw(draw) => self.uses.matters(draw.into),
                Operation::Branch(arms) => {
                    let mut tests = arms.iter().flat_map(|arm| &arm.test);
                    tests.any(|test| !self.is_closed(test))
                }
                operation => operation.assignments().iter().any(|set| {
                    is_open(set.variable)
                        || (self.uses.matters(set.variable) && !self.is_closed(&set.value))
                }),
            })
    }
}
