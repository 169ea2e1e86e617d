//! Rewrites a story's graph so that a state needs no stack of calls and no list of choices.
//!
//! In the result each tunnel and thread is copied for each of its callers, and the choices that
//! are waiting follow from the way by which a node was reached.

mod expand;
mod flat;
mod frames;
mod gather;
mod liveness;
mod places;
mod recursion;
mod unroll;
mod waiting;

use super::compile::Compiled;
use super::graph::Graph;
use super::problems::Problems;
pub(crate) use flat::Flat;

/// Also gives the story's own graph, with the variables that flattening has added.
pub(super) fn flatten(compiled: Compiled, problems: &mut Problems) -> (Graph, Option<Flat>) {
    let mut graph = compiled.graph;
    places::resolve_jumps(&mut graph, &compiled.indirect_jumps);
    let clocks = places::resolve_counts(&mut graph);
    let max_repeats = max_repeats(&graph);
    let Some(mut flat) = expand::expand(&mut graph, max_repeats, problems) else {
        return (graph, None);
    };
    places::restart_clocks(&mut flat.code, &clocks);
    let mut waits = waiting::survey(&flat.code);
    if waits.iter().any(|wait| wait.is_in_loop) {
        unroll::unroll(&mut flat.code, max_repeats);
        waits = waiting::survey(&flat.code);
    }
    gather::gather(&mut flat, &mut graph.variables, &waits);
    (graph, Some(flat))
}

/// How often a loop or a thread may offer choices in one turn. Such loops mostly go through a list.
fn max_repeats(graph: &Graph) -> usize {
    const LEAST: usize = 16;
    const MOST: usize = 64;
    let item_count: usize = graph.list_types.iter().map(|it| it.names.len()).sum();
    (item_count + 1).clamp(LEAST, MOST)
}
