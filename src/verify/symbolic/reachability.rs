//! The set of all states that a player can reach.

use oxidd::BooleanFunction;

use super::diagrams::{Bounded, Halt, Set};
use super::model::Model;
use super::schedule::Schedule;
use super::transitions::Transitions;
use crate::model::program::VertexId;

/// A search that can be paused. All that it has found so far can be reached.
pub(crate) struct Reachability {
    pub(super) transitions: Transitions,
    schedule: Schedule,
    /// The set as it grew, each time with the transition that made it grow. Routes are read from this.
    pub(super) history: Vec<(Set, Option<usize>)>,
    pub(crate) model: Model,
}

impl Reachability {
    pub(crate) fn new(model: Model) -> Bounded<Self> {
        let (transitions, first) = model.enter(|| -> Bounded<_> {
            let transitions = Transitions::new(&model)?;
            let first = transitions.walks.image(
                &model
                    .encoding
                    .of_point(&model.point(&model.machine.start()))?,
            )?;
            Ok((transitions, first))
        })?;
        let schedule = Schedule::new(&transitions);
        Ok(Self {
            transitions,
            schedule,
            history: vec![(first, None)],
            model,
        })
    }

    pub(crate) fn found(&self) -> &Set {
        &self.history[self.history.len() - 1].0
    }

    /// Searches until it is complete, or until its effort so far has passed a limit or it has reached `goal`.
    pub(crate) fn run(&mut self, most_effort: u64, goal: Option<VertexId>) -> Bounded<()> {
        let Self {
            transitions,
            schedule,
            history,
            model,
        } = self;
        model.encoding.store.allow_effort(most_effort);
        let outcome = model.enter(|| {
            while let Some(turn) = schedule.next() {
                model.encoding.store.checkpoint()?;
                let found = &history[history.len() - 1].0;
                if goal.is_some_and(|goal| model.at(found, goal).satisfiable()) {
                    return Err(Halt::Effort);
                }
                let more = transitions.forward(model, turn, found)?;
                schedule.report(more != *found);
                if more != *found {
                    history.push((more, Some(turn.transition)));
                }
            }
            Ok(())
        });
        // What was found must still be examined, which takes effort and room.
        model.encoding.store.allow_effort(u64::MAX);
        outcome.inspect_err(|_| model.make_room())
    }

    pub(crate) fn has_reached(&self, vertex: VertexId) -> bool {
        self.model.at(self.found(), vertex).satisfiable()
    }
}
