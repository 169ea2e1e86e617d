//! Works out, for every state, whether the game can still be won.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::graph::{Graph, Node, StateId};
use crate::model::program::{ModifierId, VertexId};
use crate::verify::analysis::Endings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outlook {
    Winnable,
    /// Every play from here ends: in a declared loss, or in a dead end, which is a finding itself.
    Doomed,
    /// The player can go on for ever, and never win.
    Stranded,
}

pub(super) struct Winnability {
    states: Vec<Outlook>,
}

/// A vertex's links that change something, in the order of the states that show them.
struct Outgoing {
    counts: Vec<u32>,
    targets: Vec<StateId>,
    dead_ends: Vec<StateId>,
}

impl Outgoing {
    /// An idle link leads to a state that plays just like its own, so it decides nothing.
    fn of(graph: &Graph<'_>, node: &Node<'_>) -> Self {
        let live = graph
            .explored
            .space
            .liveness
            .live_in(node.vertex.code.layout())(node.vertex.id);
        let mut links = Self {
            counts: Vec::new(),
            targets: Vec::new(),
            dead_ends: Vec::new(),
        };
        for state in node.states() {
            let is_idle = |to: StateId| {
                node.range().contains(&to.index())
                    && (node.row(state).iter().zip(node.row(to)).zip(&live))
                        .all(|((old, new), live)| (old ^ new) & live == 0)
            };
            let (before, mut has_link) = (links.targets.len(), false);
            graph.steps(node, state, |step| {
                has_link = true;
                if !is_idle(step.to) {
                    links.targets.push(step.to);
                }
            });
            links.counts.push((links.targets.len() - before) as u32);
            links.dead_ends.extend((!has_link).then_some(state));
        }
        links.targets.shrink_to_fit();
        links
    }
}

/// The reversed graph lists, for each state, those that lead to it, with one entry for each link.
struct Incoming {
    starts: Vec<usize>,
    sources: Vec<StateId>,
}

impl Incoming {
    fn new(graph: &Graph<'_>, outgoing: Vec<Outgoing>) -> Self {
        let mut starts = vec![0; graph.state_count() + 1];
        outgoing
            .iter()
            .flat_map(|links| &links.targets)
            .for_each(|to| starts[to.index()] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        // Each state's share is filled from its end, which leaves `starts` true to its name.
        let mut sources = vec![StateId::default(); starts[graph.state_count()]];
        for (node, links) in graph.nodes.iter().zip(outgoing) {
            let mut targets = links.targets.iter();
            for (from, count) in node.states().zip(links.counts) {
                for to in targets.by_ref().take(count as usize) {
                    starts[to.index()] -= 1;
                    sources[starts[to.index()]] = from;
                }
            }
        }
        Self { starts, sources }
    }

    /// Gives `outlook` to the stranded `seeds`, and back along each link that `passes` it on.
    fn spread(
        &self,
        states: &mut [Outlook],
        outlook: Outlook,
        mut seeds: Vec<StateId>,
        mut passes: impl FnMut(StateId) -> bool,
    ) {
        seeds.retain(|seed| states[seed.index()] == Outlook::Stranded);
        seeds.sort_unstable();
        seeds.dedup();
        seeds.iter().for_each(|seed| states[seed.index()] = outlook);
        while let Some(state) = seeds.pop() {
            for &from in &self.sources[self.starts[state.index()]..self.starts[state.index() + 1]] {
                if states[from.index()] == Outlook::Stranded && passes(from) {
                    states[from.index()] = outlook;
                    seeds.push(from);
                }
            }
        }
    }
}

impl Winnability {
    pub(super) fn new(graph: &Graph<'_>, endings: &Endings) -> Self {
        let states_of = |vertexes: &[VertexId]| {
            Vec::from_iter(
                vertexes
                    .iter()
                    .filter_map(|&at| graph.node(at))
                    .flat_map(Node::states),
            )
        };
        let outgoing: Vec<Outgoing> = graph
            .nodes
            .par_iter()
            .map(|node| Outgoing::of(graph, node))
            .collect();
        let mut open_links: Vec<u32> = outgoing
            .iter()
            .flat_map(|links| &links.counts)
            .copied()
            .collect();
        let dead_ends = outgoing.iter().flat_map(|links| &links.dead_ends).copied();
        let ends = states_of(&endings.losses)
            .into_iter()
            .chain(dead_ends)
            .collect();
        let incoming = Incoming::new(graph, outgoing);

        let mut states = vec![Outlook::Stranded; graph.state_count()];
        incoming.spread(
            &mut states,
            Outlook::Winnable,
            states_of(&endings.wins),
            |_| true,
        );
        incoming.spread(&mut states, Outlook::Doomed, ends, |from| {
            open_links[from.index()] -= 1;
            open_links[from.index()] == 0
        });
        Self { states }
    }

    pub(super) fn of(&self, state: StateId) -> Outlook {
        self.states[state.index()]
    }

    /// Visits the links of a winnable state that leave the player stranded.
    pub(super) fn traps_in(
        &self,
        graph: &Graph<'_>,
        node: &Node<'_>,
        state: StateId,
        mut visit: impl FnMut(ModifierId),
    ) {
        if self.of(state) == Outlook::Winnable {
            graph.steps(node, state, |step| {
                if self.of(step.to) == Outlook::Stranded {
                    visit(step.modifier);
                }
            });
        }
    }

    /// Finds every link that is a trap in some state.
    pub(super) fn traps(&self, graph: &Graph<'_>) -> BTreeSet<(VertexId, ModifierId)> {
        if !self.states.contains(&Outlook::Stranded) {
            return BTreeSet::new();
        }
        let in_node = |node: &Node<'_>| {
            let mut traps = BTreeSet::new();
            for state in node.states() {
                self.traps_in(graph, node, state, |link| {
                    _ = traps.insert((node.vertex.id, link))
                });
            }
            traps
        };
        graph.nodes.par_iter().flat_map_iter(in_node).collect()
    }
}
