//! The files to upload and to remove, so that a target comes to hold what it should.

use std::collections::BTreeSet;

use super::record::Files;
use crate::output::render::INDEX_FILE;
use crate::support::paths::folded;

// These are the indexes of the phases in `Changes::uploads`.
const NEW_PHASE: usize = 0;
const CHANGED_PHASE: usize = 1;
const INDEX_PHASE: usize = 2;

#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// The uploads, in phases. New files go first, then changed files, then `index.html`, so that
    /// a page which players can reach links only to files that have already arrived.
    pub(crate) uploads: [Vec<String>; 3],
    pub(crate) removals: BTreeSet<String>,
    /// The files that the game had at the last deploy and has no more.
    pub(super) retired: BTreeSet<String>,
    /// The retired files, from this deploy or earlier ones, that stay on the target.
    pub(super) kept: BTreeSet<String>,
}

impl Changes {
    /// Compares the files that a target holds with those that it should. `held` and `wanted` may
    /// both leave out files that are known to match.
    ///
    /// `kept_before` has the retired files that earlier deploys left on the target, and
    /// `should_keep` tells whether a retired file may stay there now.
    pub(super) fn between(
        held: &Files,
        kept_before: &BTreeSet<String>,
        wanted: &Files,
        should_keep: impl Fn(&str) -> bool,
    ) -> Self {
        let mut changes = Self::default();
        for file in held.keys().chain(kept_before) {
            if wanted.contains_key(file) {
                continue;
            }
            if !kept_before.contains(file) {
                changes.retired.insert(file.clone());
            }
            if should_keep(file) {
                changes.kept.insert(file.clone());
            } else {
                changes.removals.insert(file.clone());
            }
        }
        changes.add_uploads(held, kept_before, wanted);
        changes
    }

    /// Puts each file that must be sent into its phase. The removals must be known already.
    fn add_uploads(&mut self, held: &Files, kept_before: &BTreeSet<String>, wanted: &Files) {
        let removed: BTreeSet<String> = self.removals.iter().map(|file| folded(file)).collect();
        for (file, checksum) in wanted {
            let held_checksum = held.get(file);
            // On a target that ignores letter case, a file that was renamed by case alone seems to
            // be there already, but the removal of its old name is about to take it away.
            let is_renamed_by_case = !removed.is_empty() && removed.contains(&folded(file));
            let phase = if is_renamed_by_case {
                NEW_PHASE
            } else if held_checksum == Some(checksum) {
                continue;
            } else if file == INDEX_FILE {
                INDEX_PHASE
            } else if held_checksum.is_none() && !kept_before.contains(file) {
                NEW_PHASE
            } else {
                CHANGED_PHASE
            };
            self.uploads[phase].push(file.clone());
        }
    }

    pub(super) fn new_files(&self) -> &[String] {
        &self.uploads[NEW_PHASE]
    }

    pub(super) fn changed_files(&self) -> &[String] {
        &self.uploads[CHANGED_PHASE]
    }

    /// Moves the changed files that no player can reach yet into the phase of the new files.
    pub(super) fn count_as_new(&mut self, is_unreachable: impl Fn(&str) -> bool) {
        let [new, changed, _] = &mut self.uploads;
        new.extend(changed.extract_if(.., |file| is_unreachable(file)));
    }

    /// The stylesheets that players' browsers may hold in an older version.
    pub(crate) fn changed_stylesheets(&self) -> impl Iterator<Item = &str> {
        self.changed_files()
            .iter()
            .map(String::as_str)
            .filter(|file| file.to_ascii_lowercase().ends_with(".css"))
    }

    pub(crate) fn upload_count(&self) -> u64 {
        self.uploads.iter().map(|phase| phase.len() as u64).sum()
    }
}
