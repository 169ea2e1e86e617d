//! The logic of all levels, with the vertexes numbered and the targets of their links resolved.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::{LevelLogic, Name, Target, VertexLogic, VertexName};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;

/// In hexadecimal digits.
const STAMP_LENGTH: usize = 12;

/// A vertex's number in its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct VertexId(pub(crate) usize);

/// A level's position among the game's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LevelId(pub(crate) usize);

#[derive(Debug)]
pub(crate) struct GameLogic {
    levels: Vec<Arc<LevelLogic>>,
    /// Where each vertex is, in the order of the ids. Of two vertexes with one name, only the first
    /// is here.
    positions: IndexMap<VertexName, VertexPosition, FxBuildHasher>,
    /// For each vertex, the vertex that each of its [`Target`]s names.
    targets: Vec<ResolvedTargets>,
    /// Pruning never forgets the variables that an author knows by these names.
    pub(crate) kept: BTreeSet<Name>,
}

/// Where a vertex is among the levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct VertexPosition {
    pub(crate) level: LevelId,
    /// The vertex's index among the vertexes of its level.
    pub(crate) index: usize,
}

type ResolvedTargets = SmallVec<[Option<VertexId>; 5]>;

impl GameLogic {
    pub(crate) fn new(levels: Vec<Arc<LevelLogic>>) -> Self {
        let vertex_count = levels.iter().map(|level| level.vertexes.len()).sum();
        let mut positions = IndexMap::with_capacity_and_hasher(vertex_count, FxBuildHasher);
        for (level_index, level_logic) in levels.iter().enumerate() {
            let level = LevelId(level_index);
            for (index, vertex) in level_logic.vertexes.iter().enumerate() {
                positions
                    .entry(vertex.name.clone())
                    .or_insert(VertexPosition { level, index });
            }
        }
        let mut logic = Self {
            levels,
            positions,
            targets: Vec::new(),
            kept: BTreeSet::new(),
        };
        logic.targets = logic
            .par_ids()
            .map(|id| logic.resolve_targets(id))
            .collect();
        logic
    }

    /// The same logic with one more level at its end.
    pub(crate) fn with_level(&self, level: LevelLogic) -> Self {
        let levels = self.levels.iter().cloned().chain([Arc::new(level)]);
        Self {
            kept: self.kept.clone(),
            ..Self::new(levels.collect())
        }
    }

    /// Looks up the names of a vertex's targets. Target 0 is the vertex itself.
    fn resolve_targets(&self, id: VertexId) -> ResolvedTargets {
        let named = self[id].targets.iter().map(|name| self.id(name));
        std::iter::once(Some(id)).chain(named).collect()
    }

    /// Whether pruning must never forget a variable.
    pub(crate) fn keeps(&self, variable: &Name) -> bool {
        self.kept.contains(variable.written())
    }

    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = VertexId> + Clone + use<> {
        (0..self.positions.len()).map(VertexId)
    }

    pub(crate) fn par_ids(&self) -> impl IndexedParallelIterator<Item = VertexId> + use<> {
        (0..self.positions.len()).into_par_iter().map(VertexId)
    }

    pub(crate) fn vertexes(&self) -> impl Iterator<Item = &VertexLogic> {
        self.ids().map(|id| &self[id])
    }

    pub(crate) fn levels(&self) -> impl ExactSizeIterator<Item = LevelId> + use<> {
        (0..self.levels.len()).map(LevelId)
    }

    pub(crate) fn level_logic(&self, level: LevelId) -> &Arc<LevelLogic> {
        &self.levels[level.0]
    }

    /// The ids of a level's vertexes, which are consecutive.
    pub(crate) fn id_range(&self, level: LevelId) -> Range<usize> {
        let positions = &self.positions;
        let start = positions.partition_point(|_, position| position.level < level);
        let end = positions.partition_point(|_, position| position.level <= level);
        start..end
    }

    pub(crate) fn vertexes_in(&self, level: LevelId) -> impl Iterator<Item = &VertexLogic> {
        self.id_range(level).map(|number| &self[VertexId(number)])
    }

    pub(crate) fn id(&self, name: &VertexName) -> Option<VertexId> {
        self.positions.get_index_of(name).map(VertexId)
    }

    pub(crate) fn position(&self, id: VertexId) -> VertexPosition {
        self.positions[id.0]
    }

    pub(crate) fn level(&self, id: VertexId) -> LevelId {
        self.positions[id.0].level
    }

    /// The vertex that each [`Target`] of a vertex names, or `None` if the game lacks it.
    pub(crate) fn targets(&self, id: VertexId) -> &[Option<VertexId>] {
        &self.targets[id.0]
    }

    /// The vertex that one [`Target`] of a vertex names, or `None` if the game lacks it.
    pub(crate) fn target(&self, id: VertexId, target: Target) -> Option<VertexId> {
        self.targets[id.0][target.0]
    }

    /// The transient vertexes among the named targets of a vertex, with repeats.
    fn transient_targets(&self, id: VertexId) -> impl Iterator<Item = VertexId> {
        self.targets[id.0][1..]
            .iter()
            .flatten()
            .copied()
            .filter(|&to| self[to].is_transient)
    }

    /// A short digest by which an address or a saved game tells whether the logic has changed. It
    /// does not depend on the order of the vertexes, nor on their files.
    pub(crate) fn stamp(&self, start: VertexId) -> String {
        let vertexes: Digest = self.vertexes().map(Fingerprint::fingerprint).sum();
        let digest = (vertexes, &self[start].name).fingerprint();
        digest.to_string()[..STAMP_LENGTH].to_owned()
    }

    pub(crate) fn has_decisions(&self) -> bool {
        self.vertexes().any(|vertex| vertex.decision.is_some())
    }

    pub(crate) fn needs_player(&self) -> bool {
        self.vertexes().any(VertexLogic::needs_player)
    }

    /// Each set of transient vertexes that lead round to each other.
    pub(crate) fn transient_cycles(&self) -> Vec<Vec<VertexId>> {
        let mut graph = DiGraphMap::<VertexId, ()>::new();
        for from in self.ids().filter(|&id| self[id].is_transient) {
            for to in self.transient_targets(from) {
                graph.add_edge(from, to, ());
            }
        }
        let mut components = kosaraju_scc(&graph);
        // A component of one vertex is a cycle only if that vertex leads to itself.
        components
            .retain(|members| members.len() > 1 || graph.contains_edge(members[0], members[0]));
        components
    }
}

impl std::ops::Index<VertexId> for GameLogic {
    type Output = VertexLogic;

    fn index(&self, id: VertexId) -> &VertexLogic {
        let position = self.positions[id.0];
        &self.levels[position.level.0].vertexes[position.index]
    }
}

/// Only the levels and the kept names are written, since all else follows from them.
impl Serialize for GameLogic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.levels, &self.kept).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for GameLogic {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (levels, kept) = Deserialize::deserialize(deserializer)?;
        Ok(Self {
            kept,
            ..Self::new(levels)
        })
    }
}
