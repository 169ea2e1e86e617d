//! The symbolic engine, which answers questions from sets of states.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::sampling::Sample;
use super::shorten::Shortener;
use super::{Cutoff, Engine, Questions, Witness};
use crate::model::machine::{Move, State};
use crate::model::program::{Expr, ModifierId, VertexId};
use crate::verify::analysis::{Coverage, Endings, Event, Goal};
use crate::verify::symbolic::{Bounded, Halt, Reachability, Set, Winnability, intersects};

/// Each part that is in a `OnceLock` is worked out when a question first needs it.
pub(super) struct Symbolic<'a> {
    search: &'a Reachability,
    endings: &'a Endings,
    winnability: OnceLock<Bounded<Winnability>>,
    endless: OnceLock<Bounded<BTreeMap<VertexId, Set>>>,
    shortener: OnceLock<Shortener<'a>>,
    /// Why a question could not be answered within the limits. Once this is set, the caller must
    /// discard all of the engine's answers.
    pub(super) failure: OnceLock<Halt>,
}

impl<'a> Symbolic<'a> {
    pub(super) fn new(search: &'a Reachability, endings: &'a Endings) -> Self {
        Self {
            search,
            endings,
            winnability: OnceLock::new(),
            endless: OnceLock::new(),
            shortener: OnceLock::new(),
            failure: OnceLock::new(),
        }
    }

    /// Runs `work` on the sets. If it halts, records the failure and gives an empty answer.
    fn answer<T: Default + Send>(&self, work: impl FnOnce() -> Bounded<T> + Send) -> T {
        match self.search.model.enter(work) {
            Ok(answer) => answer,
            Err(halt) => {
                self.failure.get_or_init(|| halt);
                T::default()
            }
        }
    }

    fn winnability(&self) -> Bounded<&Winnability> {
        let result = self.winnability.get_or_init(|| self.find_winnability());
        result.as_ref().map_err(|halt| *halt)
    }

    fn find_winnability(&self) -> Bounded<Winnability> {
        let model = &self.search.model;
        let Endings { wins, losses } = self.endings;
        let result = model.enter(|| Winnability::new(self.search, wins, losses));
        // The other questions can still be answered, once the failed attempt's memory is free.
        if result.is_err() {
            model.collect_garbage();
        }
        result
    }

    /// The reachable states of a vertex.
    fn reached_states(&self, vertex: VertexId) -> Set {
        self.search.model.at(self.search.found(), vertex)
    }

    /// The states of a vertex in which an event would happen, whether or not a play reaches them.
    fn states_with(&self, vertex: VertexId, event: Event) -> Bounded<Set> {
        let model = &self.search.model;
        match event {
            Event::Arrival => Ok(model.everything()),
            Event::Applies(modifier) => Ok(model.applies(vertex, modifier)),
            Event::Offered(link) => Ok(model.offered(vertex, link)),
            Event::Hidden(link) => model.hidden(vertex, link),
            Event::NoLink => model.has_no_link(vertex),
            Event::Fault(kind) => model.fault_states(vertex, kind),
            Event::Trap(link) => self.winnability()?.trap_states(model, vertex, link),
            Event::Endless => match self.endless.get_or_init(|| self.search.endless_states()) {
                Ok(by_vertex) => Ok(by_vertex[&vertex].clone()),
                Err(halt) => Err(*halt),
            },
        }
    }

    fn find_coverage(&self, questions: Questions<'_>) -> Bounded<Coverage> {
        // The rooms of one region share their states and most of their conditions, so the same two
        // sets are compared many times.
        let mut known: FxHashMap<[Set; 2], bool> = FxHashMap::default();
        let mut by_vertex = Vec::new();
        for vertex in self.search.model.machine.logic().ids() {
            let reached = self.reached_states(vertex);
            let mut events = Vec::new();
            for event in questions(vertex) {
                let sets = [reached.clone(), self.states_with(vertex, event)?];
                let happens = *known
                    .entry(sets)
                    .or_insert_with_key(|[reached, wanted]| intersects(reached, wanted));
                if happens {
                    events.push(event);
                }
            }
            by_vertex.push(events);
        }
        Ok(by_vertex.into_iter().collect())
    }

    fn find_route(&self, goals: &[Goal]) -> Bounded<Option<Witness>> {
        let model = &self.search.model;
        let mut goal_sets = Vec::new();
        for &Goal { vertex, event } in goals {
            goal_sets.push((vertex, self.states_with(vertex, event)?));
        }
        let shortener = self
            .shortener
            .get_or_init(|| Shortener::new(&model.machine));
        let Some(links) = self.search.witness(&goal_sets)? else {
            return Ok(None);
        };
        let is_goal = |state: &State| {
            goal_sets
                .iter()
                .any(|(vertex, set)| *vertex == state.vertex && model.contains(set, state))
        };
        Ok(Some(shortener.shorten(&links, goals, &is_goal)))
    }
}

impl Engine for Symbolic<'_> {
    fn cutoff(&self) -> Option<Cutoff> {
        None
    }

    fn coverage(&self, questions: Questions<'_>) -> Coverage {
        self.answer(|| self.find_coverage(questions))
    }

    fn traps(&self) -> Result<BTreeSet<Move>, Cutoff> {
        match self.winnability() {
            Ok(winnability) => Ok(winnability.traps.clone()),
            Err(halt) => {
                let sample = Sample::new(&self.search.model.machine, self.endings);
                Err(sample.describe_cutoff(halt.into()))
            }
        }
    }

    fn route(&self, goals: &[Goal]) -> Option<Witness> {
        self.answer(|| self.find_route(goals))
    }

    fn winnable_prefix_len(&self, moves: &[Move]) -> usize {
        let Ok(winnability) = self.winnability() else {
            return 0;
        };
        let model = &self.search.model;
        let links: Vec<ModifierId> = moves.iter().map(|&Move { link, .. }| link).collect();
        let states = model.machine.states_along(model.machine.start(), &links);
        states
            .iter()
            .take(moves.len())
            .take_while(|state| model.contains(&winnability.winnable, state))
            .count()
    }

    fn values(&self, vertex: VertexId, expr: &Expr) -> BTreeSet<i64> {
        self.answer(|| self.search.model.values(expr, &self.reached_states(vertex)))
    }
}
