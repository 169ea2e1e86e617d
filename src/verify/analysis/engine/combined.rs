//! Answers from the states that a symbolic search had found when it stopped, and leaves the rest to
//! the backward engine.

use super::{Cutoff, Engine, Highest, Questions, Traps, Witness};
use crate::model::machine::Move;
use crate::model::program::{Expr, VertexId};
use crate::support::progress::{Deadline, Progress};
use crate::verify::analysis::{Coverage, Event, Goal};

/// The sets of an unfinished search are large, so they get only this share of the remaining time.
const PARTIAL_SHARE: f64 = 0.1;

pub(super) struct Combined<'a> {
    /// What this engine finds does happen, but it cannot rule anything out.
    pub(super) partial: &'a dyn Engine,
    pub(super) backward: &'a dyn Engine,
    pub(super) deadline: &'a Deadline,
}

/// Whether one state shows an event, whatever states follow it.
fn shows_in_one_state(event: Event) -> bool {
    !matches!(event, Event::Trap(_) | Event::Endless)
}

impl Engine for Combined<'_> {
    fn cutoff(&self) -> Option<Cutoff> {
        self.backward.cutoff()
    }

    fn coverage(&self, questions: Questions<'_>) -> Coverage {
        let while_time_lasts = |vertex| {
            let mut events = questions(vertex);
            events.retain(|&event| shows_in_one_state(event));
            // An arrival costs next to nothing, and may be that at a win.
            if self.deadline.is_cancelled() {
                events.retain(|&event| event == Event::Arrival);
            }
            events
        };
        let seen = self
            .deadline
            .with_share(PARTIAL_SHARE, || self.partial.coverage(&while_time_lasts));
        let rest = self.backward.coverage(&|vertex| {
            let mut events = questions(vertex);
            events.retain(|&event| !seen.has(vertex, event));
            events
        });
        rest.with_events_of(&seen)
    }

    fn traps(&self) -> Traps {
        self.backward.traps()
    }

    fn route(&self, goals: &[Goal]) -> Option<Witness> {
        if goals.iter().all(|goal| shows_in_one_state(goal.event))
            && let Some(witness) = self.partial.route(goals)
        {
            return Some(witness);
        }
        self.backward.route(goals)
    }

    fn route_where(&self, vertexes: &[VertexId], condition: &Expr) -> Option<Witness> {
        let witness = self.partial.route_where(vertexes, condition);
        witness.or_else(|| self.backward.route_where(vertexes, condition))
    }

    fn winnable_prefix_len(&self, moves: &[Move]) -> usize {
        self.backward.winnable_prefix_len(moves)
    }

    fn highest(&self, vertexes: &[VertexId], expr: &Expr) -> Highest {
        let mut highest = self.backward.highest(vertexes, expr);
        if !highest.is_proved {
            highest.value = highest
                .value
                .max(self.partial.highest(vertexes, expr).value);
        }
        highest
    }
}
