//! Chooses an engine for a game, and searches with it within the limits.
//!
//! Each choice depends on counts of states and of work, and none on time, so every run makes the same ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::search::{Found, Search, count_states};
use super::{EngineKind, Obstacle};
use crate::front::Game;
use crate::model::machine::{Interpreter, StateLayout};
use crate::model::program::{
    Condition, Effect, Expr, ModifierLogic, Program, VertexId, VertexLogic,
};
use crate::support::progress::{Deadline, Progress, Stage};
use crate::verify::analysis::{Criteria, Endings, Explored, Limits};
use crate::verify::explore::{Explorer, Liveness, slice};
use crate::verify::symbolic::{Budget, Halt, Model, Reachability};

/// Visiting this many states takes no time to speak of.
const FEW_STATES: u64 = 100_000;
/// Up to here the explicit engine is quick enough, and is preferred for its shortest routes.
const MANY_STATES: u64 = 2_000_000;
/// Up to here the explicit engine takes a few seconds, and is tried before any long search.
const COUNTED_STATES: u64 = 5_000_000;
/// This is about two seconds of the symbolic engine's work.
const FIRST_EFFORT: u64 = 10_000_000;
/// Past this many mixtures of the numbers that are computed, the explicit engine goes first.
const MOST_COMPUTED_VALUES: f64 = 1000.0;
/// States are numbered in 32 bits.
const MOST_STATES: u64 = 2_000_000_000;

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Findings,
    /// The search may stop once it has reached this vertex.
    Route(VertexId),
    /// No variable may be set aside. A game with up to so many states gets the explicit engine, for its pages.
    Counts(u64),
    /// Only the size of a game that is known to have more than so many states, and only if that is quick to find.
    Size(u64),
}

/// The searches of one program, which is the game's own or a slice of it.
struct Attempt<'a> {
    game: &'a Arc<Game>,
    endings: &'a Endings,
    liveness: Arc<Liveness>,
    explorer: &'a dyn Explorer,
    progress: Arc<dyn Progress>,
    bytes: u64,
    symbolic: Option<Box<Reachability>>,
    /// The game is known to have more states than this.
    exceeds: u64,
    /// The last engine that failed, and why.
    failure: (EngineKind, Obstacle),
}

impl Search {
    pub(crate) fn run(
        game: &Arc<Game>,
        criteria: &Criteria,
        liveness: &Arc<Liveness>,
        explorer: &dyn Explorer,
        engine: EngineKind,
        need: Need,
        progress: &Arc<dyn Progress>,
    ) -> Self {
        let Limits { seconds, megabytes } = criteria.limits;
        let progress: Arc<dyn Progress> = Arc::new(Deadline::new(progress.clone(), seconds));
        // A game with no start has an error, and no states.
        let (engine, endings) = (
            if game.program.start.is_some() {
                engine
            } else {
                EngineKind::Explicit
            },
            criteria.endings_in(game),
        );
        let attempt = |liveness: Arc<Liveness>| Attempt {
            game,
            endings: &endings,
            liveness,
            explorer,
            progress: progress.clone(),
            bytes: megabytes * 1_000_000,
            symbolic: None,
            exceeds: 0,
            failure: (engine, Obstacle::Time),
        };
        let (mut current, mut set_aside) = (attempt(liveness.clone()), Vec::new());
        let sliced = matches!(need, Need::Findings | Need::Route(_))
            .then(|| slice(&game.program.logic, liveness.pruning))
            .flatten();
        let mut found = current.briefly(engine, need, sliced.is_some());
        if let Some(sliced) = sliced.filter(|_| found.is_none()) {
            current = attempt(Arc::new(Liveness::new(
                Arc::new(sliced.logic),
                liveness.pruning,
            )));
            set_aside = sliced.set_aside;
            found = current.briefly(engine, need, false);
        }
        let found = found
            .or_else(|| current.thoroughly(engine, need))
            .unwrap_or_else(|| current.give_up());
        progress.begin(Stage::Analysing, None);
        Self {
            game: game.clone(),
            found,
            set_aside,
            endings,
        }
    }
}

impl Attempt<'_> {
    /// Gives up early if the game `can_be_sliced`, since that is likely to be quicker.
    fn briefly(&mut self, engine: EngineKind, need: Need, can_be_sliced: bool) -> Option<Found> {
        let (preferred, affordable) = match need {
            Need::Findings | Need::Route(_) => (MANY_STATES, COUNTED_STATES),
            Need::Counts(states) => (states.max(COUNTED_STATES), COUNTED_STATES),
            Need::Size(states) => {
                self.exceeds = states;
                (FEW_STATES, 2 * states)
            }
        };
        let first = match engine {
            EngineKind::Explicit => return self.explicit(affordable),
            EngineKind::Symbolic => 0,
            EngineKind::Auto if self.suits_only_explicit() && can_be_sliced => {
                return self.explicit(preferred);
            }
            EngineKind::Auto if self.suits_only_explicit() => preferred.max(affordable),
            // The states are likely to be at hand. The engine that answers in the end is the same.
            EngineKind::Auto
                if self
                    .explorer
                    .earlier_state_count()
                    .is_some_and(|states| states <= preferred) =>
            {
                preferred
            }
            EngineKind::Auto if self.bound() <= preferred as f64 => preferred,
            EngineKind::Auto => FEW_STATES,
        };
        if let Some(found) = self.explicit(first) {
            return Some(found);
        }
        let is_complete = self.search_sets(FIRST_EFFORT, None);
        let explicit = (engine == EngineKind::Auto)
            .then(|| self.explicit(if is_complete { preferred } else { affordable }));
        let has_enough = match need {
            Need::Route(goal) => self
                .symbolic
                .as_ref()
                .is_some_and(|search| search.has_reached(goal)),
            _ => matches!(need, Need::Size(_)),
        };
        explicit.flatten().or_else(|| match is_complete {
            true => self.symbolic.take().map(Found::Symbolic),
            false => has_enough.then(|| self.give_up()),
        })
    }

    fn thoroughly(&mut self, engine: EngineKind, need: Need) -> Option<Found> {
        let goal = if let Need::Route(goal) = need {
            Some(goal)
        } else {
            None
        };
        let explicit = (engine != EngineKind::Symbolic)
            .then(|| self.explicit(MOST_STATES))
            .flatten();
        let is_hopeless = engine == EngineKind::Explicit || self.progress.is_cancelled();
        explicit.or_else(|| {
            (!is_hopeless && self.search_sets(u64::MAX, goal))
                .then(|| self.symbolic.take().map(Found::Symbolic))?
        })
    }

    fn give_up(&mut self) -> Found {
        let (symbolic, (engine, obstacle)) = (self.symbolic.take(), self.failure);
        let machine = symbolic
            .as_ref()
            .map_or_else(|| self.machine(), |search| search.model.machine.clone());
        Found::PartialEngine {
            machine,
            symbolic,
            engine,
            obstacle,
            exceeds: self.exceeds,
        }
    }

    fn layout(&self) -> StateLayout {
        StateLayout::covering(self.liveness.logic.vertexes(), [])
    }

    fn machine(&self) -> Arc<Interpreter> {
        let Program { prose, start, .. } = &*self.game.program;
        let program = Program {
            logic: self.liveness.logic.clone(),
            prose: prose.clone(),
            start: *start,
        };
        Arc::new(Interpreter::new(Arc::new(program), std::iter::empty()))
    }

    /// Sums of wide numbers, and the seeds of generated links, give sets of states with little pattern to them.
    fn suits_only_explicit(&self) -> bool {
        let modifiers = || {
            VertexLogic::distinct_groups(self.liveness.logic.vertexes())
                .flat_map(|group| group.iter())
        };
        let computed = modifiers()
            .flat_map(ModifierLogic::effects)
            .filter(|it| it.expr().is_some_and(Expr::computes));
        let values = BTreeSet::from_iter(computed.filter_map(Effect::written))
            .into_iter()
            .map(|it| it.value_count() as f64);
        let mut tests = modifiers()
            .flat_map(|it| &it.guard)
            .filter_map(Condition::test)
            .flat_map(Expr::subexpressions);
        values.product::<f64>() > MOST_COMPUTED_VALUES
            || tests.any(|test| matches!(test, Expr::HasLink(..)))
    }

    /// The number of states if each vertex had every mixture of the values that it keeps.
    fn bound(&self) -> f64 {
        let layout = self.layout();
        let of_vertex = |kept: crate::model::machine::Row| {
            let sizes = layout.fields().filter(|(_, field)| field.read(&kept) != 0);
            sizes
                .map(|(variable, _)| variable.value_count() as f64)
                .product::<f64>()
        };
        self.liveness
            .logic
            .ids()
            .map(self.liveness.kept_in(&layout))
            .map(of_vertex)
            .sum()
    }

    /// Gives `None` at once if the game is known to have more states than `most`, or than the memory holds.
    fn explicit(&mut self, most: u64) -> Option<Found> {
        // A state's row is held three times over, beside its places in tables and its links.
        let most = most.min(self.bytes / (24 * self.layout().width() as u64 + 76));
        if most <= self.exceeds {
            return None;
        }
        self.progress.begin(Stage::Exploring, None);
        let space = self.explorer.explore(
            &self.liveness,
            self.game.program.start,
            most,
            &self.progress,
        );
        match space {
            Some(_) => {}
            None if self.progress.is_cancelled() => {
                self.failure = (EngineKind::Explicit, Obstacle::Time)
            }
            None => (self.exceeds, self.failure) = (most, (EngineKind::Explicit, Obstacle::Memory)),
        }
        Some(Found::Explicit(Explored {
            game: self.game.clone(),
            space: Arc::new(space?),
        }))
    }

    /// Goes on with the symbolic search, and tells whether it is complete.
    fn search_sets(&mut self, effort: u64, goal: Option<VertexId>) -> bool {
        self.progress.begin(Stage::Proving, None);
        let outcome = self.resume_sets(effort, goal);
        outcome
            .map_err(|halt| self.failure = (EngineKind::Symbolic, halt.into()))
            .is_ok()
    }

    fn resume_sets(&mut self, effort: u64, goal: Option<VertexId>) -> Result<(), Halt> {
        let search = match self.symbolic.take() {
            Some(search) => search,
            None => {
                let endings = self
                    .endings
                    .wins
                    .iter()
                    .chain(&self.endings.losses)
                    .copied()
                    .collect();
                let budget = Budget {
                    bytes: self.bytes,
                    effort,
                    progress: self.progress.clone(),
                };
                Box::new(Reachability::new(Model::new(
                    self.machine(),
                    &self.liveness,
                    &endings,
                    budget,
                )?)?)
            }
        };
        let search = self.symbolic.insert(search);
        let outcome = search.run(effort, goal);
        let states = count_states(search).map_or(0.0, |states| states.to_f64());
        self.exceeds = self.exceeds.max((states as u64).saturating_sub(1));
        outcome
    }
}
