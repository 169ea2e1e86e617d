//! Tells the player of actors who walk out of the room during a turn.
//!
//! A message sees only the state that its link leads to, so it cannot tell who has just left. An
//! action during which an actor may leave therefore becomes two, with and without the sentence.

use super::command::Noun;
use super::item::ItemId;
use super::scope::RoomScope;
use crate::front::levels::core::{Action, ActionVariant};
use crate::model::program::{Expr, Message};

/// The most actors whose departures one room tells of. Each such actor doubles the room's links.
const MAX_LEAVERS: usize = 4;

/// An actor who can be seen to walk out of a room.
pub(super) struct Leaver {
    actor: ItemId,
    /// The indexes of the actor's steps that are in the room, and whose next step is not.
    exit_steps: Vec<usize>,
}

impl RoomScope<'_> {
    /// The actors whose departures this room tells of.
    pub(super) fn leavers(&self) -> impl Iterator<Item = Leaver> {
        let walkers = self.world.locality.walkers.iter();
        walkers
            .filter(|&&actor| self.can_be_noticed(actor))
            .map(|&actor| Leaver {
                actor,
                exit_steps: self.exit_steps(actor),
            })
            .filter(|leaver| !leaver.exit_steps.is_empty())
            .take(MAX_LEAVERS)
    }

    fn exit_steps(&self, actor: ItemId) -> Vec<usize> {
        let places = &self.world[actor].places;
        let behaviour = self.world.behaviour(actor);
        (0..behaviour.steps.len())
            .filter(|&index| {
                behaviour.has_step_after(index)
                    && self.contains(&places[index])
                    && !self.contains(&places[(index + 1) % places.len()])
            })
            .collect()
    }

    /// The variants of an action, each with a sentence for every actor who leaves, and with its
    /// condition. Exactly one condition holds. `turn` is the same action with the actors' steps.
    pub(crate) fn with_departures(&self, action: &Action, turn: &Action) -> Vec<ActionVariant> {
        let mut variants = vec![ActionVariant {
            when: Expr::TRUE,
            action: action.clone(),
        }];
        let player_leaves = action.target_name().is_some_and(|to| to != self.name());
        if player_leaves {
            return variants;
        }
        for leaver in self.leavers() {
            let Some(leaves) = self.is_seen_leaving(&leaver, turn) else {
                continue;
            };
            let mut forked = Vec::new();
            for ActionVariant { when, action } in variants {
                for name in self.world.names_of(leaver.actor) {
                    let is_told = when.clone() & leaves.clone() & self.localise(&name.when);
                    forked.push(ActionVariant {
                        when: is_told,
                        action: self.with_departure_of(name.noun, &action),
                    });
                }
                forked.push(ActionVariant {
                    when: when & !leaves.clone(),
                    action,
                });
            }
            forked.retain(|variant| !variant.when.is_never());
            variants = forked;
        }
        variants
    }

    /// Whether the player sees an actor leave during `turn`. Gives `None` if `turn` has no effect
    /// on the actor's position.
    fn is_seen_leaving(&self, leaver: &Leaver, turn: &Action) -> Option<Expr> {
        let actor = &self.world[leaver.actor];
        let position = actor.position.as_ref().map(|number| &number.name);
        let mut effects = turn.effects.iter();
        if !effects.any(|effect| effect.subject() == position) {
            return None;
        }
        let moves_on = leaver
            .exit_steps
            .iter()
            .map(|&index| actor.is_at(index) & !turn.afterward(&actor.is_at(index)));
        Some(self.noticed(leaver.actor) & Expr::any_of(moves_on))
    }

    /// `action`, with a last paragraph which says that an actor leaves.
    fn with_departure_of(&self, actor: Noun, action: &Action) -> Action {
        let paragraph = if action.message.is_some() { "<p>" } else { "" };
        let sentence = self.world.remark("actor-leaves", Some(actor));
        let typography = self.world.language.typography();
        let piece = typography.piece(&format!("{paragraph}{sentence}"));
        let departure = Action {
            message: Some(Message::of(piece)),
            ..Action::nothing(action.origin)
        };
        action.clone().along_with(&departure)
    }
}
