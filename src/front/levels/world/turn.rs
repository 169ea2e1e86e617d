//! The step that each actor takes when the player has used a turn.

use std::sync::Arc;

use super::whereabouts::localise;
use super::{ItemId, RoomScope, World};
use crate::front::levels::core::{Action, MAX_COST, Problem};
use crate::model::program::{Effect, Expr, Message, Operator, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};

/// The most actions in all the steps of one actor.
const MOST_DEEDS: usize = 500;

/// Each actor whose leaving a room tells of doubles its links, so it tells of only so many.
const MOST_LEAVERS: usize = 4;

impl World {
    pub(super) fn has_walkers(&self) -> bool {
        !self.locality.walkers.is_empty()
    }

    /// `action`, taken in `room`, and then each actor's step.
    pub(super) fn with_turn(&self, action: Action, room: &VertexName) -> Action {
        self.locality
            .walkers
            .iter()
            .fold(action, |so_far, &actor| self.with_step(so_far, actor, room))
    }

    /// Each actor's step builds on those before it, so together they could grow beyond bounds.
    /// If they do, no actor steps at all.
    pub(super) fn halt_if_too_busy(&mut self) -> Option<Problem> {
        let room = self.rooms.first()?;
        let mut turn = Action::nothing(self[ItemId::PLAYER].origin);
        let culprit = self
            .ids()
            .filter(|&actor| self[actor].is_walker)
            .find(|&actor| {
                let deeds = self.behaviours[actor.0]
                    .steps
                    .iter()
                    .flat_map(|step| &step.deeds)
                    .count();
                if deeds > MOST_DEEDS {
                    return true;
                }
                turn = self.with_step(turn.clone(), actor, room);
                let mut costs = turn
                    .effects
                    .iter()
                    .filter_map(Effect::value)
                    .map(|value| value.cost());
                costs.any(|cost| cost.steps > MAX_COST.steps || cost.depth > MAX_COST.depth)
            })?;
        self.behaviours
            .iter_mut()
            .for_each(|behaviour| behaviour.steps.clear());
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

    fn with_step(&self, earlier: Action, actor: ItemId, room: &VertexName) -> Action {
        let (item, behaviour) = (&self[actor], &self.behaviours[actor.0]);
        let (Some(position), Some(last)) = (&item.position, behaviour.steps.len().checked_sub(1))
        else {
            return earlier;
        };
        let arrival = earlier
            .target_name()
            .filter(|name| name.is_written())
            .unwrap_or(room);
        let now = |test: &Expr| earlier.afterward(&localise(test, arrival));
        let is_ready = |at: usize| {
            Expr::from(at < last || behaviour.goes_round) & now(&behaviour.steps[at].until)
        };

        let mut action = earlier.clone();
        for (at, step) in behaviour.steps.iter().enumerate() {
            let previous = at.checked_sub(1).unwrap_or(last);
            let comes = item.is_at(previous) & is_ready(previous);
            for (test, deed) in step.deeds.iter().filter(|_| !comes.is_never()) {
                let test = comes.clone() & now(test);
                deed.effects.iter().for_each(|effect| {
                    action.add_if(&test, &localise_effect(effect, arrival), &earlier)
                });
            }
        }
        let waits = Expr::any_of((0..=last).map(|at| item.is_at(at) & !is_ready(at)));
        let step = Expr::number(position);
        let next = Expr::Apply(Operator::Add, vec![step.clone(), Expr::Constant(1)]);
        let next = item.is_at(last).choose(Expr::Constant(0), next);
        action.overrule(Effect::Set(
            position.clone(),
            Arc::new(waits.choose(step, next)),
        ));
        action
    }
}

impl RoomScope<'_> {
    /// The actors who can be seen to walk out of this room, each with the steps at which that happens.
    pub(super) fn leavers(&self) -> impl Iterator<Item = (ItemId, Vec<usize>)> {
        let walkers = self
            .world
            .locality
            .walkers
            .iter()
            .filter(|&&actor| self.is_present(actor));
        let last_steps = walkers.map(|&actor| {
            let (places, behaviour) = (&self.world[actor].places, &self.world.behaviours[actor.0]);
            let has_next = |&at: &usize| at + 1 < behaviour.steps.len() || behaviour.goes_round;
            let leaves =
                |&at: &usize| self.has(&places[at]) && !self.has(&places[(at + 1) % places.len()]);
            (
                actor,
                Vec::from_iter((0..behaviour.steps.len()).filter(has_next).filter(leaves)),
            )
        });
        last_steps
            .filter(|(_, steps)| !steps.is_empty())
            .take(MOST_LEAVERS)
    }

    /// The ways in which an action can be told, of which exactly one holds: with a sentence for each actor who leaves.
    /// `turn` is the same action with the actors' steps.
    pub(crate) fn with_departures(&self, action: &Action, turn: &Action) -> Vec<(Expr, Action)> {
        let (world, mut ways) = (self.world, vec![(Expr::TRUE, action.clone())]);
        for (actor, steps) in self
            .leavers()
            .filter(|_| action.target_name().is_none_or(|to| to == self.name()))
        {
            let item = &world[actor];
            let position = item.position.as_ref().map(|number| &number.name);
            if !turn
                .effects
                .iter()
                .any(|effect| effect.subject() == position)
            {
                continue;
            }
            let moves_on = |&at: &usize| item.is_at(at) & !turn.afterward(&item.is_at(at));
            let leaves = self.noticed(actor) & Expr::any_of(steps.iter().map(moves_on));
            let fork = |(test, action): (Expr, Action)| {
                let told = world.names_of(actor).map(|(noun, is_believed)| {
                    let paragraph = if action.message.is_some() { "<p>" } else { "" };
                    let piece = world.language.typography().piece(&format!(
                        "{paragraph}{}",
                        world.remark("actor-leaves", Some(noun))
                    ));
                    let saying = Action {
                        message: Some(Message::of(piece)),
                        ..Action::nothing(action.origin)
                    };
                    (
                        test.clone() & leaves.clone() & self.localise(&is_believed),
                        action.clone().along_with(&saying),
                    )
                });
                Vec::from_iter(told.chain([(test.clone() & !leaves.clone(), action.clone())]))
            };
            ways = ways
                .into_iter()
                .flat_map(fork)
                .filter(|(test, _)| !test.is_never())
                .collect();
        }
        ways
    }
}

pub(super) fn localise_effect(effect: &Effect, vertex: &VertexName) -> Effect {
    match effect {
        Effect::Set(number, value) => Effect::Set(number.clone(), localise(value, vertex).into()),
        other => other.clone(),
    }
}
