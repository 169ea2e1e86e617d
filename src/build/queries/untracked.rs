//! All that queries use without salsa's knowledge. None of it can change an answer, only its cost.
//!
//! - **The explorations of the last search.** Memos die with the process, and a check has a
//!   database of its own. Each exploration is found by a `TaskKey`, which covers all that it
//!   depends on.
//! - **The guess at a component's entries**, which comes from those explorations. salsa keeps no
//!   earlier answer. A guess is always checked.
//! - **The tasks of the current search.** A memo that held its task would keep the whole game
//!   alive. Each task is found by its `TaskKey`.
//! - **The progress of a search, and its cancelling**, which are no function of the inputs.
//!   Cancelling unwinds, and so leaves no memo.
//! - **Which tasks were searched.** The report of a build counts them, and no query reads that.
//!
//! A check also leaves notes on each exploration, as `verify/explore/notes.rs` explains. No query
//! reads those.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::support::progress::Progress;
use crate::verify::explore::{Exploration, Task, TaskKey};

/// The explorations of the last search that got to its end, whether for a build or for a check, and
/// whether in this process or an earlier one. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Explorations(Arc<Mutex<Vec<Arc<Exploration>>>>);

impl Explorations {
    pub(crate) fn get(&self) -> Vec<Arc<Exploration>> {
        lock(&self.0).clone()
    }

    /// Lets go of all others.
    pub(crate) fn set(&self, explorations: Vec<Arc<Exploration>>) {
        *lock(&self.0) = explorations;
    }

    /// Takes the explorations that `load` finds in a cache, unless it finds none. It is shown those
    /// that are at hand, which need not be read again.
    pub(crate) fn load_from(
        &self,
        load: impl FnOnce(&[Arc<Exploration>]) -> Vec<Arc<Exploration>>,
    ) {
        let loaded = load(&self.get());
        if !loaded.is_empty() {
            self.set(loaded);
        }
    }

    /// Gives `None` if nothing has been explored yet.
    pub(crate) fn state_count(&self) -> Option<u64> {
        let count: u64 = lock(&self.0).iter().map(|level| level.state_count()).sum();
        (count > 0).then_some(count)
    }
}

pub(super) struct Untracked {
    pub(super) earlier: Explorations,
    search: Mutex<CurrentSearch>,
}

struct CurrentSearch {
    progress: Arc<dyn Progress>,
    tasks: BTreeMap<TaskKey, Arc<Task>>,
    /// The earlier explorations, and those that were made along with others of their component.
    finished: BTreeMap<TaskKey, Arc<Exploration>>,
    /// The tasks that no memo and no earlier exploration answered.
    searched: BTreeSet<TaskKey>,
}

impl CurrentSearch {
    fn new(progress: Arc<dyn Progress>, earlier: Vec<Arc<Exploration>>) -> Self {
        Self {
            progress,
            tasks: BTreeMap::new(),
            finished: earlier
                .into_iter()
                .map(|level| (level.key, level))
                .collect(),
            searched: BTreeSet::new(),
        }
    }

    fn none() -> Self {
        Self::new(Arc::new(()), Vec::new())
    }
}

impl Untracked {
    pub(super) fn new(earlier: Explorations) -> Self {
        Self {
            earlier,
            search: Mutex::new(CurrentSearch::none()),
        }
    }

    pub(super) fn begin_search(&self, progress: Arc<dyn Progress>) {
        *lock(&self.search) = CurrentSearch::new(progress, self.earlier.get());
    }

    /// Gives the tasks that had to be searched.
    pub(super) fn end_search(&self) -> BTreeSet<TaskKey> {
        std::mem::replace(&mut *lock(&self.search), CurrentSearch::none()).searched
    }

    pub(super) fn progress(&self) -> Arc<dyn Progress> {
        lock(&self.search).progress.clone()
    }

    pub(super) fn add_task(&self, task: Arc<Task>) {
        lock(&self.search).tasks.insert(task.key, task);
    }

    pub(super) fn task(&self, key: TaskKey) -> Arc<Task> {
        lock(&self.search).tasks[&key].clone()
    }

    pub(super) fn finished(&self, key: TaskKey) -> Option<Arc<Exploration>> {
        lock(&self.search).finished.get(&key).cloned()
    }

    /// Takes an exploration that the current search has just made.
    pub(super) fn add_finished(&self, exploration: Exploration) -> Arc<Exploration> {
        let exploration = Arc::new(exploration);
        let mut search = lock(&self.search);
        search.searched.insert(exploration.key);
        search.finished.insert(exploration.key, exploration.clone());
        exploration
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
