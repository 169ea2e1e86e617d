//! Looks for a win by best-first width search, which suits a world of items and puzzles. Random
//! plays seldom do twenty things in the right order.
//!
//! The search keeps a state only if some variable has a value that is new at the state's vertex, and
//! prefers states that meet more of the conditions for a win.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::plays::{Observation, Observer, Plays};
use crate::model::machine::{Interpreter, State};
use crate::model::program::{Expr, GameLogic, VertexId};
use crate::support::progress::Progress;

/// The search stops once it has kept this many states.
const MAX_STATES: usize = 100_000;

/// A state that has yet to be expanded. The greatest goes first, which is the one with the highest
/// score, and among equals the one that was found first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// How many of the conditions for a win hold in the state.
    score: usize,
    index: Reverse<usize>,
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

impl Plays {
    pub(crate) fn search_for_a_win(
        &mut self,
        wins: &[VertexId],
        progress: &dyn Progress,
        observer: Observer<'_>,
    ) {
        let machine = self.machine.clone();
        let conditions = conditions_for_a_win(machine.logic(), wins);
        let mut seen_features = FxHashSet::default();
        let mut found = vec![self.start()];
        let mut queue = BinaryHeap::from([Candidate {
            score: 0,
            index: Reverse(0),
        }]);
        while found.len() < MAX_STATES
            && !progress.is_cancelled()
            && let Some(candidate) = queue.pop()
        {
            let from = found[candidate.index.0].clone();
            for (link, next) in machine.successors(&from.state) {
                let holds = |condition: &&Expr| machine.holds(condition, &next);
                let score = conditions.iter().filter(holds).count();
                if !record_features(&machine, &next, score, &mut seen_features) {
                    continue;
                }
                let reached = self.follow(&from, link).expect("it has a successor");
                self.keep_if_room(&reached);
                let observation = observer(&reached.state, reached.play);
                if observation == Observation::Enough || wins.contains(&next.vertex) {
                    return;
                }
                let index = Reverse(found.len());
                queue.push(Candidate { score, index });
                found.push(reached);
            }
        }
    }
}

/// Adds all of a state's features to `seen`, and tells whether any of them was new.
fn record_features(
    machine: &Interpreter,
    state: &State,
    score: usize,
    seen: &mut FxHashSet<Feature>,
) -> bool {
    let feature = |variable, code| Feature {
        score,
        vertex: state.vertex,
        variable,
        code,
    };
    // Starting values are not features, so a code of 0 is free to stand for the vertex itself.
    let mut is_novel = seen.insert(feature(0, 0));
    for (variable, (_, field)) in machine.layout().fields().enumerate() {
        let code = field.read(state.row());
        if code != 0 {
            is_novel |= seen.insert(feature(variable, code));
        }
    }
    is_novel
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
                let test = condition.to_expr();
                if !conditions.contains(&test) {
                    conditions.push(test);
                }
            }
        }
    }
    conditions
}
