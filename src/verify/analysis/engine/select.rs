//! Chooses an engine for a game, and searches with it within the limits.
//!
//! | Shape | First | Then | Last |
//! |---|---|---|---|
//! | Long story | List a handful of states | Backward | |
//! | Story | List a few states | Backward | List as many as fit |
//! | Puzzle | List a few states, and try sets briefly | Backward | List as many as fit |
//! | World | List a few states, and try sets briefly | List as many as fit, and then sets | Backward |
//! | Irregular | List many states, and try sets briefly | List as many as fit, and then sets | Backward |
//!
//! The first step is tried on the whole game, and again on its slice. It is limited by counts of
//! states and of work, and not by time, so it ends in the same way on every run.

use std::time::Duration;

use super::backward::{Backward, Diligence};
use super::forward::{AllStates, Forward};
use super::search::{Found, Search};
use super::shape::{Shape, handful_of_states, most_states};
use super::{EngineKind, Need, Problem};
use crate::model::program::VertexId;
use crate::support::progress::{Progress, Stage};
use crate::verify::explore::Explorer;

/// Listing this many states takes no time to speak of.
const FEW_STATES: u64 = 100_000;
/// Up to here the explicit engine is quick enough, and is preferred for its shortest routes.
const MANY_STATES: u64 = 2_000_000;
/// Up to here the explicit engine takes a few seconds, and is tried before any long search.
const COUNTED_STATES: u64 = 5_000_000;
/// States are numbered in 32 bits.
const MAX_STATES: u64 = 2_000_000_000;
/// This is about two seconds of the symbolic engine's work.
const BRIEF_EFFORT: u64 = 10_000_000;

/// The backward engine gets this share of the time if the explicit engine might still succeed.
const BACKWARD_SHARE: f64 = 0.4;
/// The forward engines get this share of the time if the backward engine comes after them.
const FORWARD_SHARE: f64 = 0.85;
/// After the forward engines have failed, plays may go on for this long past the limit.
const OVERTIME: Duration = Duration::from_millis(700);

struct Selection<'a> {
    problem: &'a Problem,
    need: Need,
    forward: Forward<'a>,
}

impl Search {
    pub(crate) fn run(
        problem: Problem,
        explorer: &dyn Explorer,
        mut engine: EngineKind,
        need: Need,
    ) -> Self {
        // A game with no start has an error, and no states.
        if problem.game.program.start.is_none() {
            engine = EngineKind::Explicit;
        }
        let mut selection = Selection {
            problem: &problem,
            need,
            forward: Forward::new(problem.clone(), explorer),
        };
        if let Need::Size(max_pages) = need {
            selection.forward.exceeds = max_pages;
        }
        let found = match engine {
            EngineKind::Auto => selection.by_shape(Shape::of(&problem)),
            EngineKind::Explicit => selection.only_explicit(),
            EngineKind::Symbolic => selection.only_symbolic(),
            EngineKind::Backward => Found::Backward(selection.backward()),
        };
        problem.deadline.begin(Stage::Analysing, None);
        let Forward {
            set_aside, exceeds, ..
        } = selection.forward;
        Self::new(problem, found, set_aside, exceeds)
    }
}

impl Selection<'_> {
    fn by_shape(&mut self, shape: Shape) -> Found {
        let mut states = self.try_briefly(shape);
        if states.is_none() && !self.is_satisfied() && self.switch_to_slice() {
            states = self.try_briefly(shape);
        }
        if let Some(states) = states {
            return Found::All(states);
        }
        match shape {
            Shape::LongStory => Found::Backward(self.backward()),
            Shape::Story | Shape::Puzzle => self.backward_then_explicit(),
            Shape::World | Shape::Irregular => self.forward_then_backward(),
        }
    }

    fn try_briefly(&mut self, shape: Shape) -> Option<AllStates> {
        let preferred = self.preferred_states();
        let is_for_counts = matches!(self.need, Need::Counts(_));
        let first_limit = match shape {
            // Pages that have been built are quick to count, whatever the shape.
            _ if is_for_counts && self.forward.has_list_at_hand(preferred) => preferred,
            Shape::LongStory => {
                let handful = handful_of_states(&self.forward.liveness().logic)?;
                return self.forward.list(handful);
            }
            Shape::Story => return self.forward.list(self.story_states()),
            Shape::Irregular => preferred.max(self.affordable_states()),
            _ if self.forward.has_list_at_hand(preferred) => preferred,
            _ if most_states(self.forward.liveness()) <= preferred as f64 => preferred,
            _ => FEW_STATES,
        };
        if let Some(states) = self.forward.list(first_limit) {
            return Some(states);
        }
        match self.forward.find_sets(BRIEF_EFFORT, None) {
            // The sets have been counted, so this gives up at once if there are too many.
            Some(sets) => self.forward.list(preferred).or(Some(sets)),
            None if shape == Shape::Puzzle => self.forward.list(self.story_states()),
            None => self.forward.list(self.affordable_states()),
        }
    }

    /// A game with up to so many states gets the explicit engine, even if its sets have been found.
    fn preferred_states(&self) -> u64 {
        match self.need {
            Need::Counts(max_pages) => max_pages.max(COUNTED_STATES),
            Need::Size(_) => FEW_STATES,
            _ => MANY_STATES,
        }
    }

    /// So many states are listed before any long search.
    fn affordable_states(&self) -> u64 {
        match self.need {
            Need::Size(max_pages) => 2 * max_pages,
            _ => COUNTED_STATES,
        }
    }

    /// So many states are listed before the backward engine is tried, which gives no counts.
    fn story_states(&self) -> u64 {
        match self.need {
            Need::Counts(_) | Need::Size(_) => MANY_STATES,
            _ => FEW_STATES,
        }
    }

    fn switch_to_slice(&mut self) -> bool {
        let wants_counts = matches!(self.need, Need::Counts(_) | Need::Size(_));
        !wants_counts && self.forward.switch_to_slice()
    }

    fn goal(&self) -> Option<VertexId> {
        match self.need {
            Need::Route(goal) => Some(goal),
            _ => None,
        }
    }

    /// Whether an unfinished symbolic search has come as far as it needs to.
    fn is_satisfied(&self) -> bool {
        self.goal()
            .is_some_and(|goal| self.forward.has_reached(goal))
    }

    fn backward(&self) -> Box<Backward> {
        Box::new(Backward::new(self.problem, Diligence::for_need(self.need)))
    }

    fn backward_then_explicit(&mut self) -> Found {
        // The diagrams' memory is freed for the other engines.
        self.forward.paused = None;
        let backward = self.backward();
        if self.need != Need::Findings {
            return Found::Backward(backward);
        }
        let deadline = &self.problem.deadline;
        if deadline.with_share(BACKWARD_SHARE, || backward.decides_all_findings()) {
            return Found::Backward(backward);
        }
        match deadline.with_share(FORWARD_SHARE, || self.forward.list(MAX_STATES)) {
            Some(states) => Found::All(states),
            None => Found::Backward(backward),
        }
    }

    fn forward_then_backward(&mut self) -> Found {
        let is_in_haste = matches!(self.need, Need::Counts(_) | Need::Size(_));
        if is_in_haste || self.is_satisfied() {
            return self.unfinished(Diligence::PLAYS_ONLY);
        }
        let goal = self.goal();
        let states = self.problem.deadline.with_share(FORWARD_SHARE, || {
            let listed = self.forward.list(MAX_STATES);
            listed.or_else(|| self.forward.find_sets(u64::MAX, goal))
        });
        match states {
            Some(states) => Found::All(states),
            None if self.is_satisfied() => self.unfinished(Diligence::PLAYS_ONLY),
            None => self.unfinished(Diligence::for_need(self.need)),
        }
    }

    fn only_explicit(&mut self) -> Found {
        let mut states = self.forward.list(COUNTED_STATES);
        if states.is_none() {
            self.switch_to_slice();
            states = self.forward.list(MAX_STATES);
        }
        match states {
            Some(states) => Found::All(states),
            None => self.unfinished(Diligence::PLAYS_ONLY),
        }
    }

    fn only_symbolic(&mut self) -> Found {
        let mut states = self.forward.find_sets(BRIEF_EFFORT, None);
        if states.is_none() && !self.is_satisfied() {
            self.switch_to_slice();
            states = self.forward.find_sets(u64::MAX, self.goal());
        }
        match states {
            Some(states) => Found::All(states),
            None => self.unfinished(Diligence::PLAYS_ONLY),
        }
    }

    /// Leaves to the backward engine all that the forward engines have not found.
    fn unfinished(&mut self, diligence: Diligence) -> Found {
        self.problem.deadline.extend(OVERTIME);
        let failure = self.forward.failure.expect("a forward engine has failed");
        Found::Unfinished {
            sets: self.forward.paused.take(),
            failure,
            backward: Box::new(Backward::after(self.problem, diligence, failure.obstacle)),
        }
    }
}
