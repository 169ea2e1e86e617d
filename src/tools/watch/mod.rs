//! Notices changes to a project's sources.
//!
//! Editors save in many ways, and events get lost, merged and reordered. So an event is only a
//! reason to look: what changed is always found by comparing two snapshots of all the sources.

mod notifier;
mod snapshot;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::build::project::{Role, Sources};
use crate::support::progress::{Progress, Stage};
pub(crate) use notifier::Method;
use notifier::Notifier;
use snapshot::Snapshot;

/// An editor gets this long to put back a file that it has just emptied or removed.
const GRACE: Duration = Duration::from_millis(100);

/// The changes that no build has taken up yet.
#[derive(Default)]
struct Pending {
    files: Mutex<BTreeSet<String>>,
    arrival: Condvar,
    affects_states: AtomicBool,
}

/// Watches on a thread of its own, so that a save during a build is never missed.
#[derive(Clone)]
pub(crate) struct Watch(Arc<Pending>);

impl Watch {
    /// Notices every change from its return on. `warn` hears if it has to fall back on polling.
    pub(crate) fn start(root: &Path, method: Method, warn: impl Fn(&str) + Send + 'static) -> Self {
        let pending = Arc::new(Pending::default());
        let mut scanner = Scanner {
            root: root.to_owned(),
            notifier: Notifier::new(method),
            warn: Box::new(warn),
        };
        let mut last = scanner.scan();
        let watch = Self(pending.clone());
        std::thread::spawn(move || {
            loop {
                scanner.notifier.wait();
                let mut now = scanner.scan();
                if now.has_lost_from(&last) {
                    std::thread::sleep(GRACE);
                    now = scanner.scan();
                }
                pending.add(&scanner.root, now.changes_since(&last));
                last = now;
            }
        });
        watch
    }

    /// Waits for a change, and gives the files changed since the last call.
    pub(crate) fn next_change(&self) -> BTreeSet<String> {
        let files = self.0.files.lock().unwrap_or_else(PoisonError::into_inner);
        let files = self.0.arrival.wait_while(files, |files| files.is_empty());
        let mut files = files.unwrap_or_else(PoisonError::into_inner);
        self.0.affects_states.store(false, Ordering::SeqCst);
        std::mem::take(&mut files)
    }

    /// Reports a change that is not one of the sources, such as the loss of the site.
    pub(crate) fn report(&self, path: &Path) {
        self.0.add(
            path.parent().unwrap_or(path),
            [(path, Role::Asset)].into_iter(),
        );
    }

    /// Wraps `progress` so that its build is cancelled when a level or the settings change.
    pub(crate) fn cancelling(&self, progress: Arc<dyn Progress>) -> Arc<dyn Progress> {
        Arc::new(Cancelling {
            progress,
            pending: self.0.clone(),
        })
    }
}

impl Pending {
    fn add<'a>(&self, root: &Path, changes: impl Iterator<Item = (&'a Path, Role)>) {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        for (path, role) in changes {
            files.insert(
                path.strip_prefix(root)
                    .unwrap_or(path)
                    .display()
                    .to_string(),
            );
            self.affects_states
                .fetch_or(role == Role::Game, Ordering::SeqCst);
        }
        self.arrival.notify_one();
    }
}

struct Scanner {
    root: PathBuf,
    notifier: Notifier,
    warn: Box<dyn Fn(&str) + Send>,
}

impl Scanner {
    /// Takes a snapshot while every folder that matters is being watched.
    fn scan(&mut self) -> Snapshot {
        loop {
            let sources = Sources::list(&self.root);
            match self.notifier.watch_folders(&sources.folders) {
                Ok(false) => return Snapshot::take(&sources),
                Ok(true) => {}
                Err(error) => {
                    let cause = format!("The system will not report changes ({error})");
                    (self.warn)(&format!("{cause}, so advgen looks for them on a timer."));
                    self.notifier.fall_back_on_polling();
                }
            }
        }
    }
}

struct Cancelling {
    progress: Arc<dyn Progress>,
    pending: Arc<Pending>,
}

impl Progress for Cancelling {
    fn begin(&self, stage: Stage, total: Option<u64>) {
        self.progress.begin(stage, total);
    }

    fn advance(&self, amount: u64) {
        self.progress.advance(amount);
    }

    fn is_cancelled(&self) -> bool {
        self.pending.affects_states.load(Ordering::Relaxed)
    }
}
