//! Follows a state's links on through transient states, to where each click ends.

use rustc_hash::FxHashSet;

use super::graph::{Graph, Node, StateId, Subgraph};
use crate::front::Endings;

/// Most clicks pass few states. Only after this many is each recorded, so that none comes twice.
const MAX_UNRECORDED_STEPS: usize = 64;

pub(super) struct Clicks<'a> {
    pub(super) graph: &'a Graph<'a>,
    pub(super) subgraph: &'a Subgraph<'a>,
    pub(super) endings: &'a Endings,
}

impl Clicks<'_> {
    /// Visits the states in which the clicks from a state end: pages, endings, and the first states
    /// outside the subgraph. A state may be visited more than once.
    pub(super) fn visit_ends(
        &self,
        node: &Node<'_>,
        state: StateId,
        mut visit: impl FnMut(StateId),
    ) {
        let mut waiting = Vec::new();
        self.graph.steps(node, state, |successor| {
            if successor.is_transient {
                waiting.push(successor.to);
            } else {
                visit(successor.to);
            }
        });

        let mut passed = FxHashSet::default();
        let mut step_count = 0;
        while let Some(state) = waiting.pop() {
            step_count += 1;
            if step_count > MAX_UNRECORDED_STEPS && !passed.insert(state.index()) {
                continue;
            }
            let node = self.graph.node_of(state);
            if self.ends_at(node, state) {
                visit(state);
            } else {
                self.graph
                    .steps(node, state, |successor| waiting.push(successor.to));
            }
        }
    }

    fn ends_at(&self, node: &Node<'_>, state: StateId) -> bool {
        let vertex = &node.vertex;
        !vertex.is_transient()
            || !self.subgraph.states.contains(&state.index())
            || self.endings.wins.binary_search(&vertex.id).is_ok()
            || self.endings.losses.binary_search(&vertex.id).is_ok()
    }
}
