//! Lets a check use a project's cache, which builds use too.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::CACHE_FOLDER;
use super::lock::lock;
use crate::build::pipeline::{Checked, Checker};
use crate::build::queries::Explorations;
use crate::output::site::{Access, Cache};
use crate::support::progress::Progress;
use crate::verify::analysis::{Depth, EngineKind};
use crate::verify::explore::TaskKey;

/// The database admits one process, so it is opened only under the project's lock. A search may
/// take a minute, and takes the lock only before and after, so that it holds up no build.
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
        if let Some(checked) = checker.recall(engine, depth, &folder) {
            return checked;
        }
        self.with_explorations(&checker.explorations, &**progress, || {
            checker.check(engine, depth, Some(&folder), progress)
        })
    }

    /// Runs `search` with the explorations that the cache holds, and then saves what it has added.
    pub(crate) fn with_explorations<T>(
        &self,
        explorations: &Explorations,
        progress: &dyn Progress,
        search: impl FnOnce() -> T,
    ) -> T {
        self.load(explorations, progress);
        let keys_before = keys(explorations);
        let result = search();
        let latest = explorations.get();
        if keys(explorations) != keys_before || latest.iter().any(|level| level.notes.is_unsaved())
        {
            let folder = self.folder();
            let _lock = self.lock_unless_held(progress);
            // A cache that cannot be written costs only time.
            Cache::open(&folder, Access::InPlace)
                .save_explorations(&folder, &latest)
                .ok();
        }
        result
    }

    pub(super) fn load(&self, explorations: &Explorations, progress: &dyn Progress) {
        let _lock = self.lock_unless_held(progress);
        let cache = Cache::open(&self.folder(), Access::InPlace);
        explorations.load_from(|at_hand| cache.explorations(at_hand));
    }

    fn lock_unless_held(&self, progress: &dyn Progress) -> Option<File> {
        if self.held_lock.is_some() {
            return None;
        }
        lock(&self.root, progress)
    }
}

fn keys(explorations: &Explorations) -> Vec<TaskKey> {
    explorations.get().iter().map(|level| level.key).collect()
}
