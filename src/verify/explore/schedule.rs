//! The order in which levels are explored, and the entries that pass from earlier levels to later.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::crossings::{PendingEntries, Round};
use super::{Crossings, Exploration};
use crate::model::program::{GameLogic, LevelId, VertexId};

/// A strongly connected component of the graph of levels, in rising order. Most have one level.
pub(crate) type Component = Vec<LevelId>;

/// Groups all components into waves, so that each is entered only from earlier waves.
pub(crate) fn waves(logic: &GameLogic) -> Vec<Vec<Component>> {
    let graph = level_graph(logic);
    let mut earliest_wave = vec![0; graph.node_count()];
    let mut waves: Vec<Vec<Component>> = Vec::new();
    // Reversed, the components come in topological order.
    for mut members in kosaraju_scc(&graph).into_iter().rev() {
        members.sort_unstable();
        let wave = members
            .iter()
            .map(|node| earliest_wave[node.index()])
            .max()
            .unwrap_or(0);
        for next in members.iter().flat_map(|&node| graph.neighbors(node)) {
            earliest_wave[next.index()] = earliest_wave[next.index()].max(wave + 1);
        }
        if waves.len() <= wave {
            waves.resize_with(wave + 1, Vec::new);
        }
        waves[wave].push(members.iter().map(|node| LevelId(node.index())).collect());
    }
    waves
}

/// A node's index is its level's id.
fn level_graph(logic: &GameLogic) -> DiGraph<(), (), usize> {
    let mut crossings = BTreeSet::new();
    for vertex in logic.ids() {
        let from = logic.level(vertex);
        for &target in logic.targets(vertex).iter().flatten() {
            let to = logic.level(target);
            if from != to {
                crossings.insert((from, to));
            }
        }
    }
    let mut graph = DiGraph::default();
    for _ in logic.levels() {
        graph.add_node(());
    }
    for (from, to) in crossings {
        graph.add_edge(NodeIndex::new(from.0), NodeIndex::new(to.0), ());
    }
    graph
}

/// For each level, the entries that wait for it from the components explored so far.
pub(crate) struct Frontier(Vec<PendingEntries>);

impl Frontier {
    pub(crate) fn new(logic: &GameLogic, start: VertexId) -> Self {
        let mut pending = vec![PendingEntries::default(); logic.levels().len()];
        pending[logic.level(start).0].add_start(&logic[start].name);
        Self(pending)
    }

    /// Takes out the entries of each level of a component.
    pub(crate) fn take(&mut self, component: &[LevelId]) -> Vec<Crossings> {
        component
            .iter()
            .map(|level| std::mem::take(&mut self.0[level.0]).merge())
            .collect()
    }

    /// Adds the exits of an explored level that lead out of its component.
    pub(crate) fn pass_on(
        &mut self,
        logic: &GameLogic,
        component: &[LevelId],
        explored: &Exploration,
    ) {
        for (vertex, arrivals) in &explored.exits.0 {
            let Some(id) = logic.id(vertex) else {
                continue;
            };
            let level = logic.level(id);
            if component.binary_search(&level).is_err() {
                // Rounds start afresh, so that a detour in one component changes nothing in the
                // next.
                self.0[level.0].add(vertex, arrivals.with_rounds(|_| Round::default()));
            }
        }
    }
}
