//! Every state that a player can reach, beside the compiled vertexes that play them.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::exploration::VertexResult;
use super::explosion::VertexStates;
use super::level::CompiledLevel;
use super::state_set::StateSet;
use super::{Component, Exploration, Explosion, Liveness, RowSet, Task};
use crate::model::machine::{BitField, CompiledVertex, Link, Row, StateLayout, Translation};
use crate::model::program::{LevelId, VertexId};
use crate::support::digest::Digest;
use crate::support::fingerprint::{Fingerprint, Shared};

#[derive(Debug)]
pub(crate) struct StateSpace {
    pub(crate) liveness: Arc<Liveness>,
    /// A level that no play enters has `None`.
    pub(crate) levels: Vec<Option<ExploredLevel>>,
    /// The components that some play enters. No link leads from one to an earlier one.
    pub(crate) components: Vec<Component>,
    /// For each pair of levels that a link joins, the translation of the first one's rows.
    translations: OnceLock<FxHashMap<[LevelId; 2], Translation>>,
}

#[derive(Debug)]
pub(crate) struct ExploredLevel {
    pub(crate) exploration: Arc<Exploration>,
    code: Arc<CompiledLevel>,
    /// For each vertex of the level, its index among the exploration's results.
    results: Vec<Option<usize>>,
    /// This has an element for each of the exploration's sets.
    sets: Vec<UnpackedSet>,
    /// For each vertex of the level, its [fingerprint](Reached::fingerprint) once that is needed.
    /// An edit of prose keeps the explored levels, and so need not hash them again.
    fingerprints: Vec<OnceLock<Digest>>,
}

/// What is made from a packed set of states when it is first needed.
#[derive(Debug, Default)]
struct UnpackedSet {
    /// The states, in the level's layout.
    rows: OnceLock<RowSet>,
    to_own_layout: OnceLock<Translation>,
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
    /// `exploration` answers `task`, though it may have been made for an equal task of an earlier
    /// build, in which the vertexes had another order.
    pub(crate) fn new(task: &Task, exploration: Arc<Exploration>) -> Self {
        let code = task.level.clone();
        let mut results = vec![None; code.vertexes.len()];
        for (index, result) in exploration.vertexes.iter().enumerate() {
            results[code.position_of(&result.name)] = Some(index);
        }
        let sets = exploration
            .sets
            .iter()
            .map(|_| UnpackedSet::default())
            .collect();
        Self {
            fingerprints: results.iter().map(|_| OnceLock::new()).collect(),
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
        let with_pages = self.vertexes().filter(|vertex| !vertex.is_transient());
        with_pages.map(|vertex| vertex.state_count() as u64).sum()
    }

    fn vertex(&self, position: usize) -> Option<Reached<'_>> {
        let index = self.results[position]?;
        Some(Reached {
            id: self.code.id(position),
            code: &self.code.vertexes[position],
            level: self,
            result: &self.exploration.vertexes[index],
        })
    }

    /// The reached vertexes, in the order of their ids.
    pub(crate) fn vertexes(&self) -> impl Iterator<Item = Reached<'_>> {
        (0..self.results.len()).filter_map(|position| self.vertex(position))
    }
}

impl StateSpace {
    /// A space in which no level has been entered yet.
    pub(crate) fn new(liveness: &Arc<Liveness>) -> Self {
        Self {
            liveness: liveness.clone(),
            levels: liveness.logic.levels().map(|_| None).collect(),
            components: Vec::new(),
            translations: OnceLock::new(),
        }
    }

    /// A state that a link of `from` leads to, as a row of its target's layout.
    pub(crate) fn translate(&self, row: &[u64], from: Reached<'_>, to: Reached<'_>) -> Row {
        if std::ptr::eq(from.level, to.level) {
            return row.into();
        }
        let translations = self.translations.get_or_init(|| self.all_translations());
        translations[&self.levels_of(from, to)].apply(row)
    }

    fn levels_of(&self, from: Reached<'_>, to: Reached<'_>) -> [LevelId; 2] {
        let logic = &self.liveness.logic;
        [logic.level(from.id), logic.level(to.id)]
    }

    fn all_translations(&self) -> FxHashMap<[LevelId; 2], Translation> {
        let mut translations = FxHashMap::default();
        for from in self.vertexes() {
            let targets = self.liveness.logic.targets(from.id).iter().flatten();
            for to in targets.filter_map(|&to| self.vertex(to)) {
                translations
                    .entry(self.levels_of(from, to))
                    .or_insert_with(|| from.code.layout().translation_to(to.code.layout()));
            }
        }
        translations
    }

    pub(crate) fn entered(&self) -> impl Iterator<Item = (LevelId, &ExploredLevel)> {
        let levels = self.levels.iter().enumerate();
        levels.filter_map(|(index, level)| Some((LevelId(index), level.as_ref()?)))
    }

    pub(crate) fn explorations(&self) -> impl Iterator<Item = &Arc<Exploration>> {
        self.entered().map(|(_, level)| &level.exploration)
    }

    /// Counts the states that have pages.
    pub(crate) fn state_count(&self) -> u64 {
        self.entered().map(|(_, level)| level.state_count()).sum()
    }

    /// Explains the largest level of a game that has too many states as a whole.
    pub(crate) fn explosion(&self) -> Explosion {
        let levels = self.levels.iter().flatten();
        let largest = levels
            .min_by_key(|level| Reverse(level.exploration.state_count()))
            .expect("a game with too many states has a level");
        let mut vertexes = Vec::new();
        for vertex in largest.vertexes() {
            vertexes.push(VertexStates {
                name: &self.liveness.logic[vertex.id].name,
                states: vertex.states(),
            });
        }
        Explosion::new(largest.layout(), &vertexes)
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

    /// Visits each state in which a play leaves `level`, as a vertex and a row of its layout.
    pub(crate) fn for_each_exit(
        &self,
        level: &ExploredLevel,
        mut visit: impl FnMut(VertexId, &[u64]),
    ) {
        for (name, arrivals) in &level.exploration.exits.0 {
            let id = self
                .liveness
                .logic
                .id(name)
                .expect("an exit leads to a vertex");
            let target = self.vertex(id).expect("an exit's target is reached");
            for (row, _) in arrivals.unpack(target.code.layout()) {
                visit(id, &row);
            }
        }
    }
}

impl<'a> Reached<'a> {
    fn packed(self) -> &'a Shared<StateSet> {
        &self.level.exploration.sets[self.result.set]
    }

    fn unpacked(self) -> &'a UnpackedSet {
        &self.level.sets[self.result.set]
    }

    pub(crate) fn state_count(self) -> usize {
        self.packed().len()
    }

    /// The states as rows of the code's layout, in an order that depends only on what they are.
    #[inline]
    pub(crate) fn states(self) -> &'a RowSet {
        self.unpacked().rows.get_or_init(|| {
            let layout = self.level.layout();
            RowSet::of_distinct(layout, self.packed().rows(layout))
        })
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
        let is_offered =
            move |link: &Link<'a>| BitField::new(link.position, 1).read(&self.result.offered) == 1;
        self.code.possible_links().filter(is_offered)
    }

    /// Stands for the vertex's logic, its states and all that those lead to. It does not depend on
    /// the level's layout, so a new variable elsewhere in the level leaves it equal.
    pub(crate) fn fingerprint(self) -> Digest {
        let position = self.level.code.position(self.id);
        let position = position.expect("a vertex is in its level");
        *self.level.fingerprints[position].get_or_init(|| self.compute_fingerprint())
    }

    fn compute_fingerprint(self) -> Digest {
        let set = self.packed();
        let layout = self.level.layout();
        let to_own_layout = self
            .unpacked()
            .to_own_layout
            .get_or_init(|| layout.translation_to(set.layout()));
        let logic = &self.level.code.logic[self.id];
        let mut arrivals = Vec::new();
        for link in self.offered_links() {
            let kept = self.code.kept(link.target, layout.width());
            arrivals.push((logic.name_of(link.target), to_own_layout.apply(kept)));
        }
        (set, &logic.name, &logic.groups, arrivals).fingerprint()
    }
}
