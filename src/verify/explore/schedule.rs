//! The order in which levels are explored, and the entries that pass from earlier ones to later ones.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::crossings::{PendingEntries, Round};
use super::{Crossings, Exploration};
use crate::model::program::{GameLogic, LevelId, VertexId};

/// A strongly connected component of the graph of levels, in rising order. Most have just one level.
pub(crate) type Component = Vec<LevelId>;

/// Groups all components into waves, so that each is entered only from earlier waves.
pub(crate) fn waves(logic: &GameLogic) -> Vec<Vec<Component>> {
    let mut graph: DiGraph<(), (), usize> = DiGraph::default();
    let nodes: Vec<_> = logic.levels().map(|_| graph.add_node(())).collect();
    let links = logic.ids().flat_map(|from| {
        logic
            .targets(from)
            .iter()
            .flatten()
            .map(move |&to| (logic.level(from), logic.level(to)))
    });
    let crossings: BTreeSet<(LevelId, LevelId)> = links.filter(|(from, to)| from != to).collect();
    graph.extend_with_edges(
        crossings
            .into_iter()
            .map(|(from, to)| (nodes[from.0], nodes[to.0])),
    );
    let mut earliest = vec![0; nodes.len()];
    let mut waves: Vec<Vec<Component>> = Vec::new();
    for mut members in kosaraju_scc(&graph).into_iter().rev() {
        members.sort_unstable();
        let wave = members
            .iter()
            .map(|node| earliest[node.index()])
            .max()
            .unwrap_or(0);
        for next in members.iter().flat_map(|&node| graph.neighbors(node)) {
            earliest[next.index()] = earliest[next.index()].max(wave + 1);
        }
        waves.resize_with(waves.len().max(wave + 1), Vec::new);
        waves[wave].push(members.iter().map(|node| LevelId(node.index())).collect());
    }
    waves
}

/// The entries that wait for each level from the components explored so far.
pub(crate) struct Frontier(Vec<PendingEntries>);

impl Frontier {
    pub(crate) fn new(logic: &GameLogic, start: VertexId) -> Self {
        let mut pending = vec![PendingEntries::default(); logic.levels().len()];
        pending[logic.level(start).0].add_start(&logic[start].name);
        Self(pending)
    }

    pub(crate) fn take(&mut self, component: &[LevelId]) -> Vec<Crossings> {
        component
            .iter()
            .map(|level| std::mem::take(&mut self.0[level.0]).merge())
            .collect()
    }

    /// Rounds start afresh in each component, so that a detour in one changes nothing for the next.
    pub(crate) fn pass_on(
        &mut self,
        logic: &GameLogic,
        component: &[LevelId],
        explored: &Exploration,
    ) {
        for (vertex, arrivals) in &explored.exits.0 {
            let level = logic.id(vertex).map(|id| logic.level(id));
            if let Some(level) = level.filter(|level| component.binary_search(level).is_err()) {
                self.0[level.0].add(vertex, arrivals.with_rounds(|_| Round::default()));
            }
        }
    }
}
