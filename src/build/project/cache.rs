//! Lets a check use a project's cache, which builds use too.

use std::cell::LazyCell;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use rayon::ThreadPoolBuilder;

use super::config::CACHE_FOLDER;
use super::lock::lock;
use crate::build::pipeline::{Checked, Checker};
use crate::build::queries::Explorations;
use crate::output::site::{Access, Cache};
use crate::support::progress::Progress;
use crate::verify::analysis::{Depth, EngineKind};
use crate::verify::explore::TaskKey;

/// A search may take a minute, and must not hold up a build. But to open the database twice would
/// be much of the time of a short search, so it stays open for this long.
const MAX_HOLD: Duration = Duration::from_millis(200);

/// The database admits one process, so it is opened only under the project's lock.
pub(crate) struct ProjectCache {
    root: PathBuf,
    /// A command that changes the site holds the lock from start to end.
    held_lock: Option<File>,
}

impl ProjectCache {
    pub(super) fn unlocked(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            held_lock: None,
        }
    }

    /// Waits while another command is at work on the project.
    pub(super) fn locked(root: &Path, progress: &dyn Progress) -> Self {
        Self {
            root: root.to_owned(),
            held_lock: lock(root, progress),
        }
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.root.join(CACHE_FOLDER)
    }

    /// Checks a game with as little searching as the cache allows.
    pub(crate) fn check(
        &self,
        checker: &Checker,
        engine: EngineKind,
        depth: Depth,
        progress: &Arc<dyn Progress>,
    ) -> Checked {
        let folder = self.folder();
        let check = checker.prepare(engine, depth);
        let home = Some(folder.as_path());
        // The time starts after any wait for the project's lock.
        let deadline = LazyCell::new(|| checker.deadline(progress));
        let checked = check.recall_game(&folder).unwrap_or_else(|| {
            self.with_explorations(&checker.explorations, &**progress, || {
                check.search_game(home, &deadline)
            })
        });
        check.finish(checked, home, &deadline)
    }

    /// Runs `search` with the explorations that the cache holds, and then saves what it has added.
    pub(crate) fn with_explorations<T>(
        &self,
        explorations: &Explorations,
        progress: &dyn Progress,
        search: impl FnOnce() -> T,
    ) -> T {
        let open = self.load(explorations, progress);
        let keys_before = keys(explorations);
        let (result, still_open) = open.hold_during(search);
        let latest = explorations.get();
        let has_new_notes = latest.iter().any(|level| level.notes.is_unsaved());
        if has_new_notes || keys(explorations) != keys_before {
            let open = still_open.unwrap_or_else(|| self.open(progress));
            // A cache that cannot be written costs only time.
            open.cache.save_explorations(&self.folder(), &latest).ok();
        }
        result
    }

    /// Reads the cache's explorations into `explorations`.
    pub(super) fn load(&self, explorations: &Explorations, progress: &dyn Progress) -> OpenCache {
        let open = self.open(progress);
        explorations.load_from(|at_hand| open.cache.explorations(at_hand));
        open
    }

    fn open(&self, progress: &dyn Progress) -> OpenCache {
        let lock = self.lock_unless_held(progress);
        OpenCache {
            cache: Cache::open(&self.folder(), Access::InPlace),
            _lock: lock,
        }
    }

    fn lock_unless_held(&self, progress: &dyn Progress) -> Option<File> {
        if self.held_lock.is_some() {
            return None;
        }
        lock(&self.root, progress)
    }
}

pub(super) struct OpenCache {
    cache: Cache,
    /// Fields are dropped in order, so the lock outlasts the closing of the database.
    _lock: Option<File>,
}

impl OpenCache {
    /// Runs `search`, and gives the cache back if that was quick. Otherwise the cache is closed
    /// after [`MAX_HOLD`], so that other commands get their turn.
    fn hold_during<T>(self, search: impl FnOnce() -> T) -> (T, Option<Self>) {
        let (searching, search_ended) = channel::<()>();
        std::thread::scope(|scope| {
            let holder = scope.spawn(move || {
                if search_ended.recv_timeout(MAX_HOLD) != Err(RecvTimeoutError::Timeout) {
                    return Some(self);
                }
                // Closing needs a worker, and the search may occupy the global pool's only one.
                let Ok(pool) = ThreadPoolBuilder::new().num_threads(1).build() else {
                    return Some(self);
                };
                pool.install(|| drop(self));
                None
            });
            let result = search();
            drop(searching);
            (result, holder.join().ok().flatten())
        })
    }
}

fn keys(explorations: &Explorations) -> Vec<TaskKey> {
    explorations.get().iter().map(|level| level.key).collect()
}
