//! Finds the set of all states that a player can reach.

use oxidd::BooleanFunction;

use super::model::Model;
use super::schedule::Schedule;
use super::transitions::Transitions;
use crate::model::program::VertexId;
use crate::verify::diagrams::{Bounded, Halt, Set};

/// A search that can be paused. Every state that it has found so far can be reached.
pub(crate) struct Reachability {
    pub(super) transitions: Transitions,
    schedule: Schedule,
    /// The set of found states each time that it grew. Routes are read from this.
    pub(super) history: Vec<Snapshot>,
    pub(crate) model: Model,
}

/// All the states that a search had found at one moment.
pub(super) struct Snapshot {
    pub(super) found: Set,
    /// The index of the transition that made the set grow. The first snapshot has `None`, and holds
    /// the states that can be walked to from the start.
    pub(super) transition: Option<usize>,
}

impl Reachability {
    pub(crate) fn new(model: Model) -> Bounded<Self> {
        let transitions = model.enter(|| Transitions::new(&model))?;
        let found = model.enter(|| {
            let start = model.region_state(&model.machine.start());
            transitions.walks.image(&model.encoding.singleton(&start)?)
        })?;
        Ok(Self {
            schedule: Schedule::new(&transitions),
            transitions,
            history: vec![Snapshot {
                found,
                transition: None,
            }],
            model,
        })
    }

    /// The states found so far.
    pub(crate) fn found(&self) -> &Set {
        latest(&self.history)
    }

    /// Searches until the set is complete. The search pauses with [`Halt::Effort`] once its total
    /// effort has passed `max_effort`, or once it has reached `goal`.
    pub(crate) fn run(&mut self, max_effort: u64, goal: Option<VertexId>) -> Bounded<()> {
        let model = &self.model;
        model.encoding.store.allow_effort(max_effort);
        let outcome = model.enter(|| {
            while let Some(turn) = self.schedule.next_turn() {
                model.encoding.store.checkpoint()?;
                let found = latest(&self.history);
                if goal.is_some_and(|goal| model.at(found, goal).satisfiable()) {
                    return Err(Halt::Effort);
                }
                let grown = self.transitions.forward(model, turn, found)?;
                if grown == *found {
                    self.schedule.note_settled();
                    continue;
                }
                self.schedule.note_growth();
                self.history.push(Snapshot {
                    found: grown,
                    transition: Some(turn.transition),
                });
            }
            Ok(())
        });
        // The states that were found must still be examined, which takes effort and room.
        model.encoding.store.allow_effort(u64::MAX);
        if outcome.is_err() {
            model.collect_garbage();
        }
        outcome
    }

    pub(crate) fn has_reached(&self, vertex: VertexId) -> bool {
        self.model.at(self.found(), vertex).satisfiable()
    }
}

fn latest(history: &[Snapshot]) -> &Set {
    &history[history.len() - 1].found
}
