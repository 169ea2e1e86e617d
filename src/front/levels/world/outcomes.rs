//! Lists the ways in which a command can turn out in a room.
//!
//! The first of these that applies decides: a reaction to many verbs, something that makes the
//! attempt pointless, a reaction to the command's own verb, an obstacle, and then success.

use super::behaviour::{Reaction, ReactionKind};
use super::case::{Branch, Case, Verdict};
use super::case_builder::{AfterReactions, CaseBuilder};
use super::command::{Command, Verb};
use super::item::{ItemId, Latch};
use super::registry::Doorway;
use super::rules::{ActionRule, Obstacle};
use super::scope::RoomScope;
use crate::front::levels::core::{Action, Destination};
use crate::model::program::Expr;

/// What stops a player who goes where no exit or door leads.
const NO_WAY: Obstacle = Obstacle {
    when: Expr::TRUE,
    verdict: Verdict::Refused,
    reason: "reason-no-way",
};

impl RoomScope<'_> {
    /// All the ways in which a command can turn out. For going, the room's own links are not among
    /// the cases, since they are on its page.
    pub(crate) fn cases(&self, command: &Command) -> Vec<Case> {
        self.cases_with_exits(command, Vec::new())
    }

    /// The cases for a verb whose nouns the player cannot name. Only general reactions apply then.
    pub(crate) fn cases_without_nouns(&self, verb: Verb) -> Vec<Case> {
        let command = Command::new(verb, None, None);
        let reactions = self.reactions_where(|reaction| {
            !reaction.is_specific()
                && reaction.kind != ReactionKind::After
                && reaction.fits(self.world, &command)
        });
        let mut builder = CaseBuilder::new(self, &command);
        for reaction in reactions {
            builder.add_reaction(&reaction, Expr::FALSE);
        }
        builder.finish()
    }

    /// All the ways in which a command can turn out. `exits` are the room's own links in the
    /// command's direction, of which the first that holds counts.
    pub(super) fn cases_with_exits(&self, command: &Command, exits: Vec<Branch>) -> Vec<Case> {
        let rule = self.rule(command);
        let reactions: Vec<Reaction> = self.reactions_to(command).collect();
        let doorway = self.doorway(command);

        let mut successes = exits;
        if let Some(doorway) = &doorway {
            successes.push(self.through_door(doorway));
        }
        for reaction in &reactions {
            if reaction.kind == ReactionKind::Reply {
                successes.push(reaction.to_branch());
            }
        }
        let is_sensible =
            rule.is_sensible() || (command.verb == Verb::Wait && self.world.has_walkers());
        let has_use = Expr::from(is_sensible || doorway.is_some())
            | Expr::any_of(successes.iter().map(|success| success.when.clone()));

        let mut builder = CaseBuilder::new(self, command);
        add_interruptions(&mut builder, &rule, &reactions, &has_use);
        let afters = AfterReactions::among(&reactions);
        for success in successes {
            builder.add_success(success, &afters);
        }
        if let Some(doorway) = &doorway {
            for failure in self.shut_door_failures(doorway.door, command) {
                builder.add(failure, Verdict::Failed, Expr::TRUE);
            }
        }
        if command.verb == Verb::Go {
            builder.add_obstacle(&NO_WAY);
        }
        builder.add_usual_success(&rule, Expr::from(is_sensible), &afters);
        builder.finish()
    }

    /// The door that leads from this room in a command's direction.
    pub(super) fn doorway(&self, command: &Command) -> Option<Doorway<'_>> {
        self.world.doorway(self.name(), command.direction?)
    }

    /// The success of going through a door while it is open.
    fn through_door(&self, doorway: &Doorway<'_>) -> Branch {
        let door = &self.world[doorway.door];
        let when = self.is_known(doorway.door) & door.latch_is(Latch::Open);
        let action = Action {
            target: Some(Destination::go(doorway.beyond.clone())),
            ..Action::nothing(door.origin)
        };
        Branch::new(when, action)
    }

    /// The failures of going through a door that is not open, for each name that the door can have.
    fn shut_door_failures(&self, id: ItemId, command: &Command) -> Vec<Branch> {
        let door = &self.world[id];
        let is_known = self.is_known(id);
        let reasons = [
            (door.latch_is(Latch::Locked), "door-locked"),
            (Expr::TRUE, "door-closed"),
        ];
        let mut failures = Vec::new();
        for name in self.world.names_of(id) {
            let about_door = Command {
                noun: Some(name.noun),
                ..*command
            };
            for (applies, key) in &reasons {
                if applies.is_never() {
                    continue;
                }
                let when = is_known.clone() & self.localise(&name.when) & applies.clone();
                let action = Action {
                    message: Some(self.world.report(key, &about_door, None)),
                    ..Action::nothing(door.origin)
                };
                failures.push(Branch::new(when, action));
            }
        }
        failures
    }

    /// Whether a door or a reaction has a say in going this way, besides the room's own links.
    pub(super) fn intercepts(&self, going: &Command) -> bool {
        self.doorway(going).is_some() || self.has_reaction_to(going)
    }
}

/// Adds all that can keep a command from succeeding, in order of precedence. `has_use` is the
/// condition under which the command would be worth a link if nothing interrupted it.
fn add_interruptions(
    builder: &mut CaseBuilder<'_>,
    rule: &ActionRule,
    reactions: &[Reaction],
    has_use: &Expr,
) {
    let (specific, general): (Vec<&Reaction>, Vec<&Reaction>) = reactions
        .iter()
        .filter(|reaction| !matches!(reaction.kind, ReactionKind::Reply | ReactionKind::After))
        .partition(|reaction| reaction.is_specific());
    let would_work = !Expr::any_of(rule.all_obstacles().map(|obstacle| obstacle.when.clone()));

    for reaction in general {
        builder.add_reaction(reaction, has_use.clone() & would_work.clone());
    }
    for obstacle in &rule.pointless {
        builder.add_obstacle(obstacle);
    }
    for reaction in specific {
        builder.add_reaction(reaction, has_use.clone());
    }
    for obstacle in &rule.obstacles {
        builder.add_obstacle(obstacle);
    }
}
