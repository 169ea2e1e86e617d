//! What is known of a game before any state is visited: where each vertex lives, what is live
//! there, and in which order levels can be explored.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use smallvec::{SmallVec, smallvec};

use super::liveness::Liveness;
use super::{Alphabet, Row};
use crate::language::{LevelLogic, VertexId, VertexLogic, VertexName};

/// Whether states forget the properties that nothing later can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Pruning {
    On,
    Off,
}

/// A level's position among the game's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LevelId(pub(crate) usize);

/// Levels that all lead to each other, in rising order. Most often just one.
pub(crate) type Unit = Vec<LevelId>;

#[derive(Debug)]
pub(crate) struct Atlas {
    levels: Vec<Arc<LevelLogic>>,
    /// The level and the position in it. Of two vertexes with one name, the first counts, so a
    /// position here is the game's own [`VertexId`].
    homes: IndexMap<VertexName, (LevelId, usize), FxBuildHasher>,
    /// For each vertex: where its links lead, in order. `None` for a name that is no vertex's.
    targets: Vec<SmallVec<[Option<VertexId>; 4]>>,
    pruning: Pruning,
    /// Without pruning, only a check needs this.
    liveness: OnceLock<Liveness>,
}

impl Atlas {
    pub(crate) fn new(levels: Vec<Arc<LevelLogic>>, pruning: Pruning) -> Self {
        let count = levels.iter().map(|logic| logic.vertexes.len()).sum();
        let mut homes = IndexMap::with_capacity_and_hasher(count, FxBuildHasher);
        for (level, logic) in levels.iter().enumerate() {
            for (position, vertex) in logic.vertexes.iter().enumerate() {
                homes.entry(vertex.name.clone()).or_insert((LevelId(level), position));
            }
        }
        let mut atlas = Self { levels, homes, targets: Vec::new(), pruning, liveness: OnceLock::new() };
        let targets =
            |at: usize| atlas.logic(VertexId(at)).links().map(|(_, link)| atlas.id(&link.target)).collect();
        atlas.targets = (0..atlas.homes.len()).into_par_iter().map(targets).collect();
        if pruning == Pruning::On {
            atlas.liveness();
        }
        atlas
    }

    fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::new(self))
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = VertexId> + Clone + use<> {
        (0..self.homes.len()).map(VertexId)
    }

    pub(super) fn id(&self, vertex: &VertexName) -> Option<VertexId> {
        self.homes.get_index_of(vertex).map(VertexId)
    }

    pub(super) fn name(&self, vertex: VertexId) -> &VertexName {
        self.homes.get_index(vertex.0).expect("an id is a position").0
    }

    pub(super) fn targets(&self, vertex: VertexId) -> &[Option<VertexId>] {
        &self.targets[vertex.0]
    }

    pub(crate) fn level_count(&self) -> usize {
        self.levels.len()
    }

    pub(crate) fn level_of(&self, vertex: &VertexName) -> Option<LevelId> {
        self.homes.get(vertex).map(|&(level, _)| level)
    }

    pub(super) fn logic(&self, vertex: VertexId) -> &VertexLogic {
        let (level, at) = self.homes[vertex.0];
        &self.levels[level.0].vertexes[at]
    }

    /// By name, so that their order in the file makes no difference.
    pub(super) fn vertexes(&self, level: LevelId) -> Vec<VertexId> {
        let [start, end] =
            [level.0, level.0 + 1].map(|at| self.homes.partition_point(|_, (home, _)| home.0 < at));
        let mut own: Vec<(&VertexName, usize)> = self.homes[start..end].keys().zip(start..).collect();
        own.par_sort_unstable();
        own.into_iter().map(|(_, at)| VertexId(at)).collect()
    }

    /// Prepares to tell which properties of `alphabet` a state keeps on arriving at a vertex, if it exists.
    pub(super) fn kept_in<'a>(&'a self, alphabet: &'a Alphabet) -> impl Fn(Option<VertexId>) -> Row + 'a {
        let live = (self.pruning == Pruning::On).then(|| self.live_in(alphabet));
        move |vertex| match (vertex, &live) {
            (Some(vertex), Some(live)) => live(vertex),
            (Some(_), None) => smallvec![u64::MAX; alphabet.width()],
            (None, _) => alphabet.empty_row(),
        }
    }

    /// Prepares to tell which properties of `alphabet` can still be read from a vertex onward.
    pub(crate) fn live_in<'a>(&'a self, alphabet: &'a Alphabet) -> impl Fn(VertexId) -> Row + 'a {
        self.liveness().rows_in(alphabet)
    }

    /// All units, grouped so that each is entered only from earlier waves.
    pub(crate) fn waves(&self) -> Vec<Vec<Unit>> {
        let mut graph: DiGraph<(), (), usize> = DiGraph::default();
        let nodes: Vec<_> = self.levels.iter().map(|_| graph.add_node(())).collect();
        let level = |vertex: VertexId| self.homes[vertex.0].0;
        let links = self
            .ids()
            .flat_map(|from| self.targets(from).iter().flatten().map(move |&to| (level(from), level(to))));
        let crossings: BTreeSet<(LevelId, LevelId)> = links.filter(|(from, to)| from != to).collect();
        graph.extend_with_edges(crossings.into_iter().map(|(from, to)| (nodes[from.0], nodes[to.0])));
        let mut earliest = vec![0; nodes.len()];
        let mut waves: Vec<Vec<Unit>> = Vec::new();
        for mut members in kosaraju_scc(&graph).into_iter().rev() {
            members.sort_unstable();
            let wave = members.iter().map(|node| earliest[node.index()]).max().unwrap_or(0);
            for next in members.iter().flat_map(|&node| graph.neighbors(node)) {
                earliest[next.index()] = earliest[next.index()].max(wave + 1);
            }
            waves.resize_with(waves.len().max(wave + 1), Vec::new);
            waves[wave].push(members.iter().map(|node| LevelId(node.index())).collect());
        }
        waves
    }
}
