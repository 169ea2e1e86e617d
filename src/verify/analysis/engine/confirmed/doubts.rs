//! Finds where a prover's picture of a game may differ from the game.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::front::Game;
use crate::model::machine::FaultKind;
use crate::model::program::{Condition, Effect, Limit, Name, Number, VertexId};
use crate::support::fingerprint::Shared;
use crate::verify::analysis::possible::possible_faults;
use crate::verify::analysis::{Engine, Event, Goal};

pub(super) struct Doubts {
    /// The open tests that can change a play's course, and that a play may come to.
    pub(super) tests: Vec<VertexId>,
    /// Those of them that one play may come to any number of times.
    pub(super) tests_in_loops: Vec<VertexId>,
    /// The numbers that can leave their guessed ranges.
    pub(super) overflows: BTreeSet<Name>,
    is_behind_test: Vec<bool>,
}

/// The number with a guessed range that leaves it in this goal, if that is the goal.
fn overflowing(game: &Game, goal: Goal) -> Option<&Shared<Number>> {
    let Event::Fault(FaultKind {
        modifier, range, ..
    }) = goal.event
    else {
        return None;
    };
    let mut numbers = game.logic(goal.vertex)[modifier]
        .effects()
        .filter_map(Effect::number_at_risk);
    numbers.find(|number| number.limit == Limit::Guessed && Some(number.digest()) == range)
}

pub(super) fn is_overflow(game: &Game, goal: Goal) -> bool {
    overflowing(game, goal).is_some()
}

/// The graph of a game's vertexes, without the links that a player can take only once.
fn repeatable_links(game: &Game) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    for _ in game.ids() {
        graph.add_node(());
    }
    let is_once =
        |condition: &Condition| matches!(condition, Condition::NotHeld(name) if name.is_once());
    for from in game.ids() {
        let logic = game.logic(from);
        for (link, _, target) in logic.links() {
            if let Some(to) = game.target(from, target)
                && (logic.is_transient || !logic[link].guard.iter().any(is_once))
            {
                graph.add_edge(NodeIndex::new(from.0), NodeIndex::new(to.0), ());
            }
        }
    }
    graph
}

fn in_loops(game: &Game, tests: &[VertexId]) -> Vec<VertexId> {
    if tests.is_empty() {
        return Vec::new();
    }
    let loops = kosaraju_scc(&repeatable_links(game))
        .into_iter()
        .filter(|members| members.len() > 1);
    let members = loops.flatten().map(|node| VertexId(node.index()));
    members
        .filter(|vertex| tests.binary_search(vertex).is_ok())
        .collect()
}

fn behind(game: &Game, tests: &[VertexId]) -> Vec<bool> {
    let mut is_behind = vec![false; game.ids().len()];
    let mut waiting = tests.to_vec();
    while let Some(vertex) = waiting.pop() {
        if !std::mem::replace(&mut is_behind[vertex.0], true) {
            waiting.extend(game.program.logic.targets(vertex).iter().flatten());
        }
    }
    is_behind
}

impl Doubts {
    pub(super) fn find(game: &Game, prover: &dyn Engine) -> Self {
        let risks = |vertex: VertexId| {
            let mut events = possible_faults(game.logic(vertex));
            events.retain(|&event| is_overflow(game, Goal::new(vertex, event)));
            events.extend(
                game.logic(vertex)
                    .has_decisive_test()
                    .then_some(Event::Arrival),
            );
            events
        };
        let found = prover.coverage(&risks);
        let possible = found.optimistic();
        let tests: Vec<VertexId> = game
            .ids()
            .filter(|&vertex| possible.reaches(vertex))
            .collect();
        let mut overflows = BTreeSet::new();
        for vertex in game.ids() {
            let goals = found
                .events_at(vertex)
                .iter()
                .map(|&event| Goal::new(vertex, event));
            overflows.extend(
                goals
                    .filter_map(|goal| overflowing(game, goal))
                    .map(|it| it.name.clone()),
            );
        }
        Self {
            tests_in_loops: in_loops(game, &tests),
            is_behind_test: behind(game, &tests),
            tests,
            overflows,
        }
    }

    pub(super) fn is_behind_test(&self, vertex: VertexId) -> bool {
        self.is_behind_test[vertex.0]
    }
}
