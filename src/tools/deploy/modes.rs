//! What a file or a folder on a target should be like, and how it may differ.

use std::io;
use std::path::Path;

use crate::support::diagnostic::{Diagnostic, Result};

pub(super) const FILE_MODE: u32 = 0o644;
pub(super) const FOLDER_MODE: u32 = 0o755;
pub(super) const GROUP_WRITE: u32 = 0o020;
pub(super) const SET_GROUP_ID: u32 = 0o2000;

/// How a file on the target differs from ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mismatch {
    Missing,
    Bytes,
    Mode,
}

pub(super) fn make_folder(path: &Path, mode: u32) -> Result<()> {
    std::fs::create_dir_all(path)
        .and_then(|()| set_mode(path, mode))
        .map_err(|error| Diagnostic::io("make", path, &error))
}

/// A new folder is as open to the group as the target's own.
#[cfg(unix)]
pub(super) fn mode_for_folder_in(root: &Path) -> u32 {
    use std::os::unix::fs::MetadataExt;
    let own = root.metadata().map_or(0, |metadata| metadata.mode());
    FOLDER_MODE | (own & (GROUP_WRITE | SET_GROUP_ID))
}

#[cfg(not(unix))]
pub(super) fn mode_for_folder_in(_: &Path) -> u32 {
    FOLDER_MODE
}

#[cfg(unix)]
pub(super) fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
pub(super) fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}
