//! Takes the interpreter from a transient state to the next state that has a page.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::chance::{self, Chance, Luck, Roll};
use super::fault::{Fault, FaultSite, RuntimeFault};
use super::interpreter::{Interpreter, State, StepError};
use super::narration::Narration;
use super::open::{compute, holds};
use super::transit::run_to_end;
use super::vertex::Link;
use crate::model::program::{Formula, ModifierId, Rule, Value, VertexId};

/// The seed keeps a loop with chance from ever repeating a state. So a click that has taken this
/// many chance steps, and one more for each vertex, counts as endless.
const MAX_CHANCE_STEPS: usize = 100_000;
/// Nor does a loop repeat a state if it counts its rounds, so a click has this many steps at most.
const MAX_STEPS: usize = 5_000_000;
/// The search for all outcomes of one click looks at no more states than this.
const MAX_OUTCOME_STATES: usize = 100_000;
/// That search tries only the first few outcomes of a draw.
const MAX_DRAWS_TRIED: usize = 20;

/// One of the ways in which the chance steps of a click can fall.
pub(crate) struct Outcome {
    pub(crate) script: Vec<usize>,
    /// The state with a page to which the script leads.
    pub(crate) state: State,
}

/// What luck decides in one transient state.
#[derive(Clone, Copy)]
pub(crate) struct Gamble {
    pub(crate) outcome_count: usize,
    /// If this is false, the outcome changes only what is told, and no script has it.
    pub(crate) is_decisive: bool,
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
        let max_chance_steps = MAX_CHANCE_STEPS + self.logic().ids().len();
        let mut chance_steps = 0;
        let mut steps = 0;
        let script = luck.script;
        let end = run_to_end(Passage { state, script }, |passage| {
            let vertex = passage.state.vertex;
            if !self.logic()[vertex].is_transient {
                return None;
            }
            let mut passage = passage.clone();
            let mut outcome = 0;
            if let Some(gamble) = self.gamble(&passage.state) {
                chance_steps += 1;
                outcome = self.choose(&mut passage, luck, gamble);
                if gamble.is_decisive {
                    let sides = gamble.outcome_count;
                    told.rolls.push(Roll { outcome, sides });
                }
            }
            steps += 1;
            if chance_steps > max_chance_steps || steps > MAX_STEPS {
                failure = Some((vertex, StepError::Endless));
                return None;
            }
            if let Err(error) = self.leave_transient(&mut passage.state, outcome, told) {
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

    /// Tells the text of a transient state, and follows its link.
    fn leave_transient<'a>(
        &'a self,
        state: &mut State,
        outcome: usize,
        told: &mut Narration<'a>,
    ) -> Result<(), StepError> {
        let link = self.way_on(state, outcome)?;
        let prose = self.program.prose(state.vertex);
        self.code(state.vertex)
            .tell_own_text(prose, self.values(state), told);
        *state = self.step_telling(state, link, told)?;
        Ok(())
    }

    /// Gives `None` for a state that leaves nothing to chance.
    pub(crate) fn gamble(&self, state: &State) -> Option<Gamble> {
        let logic = &self.logic()[state.vertex];
        if logic.is_chance() {
            return Some(Gamble {
                outcome_count: self.code(state.vertex).links(state.row()).len(),
                is_decisive: true,
            });
        }
        let decision = logic.decision.as_ref()?;
        let Rule::Draw(_, count) = &decision.rule else {
            return None;
        };
        Some(Gamble {
            outcome_count: self.integer(count, state).max(1) as usize,
            is_decisive: decision.is_decisive,
        })
    }

    fn integer(&self, formula: &Formula, state: &State) -> i64 {
        match compute(formula, &self.values(state)) {
            Ok(Value::Integer(number)) => number,
            _ => 0,
        }
    }

    /// The link by which a player leaves a transient state, with this outcome of its
    /// [gamble](Self::gamble). A draw and a new seed are put into `state`.
    pub(crate) fn way_on(&self, state: &mut State, outcome: usize) -> Result<Link<'_>, StepError> {
        let code = self.code(state.vertex);
        if let Some(fault) = code.fault_on_page(state.row()) {
            return Err(StepError::Fault(fault));
        }
        let mut index = 0;
        match self.logic()[state.vertex]
            .decision
            .as_ref()
            .map(|it| &it.rule)
        {
            None => index = outcome,
            Some(Rule::Test(test)) => index = usize::from(!holds(test, &self.values(state))),
            Some(Rule::Draw(variable, _)) => {
                state.set_open(variable, Value::Integer(outcome as i64));
            }
            Some(Rule::Reseed(seed)) => {
                let seed = chance::seed_from(self.integer(seed, state) as u64);
                self.set_seed(state, seed);
            }
        }
        // Only a number that has left its guessed range can make every guard fail.
        let overflow = || RuntimeFault {
            modifier: ModifierId { group: 0, index: 0 },
            site: FaultSite::Guard,
            fault: Fault::Overflow(None).into(),
        };
        let link = code.links(state.row()).get(index).copied();
        link.ok_or_else(|| StepError::Fault(overflow()))
    }

    fn choose(&self, passage: &mut Passage<'_>, luck: Luck<'_>, gamble: Gamble) -> usize {
        let by_seed = self.choose_by_seed(&mut passage.state, luck, gamble);
        if !gamble.is_decisive {
            return by_seed;
        }
        let Some((&outcome, rest)) = passage.script.split_first() else {
            return by_seed;
        };
        passage.script = rest;
        // A script may come from a route that was printed before the die lost some sides.
        outcome.min(gamble.outcome_count - 1)
    }

    /// The seed moves on even where a script overrules it, so that a play which is repeated from
    /// its own rolls has the same later luck.
    fn choose_by_seed(&self, state: &mut State, luck: Luck<'_>, gamble: Gamble) -> usize {
        if luck.otherwise == Chance::First || (luck.follows_route && !gamble.is_decisive) {
            return 0;
        }
        let seed = chance::next_seed(self.seed(state));
        self.set_seed(state, seed);
        chance::outcome(seed, gamble.outcome_count)
    }

    /// Each state with a page that can come next, with a script that leads to it. Where no chance
    /// step is on the way there is one, or none if the way has an error.
    pub(crate) fn outcomes(&self, state: State) -> Vec<Outcome> {
        self.outcomes_until(state, &[])
    }

    /// As [`Self::outcomes`], but a way also ends at any of `stops`, which are sorted.
    pub(crate) fn outcomes_until(&self, state: State, stops: &[VertexId]) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        let mut visited = FxHashSet::default();
        let mut queue = VecDeque::from([(state, Vec::new())]);
        while let Some((state, script)) = queue.pop_front() {
            let logic = &self.logic()[state.vertex];
            if !logic.is_transient || stops.binary_search(&state.vertex).is_ok() {
                outcomes.push(Outcome { script, state });
                continue;
            }
            if visited.len() > MAX_OUTCOME_STATES || !visited.insert(state.clone()) {
                continue;
            }
            let gamble = self.gamble(&state).filter(|gamble| gamble.is_decisive);
            let mut count = gamble.map_or(1, |gamble| gamble.outcome_count);
            if logic.decision.is_some() {
                count = count.min(MAX_DRAWS_TRIED);
            }
            for outcome in 0..count {
                let mut from = state.clone();
                let link = self.way_on(&mut from, outcome);
                let Ok(next) = link.and_then(|link| self.step(&from, link)) else {
                    continue;
                };
                let mut script = script.clone();
                if gamble.is_some() {
                    script.push(outcome);
                }
                queue.push_back((next, script));
            }
        }
        outcomes
    }
}
