//! The step that each actor takes when the player has used a turn.

use std::sync::Arc;

use super::{ItemId, World, localise};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::formula::Operator;
use crate::language::lower::MOST_EFFORT;
use crate::language::{Action, Effect, Formula, VertexName};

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
            let deeds = self.conducts[actor.0].steps.iter().flat_map(|step| &step.deeds).count();
            if deeds > MOST_DEEDS {
                return true;
            }
            turn = self.with_step(turn.clone(), actor, room);
            let mut efforts = turn.effects.iter().filter_map(Effect::value).map(|value| value.effort());
            efforts.any(|effort| effort.steps > MOST_EFFORT.steps || effort.depth > MOST_EFFORT.depth)
        })?;
        self.conducts.iter_mut().for_each(|conduct| conduct.steps.clear());
        let message =
            format!("with the steps of `{}`, one turn would take too much working out", self[culprit].id);
        Some(
            Diagnostic::error(Code::Limit, message)
                .hint("let fewer steps change things")
                .on(&self[culprit].origin),
        )
    }

    fn with_step(&self, earlier: Action, actor: ItemId, room: &VertexName) -> Action {
        let (item, conduct) = (&self[actor], &self.conducts[actor.0]);
        let (Some(position), Some(last)) = (&item.position, conduct.steps.len().checked_sub(1)) else {
            return earlier;
        };
        let arrival = earlier.target.as_ref().unwrap_or(room);
        let now = |test: &Formula| earlier.afterward(&localise(test, arrival));
        let is_ready =
            |at: usize| Formula::from(at < last || conduct.goes_round) & now(&conduct.steps[at].until);

        let mut action = earlier.clone();
        for (at, step) in conduct.steps.iter().enumerate() {
            let previous = at.checked_sub(1).unwrap_or(last);
            let comes = item.is_at(previous) & is_ready(previous);
            for (test, deed) in step.deeds.iter().filter(|_| !comes.is_never()) {
                let test = comes.clone() & now(test);
                deed.effects
                    .iter()
                    .for_each(|effect| action.add_if(&test, &effect.localised(arrival), &earlier));
            }
        }
        let waits = Formula::any_of((0..=last).map(|at| item.is_at(at) & !is_ready(at)));
        let step = Formula::Number(position.clone());
        let next = Formula::Apply(Operator::Add, vec![step.clone(), Formula::Constant(1)]);
        let next = item.is_at(last).choose(Formula::Constant(0), next);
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
