//! Finds a play to a state in which a condition holds, and by such plays the highest value of an
//! expression.

use super::diligence::Persistence;
use super::session::{Session, prover_in};
use crate::model::machine::{State, evaluate};
use crate::model::program::{Expr, Operator, VertexId};
use crate::support::progress::{Progress, Stage};
use crate::verify::analysis::engine::Highest;
use crate::verify::backward::{Formula, PlayId, Prover};
use crate::verify::diagrams::{Bounded, Halt};

/// The search for one condition may use this share of the remaining time.
const SHARE_PER_CONDITION: f64 = 0.7;

impl Session {
    /// A play whose last state is kept, and has a condition true.
    fn kept_play_where(&self, vertexes: &[VertexId], condition: &Expr) -> Option<PlayId> {
        let mut kept = vertexes.iter().flat_map(|&it| self.plays.states_at(it));
        let (_, play) = kept.find(|(state, _)| self.sketch.machine.holds(condition, state))?;
        Some(play)
    }

    /// Gives `None` if it is proved that there is no such play.
    pub(super) fn play_where(
        &mut self,
        vertexes: &[VertexId],
        condition: &Expr,
        persistence: Persistence,
    ) -> Bounded<Option<PlayId>> {
        self.play_once();
        if let Some(play) = self.kept_play_where(vertexes, condition) {
            return Ok(Some(play));
        }
        let formula = Formula::Holds(condition.clone());
        let mut vertexes = vertexes.to_vec();
        vertexes.retain(|&vertex| !self.sketch.rules_out(vertex, &formula));
        if vertexes.is_empty() {
            return Ok(None);
        }
        let efforts = persistence.efforts(self.sketch.link_count());
        let effort = *efforts.last().ok_or(Halt::Effort)?;

        let deadline = &*self.problem.deadline;
        deadline.begin(Stage::Proving, None);
        let mut observer = |state: &State, play| self.ledger.observe(state, play);
        let find = |prover: &mut Prover| {
            let goals = prover.states_at_each(&vertexes, &formula)?;
            prover.find(&goals, effort, &mut self.plays, &mut observer)
        };
        let prover = prover_in(&mut self.prover, &self.problem, &self.sketch)?;
        let found = deadline.with_share(SHARE_PER_CONDITION, || {
            prover.enter(|prover| prover.with_effort(effort, find))
        })?;
        Ok(found.map(|(_, play)| play))
    }

    pub(super) fn highest(
        &mut self,
        vertexes: &[VertexId],
        expr: &Expr,
        persistence: Persistence,
    ) -> Highest {
        let outcome = self.reach_highest(vertexes, expr, persistence);
        if let Err(halt) = outcome {
            self.note_failure(Some(halt));
        }
        Highest {
            value: self.highest_kept(vertexes, expr),
            is_proved: outcome.is_ok(),
        }
    }

    fn highest_kept(&self, vertexes: &[VertexId], expr: &Expr) -> Option<i64> {
        let machine = &self.sketch.machine;
        let kept = vertexes.iter().flat_map(|&it| self.plays.states_at(it));
        kept.filter_map(|(state, _)| evaluate(expr, &machine.values(state)).ok())
            .max()
    }

    /// Finds plays to ever higher values, until the kept states have the highest.
    ///
    /// It asks in turn for any higher value, which ends the search if the best is known already,
    /// and for one halfway to the ceiling, which keeps the number of searches small.
    fn reach_highest(
        &mut self,
        vertexes: &[VertexId],
        expr: &Expr,
        persistence: Persistence,
    ) -> Bounded<()> {
        self.play_once();
        let bounds = self.sketch.bounds(expr);
        let mut ceiling = *bounds.end();
        let mut asks_halfway = false;
        loop {
            let best = self.highest_kept(vertexes, expr);
            let wanted = match best {
                Some(best) if best >= ceiling => return Ok(()),
                Some(best) if asks_halfway => (best + 1).midpoint(ceiling),
                Some(best) => best + 1,
                None => *bounds.start(),
            };
            let condition = Expr::Apply(
                Operator::AtLeast,
                vec![expr.clone(), Expr::Constant(wanted)],
            );
            if self
                .play_where(vertexes, &condition, persistence)?
                .is_none()
            {
                if best.is_none() {
                    return Ok(());
                }
                ceiling = wanted - 1;
            }
            asks_halfway = !asks_halfway;
        }
    }
}
