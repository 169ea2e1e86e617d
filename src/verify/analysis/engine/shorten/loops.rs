//! Shortens a play by cutting out the stretches that come back to the vertex where they began.

use rustc_hash::FxHashMap;

use crate::model::machine::{Interpreter, Move, State};
use crate::model::program::ModifierId;

/// Cuts out each loop without which the play still leads to a goal, and ends the play at the first
/// goal on its way. It gives up looking for loops after `max_work`.
pub(super) fn cut_loops(
    machine: &Interpreter,
    mut links: Vec<ModifierId>,
    is_goal: &dyn Fn(&State) -> bool,
    max_work: u64,
) -> Vec<Move> {
    let states = machine.states_along(machine.start(), &links);
    let first_goal = states.iter().position(is_goal);
    links.truncate(first_goal.expect("the play leads to a goal"));
    let mut cutter = LoopCutter {
        machine,
        is_goal,
        links,
        states,
        work_left: max_work,
    };
    // A cut can make an earlier loop needless, so passes go on until one cuts nothing.
    while cutter.make_pass() {}

    let vertexes = cutter.states.iter().map(|state| state.vertex);
    vertexes
        .zip(cutter.links)
        .map(|(vertex, link)| Move { vertex, link })
        .collect()
}

struct LoopCutter<'a> {
    machine: &'a Interpreter,
    is_goal: &'a dyn Fn(&State) -> bool,
    links: Vec<ModifierId>,
    /// The state before each link, and then the goal. Any states after the goal are unused.
    states: Vec<State>,
    work_left: u64,
}

impl LoopCutter<'_> {
    /// Goes through the play once, and tells whether it cut anything.
    fn make_pass(&mut self) -> bool {
        // A cut only moves states forward, so no vertex comes later than this says.
        let mut last_visits = FxHashMap::default();
        for (index, state) in self.states.iter().enumerate() {
            last_visits.insert(state.vertex, index);
        }
        let mut has_cut = false;
        let mut start = 0;
        while start < self.links.len() && self.work_left > 0 {
            let last_end = last_visits[&self.states[start].vertex].min(self.links.len());
            if self.cut_longest_loop(start, last_end) {
                has_cut = true;
            } else {
                start += 1;
            }
        }
        has_cut
    }

    /// Cuts the longest needless loop from `start` to no further than `last_end`, and tells whether
    /// there was one.
    fn cut_longest_loop(&mut self, start: usize, last_end: usize) -> bool {
        for end in (start + 1..=last_end).rev() {
            if self.states[end].vertex != self.states[start].vertex {
                continue;
            }
            let later_states = self
                .machine
                .states_along(self.states[start].clone(), &self.links[end..]);
            self.work_left = self.work_left.saturating_sub(later_states.len() as u64 + 1);
            if let Some(moves_to_goal) = later_states.iter().position(self.is_goal) {
                self.links.truncate(end + moves_to_goal);
                self.links.drain(start..end);
                self.states.splice(start.., later_states);
                return true;
            }
            if self.work_left == 0 {
                break;
            }
        }
        false
    }
}
