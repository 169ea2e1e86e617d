//! One round of backward searches, which allows the same effort to each open question.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::ledger::{Answer, Ledger, formula_of};
use crate::model::machine::State;
use crate::support::progress::{Deadline, Progress};
use crate::verify::analysis::{Event, Goal};
use crate::verify::backward::{GoalStates, Plays, Prover, Sketch};
use crate::verify::diagrams::{Bounded, Halt};

/// One search may use this share of the remaining time, so that others get their turn.
const SHARE_PER_SEARCH: f64 = 0.5;

pub(super) struct Round<'a> {
    pub(super) sketch: &'a Sketch,
    pub(super) prover: &'a mut Prover,
    pub(super) plays: &'a mut Plays,
    pub(super) ledger: &'a mut Ledger,
    /// The states of each trap and endless loop that is in question.
    pub(super) derived: &'a BTreeMap<Goal, GoalStates>,
    pub(super) deadline: &'a Deadline,
    pub(super) effort: u64,
    /// What has stopped each search that failed.
    pub(super) halts: Vec<Halt>,
}

struct Question {
    goal: Goal,
    states: GoalStates,
}

impl Round<'_> {
    /// Takes the questions in the order of the story. What is ruled out early then need not be
    /// searched through again.
    pub(super) fn run(&mut self, max_failures: usize) {
        let mut goals: Vec<Goal> = self.ledger.pending().iter().copied().collect();
        goals.sort_by_key(|goal| self.sketch.position(goal.vertex));

        // Faults and traps come in hundreds, and mostly cannot happen. One search rules out all
        // those that depend on the same variables.
        let mut batches: IndexMap<Vec<usize>, Vec<Question>> = IndexMap::new();
        for goal in goals {
            if self.must_stop(max_failures) {
                return;
            }
            let Some(question) = self.prepare(goal) else {
                continue;
            };
            if matches!(
                goal.event,
                Event::Fault(_) | Event::Trap(_) | Event::Endless
            ) {
                let key = self.prover.variables_key(&question.states);
                batches.entry(key).or_default().push(question);
            } else {
                self.decide(vec![question]);
            }
        }
        for batch in batches.into_values() {
            if self.must_stop(max_failures) {
                return;
            }
            self.decide(batch);
        }
    }

    fn must_stop(&mut self, max_failures: usize) -> bool {
        if self.ledger.pending().is_empty() || self.halts.len() >= max_failures {
            return true;
        }
        if self.deadline.is_cancelled() {
            self.halts.push(Halt::Cancelled);
            return true;
        }
        false
    }

    /// Gives `None` if the goal needs no search, or if its states cannot be worked out.
    fn prepare(&mut self, goal: Goal) -> Option<Question> {
        if !self.ledger.pending().contains(&goal) {
            return None;
        }
        if self.ledger.is_never_reached(goal.vertex) {
            self.ledger.record(goal, Answer::Never);
            return None;
        }
        let logic = &self.sketch.machine.logic()[goal.vertex];
        let Some(formula) = formula_of(logic, goal.event) else {
            let states = self.derived.get(&goal)?.clone();
            return Some(Question { goal, states });
        };
        let compile = |prover: &mut Prover| prover.states_with(goal.vertex, &formula);
        match self.prover.with_effort(self.effort, compile) {
            Ok(states) => Some(Question { goal, states }),
            Err(halt) => {
                self.halts.push(halt);
                None
            }
        }
    }

    fn decide(&mut self, mut batch: Vec<Question>) {
        loop {
            batch.retain(|question| self.ledger.pending().contains(&question.goal));
            if batch.is_empty() {
                return;
            }
            if let Err(halt) = self.search(&batch) {
                self.halts.push(halt);
                return;
            }
        }
    }

    /// Answers at least one question of a batch.
    fn search(&mut self, batch: &[Question]) -> Bounded<()> {
        let goals: Vec<GoalStates> = batch.iter().map(|it| it.states.clone()).collect();
        let effort = self.effort;
        let mut observer = |state: &State, play| self.ledger.observe(state, play);
        let find = |prover: &mut Prover| prover.find(&goals, effort, self.plays, &mut observer);
        let found = self
            .deadline
            .with_share(SHARE_PER_SEARCH, || self.prover.with_effort(effort, find))?;

        for question in batch {
            match &found {
                Some((state, play)) if self.prover.contains(&question.states, state) => {
                    self.ledger.record(question.goal, Answer::Happens(*play));
                }
                Some(_) => {}
                None => self.rule_out(question.goal),
            }
        }
        Ok(())
    }

    fn rule_out(&mut self, goal: Goal) {
        self.ledger.record(goal, Answer::Never);
        match goal.event {
            Event::Arrival => self.prover.close_vertex(goal.vertex),
            Event::Applies(link) | Event::Offered(link) => {
                self.prover.close_link(goal.vertex, link)
            }
            _ => {}
        }
    }
}
