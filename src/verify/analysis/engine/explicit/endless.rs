//! Finds the transient states that pass a player round for ever.

use std::collections::BTreeSet;

use super::graph::{Graph, StateId};

/// Gives the states that lie on a cycle of transient states. Each state is followed only once,
/// however many paths run through it.
pub(super) fn endless_states(graph: &Graph<'_>) -> BTreeSet<StateId> {
    let mut visited = vec![false; graph.state_count()];
    let mut endless = BTreeSet::new();
    for node in &graph.nodes {
        if node.vertex.is_transient() {
            for state in node.states() {
                endless.extend(find_new_cycle(graph, state, &mut visited));
            }
        }
    }
    endless
}

/// Follows transient states from `first` until they end or come to a visited state. If the path has
/// run into itself, gives the states of that cycle, and otherwise gives no states.
fn find_new_cycle(graph: &Graph<'_>, first: StateId, visited: &mut [bool]) -> Vec<StateId> {
    let mut path = Vec::new();
    let mut state = first;
    while !visited[state.index()] {
        visited[state.index()] = true;
        path.push(state);
        match graph.passed_on(state) {
            Some(next) => state = next,
            None => return Vec::new(),
        }
    }
    match path.iter().position(|&earlier| earlier == state) {
        Some(cycle_start) => path.split_off(cycle_start),
        None => Vec::new(),
    }
}
