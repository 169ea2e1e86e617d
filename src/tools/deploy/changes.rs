//! The difference between what a target holds and what it should.

use std::collections::BTreeSet;

use super::record::Files;
use crate::output::render::INDEX_FILE;
use crate::support::paths::folded;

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
        let is_gone = |file: &&String| !wanted.contains_key(*file);
        changes.retired = held
            .keys()
            .filter(is_gone)
            .filter(|file| !kept.contains(*file))
            .cloned()
            .collect();
        (changes.kept, changes.removals) = held
            .keys()
            .chain(kept)
            .filter(is_gone)
            .cloned()
            .partition(|file| keeps(file));
        // Where the target ignores letter case, a renamed file seems to be there already, but is about to be removed.
        let removed = BTreeSet::from_iter(changes.removals.iter().map(|file| folded(file)));
        let [new, changed, index] = &mut changes.uploads;
        for (file, content) in wanted {
            let phase = match held.get(file) {
                _ if !removed.is_empty() && removed.contains(&folded(file)) => &mut *new,
                Some(present) if present == content => continue,
                _ if file == INDEX_FILE => &mut *index,
                None if !kept.contains(file) => &mut *new,
                _ => &mut *changed,
            };
            phase.push(file.clone());
        }
        changes
    }

    /// Sends with the new files those changed ones that no player can reach yet.
    pub(super) fn count_as_new(&mut self, is_unreachable: impl Fn(&str) -> bool) {
        let [new, changed, _] = &mut self.uploads;
        new.extend(changed.extract_if(.., |file| is_unreachable(file)));
    }

    /// The stylesheets that players' browsers may hold in an older version.
    pub(crate) fn changed_stylesheets(&self) -> impl Iterator<Item = &str> {
        self.uploads[1]
            .iter()
            .map(String::as_str)
            .filter(|file| file.to_ascii_lowercase().ends_with(".css"))
    }

    pub(crate) fn upload_count(&self) -> u64 {
        self.uploads.iter().map(|phase| phase.len() as u64).sum()
    }
}
