//! Takes a new snapshot of a project's sources whenever they may have changed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::notifier::{Method, Notifier, Watches};
use super::snapshot::Snapshot;
use crate::build::project::Sources;

/// An editor gets this long to put back a file that it has just emptied or removed.
const GRACE_PERIOD: Duration = Duration::from_millis(100);

pub(super) struct Scanner {
    root: PathBuf,
    notifier: Notifier,
    warn: Box<dyn Fn(&str) + Send>,
}

impl Scanner {
    /// `warn` is called if the scanner has to fall back on polling.
    pub(super) fn new(root: &Path, method: Method, warn: impl Fn(&str) + Send + 'static) -> Self {
        Self {
            root: root.to_owned(),
            notifier: Notifier::new(method),
            warn: Box::new(warn),
        }
    }

    /// Takes a snapshot while every folder that matters is being watched.
    pub(super) fn scan(&mut self) -> Snapshot {
        loop {
            let sources = Sources::list(&self.root);
            match self.notifier.watch_folders(&sources.folders) {
                Ok(Watches::Unchanged) => return Snapshot::take(&sources),
                // A file may have come or gone between the listing and the new watches.
                Ok(Watches::Renewed) => continue,
                Err(error) => {
                    (self.warn)(&format!(
                        "The system will not report changes ({error}), so advgen looks for them \
                         on a timer."
                    ));
                    self.notifier.fall_back_on_polling();
                }
            }
        }
    }

    /// Waits until the sources may differ from `previous`, and then takes a snapshot.
    pub(super) fn next_snapshot(&mut self, previous: &Snapshot) -> Snapshot {
        self.notifier.wait();
        let snapshot = self.scan();
        if !snapshot.has_lost_file_since(previous) {
            return snapshot;
        }
        std::thread::sleep(GRACE_PERIOD);
        self.scan()
    }
}
