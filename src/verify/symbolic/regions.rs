//! Groups the vertexes between which a player can always walk to and fro without changing anything.
//!
//! All the vertexes of such a **region** are reached in the same states, so the search need not
//! tell them apart.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::model::program::{Direction, Effect, GameLogic, VertexId};

pub(super) struct Regions {
    /// The vertexes of each region.
    pub(super) members: Vec<Vec<VertexId>>,
    region_by_vertex: Vec<usize>,
}

impl Regions {
    /// Each of the `endings` is a region by itself.
    pub(super) fn new(logic: &GameLogic, endings: &BTreeSet<VertexId>) -> Self {
        let mut graph: DiGraph<(), (), usize> = DiGraph::default();
        for _ in logic.ids() {
            graph.add_node(());
        }
        for from in logic.ids().filter(|from| !endings.contains(from)) {
            for to in free_targets(logic, from) {
                graph.add_edge(NodeIndex::new(from.0), NodeIndex::new(to.0), ());
            }
        }

        let mut members: Vec<Vec<VertexId>> = kosaraju_scc(&graph)
            .into_iter()
            .map(|nodes| nodes.iter().map(|node| VertexId(node.index())).collect())
            .collect();
        // Authors write neighbours near each other, and sets of near numbers have small diagrams.
        members.sort_by_cached_key(|region| region.iter().min().copied());

        let mut region_by_vertex = vec![0; graph.node_count()];
        for (region, vertexes) in members.iter().enumerate() {
            for vertex in vertexes {
                region_by_vertex[vertex.0] = region;
            }
        }
        Self {
            members,
            region_by_vertex,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.members.len()
    }

    /// The region that a vertex belongs to.
    pub(super) fn of(&self, vertex: VertexId) -> usize {
        self.region_by_vertex[vertex.0]
    }
}

/// The targets of a vertex's free links, last link first. A link is free if every state shows it,
/// and following it changes nothing.
fn free_targets(logic: &GameLogic, from: VertexId) -> Vec<VertexId> {
    let vertex = &logic[from];
    let links: Vec<_> = vertex.links().collect();
    let mut has_later_link = [false; Direction::COUNT];
    let mut targets = Vec::new();
    for (modifier, link, target) in links.into_iter().rev() {
        if let Some(direction) = link.direction {
            // A later link with the same direction may hide this one.
            if has_later_link[direction as usize] {
                continue;
            }
            has_later_link[direction as usize] = true;
        }
        if vertex[modifier].guard.is_empty()
            && link.effects.iter().all(is_harmless)
            && let Some(to) = logic.target(from, target)
        {
            targets.push(to);
        }
    }
    targets
}

/// Whether an effect changes no variable and cannot fail.
fn is_harmless(effect: &Effect) -> bool {
    matches!(effect, Effect::Show(value) if !value.may_fail())
}
