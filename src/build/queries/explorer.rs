//! Runs the exploring queries so that they can be cancelled, and lends them to a check.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use super::database::{Database, Db};
use super::exploring::explore_game;
use super::untracked::{Explorations, Untracked};
use crate::model::program::VertexId;
use crate::support::progress::Progress;
use crate::verify::explore::{Explorer, Explosion, Liveness, StateSpace, TaskKey};

/// Why an exploration gave no states.
#[derive(Debug)]
pub(crate) enum Halt {
    Explosion(Explosion),
    Cancelled,
}

/// How a search went.
pub(super) struct Searched<T> {
    pub(super) result: Result<T, Halt>,
    /// The tasks that no memo and no earlier exploration answered.
    pub(super) tasks: BTreeSet<TaskKey>,
}

/// Runs `explore`, which may call the exploring queries.
pub(super) fn search<T>(
    db: &Database,
    progress: &Arc<dyn Progress>,
    explore: impl FnOnce() -> Result<T, Explosion>,
) -> Searched<T> {
    db.untracked()
        .begin_search(Arc::new(Cancellable(progress.clone())));
    let outcome = catch_unwind(AssertUnwindSafe(explore));
    let tasks = db.untracked().end_search();
    let result = match outcome {
        Ok(result) => result.map_err(Halt::Explosion),
        Err(cause) if cause.is::<Halt>() => Err(Halt::Cancelled),
        Err(cause) => resume_unwind(cause),
    };
    Searched { result, tasks }
}

/// Cancels by unwinding, as salsa itself does, so that no half-done search is left as a memo.
struct Cancellable(Arc<dyn Progress>);

impl Progress for Cancellable {
    fn advance(&self, amount: u64) {
        self.0.advance(amount);
        if self.0.is_cancelled() {
            resume_unwind(Box::new(Halt::Cancelled));
        }
    }
}

/// Explores for one check, with the same driver and the same earlier explorations as a build.
///
/// It has a database of its own. The preview checks on another thread, and a handle on the build's
/// database would hold up the next edit for as long as the check took.
pub(crate) struct CheckExplorer {
    db: Database,
    searched: RefCell<BTreeSet<TaskKey>>,
}

impl CheckExplorer {
    pub(crate) fn new(earlier: &Explorations) -> Self {
        Self {
            db: Database::new(salsa::Storage::default(), Untracked::new(earlier.clone())),
            searched: RefCell::default(),
        }
    }

    /// The tasks that no earlier exploration answered.
    pub(crate) fn into_searched(self) -> BTreeSet<TaskKey> {
        self.searched.into_inner()
    }
}

impl Explorer for CheckExplorer {
    fn explore(
        &self,
        liveness: &Arc<Liveness>,
        start: Option<VertexId>,
        limit: u64,
        progress: &Arc<dyn Progress>,
    ) -> Option<StateSpace> {
        let searched = search(&self.db, progress, || {
            explore_game(&self.db, liveness, start, limit)
        });
        self.searched.borrow_mut().extend(searched.tasks);
        searched.result.ok()
    }

    fn earlier_state_count(&self) -> Option<u64> {
        self.db.untracked().earlier.state_count()
    }
}
