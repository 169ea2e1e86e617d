//! How a command can turn out.
//!
//! The first of these that applies decides: a reaction to many verbs, what makes the attempt pointless,
//! a reaction to its own verb, an obstacle, and then success.

use super::behaviour::{Reaction, ReactionKind};
use super::command::VerbKind;
use super::item::Latch;
use super::rules::{ActionRule, Obstacle};
use super::{Command, RoomScope, Verb};
use crate::front::levels::core::{Action, Destination};
use crate::front::syntax::Origin;
use crate::model::program::Expr;

/// A command has no more. Lowerer refuses one that has this many.
pub(super) const MOST_CASES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Done,
    /// The player tried, and that took a turn.
    Failed,
    /// The player did not try.
    Refused,
}

pub(crate) struct Case {
    /// Exactly one case of a command holds, given that the player can name the command's nouns.
    pub(crate) when: Expr,
    /// What else must hold for a page to offer it.
    pub(crate) offered: Expr,
    pub(crate) verdict: Verdict,
    /// The action includes the actors' steps, if it takes a turn.
    pub(crate) action: Action,
    /// The author's line that it comes from.
    pub(super) line: Option<Origin>,
}

/// One way for a command to succeed.
#[derive(Clone)]
pub(super) struct Branch {
    pub(super) when: Expr,
    pub(super) action: Action,
    pub(super) line: Option<Origin>,
}

struct CaseBuilder<'a> {
    scope: &'a RoomScope<'a>,
    command: &'a Command,
    /// The condition under which no case so far holds.
    open: Expr,
    cases: Vec<Case>,
}

impl RoomScope<'_> {
    /// All the ways in which a command can turn out. For going, a room's own links are not among these: they are on its page.
    pub(crate) fn cases(&self, command: &Command) -> Vec<Case> {
        self.cases_with(command, Vec::new())
    }

    /// For a verb whose nouns the player cannot name: the reactions that sweep it up even so.
    pub(crate) fn fumbles(&self, verb: Verb) -> Vec<Case> {
        let command = &Command::new(verb, None, None);
        let mut builder = CaseBuilder {
            scope: self,
            command,
            open: Expr::TRUE,
            cases: Vec::new(),
        };
        let is_sweeping = |reaction: &Reaction| {
            reaction.pattern().is_none() && reaction.kind != ReactionKind::After
        };
        let fitting = self.reactions_where(|reaction| {
            is_sweeping(reaction) && reaction.fits(self.world, command)
        });
        fitting.for_each(|reaction| builder.react(&reaction, Expr::FALSE));
        builder.cases
    }

    /// `exits` are the room's own links in the command's direction, of which the first that holds counts.
    pub(super) fn cases_with(&self, command: &Command, exits: Vec<Branch>) -> Vec<Case> {
        let (rule, mut builder) = (
            self.rule(command),
            CaseBuilder {
                scope: self,
                command,
                open: Expr::TRUE,
                cases: Vec::new(),
            },
        );
        let fitting =
            Vec::from_iter(self.reactions_where(|reaction| reaction.fits(self.world, command)));
        let fitting = Vec::from_iter(&fitting);
        let of = |kind: ReactionKind| {
            fitting
                .iter()
                .copied()
                .filter(move |reaction| reaction.kind == kind)
        };
        let replies = of(ReactionKind::Reply).map(|reply| Branch {
            when: reply.when.clone(),
            action: reply.action.clone(),
            line: Some(reply.origin),
        });
        let doors = self.doors(command);
        let ways: Vec<Branch> = exits
            .into_iter()
            .chain(doors.iter().map(|(way, _)| way.clone()))
            .chain(replies)
            .collect();
        let is_sensible =
            rule.is_sensible() || (command.verb == Verb::Wait && self.world.has_walkers());
        let has_use = Expr::from(is_sensible || !doors.is_empty())
            | Expr::any_of(ways.iter().map(|way| way.when.clone()));
        let would_work = !Expr::any_of(
            rule.basics
                .iter()
                .chain(&rule.obstacles)
                .map(|obstacle| obstacle.test.clone()),
        );

        let stoppers = fitting
            .iter()
            .filter(|reaction| !matches!(reaction.kind, ReactionKind::Reply | ReactionKind::After));
        let (own, sweeping): (Vec<&Reaction>, Vec<&Reaction>) =
            stoppers.partition(|reaction| reaction.pattern().is_some());
        for reaction in sweeping {
            builder.react(reaction, has_use.clone() & would_work.clone());
        }
        rule.basics
            .iter()
            .for_each(|obstacle| builder.obstacle(obstacle));
        own.into_iter()
            .for_each(|reaction| builder.react(reaction, has_use.clone()));
        rule.obstacles
            .iter()
            .for_each(|obstacle| builder.obstacle(obstacle));
        let mut afters: Vec<&Reaction> = of(ReactionKind::After).collect();
        afters.sort_by_key(|after| {
            after.pattern().is_none_or(|pattern| {
                pattern
                    .noun
                    .or(pattern.second)
                    .or(pattern.involving)
                    .is_none()
            })
        });
        for way in ways {
            builder.succeed(way, Expr::TRUE, &afters, None);
        }
        for (_, shut) in doors {
            shut.into_iter()
                .for_each(|way| builder.add(way, Verdict::Failed, Expr::TRUE));
        }
        if command.verb == Verb::Go {
            builder.obstacle(&Obstacle {
                test: Expr::TRUE,
                verdict: Verdict::Refused,
                reason: "reason-no-way",
            });
        }
        let action = Action {
            effects: rule.effects.clone(),
            ..Action::nothing(self.origin(command))
        };
        let usual = Branch {
            when: Expr::TRUE,
            action,
            line: None,
        };
        builder.succeed(usual, is_sensible.into(), &afters, Some(&rule));
        builder.cases
    }

    /// Where the author wrote what a command is about.
    pub(super) fn origin(&self, command: &Command) -> Origin {
        command
            .noun
            .map_or(self.room.origin, |noun| self.world[noun.item].origin)
    }

    /// For each door in a command's direction: the way through, and the failures while it is shut.
    fn doors(&self, command: &Command) -> Vec<(Branch, Vec<Branch>)> {
        let leading = command
            .direction
            .and_then(|way| self.world.door(&self.room.name, way));
        let ways = leading.into_iter().map(|(id, beyond)| {
            let door = &self.world[id];
            let (known, stay) = (
                self.localise(&self.world.behaviours[id.0].known),
                Action::nothing(door.origin),
            );
            let latches = [
                (door.is(Latch::Locked), "door-locked"),
                (Expr::TRUE, "door-closed"),
            ];
            let names = self
                .world
                .names_of(id)
                .flat_map(|name| latches.iter().map(move |latch| (name.clone(), latch)));
            let shut = names.filter(|(_, (is_so, _))| !is_so.is_never()).map(
                |((noun, is_believed), (is_so, key))| {
                    let message = self.world.report(
                        key,
                        &Command {
                            noun: Some(noun),
                            ..*command
                        },
                        None,
                    );
                    let action = Action {
                        message: Some(message),
                        ..stay.clone()
                    };
                    Branch {
                        when: known.clone() & self.localise(&is_believed) & is_so.clone(),
                        action,
                        line: None,
                    }
                },
            );
            let action = Action {
                target: Some(Destination::go(beyond.clone())),
                ..stay.clone()
            };
            (
                Branch {
                    when: known.clone() & door.is(Latch::Open),
                    action,
                    line: None,
                },
                shut.collect(),
            )
        });
        ways.collect()
    }

    /// Whether anything but the room's own links has a say in going this way.
    pub(super) fn concerns(&self, command: &Command) -> bool {
        !self.doors(command).is_empty()
            || self
                .reactions_where(|reaction| reaction.fits(self.world, command))
                .next()
                .is_some()
    }
}

impl CaseBuilder<'_> {
    fn add(
        &mut self,
        Branch {
            when,
            mut action,
            line,
        }: Branch,
        verdict: Verdict,
        offered: Expr,
    ) {
        let applies = self.open.clone() & when.clone();
        if applies.is_never() || self.cases.len() == MOST_CASES {
            return;
        }
        self.open = self.open.clone() & !when;
        let world = self.scope.world;
        let is_free =
            world.kind(self.command.verb) == VerbKind::Sense && !action.changes_something();
        if verdict != Verdict::Refused && !is_free {
            action = world.with_turn(action, &self.scope.room.name);
        }
        self.cases.push(Case {
            when: applies,
            offered,
            verdict,
            action,
            line,
        });
    }

    fn react(&mut self, reaction: &Reaction, is_sensible: Expr) {
        let verdict = match reaction.kind {
            ReactionKind::Refuse => Verdict::Refused,
            ReactionKind::Prevent => Verdict::Failed,
            _ => Verdict::Done,
        };
        let (action, line) = (reaction.action.clone(), Some(reaction.origin));
        let offered = Expr::from(reaction.calls_for(self.command)) | is_sensible;
        self.add(
            Branch {
                when: reaction.when.clone(),
                action,
                line,
            },
            verdict,
            offered,
        );
    }

    fn obstacle(&mut self, obstacle: &Obstacle) {
        if obstacle.test.is_never() || self.open.is_never() {
            return;
        }
        let key = if obstacle.verdict == Verdict::Refused {
            "refused"
        } else {
            "failed"
        };
        let message = self
            .scope
            .world
            .report(key, self.command, Some(obstacle.reason));
        let action = Action {
            message: Some(message),
            ..Action::nothing(self.scope.origin(self.command))
        };
        self.add(
            Branch {
                when: obstacle.test.clone(),
                action,
                line: None,
            },
            obstacle.verdict,
            Expr::FALSE,
        );
    }

    /// With a `rule`, its report stands in where the author has no words.
    ///
    /// Of `afters`, the first for its own verb counts, and so does the first for many verbs.
    fn succeed(
        &mut self,
        way: Branch,
        offered: Expr,
        afters: &[&Reaction],
        rule: Option<&ActionRule>,
    ) {
        let open = self.open.clone() & way.when.clone();
        if open.is_never() {
            return;
        }
        let report = rule
            .filter(|_| !matches!(self.command.verb, Verb::Look | Verb::Inventory))
            .map(|rule| {
                let world = self.scope.world;
                let usual = if rule.effects.is_empty() {
                    "done-nothing".to_owned()
                } else {
                    world.done_key(self.command)
                };
                world.report(rule.report.unwrap_or(&usual), self.command, None)
            });
        let (own, sweeping): (Vec<&Reaction>, Vec<&Reaction>) =
            afters.iter().partition(|after| after.pattern().is_some());
        let rest = self.open.clone() & !way.when;
        for (is_own, own) in first_of(own) {
            for (is_sweeping, sweeping) in
                first_of(sweeping.clone()).take(MOST_CASES.saturating_sub(self.cases.len()))
            {
                let with = |action: Action, after: Option<&Reaction>| {
                    after
                        .iter()
                        .fold(action, |action, after| action.along_with(&after.action))
                };
                let action = with(way.action.clone(), own);
                let action = with(
                    Action {
                        message: action.message.clone().or(report.clone()),
                        ..action
                    },
                    sweeping,
                );
                let is_called_for = own
                    .iter()
                    .chain(&sweeping)
                    .any(|after| after.calls_for(self.command));
                let line = own.or(sweeping).map(|after| after.origin).or(way.line);
                self.open = open.clone();
                let branch = Branch {
                    when: is_own.clone() & is_sweeping,
                    action,
                    line,
                };
                self.add(
                    branch,
                    Verdict::Done,
                    Expr::from(is_called_for) | offered.clone(),
                );
            }
        }
        self.open = rest;
    }
}

/// Each reaction with the test for its being the first that applies, and then the test for none.
fn first_of(reactions: Vec<&Reaction>) -> impl Iterator<Item = (Expr, Option<&Reaction>)> {
    reactions
        .into_iter()
        .take(MOST_CASES)
        .map(Some)
        .chain([None])
        .scan(Expr::TRUE, |open, reaction| {
            let when = reaction.map_or(Expr::TRUE, |reaction| reaction.when.clone());
            let is_first = open.clone() & when.clone();
            *open = open.clone() & !when;
            Some((is_first, reaction))
        })
}
