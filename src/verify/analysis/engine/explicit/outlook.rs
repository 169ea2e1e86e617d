//! Works out whether the game can still be won from each state of one subgraph, given the same for
//! the states that its exits lead to.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::clicks::Clicks;
use super::graph::{Graph, Node, StateId, Subgraph};
use crate::front::Endings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Outlook {
    Winnable,
    /// Every play from here ends: in a declared loss, or in a dead end, which is a finding itself.
    Doomed,
    /// The player can go on for ever, and never win.
    Stranded,
}

/// Fills in the outlooks of a subgraph's states. `outlooks` has an element for every state of the
/// game, and is already right for all later subgraphs.
pub(super) fn solve(
    graph: &Graph<'_>,
    subgraph: &Subgraph<'_>,
    endings: &Endings,
    outlooks: &mut [Outlook],
) {
    let nodes = &graph.nodes[subgraph.nodes.clone()];
    let clicks = Clicks {
        graph,
        subgraph,
        endings,
    };
    let outgoing: Vec<Outgoing> = nodes
        .par_iter()
        .map(|node| Outgoing::of(&clicks, node, outlooks))
        .collect();

    let mut winnable = Vec::new();
    let mut doomed = Vec::new();
    let mut open_links = Vec::with_capacity(subgraph.states.len());
    for (node, links) in nodes.iter().zip(&outgoing) {
        if endings.wins.binary_search(&node.vertex.id).is_ok() {
            winnable.extend(node.states());
        }
        if endings.losses.binary_search(&node.vertex.id).is_ok() {
            doomed.extend(node.states());
        }
        winnable.extend(&links.winnable);
        doomed.extend(&links.doomed);
        open_links.extend(
            links
                .counts
                .iter()
                .map(|count| count.inside + u32::from(count.can_strand)),
        );
    }

    let incoming = Incoming::new(subgraph, nodes, outgoing);
    // A state is winnable if any of its links leads to a winnable state, and doomed if all lead to
    // doomed states.
    incoming.spread(outlooks, Outlook::Winnable, winnable, |_| true);
    incoming.spread(outlooks, Outlook::Doomed, doomed, |from| {
        let open = &mut open_links[from.index() - subgraph.states.start];
        *open -= 1;
        *open == 0
    });
}

/// A vertex's links that change something, in the order of the states that show them. A page's link
/// counts with all the transient states after it, since only the whole click can be idle.
#[derive(Default)]
struct Outgoing {
    /// This has an element for each state.
    counts: Vec<LinkCount>,
    /// Where the links that stay within the subgraph lead.
    targets: Vec<StateId>,
    /// The states with an exit to a winnable state.
    winnable: Vec<StateId>,
    /// The dead ends, and the states whose only links are exits to doomed states.
    doomed: Vec<StateId>,
}

#[derive(Default)]
struct LinkCount {
    inside: u32,
    /// Whether an exit leads to a stranded state, so that this state cannot be doomed.
    can_strand: bool,
}

impl Outgoing {
    fn of(clicks: &Clicks<'_>, node: &Node<'_>, outlooks: &[Outlook]) -> Self {
        let Clicks {
            graph, subgraph, ..
        } = *clicks;
        let liveness = &graph.explored.space.liveness;
        let live = liveness.live_in(node.vertex.code.layout())(node.vertex.id);
        // An idle link leads to a state that plays just like its own, so it decides nothing.
        let is_idle = |from: StateId, to: StateId| {
            if !node.range().contains(&to.index()) {
                return false;
            }
            let mut words = node.row(from).iter().zip(node.row(to)).zip(&live);
            words.all(|((old, new), live)| (old ^ new) & live == 0)
        };

        // Following luck to its ends keeps a cycle of rolls from looking like endless play.
        let logic = &liveness.logic[node.vertex.id];
        let has_one_way = logic.is_transient && !logic.forks();

        let mut links = Self::default();
        for state in node.states() {
            let mut count = LinkCount::default();
            let mut has_link = false;
            let mut has_exit = false;
            let mut add_link = |to: StateId| {
                has_link = true;
                if !subgraph.states.contains(&to.index()) {
                    has_exit = true;
                    match outlooks[to.index()] {
                        Outlook::Winnable => links.winnable.push(state),
                        Outlook::Stranded => count.can_strand = true,
                        Outlook::Doomed => {}
                    }
                } else if !is_idle(state, to) {
                    links.targets.push(to);
                    count.inside += 1;
                }
            };
            if has_one_way {
                graph.steps(node, state, |successor| add_link(successor.to));
            } else {
                clicks.visit_ends(node, state, add_link);
            }
            if !has_link || (has_exit && count.inside == 0 && !count.can_strand) {
                links.doomed.push(state);
            }
            links.counts.push(count);
        }
        links.targets.shrink_to_fit();
        links
    }
}

/// The reversed graph. For each state it lists those that lead to it, once for each link.
struct Incoming {
    /// The number of the subgraph's first state.
    first_state: usize,
    /// Where each state's list starts in `sources`, and then where the last one ends.
    starts: Vec<usize>,
    sources: Vec<StateId>,
}

impl Incoming {
    fn new(subgraph: &Subgraph<'_>, nodes: &[Node<'_>], outgoing: Vec<Outgoing>) -> Self {
        let first_state = subgraph.states.start;
        let mut starts = vec![0; subgraph.states.len() + 1];
        for to in outgoing.iter().flat_map(|links| &links.targets) {
            starts[to.index() - first_state] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        // `starts` now holds the ends. Filling each list from its end turns them into the starts.
        let mut sources = vec![StateId::default(); starts[subgraph.states.len()]];
        for (node, links) in nodes.iter().zip(outgoing) {
            let mut targets = links.targets.iter();
            for (from, count) in node.states().zip(links.counts) {
                for to in targets.by_ref().take(count.inside as usize) {
                    let start = &mut starts[to.index() - first_state];
                    *start -= 1;
                    sources[*start] = from;
                }
            }
        }
        Self {
            first_state,
            starts,
            sources,
        }
    }

    fn sources_of(&self, state: StateId) -> &[StateId] {
        let index = state.index() - self.first_state;
        &self.sources[self.starts[index]..self.starts[index + 1]]
    }

    /// Gives `outlook` to those `seeds` that are still stranded, and then back along each link from
    /// a stranded state for which `passes` is true.
    fn spread(
        &self,
        outlooks: &mut [Outlook],
        outlook: Outlook,
        seeds: Vec<StateId>,
        mut passes: impl FnMut(StateId) -> bool,
    ) {
        let mut stack = Vec::new();
        for seed in seeds {
            if outlooks[seed.index()] == Outlook::Stranded {
                outlooks[seed.index()] = outlook;
                stack.push(seed);
            }
        }
        while let Some(state) = stack.pop() {
            for &from in self.sources_of(state) {
                if outlooks[from.index()] == Outlook::Stranded && passes(from) {
                    outlooks[from.index()] = outlook;
                    stack.push(from);
                }
            }
        }
    }
}
