//! Adds to an action the step that each actor takes when the player has used a turn.

use std::sync::Arc;

use super::item::ItemId;
use super::player_room::{localise, localise_effect};
use super::registry::World;
use crate::front::levels::core::{Action, MAX_COST, Problem};
use crate::model::program::{Effect, Expr, Operator, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};

/// The most actions in all the steps of one actor.
const MAX_STEP_ACTIONS: usize = 500;

impl World {
    pub(super) fn has_walkers(&self) -> bool {
        !self.locality.walkers.is_empty()
    }

    /// `action`, taken in `room`, and then each actor's step.
    pub(super) fn with_turn(&self, mut action: Action, room: &VertexName) -> Action {
        for &actor in &self.locality.walkers {
            action = self.with_step(action, actor, room);
        }
        action
    }

    /// Each actor's step builds on the steps before it, so one turn could grow beyond bounds. If it
    /// does, this removes the steps of all actors, and gives the error.
    pub(super) fn enforce_turn_limit(&mut self) -> Option<Problem> {
        let culprit = self.first_walker_over_limit()?;
        for behaviour in &mut self.behaviours {
            behaviour.steps.clear();
        }
        let message = format!(
            "with the steps of `{}`, one turn would take too much working out",
            self[culprit].id
        );
        let diagnostic =
            Diagnostic::error(Code::Limit, message).hint("let fewer steps change things");
        Some(Problem {
            diagnostic,
            origin: self[culprit].origin,
            first: None,
        })
    }

    fn first_walker_over_limit(&self) -> Option<ItemId> {
        let room = self.rooms.first()?;
        let mut turn = Action::nothing(self[ItemId::PLAYER].origin);
        for &actor in &self.locality.walkers {
            let steps = &self.behaviour(actor).steps;
            let action_count: usize = steps.iter().map(|step| step.actions.len()).sum();
            if action_count > MAX_STEP_ACTIONS {
                return Some(actor);
            }
            turn = self.with_step(turn, actor, room);
            if is_too_costly(&turn) {
                return Some(actor);
            }
        }
        None
    }

    /// `earlier`, taken in `room`, and then one actor's step.
    fn with_step(&self, earlier: Action, actor: ItemId, room: &VertexName) -> Action {
        let item = &self[actor];
        let behaviour = self.behaviour(actor);
        let Some(position) = &item.position else {
            return earlier;
        };
        let Some(last) = behaviour.steps.len().checked_sub(1) else {
            return earlier;
        };

        // The actor's conditions see the state, and the player's room, as `earlier` leaves them.
        let player_room = match earlier.target_name() {
            Some(target) if target.is_written() => target,
            _ => room,
        };
        let after_earlier = |test: &Expr| earlier.afterward(&localise(test, player_room));
        let can_leave = |index: usize| {
            Expr::from(behaviour.has_step_after(index))
                & after_earlier(&behaviour.steps[index].until)
        };

        let mut action = earlier.clone();
        for (index, step) in behaviour.steps.iter().enumerate() {
            let previous = index.checked_sub(1).unwrap_or(last);
            let arrives = item.is_at(previous) & can_leave(previous);
            if arrives.is_never() {
                continue;
            }
            for conditional in &step.actions {
                let happens = arrives.clone() & after_earlier(&conditional.when);
                for effect in &conditional.action.effects {
                    action.add_if(&happens, &localise_effect(effect, player_room), &earlier);
                }
            }
        }

        let stays = Expr::any_of((0..=last).map(|index| item.is_at(index) & !can_leave(index)));
        let current = Expr::number(position);
        let incremented = Expr::Apply(Operator::Add, vec![current.clone(), Expr::Constant(1)]);
        let next = item.is_at(last).choose(Expr::Constant(0), incremented);
        let new_position = stays.choose(current, next);
        action.overrule(Effect::Set(position.clone(), Arc::new(new_position)));
        action
    }
}

fn is_too_costly(action: &Action) -> bool {
    action
        .effects
        .iter()
        .filter_map(Effect::value)
        .map(|value| value.cost())
        .any(|cost| cost.steps > MAX_COST.steps || cost.depth > MAX_COST.depth)
}
