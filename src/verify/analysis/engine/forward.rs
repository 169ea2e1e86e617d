//! Runs the two engines that go forward from the start, and notes how far they got.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{EngineKind, Obstacle, Problem};
use crate::front::Endings;
use crate::model::machine::StateLayout;
use crate::model::program::{Name, VertexId};
use crate::support::address_space::largest_reservation;
use crate::support::progress::{Progress, Stage};
use crate::verify::analysis::{Count, Explored};
use crate::verify::diagrams::{Bounded, Budget};
use crate::verify::explore::{Explorer, Liveness, slice};
use crate::verify::symbolic::{Model, Reachability, StateSets};

/// Below this much memory, it is not worth asking whether the system will give it.
const SURELY_AVAILABLE_BYTES: u64 = 50_000_000;

/// All the states of a game.
pub(super) enum AllStates {
    Listed(Explored),
    InSets(Box<Reachability>),
}

/// The forward engine that failed last, and why.
#[derive(Clone, Copy)]
pub(super) struct Failure {
    pub(super) engine: EngineKind,
    pub(super) obstacle: Obstacle,
}

/// The forward searches of one logic, which is the game's own or a slice of it.
pub(super) struct Forward<'a> {
    problem: Problem,
    explorer: &'a dyn Explorer,
    /// The variables that a slice leaves out.
    pub(super) set_aside: Vec<Name>,
    /// The symbolic search, while it is unfinished.
    pub(super) paused: Option<Box<Reachability>>,
    /// The logic is known to have more states than this.
    pub(super) exceeds: u64,
    pub(super) failure: Option<Failure>,
}

impl<'a> Forward<'a> {
    pub(super) fn new(problem: Problem, explorer: &'a dyn Explorer) -> Self {
        Self {
            problem,
            explorer,
            set_aside: Vec::new(),
            paused: None,
            exceeds: 0,
            failure: None,
        }
    }

    /// Goes on without the variables that decide nothing, and tells whether there are any.
    pub(super) fn switch_to_slice(&mut self) -> bool {
        let liveness = &self.problem.liveness;
        let Some(sliced) = slice(&liveness.logic, liveness.pruning) else {
            return false;
        };
        let mut problem = self.problem.clone();
        problem.liveness = Arc::new(Liveness::new(Arc::new(sliced.logic), liveness.pruning));
        *self = Self::new(problem, self.explorer);
        self.set_aside = sliced.set_aside;
        true
    }

    pub(super) fn liveness(&self) -> &Liveness {
        &self.problem.liveness
    }

    /// Whether an earlier search has left a list of no more states than this.
    pub(super) fn has_list_at_hand(&self, max_states: u64) -> bool {
        let earlier = self.explorer.earlier_state_count();
        earlier.is_some_and(|states| states <= max_states)
    }

    /// Lists the states one by one, unless there are more than `max_states` or than memory holds.
    pub(super) fn list(&mut self, max_states: u64) -> Option<AllStates> {
        let wanted = max_states;
        let max_states = self.states_with_room(wanted);
        let engine = EngineKind::Explicit;
        let mut obstacle = if max_states < wanted {
            Obstacle::Memory
        } else {
            Obstacle::Haste
        };
        if max_states <= self.exceeds {
            if obstacle == Obstacle::Memory || self.failure.is_none() {
                self.failure = Some(Failure { engine, obstacle });
            }
            return None;
        }
        let Problem { game, liveness, .. } = &self.problem;
        let progress: Arc<dyn Progress> = self.problem.deadline.clone();
        progress.begin(Stage::Exploring, None);
        let start = game.program.start;
        if let Some(space) = self
            .explorer
            .explore(liveness, start, max_states, &progress)
        {
            return Some(AllStates::Listed(Explored {
                game: game.clone(),
                space: Arc::new(space),
            }));
        }

        if progress.is_cancelled() {
            obstacle = Obstacle::Time;
        } else {
            self.exceeds = max_states;
        }
        self.failure = Some(Failure { engine, obstacle });
        None
    }

    /// As many of the `wanted` states as there is memory for.
    fn states_with_room(&self, wanted: u64) -> u64 {
        let layout = StateLayout::covering(self.liveness().logic.vertexes(), []);
        // A state's row is held three times over, beside its places in tables and its links.
        let bytes_per_state = 24 * layout.width() as u64 + 76;
        let mut bytes = (wanted * bytes_per_state).min(self.problem.max_bytes);
        if bytes > SURELY_AVAILABLE_BYTES {
            // A table that grows is in memory twice for a moment.
            bytes = largest_reservation(2 * bytes) / 2;
        }
        bytes / bytes_per_state
    }

    /// Goes on with the symbolic search, until its total effort is `max_effort` or it reaches `goal`.
    pub(super) fn find_sets(
        &mut self,
        max_effort: u64,
        goal: Option<VertexId>,
    ) -> Option<AllStates> {
        self.problem.deadline.begin(Stage::Proving, None);
        let Err(halt) = self.resume_sets(max_effort, goal) else {
            return self.paused.take().map(AllStates::InSets);
        };
        self.failure = Some(Failure {
            engine: EngineKind::Symbolic,
            obstacle: halt.into(),
        });
        None
    }

    fn resume_sets(&mut self, max_effort: u64, goal: Option<VertexId>) -> Bounded<()> {
        let search = match self.paused.take() {
            Some(search) => search,
            None => Box::new(Reachability::new(self.model(max_effort)?)?),
        };
        let search = self.paused.insert(search);
        let outcome = search.run(max_effort, goal);
        let states = count_states(search).map_or(0.0, |states| states.to_f64());
        self.exceeds = self.exceeds.max((states as u64).saturating_sub(1));
        outcome
    }

    fn model(&self, effort: u64) -> Bounded<Model> {
        let problem = &self.problem;
        let Endings { wins, losses } = &problem.endings;
        let endings: BTreeSet<VertexId> = wins.iter().chain(losses).copied().collect();
        let budget = Budget {
            bytes: problem.max_bytes,
            effort,
            progress: problem.deadline.clone(),
        };
        Model::new(problem.machine(), &problem.liveness, &endings, budget)
    }

    /// Whether the unfinished symbolic search has come to a vertex.
    pub(super) fn has_reached(&self, vertex: VertexId) -> bool {
        let paused = self.paused.as_ref();
        paused.is_some_and(|search| search.has_reached(vertex))
    }
}

/// Gives `None` if counting runs out of room.
pub(super) fn count_states(search: &Reachability) -> Option<Count> {
    let all = search.model.machine.logic().ids();
    search.model.enter(|| {
        let digits = StateSets::new(search).ok()?.states(all);
        Some(Count { digits })
    })
}
