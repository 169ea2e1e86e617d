//! The history of a session. Undoing forgets nothing, so any earlier point is just an index.

use crate::tools::history::Step;

#[derive(Default)]
pub(super) struct Journal {
    entries: Vec<Entry>,
}

struct Entry {
    step: Step,
    /// An opening has no entry before it.
    previous: Option<EntryId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct EntryId(usize);

impl Journal {
    /// Adds a whole history, and gives its last entry.
    pub(super) fn add_history(&mut self, steps: Vec<Step>) -> Option<EntryId> {
        let mut last = None;
        for step in steps {
            last = Some(self.add(last, step));
        }
        last
    }

    pub(super) fn add(&mut self, previous: Option<EntryId>, step: Step) -> EntryId {
        self.entries.push(Entry { step, previous });
        EntryId(self.entries.len() - 1)
    }

    /// The steps from an opening to `last`.
    pub(super) fn history(&self, last: Option<EntryId>) -> Vec<Step> {
        let ids = std::iter::successors(last, |id| self.entries[id.0].previous);
        let mut steps: Vec<Step> = ids.map(|id| self.entries[id.0].step.clone()).collect();
        steps.reverse();
        steps
    }
}
