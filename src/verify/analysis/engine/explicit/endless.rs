//! Finds the transient states that a player is passed round for ever.

use std::collections::BTreeSet;

use super::graph::{Graph, StateId};

/// Each state is followed only once, however long the ways that run through it.
pub(super) fn endless_states(graph: &Graph<'_>) -> BTreeSet<StateId> {
    let (mut is_met, mut endless) = (vec![false; graph.state_count()], BTreeSet::new());
    for first in graph
        .nodes
        .iter()
        .filter(|node| node.vertex.is_transient())
        .flat_map(|node| node.states())
    {
        let (mut way, mut next) = (Vec::new(), Some(first));
        while let Some(state) =
            next.filter(|state| !std::mem::replace(&mut is_met[state.index()], true))
        {
            way.push(state);
            next = graph.passed_on(state);
        }
        endless.extend(way.into_iter().skip_while(|&state| Some(state) != next));
    }
    endless
}
