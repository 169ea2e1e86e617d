//! Makes two commands on one project take turns.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use crate::support::progress::{Progress, Stage};

/// Waits until no other command is at work on the project, and locks it until the returned file is
/// dropped.
///
/// The system releases the lock when a process dies, so the lock is never stale.
pub(super) fn lock(root: &Path, progress: &dyn Progress) -> Option<File> {
    // To lock the folder itself writes nothing, and leaves no file for `clean` to remove. But
    // Windows cannot open a folder so, and NFS locks only what is open for writing.
    let of_folder = File::open(root).and_then(|folder| wait_for(folder, progress));
    of_folder
        .or_else(|_| wait_for(open_stand_in(root)?, progress))
        .ok()
}

fn wait_for(file: File, progress: &dyn Progress) -> io::Result<File> {
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            progress.begin(Stage::Waiting, None);
            file.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    Ok(file)
}

/// A temporary file that is named after the project's path. It holds off only the commands on this
/// computer.
fn open_stand_in(root: &Path) -> io::Result<File> {
    let name = blake3::hash(root.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("advgen-{name}.lock"));
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}
