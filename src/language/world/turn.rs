//! The step that each actor takes when the player has used a turn.

use std::sync::Arc;

use super::{ItemId, World, localise};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::expr::Operator;
use crate::language::lower::MAX_COST;
use crate::language::{Action, Effect, Expr, VertexName};

/// Actions in all the steps of one actor.
const MOST_DEEDS: usize = 500;

impl World {
    pub(super) fn has_walkers(&self) -> bool {
        self.items.values().any(|item| item.is_walker)
    }

    /// `action`, taken in `room`, and then each actor's step.
    pub(in crate::language) fn with_turn(&self, action: Action, room: &VertexName) -> Action {
        self.ids()
            .filter(|&item| self[item].is_walker)
            .fold(action, |so_far, actor| self.with_step(so_far, actor, room))
    }

    /// Each actor's step builds on those before it, so together they could grow beyond bounds.
    /// If they do, no actor steps at all.
    pub(in crate::language) fn halt_if_too_busy(&mut self) -> Option<Diagnostic> {
        let room = self.rooms.first()?;
        let mut turn = Action::nothing(self[ItemId::PLAYER].origin.clone());
        let culprit = self.ids().filter(|&actor| self[actor].is_walker).find(|&actor| {
            let deeds = self.behaviours[actor.0].steps.iter().flat_map(|step| &step.deeds).count();
            if deeds > MOST_DEEDS {
                return true;
            }
            turn = self.with_step(turn.clone(), actor, room);
            let mut costs = turn.effects.iter().filter_map(Effect::value).map(|value| value.cost());
            costs.any(|cost| cost.steps > MAX_COST.steps || cost.depth > MAX_COST.depth)
        })?;
        self.behaviours.iter_mut().for_each(|behaviour| behaviour.steps.clear());
        let message =
            format!("with the steps of `{}`, one turn would take too much working out", self[culprit].id);
        Some(
            Diagnostic::error(Code::Limit, message)
                .hint("let fewer steps change things")
                .on(&self[culprit].origin),
        )
    }

    fn with_step(&self, earlier: Action, actor: ItemId, room: &VertexName) -> Action {
        let (item, behaviour) = (&self[actor], &self.behaviours[actor.0]);
        let (Some(position), Some(last)) = (&item.position, behaviour.steps.len().checked_sub(1)) else {
            return earlier;
        };
        let arrival = earlier.target.as_ref().unwrap_or(room);
        let now = |test: &Expr| earlier.afterward(&localise(test, arrival));
        let is_ready =
            |at: usize| Expr::from(at < last || behaviour.goes_round) & now(&behaviour.steps[at].until);

        let mut action = earlier.clone();
        for (at, step) in behaviour.steps.iter().enumerate() {
            let previous = at.checked_sub(1).unwrap_or(last);
            let comes = item.is_at(previous) & is_ready(previous);
            for (test, deed) in step.deeds.iter().filter(|_| !comes.is_never()) {
                let test = comes.clone() & now(test);
                deed.effects
                    .iter()
                    .for_each(|effect| action.add_if(&test, &effect.localised(arrival), &earlier));
            }
        }
        let waits = Expr::any_of((0..=last).map(|at| item.is_at(at) & !is_ready(at)));
        let step = Expr::Number(position.clone());
        let next = Expr::Apply(Operator::Add, vec![step.clone(), Expr::Constant(1)]);
        let next = item.is_at(last).choose(Expr::Constant(0), next);
        action.overrule(Effect::Set(position.clone(), Arc::new(waits.choose(step, next))));
        action
    }
}

impl Effect {
    pub(super) fn localised(&self, vertex: &VertexName) -> Self {
        match self {
            Self::Set(number, value) => Self::Set(number.clone(), localise(value, vertex).into()),
            other => other.clone(),
        }
    }
}
