//! Whether the game can still be won from each state, and which links throw that chance away.
//!
//! Subgraphs are solved from the last to the first. Each solution is noted on the subgraph's
//! exploration, so after an edit only the changed levels are solved again, with any earlier ones
//! whose exits now have another outlook.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::graph::{Graph, Node, StateId, Subgraph};
use super::outlook::{Outlook, solve};
use crate::front::Endings;
use crate::model::machine::Move;
use crate::model::program::ModifierId;
use crate::support::digest::Digest;

pub(super) struct Winnability {
    /// This has an element for each state.
    outlooks: Vec<Outlook>,
    /// Every link that is a trap in some state.
    pub(super) traps: BTreeSet<Move>,
}

/// One subgraph's part, in terms that stay the same when other levels or any words change.
#[derive(Serialize, Deserialize)]
struct Solution {
    /// The outlooks of the states in order. Neighbours mostly agree, so they are kept as runs.
    runs: Vec<Run>,
    traps: Vec<Trap>,
}

#[derive(Serialize, Deserialize)]
struct Run {
    outlook: Outlook,
    length: usize,
}

#[derive(Serialize, Deserialize)]
struct Trap {
    /// The vertex's index among the subgraph's nodes.
    node: usize,
    /// The link's position among the vertex's links. Unlike its modifier's id, that does not move
    /// when a sentence is added.
    link: usize,
}

impl Winnability {
    pub(super) fn new(graph: &Graph<'_>, endings: &Endings) -> Self {
        let mut this = Self {
            outlooks: vec![Outlook::Stranded; graph.state_count()],
            traps: BTreeSet::new(),
        };
        for subgraph in graph.subgraphs.iter().rev() {
            let question = this.question(graph, subgraph, endings);
            let notes = &subgraph.levels[0].exploration.notes;
            let solution = notes.answer(question, || this.solve(graph, subgraph, endings));
            this.adopt(graph, subgraph, solution);
        }
        this
    }

    pub(super) fn of(&self, state: StateId) -> Outlook {
        self.outlooks[state.index()]
    }

    /// Visits the links that lead from a winnable state to a stranded one.
    pub(super) fn traps_in(
        &self,
        graph: &Graph<'_>,
        node: &Node<'_>,
        state: StateId,
        mut visit: impl FnMut(ModifierId),
    ) {
        if self.of(state) != Outlook::Winnable {
            return;
        }
        graph.steps(node, state, |successor| {
            if self.of(successor.to) == Outlook::Stranded {
                visit(successor.modifier);
            }
        });
    }

    /// A digest of all that a subgraph's solution depends on.
    fn question(&self, graph: &Graph<'_>, subgraph: &Subgraph<'_>, endings: &Endings) -> Digest {
        let space = &graph.explored.space;
        let mut tasks = Vec::new();
        let mut vertexes = Vec::new();
        for level in &subgraph.levels {
            tasks.push(level.exploration.key);
            // Without pruning a task does not depend on what is live, but an idle link does.
            let live_at = space.liveness.live_in(level.layout());
            for vertex in level.vertexes() {
                let is_win = endings.wins.binary_search(&vertex.id).is_ok();
                let is_loss = endings.losses.binary_search(&vertex.id).is_ok();
                let name = &space.liveness.logic[vertex.id].name;
                vertexes.push((name, is_win, is_loss, live_at(vertex.id)));
            }
        }
        let exits = self.exit_outlooks(graph, subgraph);
        Digest::of_stored(&("winnability", tasks, vertexes, exits))
    }

    /// The outlook of each state in which a play leaves the subgraph.
    fn exit_outlooks(&self, graph: &Graph<'_>, subgraph: &Subgraph<'_>) -> Vec<Outlook> {
        let mut outlooks = Vec::new();
        for level in &subgraph.levels {
            graph.explored.space.for_each_exit(level, |vertex, row| {
                let node = graph.node(vertex).expect("an exit's target is reached");
                if !subgraph.states.contains(&node.range().start) {
                    outlooks
                        .push(self.of(node.find(row).expect("an exit is a state of its target")));
                }
            });
        }
        outlooks
    }

    fn solve(&mut self, graph: &Graph<'_>, subgraph: &Subgraph<'_>, endings: &Endings) -> Solution {
        solve(graph, subgraph, endings, &mut self.outlooks);
        let outlooks = &self.outlooks[subgraph.states.clone()];
        let runs = outlooks.chunk_by(|a, b| a == b).map(|run| Run {
            outlook: run[0],
            length: run.len(),
        });
        Solution {
            runs: runs.collect(),
            traps: self.find_traps(graph, subgraph),
        }
    }

    fn find_traps(&self, graph: &Graph<'_>, subgraph: &Subgraph<'_>) -> Vec<Trap> {
        let can_strand = self.outlooks[subgraph.states.clone()].contains(&Outlook::Stranded)
            || self
                .exit_outlooks(graph, subgraph)
                .contains(&Outlook::Stranded);
        if !can_strand {
            return Vec::new();
        }
        let nodes = graph.nodes[subgraph.nodes.clone()].par_iter().enumerate();
        let traps = nodes.flat_map_iter(|(index, node)| {
            let mut modifiers = BTreeSet::new();
            for state in node.states() {
                self.traps_in(graph, node, state, |modifier| {
                    modifiers.insert(modifier);
                });
            }
            let links = node.vertex.offered_links();
            let trapping = links.filter(move |link| modifiers.contains(&link.modifier));
            trapping.map(move |link| Trap {
                node: index,
                link: link.position,
            })
        });
        traps.collect()
    }

    fn adopt(&mut self, graph: &Graph<'_>, subgraph: &Subgraph<'_>, solution: Solution) {
        let mut next = subgraph.states.start;
        for run in solution.runs {
            self.outlooks[next..next + run.length].fill(run.outlook);
            next += run.length;
        }
        for trap in solution.traps {
            let vertex = graph.nodes[subgraph.nodes.start + trap.node].vertex;
            let link = vertex
                .offered_links()
                .find(|link| link.position == trap.link);
            self.traps.insert(Move {
                vertex: vertex.id,
                link: link.expect("a trap is offered").modifier,
            });
        }
    }
}
