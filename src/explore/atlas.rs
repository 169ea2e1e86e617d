//! What is known of a game before any state is visited: what is live at each vertex, and in which
//! order levels can be explored.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rayon::prelude::*;
use serde::Serialize;
use smallvec::smallvec;

use super::liveness::Liveness;
use super::{Row, StateLayout};
use crate::language::{Directory, LevelId, VertexId, VertexName};

/// Whether states forget the properties that nothing later can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Pruning {
    On,
    Off,
}

/// Levels that all lead to each other, in rising order. Most often just one.
pub(crate) type Component = Vec<LevelId>;

#[derive(Debug)]
pub(crate) struct Atlas {
    pub(crate) directory: Arc<Directory>,
    pruning: Pruning,
    /// Without pruning, only a check needs this.
    liveness: OnceLock<Liveness>,
    /// By level, and then by name.
    sorted: Vec<VertexId>,
}

impl Atlas {
    pub(crate) fn new(directory: Arc<Directory>, pruning: Pruning) -> Self {
        let sort = || {
            let key = |id: VertexId| (directory.level(id), directory.name(id).as_str(), id);
            let mut keys = Vec::from_iter(directory.ids().map(key));
            keys.par_sort_unstable();
            keys.into_iter().map(|(.., id)| id).collect()
        };
        let (liveness, sorted) =
            rayon::join(|| (pruning == Pruning::On).then(|| Liveness::new(&directory)), sort);
        Self { directory, pruning, liveness: liveness.map_or_else(OnceLock::new, OnceLock::from), sorted }
    }

    fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::new(&self.directory))
    }

    pub(crate) fn level_count(&self) -> usize {
        self.directory.level_count()
    }

    pub(crate) fn level_of(&self, vertex: &VertexName) -> Option<LevelId> {
        Some(self.directory.level(self.directory.id(vertex)?))
    }

    /// By name, so that their order in the file makes no difference.
    pub(super) fn vertexes(&self, level: LevelId) -> &[VertexId] {
        &self.sorted[self.directory.numbers_in(level)]
    }

    /// Prepares to tell which properties of `layout` a state keeps on arriving at a vertex, if it exists.
    pub(super) fn kept_in<'a>(&'a self, layout: &'a StateLayout) -> impl Fn(Option<VertexId>) -> Row + 'a {
        let live = (self.pruning == Pruning::On).then(|| self.live_in(layout));
        move |vertex| match (vertex, &live) {
            (Some(vertex), Some(live)) => live(vertex),
            (Some(_), None) => smallvec![u64::MAX; layout.width()],
            (None, _) => layout.empty_row(),
        }
    }

    /// Prepares to tell which properties of `layout` can still be read from a vertex onward.
    pub(crate) fn live_in<'a>(&'a self, layout: &'a StateLayout) -> impl Fn(VertexId) -> Row + 'a {
        self.liveness().rows_in(layout)
    }

    /// All units, grouped so that each is entered only from earlier waves.
    pub(crate) fn waves(&self) -> Vec<Vec<Component>> {
        let mut graph: DiGraph<(), (), usize> = DiGraph::default();
        let directory = &self.directory;
        let nodes: Vec<_> = (0..self.level_count()).map(|_| graph.add_node(())).collect();
        let links = directory.ids().flat_map(|from| {
            directory
                .targets(from)
                .iter()
                .flatten()
                .map(move |&to| (directory.level(from), directory.level(to)))
        });
        let crossings: BTreeSet<(LevelId, LevelId)> = links.filter(|(from, to)| from != to).collect();
        graph.extend_with_edges(crossings.into_iter().map(|(from, to)| (nodes[from.0], nodes[to.0])));
        let mut earliest = vec![0; nodes.len()];
        let mut waves: Vec<Vec<Component>> = Vec::new();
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
