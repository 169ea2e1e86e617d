//! Groups the vertexes between which a player can always walk to and fro without changing anything.
//!
//! All vertexes of such a region are reached in the same states, so the search need not tell them apart.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::model::program::{Direction, Effect, GameLogic, VertexId};

pub(super) struct Regions {
    /// The vertexes of each region.
    pub(super) members: Vec<Vec<VertexId>>,
    homes: Vec<usize>,
}

impl Regions {
    /// Each of the `endings` is a region by itself.
    pub(super) fn new(logic: &GameLogic, endings: &BTreeSet<VertexId>) -> Self {
        let mut graph: DiGraph<(), (), usize> = DiGraph::default();
        logic.ids().for_each(|_| _ = graph.add_node(()));
        for from in logic.ids().filter(|from| !endings.contains(from)) {
            // A later link with the same direction may hide an earlier one.
            let mut is_taken = [false; Direction::COUNT];
            for (modifier, link, target) in Vec::from_iter(logic[from].links()).into_iter().rev() {
                let may_hide = link
                    .direction
                    .is_some_and(|way| std::mem::replace(&mut is_taken[way as usize], true));
                let is_harmless =
                    |effect: &Effect| matches!(effect, Effect::Show(value) if !value.may_fail());
                let is_free = !may_hide
                    && logic[from][modifier].guard.is_empty()
                    && link.effects.iter().all(is_harmless);
                if let Some(to) = logic.target(from, target).filter(|_| is_free) {
                    graph.add_edge(NodeIndex::new(from.0), NodeIndex::new(to.0), ());
                }
            }
        }
        let vertexes = |nodes: Vec<NodeIndex<usize>>| {
            Vec::from_iter(nodes.into_iter().map(|node| VertexId(node.index())))
        };
        let mut members = Vec::from_iter(kosaraju_scc(&graph).into_iter().map(vertexes));
        // Authors write neighbours near each other, and sets of near numbers have small diagrams.
        members.sort_by_cached_key(|region| region.iter().min().copied());
        let mut homes = vec![0; graph.node_count()];
        for (region, vertexes) in members.iter().enumerate() {
            vertexes.iter().for_each(|vertex| homes[vertex.0] = region);
        }
        Self { members, homes }
    }

    pub(super) fn of(&self, vertex: VertexId) -> usize {
        self.homes[vertex.0]
    }
}
