//! Every state that a player can reach, beside the compiled vertexes that play them.

use std::sync::{Arc, OnceLock};

use super::level::CompiledLevel;
use super::task::VertexResult;
use super::{Exploration, Liveness, RowSet, Task};
use crate::digest::Digest;
use crate::fingerprint::Fingerprint;
use crate::machine::{BitField, CompiledVertex, Link, StateLayout, Translation};
use crate::program::{LevelId, VertexId};

#[derive(Debug)]
pub(crate) struct StateSpace {
    pub(crate) liveness: Arc<Liveness>,
    /// A level that no play enters has no element.
    pub(crate) levels: Vec<Option<ExploredLevel>>,
}

#[derive(Debug)]
pub(crate) struct ExploredLevel {
    pub(crate) exploration: Arc<Exploration>,
    code: Arc<CompiledLevel>,
    /// For each vertex of the level, its position among the exploration's results.
    results: Vec<Option<usize>>,
    /// For each of the exploration's sets, its rows in the level's layout and the way back to its own.
    sets: Vec<(OnceLock<RowSet>, OnceLock<Translation>)>,
}

/// A vertex that some play reaches.
#[derive(Clone, Copy)]
pub(crate) struct Reached<'a> {
    pub(crate) id: VertexId,
    pub(crate) code: &'a CompiledVertex,
    level: &'a ExploredLevel,
    result: &'a VertexResult,
}

impl ExploredLevel {
    /// `exploration` answers `task`, though it may have been made for an equal task of an earlier build.
    pub(crate) fn new(task: &Task, exploration: Arc<Exploration>) -> Self {
        let (code, mut results) = (task.level.clone(), vec![None; task.level.vertexes.len()]);
        for (at, VertexResult { name, .. }) in exploration.vertexes.iter().enumerate() {
            results[code.position_of(name)] = Some(at);
        }
        let sets = exploration.sets.iter().map(|_| Default::default()).collect();
        Self { exploration, code, results, sets }
    }

    pub(crate) fn layout(&self) -> &StateLayout {
        &self.code.layout
    }

    fn vertex(&self, position: usize) -> Option<Reached<'_>> {
        let result = &self.exploration.vertexes[self.results[position]?];
        Some(Reached { id: self.code.id(position), code: &self.code.vertexes[position], level: self, result })
    }

    pub(crate) fn vertexes(&self) -> impl Iterator<Item = Reached<'_>> {
        (0..self.results.len()).filter_map(|position| self.vertex(position))
    }
}

impl StateSpace {
    pub(crate) fn entered(&self) -> impl Iterator<Item = (LevelId, &ExploredLevel)> {
        self.levels.iter().enumerate().filter_map(|(at, level)| Some((LevelId(at), level.as_ref()?)))
    }

    pub(crate) fn explorations(&self) -> impl Iterator<Item = &Arc<Exploration>> {
        self.entered().map(|(_, level)| &level.exploration)
    }

    pub(crate) fn state_count(&self) -> u64 {
        self.explorations().map(|level| level.state_count()).sum()
    }

    /// The level with the most states.
    pub(crate) fn largest(&self) -> Option<&ExploredLevel> {
        self.levels.iter().flatten().min_by_key(|level| std::cmp::Reverse(level.exploration.state_count()))
    }

    pub(crate) fn vertex(&self, id: VertexId) -> Option<Reached<'_>> {
        let level = self.levels[self.liveness.logic.level(id).0].as_ref()?;
        level.vertex(level.code.position(id)?)
    }

    /// The reached vertexes, in the order of their ids.
    pub(crate) fn vertexes(&self) -> impl Iterator<Item = Reached<'_>> {
        self.levels.iter().flatten().flat_map(ExploredLevel::vertexes)
    }
}

impl<'a> Reached<'a> {
    pub(crate) fn state_count(self) -> usize {
        self.level.exploration.sets[self.result.set].len()
    }

    /// The states as rows of the code's layout, in an order that depends only on what they are.
    pub(crate) fn states(self) -> &'a RowSet {
        let (set, layout) = (&self.level.exploration.sets[self.result.set], self.level.layout());
        self.level.sets[self.result.set].0.get_or_init(|| RowSet::of_distinct(layout, set.rows(layout)))
    }

    /// Whether both vertexes have the very same [`states`](Self::states).
    pub(crate) fn shares_states_with(self, other: Self) -> bool {
        std::ptr::eq(self.level, other.level) && self.result.set == other.result.set
    }

    pub(crate) fn has_fault(self) -> bool {
        self.result.has_fault
    }

    /// The links that at least one state shows.
    pub(crate) fn offered_links(self) -> impl Iterator<Item = Link<'a>> {
        self.code
            .possible_links()
            .filter(move |link| BitField::new(link.position, 1).read(&self.result.offered) == 1)
    }

    /// Stands for the vertex's logic, its states and all that those lead to. It does not depend on the
    /// level's layout, so a new variable elsewhere in the level leaves it equal.
    pub(crate) fn fingerprint(self) -> Digest {
        let (set, layout) = (&self.level.exploration.sets[self.result.set], self.level.layout());
        let to_own = self.level.sets[self.result.set].1.get_or_init(|| layout.translation_to(set.layout()));
        let logic = &self.level.code.logic[self.id];
        let arrival = |link: Link<'_>| {
            (logic.name_of(link.target), to_own.apply(self.code.kept(link.target, layout.width())))
        };
        (set, &logic.name, &logic.groups, Vec::from_iter(self.offered_links().map(arrival))).fingerprint()
    }
}
