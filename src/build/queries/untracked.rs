//! All that queries use without salsa's knowledge. Nothing else goes round it.
//!
//! salsa's memos die with the process and hold only answers, so four things must come another way: the task
//! that a key stands for, the explorations that the cache kept, the guess at a component's entries, and the
//! progress of a search. None of them can change an answer, only its cost. A key covers all that its task
//! depends on, a guess is always checked, and cancelling unwinds and so leaves no memo.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::support::progress::Progress;
use crate::verify::explore::{Exploration, Task, TaskKey};

#[derive(Default)]
pub(super) struct Untracked(Mutex<Inner>);

#[derive(Default)]
struct Inner {
    /// The explorations of the last good build, by this process or an earlier one.
    latest: Vec<Arc<Exploration>>,
    /// Those, and the ones that were made together with others of their component since.
    finished: BTreeMap<TaskKey, Arc<Exploration>>,
    /// All the tasks of the current build.
    tasks: BTreeMap<TaskKey, Arc<Task>>,
    /// The tasks that the current build had to search for.
    searched: BTreeSet<TaskKey>,
    progress: Option<Arc<dyn Progress>>,
}

impl Untracked {
    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn latest(&self) -> Vec<Arc<Exploration>> {
        self.lock().latest.clone()
    }

    pub(super) fn set_latest(&self, latest: Vec<Arc<Exploration>>) {
        let mut inner = self.lock();
        inner.finished = latest
            .iter()
            .map(|level| (level.key, level.clone()))
            .collect();
        inner.latest = latest;
    }

    pub(super) fn finished(&self, key: TaskKey) -> Option<Arc<Exploration>> {
        self.lock().finished.get(&key).cloned()
    }

    pub(super) fn add_finished(&self, exploration: Exploration) {
        self.note_search(exploration.key);
        self.lock()
            .finished
            .insert(exploration.key, Arc::new(exploration));
    }

    pub(super) fn begin_build(&self, progress: Arc<dyn Progress>) {
        let mut inner = self.lock();
        (inner.progress, inner.tasks, inner.searched) =
            (Some(progress), BTreeMap::new(), BTreeSet::new());
    }

    pub(super) fn add_task(&self, task: Arc<Task>) {
        self.lock().tasks.insert(task.key, task);
    }

    pub(super) fn task(&self, key: TaskKey) -> Arc<Task> {
        self.lock().tasks[&key].clone()
    }

    pub(super) fn progress(&self) -> Arc<dyn Progress> {
        self.lock().progress.clone().unwrap_or_else(|| Arc::new(()))
    }

    pub(super) fn note_search(&self, key: TaskKey) {
        self.lock().searched.insert(key);
    }

    pub(super) fn searched(&self) -> BTreeSet<TaskKey> {
        self.lock().searched.clone()
    }
}
