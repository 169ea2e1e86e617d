//! How a command can turn out.
//!
//! The first of these that applies decides: a reaction to many verbs, what makes the attempt pointless,
//! a reaction to its own verb, an obstacle, and then success.

use super::laws::{ActionRule, Obstacle};
use super::{Command, Kind, Latch, Opening, Reaction, ReactionKind, RoomScope, Verb};
use crate::diagnostic::Origin;
use crate::language::{Action, Expr, Message};

/// A command has no more. Lowering refuses one that has this many.
pub(in crate::language) const MOST_CASES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Done,
    /// The player tried, and that took a turn.
    Failed,
    /// The player did not try.
    Refused,
}

pub(crate) struct Case {
    /// Given that the player can name the nouns. Exactly one case of a command holds.
    pub(crate) when: Expr,
    /// What else must hold for a page to offer it.
    pub(in crate::language) offered: Expr,
    pub(crate) verdict: Verdict,
    /// With the actors' steps, if it takes a turn.
    pub(crate) action: Action,
    /// The author's line that it comes from.
    pub(in crate::language) line: Option<Origin>,
}

/// One way for a command to succeed.
#[derive(Clone)]
pub(in crate::language) struct Branch {
    pub(in crate::language) when: Expr,
    pub(in crate::language) action: Action,
    pub(in crate::language) line: Option<Origin>,
}

struct CaseBuilder<'a> {
    scope: &'a RoomScope<'a>,
    command: &'a Command,
    /// That no case so far holds.
    open: Expr,
    cases: Vec<Case>,
}

impl RoomScope<'_> {
    /// For going, a room's own links are not among these: they are on its page.
    pub(crate) fn cases(&self, command: &Command) -> Vec<Case> {
        self.cases_with(command, Vec::new())
    }

    /// For a verb whose nouns the player cannot name: the reactions that sweep it up even so.
    pub(crate) fn fumbles(&self, verb: Verb) -> Vec<Case> {
        let command = &Command::new(verb, None, None);
        let mut trial = CaseBuilder { scope: self, command, open: Expr::TRUE, cases: Vec::new() };
        let sweeping = self
            .reactions
            .iter()
            .filter(|reaction| reaction.pattern().is_none() && reaction.kind != ReactionKind::After);
        sweeping
            .filter(|reaction| reaction.fits(self.world, command))
            .for_each(|reaction| trial.react(reaction, Expr::FALSE));
        trial.cases
    }

    /// `exits` are the room's own links in the command's direction, of which the first that holds counts.
    pub(in crate::language) fn cases_with(&self, command: &Command, exits: Vec<Branch>) -> Vec<Case> {
        let (law, mut trial) =
            (self.law(command), CaseBuilder { scope: self, command, open: Expr::TRUE, cases: Vec::new() });
        let fitting: Vec<&Reaction> = self.reactions.iter().filter(|r| r.fits(self.world, command)).collect();
        let of = |kind: ReactionKind| fitting.iter().copied().filter(move |reaction| reaction.kind == kind);
        let replies = of(ReactionKind::Reply).map(|reply| Branch {
            when: reply.when.clone(),
            action: reply.action.clone(),
            line: Some(reply.origin.clone()),
        });
        let doors = self.doors(command);
        let ways: Vec<Branch> =
            exits.into_iter().chain(doors.iter().map(|(way, _)| way.clone())).chain(replies).collect();
        let is_sensible = law.is_sensible() || (command.verb == Verb::Wait && self.world.has_walkers());
        let has_use = Expr::from(is_sensible || !doors.is_empty())
            | Expr::any_of(ways.iter().map(|way| way.when.clone()));
        let would_work = !Expr::any_of(law.basics.iter().chain(&law.obstacles).map(|bar| bar.test.clone()));

        let stoppers = fitting
            .iter()
            .filter(|reaction| !matches!(reaction.kind, ReactionKind::Reply | ReactionKind::After));
        let (own, sweeping): (Vec<&Reaction>, Vec<&Reaction>) =
            stoppers.partition(|reaction| reaction.pattern().is_some());
        for reaction in sweeping {
            trial.react(reaction, has_use.clone() & would_work.clone());
        }
        law.basics.iter().for_each(|bar| trial.bar(bar));
        own.into_iter().for_each(|reaction| trial.react(reaction, has_use.clone()));
        law.obstacles.iter().for_each(|bar| trial.bar(bar));
        let mut afters: Vec<&Reaction> = of(ReactionKind::After).collect();
        afters.sort_by_key(|after| {
            after
                .pattern()
                .is_none_or(|pattern| pattern.noun.or(pattern.second).or(pattern.involving).is_none())
        });
        for way in ways {
            trial.succeed(way, Expr::TRUE, &afters, None);
        }
        for (_, shut) in doors {
            shut.into_iter().for_each(|way| trial.add(way, Verdict::Failed, Expr::TRUE));
        }
        if command.verb == Verb::Go {
            trial.bar(&Obstacle { test: Expr::TRUE, verdict: Verdict::Refused, reason: "there {is} no way" });
        }
        let action = Action { effects: law.effects.clone(), ..Action::nothing(self.origin(command)) };
        trial.succeed(
            Branch { when: Expr::TRUE, action, line: None },
            is_sensible.into(),
            &afters,
            Some(&law),
        );
        trial.cases
    }

    /// Where the author wrote what a command is about.
    pub(in crate::language) fn origin(&self, command: &Command) -> Origin {
        command.noun.map_or(&self.room.origin, |noun| &self.world[noun.item].origin).clone()
    }

    /// For each door in a command's direction: the way through, and the failures while it is shut.
    fn doors(&self, command: &Command) -> Vec<(Branch, Vec<Branch>)> {
        let leading = self.doors.iter().filter_map(|&id| {
            let (way, beyond) = self.world[id].way_from(&self.room.name)?;
            (command.direction == Some(way)).then_some((id, &self.world[id], beyond))
        });
        let ways = leading.map(|(id, door, beyond)| {
            let (known, stay) =
                (self.localise(&self.world.behaviours[id.0].known), Action::nothing(door.origin.clone()));
            let shut = self.world.guises(id).map(|(noun, is_believed)| {
                let about = Command { noun: Some(noun), ..*command };
                let words = self.world.tell("{actor} {find} {the noun} closed.", &about, Opening::Sentence);
                let action = Action { message: Some(Message::of(words)), ..stay.clone() };
                Branch { when: known.clone() & self.localise(&is_believed), action, line: None }
            });
            let action = Action { target: Some(beyond.clone()), ..stay.clone() };
            (Branch { when: known.clone() & door.is(Latch::Open), action, line: None }, shut.collect())
        });
        ways.collect()
    }

    /// Whether anything but the room's own links has a say in going this way.
    pub(in crate::language) fn concerns(&self, command: &Command) -> bool {
        !self.doors(command).is_empty()
            || self.reactions.iter().any(|reaction| reaction.fits(self.world, command))
    }
}

impl CaseBuilder<'_> {
    fn add(&mut self, Branch { when, mut action, line }: Branch, verdict: Verdict, offered: Expr) {
        let applies = self.open.clone() & when.clone();
        if applies.is_never() || self.cases.len() == MOST_CASES {
            return;
        }
        self.open = self.open.clone() & !when;
        let world = self.scope.world;
        let is_free = world.kind(self.command.verb) == Kind::Sense && !action.changes_something();
        if verdict != Verdict::Refused && !is_free {
            action = world.with_turn(action, &self.scope.room.name);
        }
        self.cases.push(Case { when: applies, offered, verdict, action, line });
    }

    fn react(&mut self, reaction: &Reaction, is_sensible: Expr) {
        let verdict = match reaction.kind {
            ReactionKind::Refuse => Verdict::Refused,
            ReactionKind::Prevent => Verdict::Failed,
            _ => Verdict::Done,
        };
        let (action, line) = (reaction.action.clone(), Some(reaction.origin.clone()));
        let offered = Expr::from(reaction.calls_for(self.command)) | is_sensible;
        self.add(Branch { when: reaction.when.clone(), action, line }, verdict, offered);
    }

    /// `template` has `DEED` where the command belongs.
    fn message(&self, template: &str, deed: impl FnOnce(String) -> String) -> Message {
        let world = self.scope.world;
        let deed = deed(world.spell(self.command, "{the noun}", "{the second}"));
        Message::of(world.tell(&template.replace("DEED", &deed), self.command, Opening::Sentence))
    }

    fn bar(&mut self, bar: &Obstacle) {
        if bar.test.is_never() || self.open.is_never() {
            return;
        }
        let start = if bar.verdict == Verdict::Refused { "{decide} not to" } else { "{cannot}" };
        let message = self.message(&format!("{{actor}} {start} DEED: {}.", bar.reason), |deed| deed);
        let action = Action { message: Some(message), ..Action::nothing(self.scope.origin(self.command)) };
        self.add(Branch { when: bar.test.clone(), action, line: None }, bar.verdict, Expr::FALSE);
    }

    /// With a `law`, its report stands in where the author has no words.
    ///
    /// Of `afters`, the first for its own verb counts, and so does the first for many verbs.
    fn succeed(&mut self, way: Branch, offered: Expr, afters: &[&Reaction], law: Option<&ActionRule>) {
        let open = self.open.clone() & way.when.clone();
        if open.is_never() {
            return;
        }
        let report = law.filter(|_| !matches!(self.command.verb, Verb::Look | Verb::Inventory)).map(|law| {
            let usual = if law.effects.is_empty() {
                "{actor} DEED, but nothing {comes} of it."
            } else {
                "{actor} DEED."
            };
            self.message(law.report.unwrap_or(usual), |deed| {
                let (verb, rest) = deed.split_at(deed.find(' ').unwrap_or(deed.len()));
                format!("{{{verb}}}{rest}")
            })
        });
        let (own, sweeping): (Vec<&Reaction>, Vec<&Reaction>) =
            afters.iter().partition(|after| after.pattern().is_some());
        let rest = self.open.clone() & !way.when;
        for (is_own, own) in first_of(own) {
            for (is_sweeping, sweeping) in
                first_of(sweeping.clone()).take(MOST_CASES.saturating_sub(self.cases.len()))
            {
                let with = |action: Action, after: Option<&Reaction>| {
                    after.iter().fold(action, |action, after| action.along_with(&after.action))
                };
                let action = with(way.action.clone(), own);
                let action =
                    with(Action { message: action.message.clone().or(report.clone()), ..action }, sweeping);
                let is_called_for = own.iter().chain(&sweeping).any(|after| after.calls_for(self.command));
                let line = own.or(sweeping).map(|after| after.origin.clone()).or(way.line.clone());
                self.open = open.clone();
                self.add(
                    Branch { when: is_own.clone() & is_sweeping, action, line },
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
    reactions.into_iter().take(MOST_CASES).map(Some).chain([None]).scan(Expr::TRUE, |open, reaction| {
        let when = reaction.map_or(Expr::TRUE, |reaction| reaction.when.clone());
        let is_first = open.clone() & when.clone();
        *open = open.clone() & !when;
        Some((is_first, reaction))
    })
}
