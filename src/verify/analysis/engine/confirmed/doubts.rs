//! Finds where a prover's picture of a game may differ from the game.

use std::collections::BTreeSet;

use petgraph::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::front::{Endings, Game};
use crate::model::machine::FaultKind;
use crate::model::program::{Condition, Effect, Limit, Name, Number, VertexId};
use crate::support::fingerprint::Shared;
use crate::verify::analysis::possible::possible_faults;
use crate::verify::analysis::{Engine, Event, Goal};

pub(super) struct Doubts {
    /// The open tests that can change a play's course, and that a play may come to.
    pub(super) tests: Vec<VertexId>,
    /// Those of them that may keep a player in a loop.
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

/// Whether a loss may follow each vertex.
fn may_lose(game: &Game, endings: &Endings) -> Vec<bool> {
    let mut sources = vec![Vec::new(); game.ids().len()];
    for from in game.ids() {
        for to in game.program.logic.targets(from).iter().flatten() {
            sources[to.0].push(from);
        }
    }
    spread(game, &endings.losses, |vertex| sources[vertex.0].iter())
}

/// Whether a player can make sure of going from a vertex to a good one, in any state.
fn is_sure_of(game: &Game, from: VertexId, is_good: impl Fn(VertexId) -> bool) -> bool {
    let logic = game.logic(from);
    let leads_well = |target| game.target(from, target).is_some_and(&is_good);
    if logic.is_transient {
        return logic.links().all(|(_, _, target)| leads_well(target));
    }
    logic
        .links()
        .any(|(link, _, target)| logic[link].guard.is_empty() && leads_well(target))
}

/// The tests that lie in a loop, unless a player can be sure to win there, or to leave the loop by
/// a way that no loss can follow.
fn in_loops(game: &Game, endings: &Endings, tests: &[VertexId]) -> Vec<VertexId> {
    if tests.is_empty() {
        return Vec::new();
    }
    let graph = repeatable_links(game);
    let may_lose = may_lose(game, endings);
    let wins: BTreeSet<VertexId> = endings.wins.iter().copied().collect();
    let mut holding = Vec::new();
    let mut in_any_loop = Vec::new();
    for members in kosaraju_scc(&graph).into_iter().filter(|it| it.len() > 1) {
        let mut waiting: Vec<VertexId> = members.iter().map(|it| VertexId(it.index())).collect();
        let whole: BTreeSet<VertexId> = waiting.iter().copied().collect();
        in_any_loop.extend(&whole);
        let mut held = &whole - &wins;
        while let Some(vertex) = waiting.pop() {
            let is_free =
                |to: VertexId| !held.contains(&to) && (whole.contains(&to) || !may_lose[to.0]);
            if held.contains(&vertex) && is_sure_of(game, vertex, is_free) {
                held.remove(&vertex);
                let sources =
                    graph.neighbors_directed(NodeIndex::new(vertex.0), Direction::Incoming);
                waiting.extend(sources.map(|it| VertexId(it.index())));
            }
        }
        holding.extend(
            held.into_iter()
                .filter(|vertex| tests.binary_search(vertex).is_ok()),
        );
    }
    // A player may also go round in vain before a test that only ever leads to a loss.
    let follows_loop = behind(game, &in_any_loop);
    holding.extend(
        tests
            .iter()
            .filter(|test| may_lose[test.0] && follows_loop[test.0]),
    );
    holding
}

/// Whether each vertex may follow one of `starts`.
fn behind(game: &Game, starts: &[VertexId]) -> Vec<bool> {
    spread(game, starts, |vertex| {
        game.program.logic.targets(vertex).iter().flatten()
    })
}

/// Marks `starts`, and all that `neighbours` leads to from there.
fn spread<'a, I: Iterator<Item = &'a VertexId>>(
    game: &Game,
    starts: &[VertexId],
    neighbours: impl Fn(VertexId) -> I,
) -> Vec<bool> {
    let mut is_marked = vec![false; game.ids().len()];
    let mut waiting = starts.to_vec();
    while let Some(vertex) = waiting.pop() {
        if !std::mem::replace(&mut is_marked[vertex.0], true) {
            waiting.extend(neighbours(vertex));
        }
    }
    is_marked
}

impl Doubts {
    pub(super) fn find(game: &Game, endings: &Endings, prover: &dyn Engine) -> Self {
        // Where to pass through a knot is to win or to lose, any test may decide that.
        let mut ends = endings.wins.iter().chain(&endings.losses);
        let has_passing_end = ends.any(|&end| game.logic(end).is_transient);
        let is_test = |vertex: VertexId| {
            let logic = game.logic(vertex);
            logic.has_decisive_test() || (has_passing_end && logic.has_open_test())
        };
        let risks = |vertex: VertexId| {
            let mut events = possible_faults(game.logic(vertex));
            events.retain(|&event| is_overflow(game, Goal::new(vertex, event)));
            events.extend(is_test(vertex).then_some(Event::Arrival));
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
            tests_in_loops: in_loops(game, endings, &tests),
            is_behind_test: behind(game, &tests),
            tests,
            overflows,
        }
    }

    pub(super) fn is_behind_test(&self, vertex: VertexId) -> bool {
        self.is_behind_test[vertex.0]
    }
}
