//! The difference between what a target holds and what it should.

use std::collections::BTreeSet;

use super::record::Files;
use crate::render::INDEX_FILE;

#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// New files go first, then changed ones, then `index.html`, so each links only to what is there before it.
    pub(crate) uploads: [Vec<String>; 3],
    pub(crate) removals: BTreeSet<String>,
    /// A file is retired if the game had it at the last deploy and has it no more.
    pub(super) retired: BTreeSet<String>,
    /// These retired files, from this deploy or earlier ones, stay on the target.
    pub(super) kept: BTreeSet<String>,
}

impl Changes {
    /// `held` and `wanted` may both leave out files that are known to match.
    pub(super) fn between(
        held: &Files,
        kept: &BTreeSet<String>,
        wanted: &Files,
        keeps: impl Fn(&str) -> bool,
    ) -> Self {
        let mut changes = Self::default();
        let [new, changed, index] = &mut changes.uploads;
        for (file, _) in wanted.iter().filter(|(file, content)| held.get(*file) != Some(content)) {
            let phase = match held.contains_key(file) || kept.contains(file) {
                _ if file == INDEX_FILE => &mut *index,
                true => &mut *changed,
                false => &mut *new,
            };
            phase.push(file.clone());
        }
        let is_gone = |file: &&String| !wanted.contains_key(*file);
        changes.retired = held.keys().filter(is_gone).filter(|file| !kept.contains(*file)).cloned().collect();
        (changes.kept, changes.removals) =
            held.keys().chain(kept).filter(is_gone).cloned().partition(|file| keeps(file));
        changes
    }

    pub(crate) fn upload_count(&self) -> u64 {
        self.uploads.iter().map(|phase| phase.len() as u64).sum()
    }
}
