//! Finds the transient states that pass a player round for ever.

use std::collections::{BTreeMap, BTreeSet};

use super::graph::{Graph, StateId};
use crate::model::program::VertexId;

/// Gives the states of each transient cycle from which no luck leads out of that cycle.
pub(super) fn endless_states(graph: &Graph<'_>) -> BTreeSet<StateId> {
    let cycles = graph.explored.game.program.logic.transient_cycles();
    cycles
        .iter()
        .flat_map(|cycle| endless_in(graph, cycle))
        .collect()
}

fn endless_in(graph: &Graph<'_>, cycle: &[VertexId]) -> BTreeSet<StateId> {
    let nodes = || cycle.iter().filter_map(|&vertex| graph.node(vertex));
    let mut endless: BTreeSet<StateId> = nodes().flat_map(|node| node.states()).collect();

    let mut sources: BTreeMap<StateId, Vec<StateId>> = BTreeMap::new();
    let mut escaping = Vec::new();
    for node in nodes() {
        for state in node.states() {
            let mut has_link = false;
            let mut has_exit = false;
            graph.steps(node, state, |successor| {
                has_link = true;
                has_exit |= !endless.contains(&successor.to);
                sources.entry(successor.to).or_default().push(state);
            });
            if has_exit || !has_link {
                escaping.push(state);
            }
        }
    }
    while let Some(state) = escaping.pop() {
        if endless.remove(&state) {
            escaping.extend(sources.remove(&state).unwrap_or_default());
        }
    }
    endless
}
