//! What is known of a game before any state is visited: where each vertex lives, what is live
//! there, and in which order levels can be explored.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use smallvec::smallvec;

use super::liveness::Liveness;
use super::{Alphabet, Row};
use crate::language::{LevelLogic, VertexLogic, VertexName};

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
    /// The level and the position in it. Of two vertexes with one name, the first counts.
    homes: IndexMap<VertexName, (LevelId, usize), FxBuildHasher>,
    pruning: Pruning,
    /// Without pruning, only a check needs this.
    liveness: OnceLock<Liveness>,
}

impl Atlas {
    pub(crate) fn new(levels: Vec<Arc<LevelLogic>>, pruning: Pruning) -> Self {
        let mut homes = IndexMap::default();
        for (level, logic) in levels.iter().enumerate() {
            for (position, vertex) in logic.vertexes.iter().enumerate() {
                homes.entry(vertex.name.clone()).or_insert((LevelId(level), position));
            }
        }
        let atlas = Self { levels, homes, pruning, liveness: OnceLock::new() };
        if pruning == Pruning::On {
            atlas.liveness();
        }
        atlas
    }

    fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| {
            let logic = |&(level, at): &(LevelId, usize)| &self.levels[level.0].vertexes[at];
            Liveness::new(&Vec::from_iter(self.homes.values().map(logic)), |name| {
                self.homes.get_index_of(name)
            })
        })
    }

    pub(crate) fn level_count(&self) -> usize {
        self.levels.len()
    }

    pub(crate) fn level_of(&self, vertex: &VertexName) -> Option<LevelId> {
        self.homes.get(vertex).map(|&(level, _)| level)
    }

    pub(super) fn logic(&self, vertex: &VertexName) -> Option<&VertexLogic> {
        self.homes.get(vertex).map(|&(level, at)| &self.levels[level.0].vertexes[at])
    }

    /// By name, so that their order in the file makes no difference.
    pub(super) fn vertexes(&self, level: LevelId) -> Vec<&VertexLogic> {
        let all = self.levels[level.0].vertexes.iter().enumerate();
        let mut own: Vec<_> =
            all.filter(|(at, v)| self.homes[&v.name] == (level, *at)).map(|(_, v)| v).collect();
        own.sort_unstable_by_key(|vertex| &vertex.name);
        own
    }

    /// Prepares to tell which properties of `alphabet` a state keeps on arriving at a vertex.
    pub(super) fn kept_in<'a>(&'a self, alphabet: &'a Alphabet) -> impl Fn(&VertexName) -> Row + 'a {
        let live = (self.pruning == Pruning::On).then(|| self.live_in(alphabet));
        move |vertex| match &live {
            Some(live) => live(vertex),
            None if self.homes.contains_key(vertex) => smallvec![u64::MAX; alphabet.width()],
            None => alphabet.empty_row(),
        }
    }

    /// Prepares to tell which properties of `alphabet` can still be read from a vertex onward.
    pub(crate) fn live_in<'a>(&'a self, alphabet: &'a Alphabet) -> impl Fn(&VertexName) -> Row + 'a {
        let live = self.liveness().rows_in(alphabet);
        move |vertex| self.homes.get_index_of(vertex).map_or_else(|| alphabet.empty_row(), &live)
    }

    /// All units, grouped so that each is entered only from earlier waves.
    pub(crate) fn waves(&self) -> Vec<Vec<Unit>> {
        let mut graph: DiGraph<(), (), usize> = DiGraph::default();
        let nodes: Vec<_> = self.levels.iter().map(|_| graph.add_node(())).collect();
        for (from, logic) in self.levels.iter().enumerate() {
            let links = logic.vertexes.iter().flat_map(VertexLogic::links);
            let targets: BTreeSet<LevelId> =
                links.filter_map(|(_, link)| self.level_of(&link.target)).collect();
            graph.extend_with_edges(targets.into_iter().map(|to| (nodes[from], nodes[to.0])));
        }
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
