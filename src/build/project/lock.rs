//! Makes two commands on one project take turns.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use crate::support::progress::{Progress, Stage};

/// Waits until no other command is at work on the project, and locks it until the returned file is
/// dropped.
///
/// The system releases the lock when a process dies, so the lock is never stale. On a file system
/// that has no locks, the command goes on without a lock.
pub(super) fn lock(root: &Path, progress: &dyn Progress) -> Option<File> {
    let file = open_lock_file(root).ok()?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        progress.begin(Stage::Waiting, None);
        file.lock().ok();
    }
    Some(file)
}

/// On Unix the project's folder itself is locked. That writes nothing, and leaves no lock file for
/// `clean` to remove.
#[cfg(unix)]
fn open_lock_file(root: &Path) -> io::Result<File> {
    File::open(root)
}

/// Elsewhere a temporary file is locked, which is named after the project's path.
#[cfg(not(unix))]
fn open_lock_file(root: &Path) -> io::Result<File> {
    let name = blake3::hash(root.as_os_str().as_encoded_bytes());
    File::create(std::env::temp_dir().join(format!("advgen-{name}.lock")))
}
