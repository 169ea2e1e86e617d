//! Remembers what was read from files, so that a watcher reads only those that have changed.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

/// A value for each file, which is kept for as long as the file stays as it was. Many threads can
/// share one memo.
pub(crate) struct FileMemo<T> {
    entries: Mutex<FxHashMap<OsString, Entry<T>>>,
}

struct Entry<T> {
    stamp: Stamp,
    value: T,
    /// Whether anyone has asked for this file since the last [`FileMemo::forget_unused`].
    is_used: bool,
}

impl<T> Default for FileMemo<T> {
    fn default() -> Self {
        Self {
            entries: Mutex::default(),
        }
    }
}

impl<T: Clone> FileMemo<T> {
    /// Gives what `read` gave last time if the file is unchanged, and otherwise calls it. An error
    /// is not remembered.
    pub(crate) fn get_or_read<E>(
        &self,
        path: &Path,
        read: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        // The stamp is taken first, so that a write during the read makes it outdated.
        let Some(stamp) = Stamp::of(path) else {
            return read();
        };
        if let Some(entry) = self.entries().get_mut(path.as_os_str())
            && entry.stamp == stamp
        {
            entry.is_used = true;
            return Ok(entry.value.clone());
        }
        let value = read()?;
        let entry = Entry {
            stamp,
            value: value.clone(),
            is_used: true,
        };
        self.entries().insert(path.into(), entry);
        Ok(value)
    }

    /// Drops the files that nobody has asked for since the last call.
    pub(crate) fn forget_unused(&self) {
        self.entries()
            .retain(|_, entry| std::mem::take(&mut entry.is_used));
    }

    fn entries(&self) -> MutexGuard<'_, FxHashMap<OsString, Entry<T>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the system says of a file. Any later change to the file gives it another stamp.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    device: u64,
    inode: u64,
    length: u64,
    modified: std::time::SystemTime,
    /// Unlike the time of modification, no program can set this back.
    status_changed: std::time::SystemTime,
}

impl Stamp {
    /// A file that has only just changed has no stamp, since a second change within the same tick
    /// of the file system's clock would not show.
    #[cfg(unix)]
    fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        use std::time::{Duration, SystemTime};

        let now = SystemTime::now();
        let metadata = path.metadata().ok()?;
        let seconds = u64::try_from(metadata.ctime()).ok()?;
        let nanoseconds = u32::try_from(metadata.ctime_nsec()).ok()?;
        let status_changed = SystemTime::UNIX_EPOCH + Duration::new(seconds, nanoseconds);
        // FAT counts in steps of 2 s. The clocks that count fractions tick every 10 ms or faster.
        let longer_than_a_tick = if nanoseconds == 0 {
            Duration::from_secs(3)
        } else {
            Duration::from_millis(100)
        };
        if now.duration_since(status_changed).ok()? < longer_than_a_tick {
            return None;
        }
        Some(Self {
            device: metadata.dev(),
            inode: metadata.ino(),
            length: metadata.len(),
            modified: metadata.modified().ok()?,
            status_changed,
        })
    }

    /// Without a time that no program can set back, every file must be read.
    #[cfg(not(unix))]
    fn of(_: &Path) -> Option<Self> {
        None
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::cell::Cell;
    use std::fs::{self, File};
    use std::time::Duration;

    use super::*;

    fn wait_for_stamp(path: &Path) {
        while Stamp::of(path).is_none() {
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[test]
    fn a_file_is_read_again_only_after_a_change() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level.adv");
        let memo = FileMemo::default();
        let reads = Cell::new(0);
        let text = || {
            let read = || {
                reads.set(reads.get() + 1);
                fs::read_to_string(&path)
            };
            memo.get_or_read(&path, read).unwrap()
        };

        fs::write(&path, "one").unwrap();
        wait_for_stamp(&path);
        assert_eq!([text(), text()], ["one", "one"]);
        assert_eq!(reads.get(), 1);

        // This edit keeps the file's size and its time of modification.
        let modified = path.metadata().unwrap().modified().unwrap();
        fs::write(&path, "two").unwrap();
        File::open(&path).unwrap().set_modified(modified).unwrap();
        wait_for_stamp(&path);
        assert_eq!([text(), text()], ["two", "two"]);
        assert_eq!(reads.get(), 2);

        memo.forget_unused();
        text();
        assert_eq!(reads.get(), 2);
        memo.forget_unused();
        memo.forget_unused();
        text();
        assert_eq!(reads.get(), 3);
    }

    #[test]
    fn edits_within_one_tick_of_the_clock_are_all_seen() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level.adv");
        let memo = FileMemo::default();
        for number in 100..1000 {
            fs::write(&path, number.to_string()).unwrap();
            let text = memo.get_or_read(&path, || fs::read_to_string(&path));
            assert_eq!(text.unwrap(), number.to_string());
        }
    }
}
