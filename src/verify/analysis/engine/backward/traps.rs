//! Finds the links that leave a player unable to win.

use super::diligence::Persistence;
use super::ledger::{Answer, Wanted};
use super::session::{Session, prover_in};
use crate::model::machine::{Move, State};
use crate::support::progress::{Progress, Stage};
use crate::verify::analysis::engine::Traps;
use crate::verify::analysis::{Event, Goal};
use crate::verify::backward::{Prover, Winnability};
use crate::verify::diagrams::Bounded;

/// Each of the two steps that work out winnability may use this share of the remaining time.
const SHARE_PER_STEP: f64 = 0.5;

fn goal_of(trap: Move) -> Goal {
    Goal::new(trap.vertex, Event::Trap(trap.link))
}

impl Session {
    pub(super) fn traps(&mut self, persistence: Persistence) -> Traps {
        let mut traps = Traps {
            undecided: self.sketch.possible_traps(),
            ..Traps::default()
        };
        if traps.undecided.is_empty() {
            return traps;
        }
        if let Err(halt) = self.work_out_winnability(persistence) {
            self.note_failure(Some(halt));
        }
        let Some(winnability) = &self.winnability else {
            return traps;
        };

        traps.undecided = winnability.unexamined.clone();
        let suspects: Vec<Move> = winnability.suspects.keys().copied().collect();
        for (&suspect, states) in &winnability.suspects {
            self.derived.insert(goal_of(suspect), states.clone());
        }
        let goals: Vec<Goal> = suspects.iter().copied().map(goal_of).collect();
        self.settle(&goals, Wanted::All, persistence);
        for suspect in suspects {
            match self.ledger.answer(goal_of(suspect)) {
                Answer::Happens(_) => traps.found.insert(suspect),
                Answer::Never => continue,
                Answer::Open | Answer::GivenUp => traps.undecided.insert(suspect),
            };
        }
        traps
            .undecided
            .retain(|link| !self.ledger.is_never_reached(link.vertex));
        traps
    }

    /// This is tried only once. After a halt, the winnability of the later vertexes may be known.
    fn work_out_winnability(&mut self, persistence: Persistence) -> Bounded<()> {
        let efforts = persistence.efforts(self.sketch.link_count());
        let Some(&effort) = efforts.last() else {
            self.note_failure(None);
            return Ok(());
        };
        if self.winnability.is_some() {
            return Ok(());
        }
        let deadline = &*self.problem.deadline;
        let liveness = &*self.problem.liveness;
        let endings = &self.problem.endings;
        deadline.begin(Stage::Proving, None);

        let work_out = |prover: &mut Prover| {
            let mut winnability = deadline.with_share(SHARE_PER_STEP, || {
                Winnability::of_winnable_states(prover, liveness, &endings.wins, effort)
            });
            deadline.with_share(SHARE_PER_STEP, || {
                winnability.find_suspects(prover, liveness, &endings.losses, effort);
            });
            winnability
        };
        let prover = prover_in(&mut self.prover, &self.problem, &self.sketch)?;
        let winnability = self.winnability.insert(prover.enter(work_out));
        winnability.halt.map_or(Ok(()), Err)
    }

    /// Whether the game can be won from each of these states, if that is quick to tell.
    pub(super) fn are_winnable(&mut self, states: &[State]) -> Option<Vec<bool>> {
        // A failure leaves some of the states unknown, which shows below.
        self.work_out_winnability(Persistence::Quick).ok();
        let winnability = self.winnability.as_ref()?;
        let prover = self.prover.as_ref()?.as_ref().ok()?;
        let is_winnable = |state| winnability.is_winnable(prover, state);
        states.iter().map(is_winnable).collect()
    }
}
