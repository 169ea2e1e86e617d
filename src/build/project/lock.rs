//! Makes two commands on one project take turns.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::support::progress::{Progress, Stage};

/// The lock lasts until the file is dropped. The system lets go of it when a process dies, so it is
/// never stale. On a file system that has no locks, the command goes on without one.
pub(super) fn lock(root: &Path, progress: &dyn Progress) -> Option<File> {
    let file = open(root).ok()?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        progress.begin(Stage::Waiting, None);
        file.lock().ok();
    }
    Some(file)
}

/// The folder itself is locked: that writes nothing, and `clean` cannot remove it.
#[cfg(unix)]
fn open(root: &Path) -> std::io::Result<File> {
    File::open(root)
}

#[cfg(not(unix))]
fn open(root: &Path) -> std::io::Result<File> {
    let name = blake3::hash(root.as_os_str().as_encoded_bytes());
    File::create(std::env::temp_dir().join(format!("advgen-{name}.lock")))
}
