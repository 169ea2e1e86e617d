//! Takes the interpreter from a transient state to the next state that has a page.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::chance::{self, Chance, Luck};
use super::interpreter::{Interpreter, State, StepError};
use super::transit::{Narration, run_to_end};
use crate::model::program::VertexId;

/// The seed keeps a loop with chance from ever repeating a state. So a click that has taken this
/// many chance steps, and one more for each vertex, counts as endless.
const MAX_CHANCE_STEPS: usize = 100_000;
/// The search for all outcomes of one click looks at no more states than this.
const MAX_OUTCOME_STATES: usize = 100_000;

/// One of the ways in which the chance steps of a click can fall.
pub(crate) struct Outcome {
    pub(crate) script: Vec<usize>,
    /// The state with a page to which the script leads.
    pub(crate) state: State,
}

/// A player who is on the way to a page.
#[derive(Clone, PartialEq, Eq)]
struct Passage<'a> {
    state: State,
    /// The outcomes of the luck's script that are still to come.
    script: &'a [usize],
}

impl Interpreter {
    /// Goes on through transient states to the first state that has a page. An error comes with the
    /// vertex at which it happens.
    pub(crate) fn settle<'a>(
        &'a self,
        state: State,
        luck: Luck<'_>,
        told: &mut Narration<'a>,
    ) -> Result<State, (VertexId, StepError)> {
        let mut failure = None;
        let mut chance_steps_left = MAX_CHANCE_STEPS + self.logic().ids().len();
        let script = luck.script;
        let end = run_to_end(Passage { state, script }, |passage| {
            let vertex = passage.state.vertex;
            if !self.logic()[vertex].is_transient {
                return None;
            }
            let mut passage = passage.clone();
            let mut choose = |passage: &mut Passage<'_>, count| {
                chance_steps_left = chance_steps_left.checked_sub(1)?;
                Some(self.choose(passage, luck.otherwise, count))
            };
            if let Err(error) = self.leave_transient(&mut passage, &mut choose, told) {
                failure = Some((vertex, error));
                return None;
            }
            Some(passage)
        });
        if let Some(failure) = failure {
            return Err(failure);
        }
        match end {
            Ok(passage) => Ok(passage.state),
            Err(in_cycle) => Err((in_cycle.state.vertex, StepError::Endless)),
        }
    }

    /// Tells the text of a transient state, and follows one of its links. At a chance step, `choose`
    /// picks among so many links, or gives up.
    fn leave_transient<'a>(
        &'a self,
        passage: &mut Passage<'_>,
        choose: &mut dyn FnMut(&mut Passage<'_>, usize) -> Option<usize>,
        told: &mut Narration<'a>,
    ) -> Result<(), StepError> {
        let vertex = passage.state.vertex;
        let code = self.code(vertex);
        if let Some(fault) = code.fault_on_page(passage.state.row()) {
            return Err(StepError::Fault(fault));
        }
        let mut link = code.pass(self.program.prose(vertex), passage.state.row(), told);
        if self.logic()[vertex].is_chance() {
            let links = code.links(passage.state.row());
            link = links[choose(passage, links.len()).ok_or(StepError::Endless)?];
        }
        passage.state = self.step_telling(&passage.state, link, told)?;
        Ok(())
    }

    fn choose(&self, passage: &mut Passage<'_>, otherwise: Chance, count: usize) -> usize {
        // A script may come from a route that was printed before the die lost some sides.
        if let Some((&outcome, rest)) = passage.script.split_first() {
            passage.script = rest;
            return outcome.min(count - 1);
        }
        if otherwise == Chance::First {
            return 0;
        }
        let seed = chance::next_seed(self.seed(&passage.state));
        self.set_seed(&mut passage.state, seed);
        chance::outcome(seed, count)
    }

    /// Each state with a page that can come next, with a script that leads to it. Where no chance
    /// step is on the way there is one, or none if the way has an error.
    pub(crate) fn outcomes(&self, state: State) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        let mut visited = FxHashSet::default();
        let mut queue = VecDeque::from([(state, Vec::new())]);
        while let Some((state, script)) = queue.pop_front() {
            let logic = &self.logic()[state.vertex];
            if !logic.is_transient {
                outcomes.push(Outcome { script, state });
                continue;
            }
            let code = self.code(state.vertex);
            if visited.len() > MAX_OUTCOME_STATES
                || code.fault_on_page(state.row()).is_some()
                || !visited.insert(state.clone())
            {
                continue;
            }
            let is_chance = logic.is_chance();
            for (index, link) in code.links(state.row()).into_iter().enumerate() {
                let Ok(next) = self.step(&state, link) else {
                    continue;
                };
                let mut script = script.clone();
                if is_chance {
                    script.push(index);
                }
                queue.push_back((next, script));
            }
        }
        outcomes
    }
}
