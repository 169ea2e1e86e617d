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

/// A vertex's number in its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct VertexId(pub(crate) usize);

/// A level's position among the game's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LevelId(pub(crate) usize);

#[derive(Debug)]
pub(crate) struct GameLogic {
    levels: Vec<Arc<LevelLogic>>,
    /// Each vertex's level and its position there. Of two vertexes with one name, the first counts.
    positions: IndexMap<VertexName, (LevelId, usize), FxBuildHasher>,
    targets: Vec<SmallVec<[Option<VertexId>; 5]>>,
    /// Pruning never forgets the variables that an author knows by these names.
    pub(crate) kept: BTreeSet<Name>,
}

impl GameLogic {
    pub(crate) fn new(levels: Vec<Arc<LevelLogic>>) -> Self {
        let count = levels.iter().map(|level| level.vertexes.len()).sum();
        let mut positions = IndexMap::with_capacity_and_hasher(count, FxBuildHasher);
        for (level, logic) in levels.iter().enumerate() {
            for (position, vertex) in logic.vertexes.iter().enumerate() {
                positions
                    .entry(vertex.name.clone())
                    .or_insert((LevelId(level), position));
            }
        }
        let unlinked = Self {
            levels,
            positions,
            targets: Vec::new(),
            kept: BTreeSet::new(),
        };
        let resolve = |id: VertexId| {
            [Some(id)]
                .into_iter()
                .chain(unlinked[id].targets.iter().map(|name| unlinked.id(name)))
                .collect()
        };
        Self {
            targets: unlinked.par_ids().map(resolve).collect(),
            ..unlinked
        }
    }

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

    /// The numbers of a level's vertexes, which are consecutive.
    pub(crate) fn numbers_in(&self, level: LevelId) -> Range<usize> {
        self.positions.partition_point(|_, &(own, _)| own < level)
            ..self.positions.partition_point(|_, &(own, _)| own <= level)
    }

    pub(crate) fn vertexes_in(&self, level: LevelId) -> impl Iterator<Item = &VertexLogic> {
        self.numbers_in(level).map(|number| &self[VertexId(number)])
    }

    pub(crate) fn id(&self, name: &VertexName) -> Option<VertexId> {
        self.positions.get_index_of(name).map(VertexId)
    }

    pub(crate) fn position(&self, id: VertexId) -> (LevelId, usize) {
        self.positions[id.0]
    }

    pub(crate) fn level(&self, id: VertexId) -> LevelId {
        self.position(id).0
    }

    /// The vertex that each [`Target`] of a vertex names, if there is one of that name.
    pub(crate) fn targets(&self, id: VertexId) -> &[Option<VertexId>] {
        &self.targets[id.0]
    }

    /// The transient vertexes that a player may come to straight from this one, with repeats.
    pub(crate) fn transient_targets(&self, id: VertexId) -> impl Iterator<Item = VertexId> {
        self.targets[id.0][1..]
            .iter()
            .flatten()
            .copied()
            .filter(|&to| self[to].is_transient)
    }

    /// Each set of transient vertexes that lead round to each other.
    pub(crate) fn transient_cycles(&self) -> Vec<Vec<VertexId>> {
        let transient = self.ids().filter(|&id| self[id].is_transient);
        let edges =
            transient.flat_map(|from| self.transient_targets(from).map(move |to| (from, to)));
        let graph = DiGraphMap::<VertexId, ()>::from_edges(edges);
        let mut components = kosaraju_scc(&graph);
        components.retain(|all| all.len() > 1 || graph.contains_edge(all[0], all[0]));
        components
    }

    pub(crate) fn target(&self, id: VertexId, target: Target) -> Option<VertexId> {
        self.targets[id.0][target.0]
    }
}

impl std::ops::Index<VertexId> for GameLogic {
    type Output = VertexLogic;

    fn index(&self, id: VertexId) -> &VertexLogic {
        let (level, position) = self.position(id);
        &self.levels[level.0].vertexes[position]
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
        Deserialize::deserialize(deserializer).map(|(levels, kept)| Self {
            kept,
            ..Self::new(levels)
        })
    }
}
