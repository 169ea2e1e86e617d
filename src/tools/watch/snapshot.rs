//! The state of a project's sources at one moment, and the differences between two such states.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{File, Metadata};
use std::path::Path;

use crate::build::project::{Role, Sources, read_limited};
use crate::support::diagnostic::Result;
use crate::support::digest::Digest;
use crate::support::file_memo::FileMemo;

pub(super) struct Snapshot {
    /// The keys are paths, which compare much faster as plain strings.
    files: BTreeMap<OsString, FileState>,
}

/// A file that was added, edited or removed.
pub(super) struct ChangedFile<'a> {
    pub(super) path: &'a Path,
    pub(super) role: Role,
}

impl Snapshot {
    /// `digests` spares the reading of files that have not changed since the last snapshot.
    pub(super) fn take(sources: &Sources, digests: &FileMemo<Digest>) -> Self {
        let files = sources
            .files
            .iter()
            .map(|(path, role)| (path.into(), FileState::read(path, *role, digests)))
            .collect();
        digests.forget_unused();
        Self { files }
    }

    pub(super) fn changes_since<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = ChangedFile<'a>> {
        let added_or_edited = self
            .files
            .iter()
            .filter(|(path, state)| earlier.files.get(*path) != Some(state));
        let removed = earlier
            .files
            .iter()
            .filter(|(path, _)| !self.files.contains_key(*path));
        added_or_edited
            .chain(removed)
            .map(|(path, state)| ChangedFile {
                path: Path::new(path),
                role: state.role,
            })
    }

    /// Whether a file has gone or been emptied, as happens halfway through some editors' saves.
    pub(super) fn has_lost_file_since(&self, earlier: &Self) -> bool {
        earlier.files.iter().any(|(path, before)| {
            !before.is_empty && self.files.get(path).is_none_or(|now| now.is_empty)
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct FileState {
    role: Role,
    /// A digest that changes when the file does. A file that is missing or unreadable has none.
    version: Option<Digest>,
    /// A missing file counts as empty.
    is_empty: bool,
}

impl FileState {
    fn read(path: &Path, role: Role, digests: &FileMemo<Digest>) -> Self {
        let Some(metadata) = path.metadata().ok().filter(Metadata::is_file) else {
            return Self {
                role,
                version: None,
                is_empty: true,
            };
        };
        let version = match role {
            // An asset can be large, and a needless build for one is cheap, so it is not read.
            Role::Asset => Some(digest_of_metadata(&metadata)),
            Role::Game | Role::Html => digests.get_or_read(path, || digest_of_contents(path)).ok(),
        };
        Self {
            role,
            version,
            is_empty: metadata.len() == 0,
        }
    }
}

fn digest_of_contents(path: &Path) -> Result<Digest> {
    let bytes = read_limited(path, File::open(path))?;
    Ok(Digest::of_bytes(&bytes))
}

fn digest_of_metadata(metadata: &Metadata) -> Digest {
    let modified = metadata.modified().ok();
    Digest::of_stored(&(metadata.len(), modified, change_time_nanos(metadata)))
}

/// The time of the file's last change of status. Unlike the modification time, no program can set
/// this back.
#[cfg(unix)]
fn change_time_nanos(metadata: &Metadata) -> i128 {
    use std::os::unix::fs::MetadataExt;
    i128::from(metadata.ctime()) * 1_000_000_000 + i128::from(metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn change_time_nanos(_: &Metadata) -> i128 {
    0
}
