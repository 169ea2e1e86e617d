//! What a search is given.

use std::sync::Arc;

use crate::front::{Endings, Game};
use crate::model::machine::Interpreter;
use crate::model::program::Program;
use crate::support::progress::Deadline;
use crate::verify::analysis::Criteria;
use crate::verify::backward::KeptRoutes;
use crate::verify::explore::Liveness;

#[derive(Clone)]
pub(crate) struct Problem {
    pub(super) game: Arc<Game>,
    pub(super) endings: Endings,
    /// This has the logic to search. That may be a slice of the game's own, or may read more, but
    /// the game's ids hold for it.
    pub(super) liveness: Arc<Liveness>,
    pub(super) deadline: Arc<Deadline>,
    pub(super) max_bytes: u64,
    /// The plays that answered the last check.
    pub(super) kept_routes: Arc<KeptRoutes>,
}

impl Problem {
    pub(crate) fn new(
        game: &Arc<Game>,
        criteria: &Criteria,
        liveness: &Arc<Liveness>,
        deadline: &Arc<Deadline>,
    ) -> Self {
        Self {
            game: game.clone(),
            endings: criteria.endings_in(game),
            liveness: liveness.clone(),
            deadline: deadline.clone(),
            max_bytes: criteria.limits.megabytes * 1_000_000,
            kept_routes: Arc::default(),
        }
    }

    pub(crate) fn with_kept_routes(mut self, routes: KeptRoutes) -> Self {
        self.kept_routes = Arc::new(routes);
        self
    }

    pub(super) fn machine(&self) -> Arc<Interpreter> {
        let program = Program {
            logic: self.liveness.logic.clone(),
            prose: self.game.program.prose.clone(),
            start: self.game.program.start,
        };
        Arc::new(Interpreter::for_prover(Arc::new(program)))
    }
}
