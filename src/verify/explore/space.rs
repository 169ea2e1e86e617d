//! Every state that a player can reach, beside the compiled vertexes that play them.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::level::CompiledLevel;
use super::task::VertexResult;
use super::{Exploration, Liveness, RowSet, Task};
use crate::model::machine::{BitField, CompiledVertex, Link, Row, StateLayout, Translation};
use crate::model::program::{LevelId, VertexId};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;

#[derive(Debug)]
pub(crate) struct StateSpace {
    pub(crate) liveness: Arc<Liveness>,
    /// A level that no play enters has no element.
    pub(crate) levels: Vec<Option<ExploredLevel>>,
    /// Each pair of levels that a link joins has a translation from the first one's rows to the second's.
    translations: OnceLock<FxHashMap<[LevelId; 2], Translation>>,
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
        let sets = exploration
            .sets
            .iter()
            .map(|_| Default::default())
            .collect();
        Self {
            exploration,
            code,
            results,
            sets,
        }
    }

    pub(crate) fn layout(&self) -> &StateLayout {
        &self.code.layout
    }

    /// Counts the states that have pages.
    pub(crate) fn state_count(&self) -> u64 {
        self.vertexes()
            .filter(|vertex| !vertex.is_transient())
            .map(|vertex| vertex.state_count() as u64)
            .sum()
    }

    fn vertex(&self, position: usize) -> Option<Reached<'_>> {
        let result = &self.exploration.vertexes[self.results[position]?];
        Some(Reached {
            id: self.code.id(position),
            code: &self.code.vertexes[position],
            level: self,
            result,
        })
    }

    pub(crate) fn vertexes(&self) -> impl Iterator<Item = Reached<'_>> {
        (0..self.results.len()).filter_map(|position| self.vertex(position))
    }
}

impl StateSpace {
    /// A space in which no level has been entered yet.
    pub(crate) fn new(liveness: &Arc<Liveness>) -> Self {
        let levels = liveness.logic.levels().map(|_| None).collect();
        Self {
            liveness: liveness.clone(),
            levels,
            translations: OnceLock::new(),
        }
    }

    /// A state that a link of `from` leads to, as a row of its target's layout.
    pub(crate) fn translate(&self, row: &[u64], from: Reached<'_>, to: Reached<'_>) -> Row {
        if std::ptr::eq(from.level, to.level) {
            return row.into();
        }
        let logic = &*self.liveness.logic;
        let levels =
            |from: Reached<'_>, to: Reached<'_>| [from.id, to.id].map(|id| logic.level(id));
        let translations = self.translations.get_or_init(|| {
            let mut all = FxHashMap::default();
            for from in self.vertexes() {
                for to in logic
                    .targets(from.id)
                    .iter()
                    .filter_map(|&to| self.vertex(to?))
                {
                    all.entry(levels(from, to))
                        .or_insert_with(|| from.code.layout().translation_to(to.code.layout()));
                }
            }
            all
        });
        translations[&levels(from, to)].apply(row)
    }

    pub(crate) fn entered(&self) -> impl Iterator<Item = (LevelId, &ExploredLevel)> {
        self.levels
            .iter()
            .enumerate()
            .filter_map(|(at, level)| Some((LevelId(at), level.as_ref()?)))
    }

    pub(crate) fn explorations(&self) -> impl Iterator<Item = &Arc<Exploration>> {
        self.entered().map(|(_, level)| &level.exploration)
    }

    /// Counts the states that have pages.
    pub(crate) fn state_count(&self) -> u64 {
        self.entered().map(|(_, level)| level.state_count()).sum()
    }

    /// The level with the most states.
    pub(crate) fn largest(&self) -> Option<&ExploredLevel> {
        self.levels
            .iter()
            .flatten()
            .min_by_key(|level| std::cmp::Reverse(level.exploration.state_count()))
    }

    pub(crate) fn vertex(&self, id: VertexId) -> Option<Reached<'_>> {
        let level = self.levels[self.liveness.logic.level(id).0].as_ref()?;
        level.vertex(level.code.position(id)?)
    }

    /// The reached vertexes, in the order of their ids.
    pub(crate) fn vertexes(&self) -> impl Iterator<Item = Reached<'_>> {
        self.levels
            .iter()
            .flatten()
            .flat_map(ExploredLevel::vertexes)
    }
}

impl<'a> Reached<'a> {
    pub(crate) fn state_count(self) -> usize {
        self.level.exploration.sets[self.result.set].len()
    }

    /// The states as rows of the code's layout, in an order that depends only on what they are.
    pub(crate) fn states(self) -> &'a RowSet {
        let (set, layout) = (
            &self.level.exploration.sets[self.result.set],
            self.level.layout(),
        );
        self.level.sets[self.result.set]
            .0
            .get_or_init(|| RowSet::of_distinct(layout, set.rows(layout)))
    }

    /// Whether both vertexes have the very same [`states`](Self::states).
    pub(crate) fn shares_states_with(self, other: Self) -> bool {
        std::ptr::eq(self.level, other.level) && self.result.set == other.result.set
    }

    pub(crate) fn is_transient(self) -> bool {
        self.level.code.logic[self.id].is_transient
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
        let (set, layout) = (
            &self.level.exploration.sets[self.result.set],
            self.level.layout(),
        );
        let to_own = self.level.sets[self.result.set]
            .1
            .get_or_init(|| layout.translation_to(set.layout()));
        let logic = &self.level.code.logic[self.id];
        let arrival = |link: Link<'_>| {
            (
                logic.name_of(link.target),
                to_own.apply(self.code.kept(link.target, layout.width())),
            )
        };
        (
            set,
            &logic.name,
            &logic.groups,
            Vec::from_iter(self.offered_links().map(arrival)),
        )
            .fingerprint()
    }
}
