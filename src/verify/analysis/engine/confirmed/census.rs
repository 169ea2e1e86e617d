//! Lists every state of a game with its open values, if there are few. That settles all that a
//! prover has left in doubt.

use indexmap::IndexSet;
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed};
use rustc_hash::FxBuildHasher;

use crate::model::machine::{Interpreter, Move, State};
use crate::model::program::{ModifierId, VertexId};
use crate::verify::analysis::engine::Witness;

const MAX_STEPS: usize = 200_000;
const MAX_BYTES: usize = 64_000_000;

pub(super) struct Census {
    states: IndexSet<State, FxBuildHasher>,
    /// The step by which each state was found. The start has none.
    arrivals: Vec<Option<Arrival>>,
    /// The nodes have the numbers of the states.
    graph: DiGraph<(), ()>,
}

#[derive(Clone, Copy)]
struct Arrival {
    from: usize,
    step: Step,
}

#[derive(Clone, Copy)]
struct Step {
    link: ModifierId,
    /// The outcome of an open draw that can change the play's course.
    draw: Option<usize>,
}

/// Gives `None` for a draw with too many outcomes.
fn steps_from(machine: &Interpreter, state: &State) -> Option<Vec<(Step, State)>> {
    let mut steps = Vec::new();
    let mut add = |link, draw, next| steps.push((Step { link, draw }, next));
    if machine.logic()[state.vertex].decision.is_none() {
        for link in machine.code(state.vertex).links(state.row()) {
            if let Ok(next) = machine.step(state, link) {
                add(link.modifier, None, next);
            }
        }
        return Some(steps);
    }
    let gamble = machine.gamble(state);
    let outcome_count = gamble.map_or(1, |it| it.outcome_count);
    if outcome_count > MAX_STEPS.min(MAX_BYTES / state.size()) {
        return None;
    }
    let is_decisive = gamble.is_some_and(|it| it.is_decisive);
    for outcome in 0..outcome_count {
        let mut drawn = state.clone();
        if let Ok(link) = machine.way_on(&mut drawn, outcome)
            && let Ok(next) = machine.step(&drawn, link)
        {
            add(link.modifier, is_decisive.then_some(outcome), next);
        }
    }
    Some(steps)
}

impl Census {
    /// Gives `None` for a game with too many states.
    pub(super) fn take(machine: &Interpreter) -> Option<Self> {
        let mut census = Self {
            states: IndexSet::from_iter([machine.start()]),
            arrivals: vec![None],
            graph: DiGraph::new(),
        };
        census.graph.add_node(());
        let mut bytes = 0;
        let mut from = 0;
        while let Some(state) = census.states.get_index(from) {
            for (step, next) in steps_from(machine, state)? {
                bytes += next.size();
                if bytes > MAX_BYTES || census.graph.edge_count() == MAX_STEPS {
                    return None;
                }
                census.add(Arrival { from, step }, next);
            }
            from += 1;
        }
        Some(census)
    }

    fn add(&mut self, arrival: Arrival, state: State) {
        let (to, is_new) = self.states.insert_full(state);
        if is_new {
            self.arrivals.push(Some(arrival));
            self.graph.add_node(());
        }
        self.graph
            .add_edge(NodeIndex::new(arrival.from), NodeIndex::new(to), ());
    }

    pub(super) fn states(&self) -> impl Iterator<Item = &State> {
        self.states.iter()
    }

    pub(super) fn route(&self, is_goal: &dyn Fn(&State) -> bool) -> Option<Witness> {
        let mut at = self.states.iter().position(is_goal)?;
        let mut moves = Vec::new();
        let mut draws = Vec::new();
        while let Some(Arrival { from, step }) = self.arrivals[at] {
            moves.push(Move {
                vertex: self.states[from].vertex,
                link: step.link,
            });
            draws.extend(step.draw);
            at = from;
        }
        moves.reverse();
        draws.reverse();
        Some(Witness {
            moves,
            draws,
            is_shortest: false,
        })
    }

    /// Whether a player who can no longer win can still play on for ever.
    pub(super) fn has_vain_loop(&self, wins: &[VertexId]) -> bool {
        let backward = Reversed(&self.graph);
        let mut search = Dfs::empty(backward);
        let is_win = |node: &NodeIndex| wins.contains(&self.states[node.index()].vertex);
        search
            .stack
            .extend(self.graph.node_indices().filter(is_win));
        while search.next(backward).is_some() {}
        let if_lost = |node: NodeIndex, _: &()| (!search.discovered[node.index()]).then_some(());
        toposort(&self.graph.filter_map(if_lost, |_, _| Some(())), None).is_err()
    }
}
