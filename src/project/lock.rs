//! Makes two commands on one project take turns.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::progress::{Progress, Stage};

/// A lock is held until dropped. The system lets go of it when a process dies, so it is never stale.
pub(super) struct Lock {
    _file: Option<File>,
}

impl Lock {
    /// Goes on without a lock on a file system that has none.
    pub(super) fn take(root: &Path, progress: &dyn Progress) -> Self {
        let file = open(root).ok();
        if let Some(file) = &file
            && let Err(TryLockError::WouldBlock) = file.try_lock()
        {
            progress.begin(Stage::Waiting, None);
            file.lock().ok();
        }
        Self { _file: file }
    }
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
