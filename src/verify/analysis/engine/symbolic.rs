//! The symbolic engine, which answers questions from sets of states.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::shorten::Shortener;
use super::{Cutoff, Engine, Highest, Questions, Traps, Witness};
use crate::model::machine::{Move, State};
use crate::model::program::{Expr, ModifierId, VertexId};
use crate::support::progress::Deadline;
use crate::verify::analysis::{Coverage, Endings, Event, Goal};
use crate::verify::backward::Sketch;
use crate::verify::diagrams::{Bounded, Halt, Set, intersects};
use crate::verify::symbolic::{Reachability, Winnability};

/// Reading a route from large sets cannot be interrupted, so searches leave this much time for it.
pub(super) const ROUTE_TIME: Duration = Duration::from_secs(4);

/// Each part that is in a `OnceLock` is worked out when a question first needs it.
pub(super) struct Symbolic<'a> {
    search: &'a Reachability,
    endings: &'a Endings,
    deadline: &'a Deadline,
    winnability: OnceLock<Bounded<Winnability>>,
    endless: OnceLock<Bounded<BTreeMap<VertexId, Set>>>,
    shortener: OnceLock<Shortener>,
    /// Why a question could not be answered within the limits. Once this is set, the caller must
    /// discard all of the engine's answers.
    pub(super) failure: OnceLock<Halt>,
}

impl<'a> Symbolic<'a> {
    pub(super) fn new(
        search: &'a Reachability,
        endings: &'a Endings,
        deadline: &'a Deadline,
    ) -> Self {
        Self {
            search,
            endings,
            deadline,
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
        let find = || model.enter(|| Winnability::new(self.search, wins, losses));
        let result = self.deadline.with_reserve(ROUTE_TIME, find);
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

    /// Each goal is a vertex with some of its states.
    fn find_route(&self, goals: &[(VertexId, Set)]) -> Bounded<Option<Witness>> {
        let model = &self.search.model;
        let Some(links) = self.search.witness(goals)? else {
            return Ok(None);
        };
        let is_goal = |state: &State| {
            goals
                .iter()
                .any(|(vertex, set)| *vertex == state.vertex && model.contains(set, state))
        };
        let vertexes: Vec<VertexId> = goals.iter().map(|&(vertex, _)| vertex).collect();
        let shortener = self.shortener.get_or_init(|| self.new_shortener());
        Ok(Some(shortener.shorten(&links, &vertexes, &is_goal)))
    }

    /// Shortening a long route well takes seconds, which a search that ran out of time cannot spare.
    fn new_shortener(&self) -> Shortener {
        let machine = &self.search.model.machine;
        if self.deadline.has_cancelled() {
            return Shortener::quick(machine);
        }
        Shortener::new(machine)
    }

    fn sketch(&self) -> Sketch {
        Sketch::new(self.search.model.machine.clone())
    }
}

impl Engine for Symbolic<'_> {
    fn cutoff(&self) -> Option<Cutoff> {
        let &halt = self.winnability.get()?.as_ref().err()?;
        Some(Cutoff::new(halt.into(), &self.sketch()))
    }

    fn coverage(&self, questions: Questions<'_>) -> Coverage {
        self.answer(|| self.find_coverage(questions))
    }

    fn traps(&self) -> Traps {
        let mut traps = Traps::default();
        match self.winnability() {
            Ok(winnability) => traps.found = winnability.traps.clone(),
            Err(_) => traps.undecided = self.sketch().possible_traps(),
        }
        traps
    }

    fn route(&self, goals: &[Goal]) -> Option<Witness> {
        self.answer(|| {
            let mut sets = Vec::new();
            for &Goal { vertex, event } in goals {
                sets.push((vertex, self.states_with(vertex, event)?));
            }
            self.find_route(&sets)
        })
    }

    fn route_where(&self, vertexes: &[VertexId], condition: &Expr) -> Option<Witness> {
        self.answer(|| {
            let states = self.search.model.holds(condition)?;
            let sets: Vec<_> = vertexes.iter().map(|&it| (it, states.clone())).collect();
            self.find_route(&sets)
        })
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

    fn highest(&self, vertexes: &[VertexId], expr: &Expr) -> Highest {
        self.answer(|| {
            let mut highest = None;
            for &vertex in vertexes {
                let states = self.reached_states(vertex);
                highest = highest.max(self.search.model.highest(expr, &states)?);
            }
            Ok(Highest::proved(highest))
        })
    }
}
