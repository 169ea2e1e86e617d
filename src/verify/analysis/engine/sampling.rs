//! Answers questions from some of a game's states, when no engine can get through them all.
//!
//! The states are found by a search that heads for a win and for anything new, and then by random
//! plays. Both stop after a fixed amount of work, so they find the same states on every run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use rustc_hash::FxHashSet;

use super::shorten::Shortener;
use super::{Cutoff, Engine, Obstacle, Questions, Witness};
use crate::front::{Quoting, variable_in_words};
use crate::model::machine::{Edge, Interpreter, Move, NodeId, SearchTree, State};
use crate::model::program::{Expr, GameLogic, ModifierId, Name, VertexId};
use crate::verify::analysis::{Coverage, Endings, Event, Goal};

/// The search for a win stops once it has found this many states.
const MAX_DIRECTED_STATES: usize = 100_000;
const RANDOM_PLAYS: usize = 200;
const MAX_MOVES_PER_PLAY: usize = 500;

/// Some of a game's reachable states, each with a play that leads to it.
pub(super) struct Sample<'a> {
    machine: &'a Interpreter,
    tree: SearchTree,
}

/// A state that the search for a win has yet to expand. The greatest goes first, which is the one
/// with the highest score, and among equals the one that was found first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// How many of the conditions for a win hold in the state.
    score: usize,
    node: Reverse<NodeId>,
}

/// The value of one variable, as seen at one vertex in a state with one score. A state is novel if
/// it has a feature that no earlier state had.
#[derive(PartialEq, Eq, Hash)]
struct Feature {
    score: usize,
    vertex: VertexId,
    /// The index of the variable in the layout.
    variable: usize,
    /// The variable's bits, which are 0 for its starting value.
    code: u64,
}

impl<'a> Sample<'a> {
    pub(super) fn new(machine: &'a Interpreter, endings: &Endings) -> Self {
        let mut sample = Self {
            machine,
            tree: SearchTree::new(machine.start(), machine.start()),
        };
        sample.search_for_a_win(&endings.wins);
        sample.play_at_random();
        sample
    }

    fn add(&mut self, state: State, from: NodeId, link: ModifierId) -> NodeId {
        self.tree.insert(state.clone(), state, Edge { from, link })
    }

    /// Runs a best-first width search. It keeps a state only if some variable has a value that is
    /// new at the state's vertex, and prefers states that meet more of the conditions for a win.
    fn search_for_a_win(&mut self, wins: &[VertexId]) {
        let machine = self.machine;
        let conditions = conditions_for_a_win(machine.logic(), wins);
        let mut seen_features = FxHashSet::default();
        let mut queue = BinaryHeap::from([Candidate {
            score: 0,
            node: Reverse(NodeId::ROOT),
        }]);
        while self.tree.len() < MAX_DIRECTED_STATES
            && let Some(candidate) = queue.pop()
        {
            let Reverse(from) = candidate.node;
            for (link, next) in machine.successors(&self.tree[from]) {
                let score = conditions
                    .iter()
                    .filter(|condition| machine.holds(condition, &next))
                    .count();
                if self.record_features(&next, score, &mut seen_features) {
                    let node = Reverse(self.add(next, from, link.modifier));
                    queue.push(Candidate { score, node });
                }
            }
        }
    }

    /// Adds all of a state's features to `seen`, and tells whether any of them was new.
    fn record_features(&self, state: &State, score: usize, seen: &mut FxHashSet<Feature>) -> bool {
        let feature = |variable, code| Feature {
            score,
            vertex: state.vertex,
            variable,
            code,
        };
        // Starting values are not features, so a code of 0 is free to stand for the vertex itself.
        let mut is_novel = seen.insert(feature(0, 0));
        for (variable, (_, field)) in self.machine.layout().fields().enumerate() {
            let code = field.read(state.row());
            if code != 0 {
                is_novel |= seen.insert(feature(variable, code));
            }
        }
        is_novel
    }

    /// Follows random links, from states that are picked at random among those found so far.
    fn play_at_random(&mut self) {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..RANDOM_PLAYS {
            let mut node = NodeId(random_index(&mut rng, self.tree.len()));
            for _ in 0..MAX_MOVES_PER_PLAY {
                let mut successors: Vec<_> = self.machine.successors(&self.tree[node]).collect();
                if successors.is_empty() {
                    break;
                }
                let choice = random_index(&mut rng, successors.len());
                let (link, next) = successors.swap_remove(choice);
                node = self.add(next, node, link.modifier);
            }
        }
    }

    /// Describes a search that an obstacle stopped, and blames the variables that take the most
    /// values in this sample.
    pub(super) fn describe_cutoff(&self, obstacle: Obstacle) -> Cutoff {
        let mut sizes: Vec<(&Name, f64)> = self.value_counts().into_iter().collect();
        sizes.retain(|&(_, size)| size > 1.0);
        sizes.sort_by(|(_, left), (_, right)| right.total_cmp(left));
        // Beside a number with a thousand values, a property is not worth naming.
        let min_size = sizes.first().map_or(0.0, |&(_, largest)| largest.sqrt());
        let blame = sizes
            .into_iter()
            .take_while(|&(_, size)| size >= min_size)
            .map(|(name, _)| variable_in_words(name, Quoting::Plain))
            .collect();
        Cutoff { obstacle, blame }
    }

    /// How many values each property, number and item takes in this sample. The count of an item is
    /// the product of the counts of its numbers.
    fn value_counts(&self) -> BTreeMap<&Name, f64> {
        let mut counts = BTreeMap::new();
        for (variable, field) in self.machine.layout().fields() {
            let rows = self.tree.states().map(State::row);
            let values: FxHashSet<u64> = rows.map(|row| field.read(row)).collect();
            *counts.entry(variable.name().written()).or_insert(1.0) *= values.len() as f64;
        }
        counts
    }

    /// The rows of the sampled states, for each vertex.
    fn rows_by_vertex(&self) -> Vec<Vec<&[u64]>> {
        let mut rows = vec![Vec::new(); self.machine.logic().ids().len()];
        for state in self.tree.states() {
            rows[state.vertex.0].push(state.row());
        }
        rows
    }

    fn route(&self, goals: &[Goal]) -> Option<Witness> {
        let is_goal = |state: &State| {
            goals.iter().any(|&Goal { vertex, event }| {
                vertex == state.vertex && event.happens(self.machine.code(vertex), state.row())
            })
        };
        let goal = self.tree.find(is_goal)?;
        let links = self.tree.route_to(goal);
        Some(Shortener::new(self.machine).shorten(&links, goals, &is_goal))
    }
}

/// The distinct conditions in the guards of all links that lead to a win.
fn conditions_for_a_win(logic: &GameLogic, wins: &[VertexId]) -> Vec<Expr> {
    let mut conditions = Vec::new();
    for vertex in logic.ids() {
        for (link, _, target) in logic[vertex].links() {
            let target = logic.target(vertex, target);
            if !target.is_some_and(|target| wins.contains(&target)) {
                continue;
            }
            for condition in &logic[vertex][link].guard {
                let test = Expr::in_order_tried(std::slice::from_ref(condition));
                if !conditions.contains(&test) {
                    conditions.push(test);
                }
            }
        }
    }
    conditions
}

/// Picks an index below `len`. It draws a `u32`, because drawing a `usize` would give other results
/// on a 32-bit computer.
fn random_index(rng: &mut fastrand::Rng, len: usize) -> usize {
    rng.u32(..len as u32) as usize
}

/// The engine of an incomplete search. It answers from a sample, and from all that the symbolic
/// engine had found when it stopped.
pub(super) struct PartialEngine<'a> {
    pub(super) sample: &'a Sample<'a>,
    pub(super) symbolic: Option<&'a dyn Engine>,
    pub(super) cutoff: Cutoff,
}

impl Engine for PartialEngine<'_> {
    fn cutoff(&self) -> Option<Cutoff> {
        Some(self.cutoff.clone())
    }

    fn coverage(&self, questions: Questions<'_>) -> Coverage {
        let machine = self.sample.machine;
        let symbolic_coverage = match self.symbolic {
            Some(symbolic) => symbolic.coverage(questions),
            None => Coverage::default(),
        };
        let mut by_vertex = Vec::new();
        for (vertex, rows) in machine.logic().ids().zip(self.sample.rows_by_vertex()) {
            let code = machine.code(vertex);
            let mut events = Event::find_in_rows(code, rows.into_iter(), questions(vertex));
            events.extend(symbolic_coverage.events_at(vertex));
            by_vertex.push(events);
        }
        by_vertex.into_iter().collect()
    }

    fn traps(&self) -> Result<BTreeSet<Move>, Cutoff> {
        Err(self.cutoff.clone())
    }

    fn route(&self, goals: &[Goal]) -> Option<Witness> {
        if let Some(route) = self.sample.route(goals) {
            return Some(route);
        }
        self.symbolic?.route(goals)
    }

    fn winnable_prefix_len(&self, _: &[Move]) -> usize {
        0
    }

    fn values(&self, _: VertexId, _: &Expr) -> BTreeSet<i64> {
        BTreeSet::new()
    }
}
