//! Answers from sets of states.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::sampling::Sample;
use super::shorten::Shortener;
use super::{Cutoff, Engine, Move, Obstacle, Questions};
use crate::model::machine::State;
use crate::model::program::{Expr, VertexId};
use crate::verify::analysis::{Coverage, Endings, Event};
use crate::verify::symbolic::{Bounded, Halt, Reachability, Set, Winnability, meet};

pub(super) struct Symbolic<'a> {
    search: &'a Reachability,
    endings: &'a Endings,
    winnability: OnceLock<Bounded<Winnability>>,
    endless: OnceLock<Bounded<BTreeMap<VertexId, Set>>>,
    shortener: OnceLock<Shortener<'a>>,
    /// This is set once a question could not be answered within the limits. No answer counts after that.
    pub(super) failure: OnceLock<Halt>,
}

impl From<Halt> for Obstacle {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Memory => Self::Memory,
            Halt::Cancelled | Halt::Effort => Self::Time,
            Halt::TooManySeeds => Self::Seeds,
        }
    }
}

impl<'a> Symbolic<'a> {
    pub(super) fn new(search: &'a Reachability, endings: &'a Endings) -> Self {
        let (winnability, endless, shortener, failure) = Default::default();
        Self {
            search,
            endings,
            winnability,
            endless,
            shortener,
            failure,
        }
    }

    fn answer<T: Default + Send>(&self, work: impl FnOnce() -> Bounded<T> + Send) -> T {
        self.search
            .model
            .enter(work)
            .map_err(|halt| self.failure.set(halt))
            .unwrap_or_default()
    }

    fn winnability(&self) -> Bounded<&Winnability> {
        let Self {
            search, endings, ..
        } = self;
        let work_out = || {
            search
                .model
                .enter(|| Winnability::new(search, &endings.wins, &endings.losses))
        };
        let made = self
            .winnability
            .get_or_init(|| work_out().inspect_err(|_| search.model.make_room()));
        made.as_ref().map_err(|halt| *halt)
    }

    /// The states of a vertex in which an event would happen, whether or not a play reaches them.
    fn states_of(&self, vertex: VertexId, event: Event) -> Bounded<Set> {
        let model = &self.search.model;
        match event {
            Event::Arrival => Ok(model.everything()),
            Event::Applies(modifier) => Ok(model.applies(vertex, modifier)),
            Event::Offered(link) => Ok(model.offered(vertex, link)),
            Event::Hidden(link) => model.hidden(vertex, link),
            Event::NoLink => model.has_no_link(vertex),
            Event::Fault(kind) => model.fails(vertex, kind),
            Event::Trap(link) => self.winnability()?.trapping(model, vertex, link),
            Event::Endless => {
                let all = self.endless.get_or_init(|| self.search.endless_states());
                Ok(all.as_ref().map_err(|halt| *halt)?[&vertex].clone())
            }
        }
    }
}

impl Engine for Symbolic<'_> {
    fn cutoff(&self) -> Option<Cutoff> {
        None
    }

    fn happening(&self, questions: Questions<'_>) -> Coverage {
        let model = &self.search.model;
        self.answer(|| {
            // Rooms of one region share their states and most of their conditions.
            let mut verdicts = FxHashMap::default();
            let mut at = |vertex: VertexId| {
                let (reached, mut events) = (model.at(self.search.found(), vertex), Vec::new());
                for event in questions(vertex) {
                    let pair = [reached.clone(), self.states_of(vertex, event)?];
                    events.extend(
                        verdicts
                            .entry(pair)
                            .or_insert_with_key(|[a, b]| meet(a, b))
                            .then_some(event),
                    );
                }
                Ok(events)
            };
            model.machine.logic().ids().map(&mut at).collect()
        })
    }

    fn traps(&self) -> Result<BTreeSet<Move>, Cutoff> {
        let cutoff = |halt: Halt| {
            Sample::new(&self.search.model.machine, self.endings).cutoff_by(halt.into())
        };
        self.winnability()
            .map(|all| all.traps.clone())
            .map_err(cutoff)
    }

    fn route(&self, goals: &[(VertexId, Event)]) -> Option<(Vec<Move>, bool)> {
        let model = &self.search.model;
        self.answer(|| {
            let sets = goals
                .iter()
                .map(|&(vertex, event)| Ok((vertex, self.states_of(vertex, event)?)));
            let sets: Vec<(VertexId, Set)> = sets.collect::<Bounded<_>>()?;
            let is_goal = |state: &State| {
                sets.iter()
                    .any(|(at, set)| *at == state.vertex && model.contains(set, state))
            };
            let shortener = self
                .shortener
                .get_or_init(|| Shortener::new(&model.machine));
            Ok(self
                .search
                .witness(&sets)?
                .map(|links| shortener.shorten(&links, goals, &is_goal)))
        })
    }

    fn hopeful_moves(&self, moves: &[Move]) -> usize {
        let (model, Ok(all)) = (&self.search.model, self.winnability()) else {
            return 0;
        };
        let links = Vec::from_iter(moves.iter().map(|&(_, link)| link));
        let states = model.machine.states_along(model.machine.start(), &links);
        states
            .iter()
            .take(moves.len())
            .take_while(|state| model.contains(&all.winnable, state))
            .count()
    }

    fn values(&self, vertex: VertexId, expr: &Expr) -> BTreeSet<i64> {
        let model = &self.search.model;
        self.answer(|| model.values(expr, &model.at(self.search.found(), vertex)))
    }
}
