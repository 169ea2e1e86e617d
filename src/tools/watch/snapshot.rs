//! The state of a project's sources at one moment.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use crate::build::project::{Role, Sources, read_limited};
use crate::support::digest::Digest;

#[derive(Clone, Copy, PartialEq, Eq)]
struct FileState {
    role: Role,
    /// A file that is missing or unreadable has no version.
    version: Option<Digest>,
    is_empty: bool,
}

#[derive(Default)]
pub(super) struct Snapshot(BTreeMap<PathBuf, FileState>);

impl Snapshot {
    pub(super) fn take(sources: &Sources) -> Self {
        Self(
            sources
                .files
                .iter()
                .map(|(path, role)| (path.clone(), file_state(path, *role)))
                .collect(),
        )
    }

    /// The files that were added, changed or removed since `earlier`.
    pub(super) fn changes_since<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = (&'a Path, Role)> {
        let changed = self
            .0
            .iter()
            .filter(|(path, file_state)| earlier.0.get(*path) != Some(file_state));
        let removed = earlier
            .0
            .iter()
            .filter(|(path, _)| !self.0.contains_key(*path));
        changed
            .chain(removed)
            .map(|(path, file_state)| (path.as_path(), file_state.role))
    }

    /// Whether a file has gone or been emptied, as happens halfway through some editors' saves.
    pub(super) fn has_lost_from(&self, earlier: &Self) -> bool {
        earlier
            .0
            .iter()
            .any(|(path, was)| !was.is_empty && self.0.get(path).is_none_or(|now| now.is_empty))
    }
}

fn file_state(path: &Path, role: Role) -> FileState {
    let file = path.metadata().ok().filter(Metadata::is_file);
    let version = file.as_ref().and_then(|file| match role {
        // Assets can be large, and a needless build for one is cheap.
        Role::Asset => Some(Digest::of_stored(&(
            file.len(),
            file.modified().ok(),
            change_time(file),
        ))),
        Role::Game | Role::Html => read_limited(path, std::fs::File::open(path))
            .ok()
            .map(|bytes| Digest::of_bytes(&bytes)),
    });
    FileState {
        role,
        version,
        is_empty: file.is_none_or(|file| file.len() == 0),
    }
}

/// Unlike the modification time, no program can set this back.
#[cfg(unix)]
fn change_time(file: &Metadata) -> (i64, i64) {
    use std::os::unix::fs::MetadataExt;
    (file.ctime(), file.ctime_nsec())
}

#[cfg(not(unix))]
fn change_time(_: &Metadata) -> (i64, i64) {
    (0, 0)
}
