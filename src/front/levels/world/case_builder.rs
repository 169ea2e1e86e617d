//! Turns outcomes, given in order of precedence, into cases whose conditions exclude each other.

use super::behaviour::{Reaction, ReactionKind};
use super::case::{Branch, Case, MAX_CASES, Verdict};
use super::command::{Command, Verb, VerbKind};
use super::rules::{ActionRule, Obstacle};
use super::scope::RoomScope;
use crate::front::levels::core::Action;
use crate::front::syntax::Origin;
use crate::model::program::{Expr, Message};

/// The `after` reactions that fit a command. When the command succeeds, the first specific reaction
/// whose condition holds happens too, and so does the first general reaction.
pub(super) struct AfterReactions<'r> {
    specific: Vec<&'r Reaction>,
    general: Vec<&'r Reaction>,
}

impl<'r> AfterReactions<'r> {
    pub(super) fn among(reactions: &'r [Reaction]) -> Self {
        let (mut specific, general): (Vec<&Reaction>, Vec<&Reaction>) = reactions
            .iter()
            .filter(|reaction| reaction.kind == ReactionKind::After)
            .partition(|reaction| reaction.is_specific());
        // A reaction that names an item comes before a reaction that names only the verb.
        specific.sort_by_key(|reaction| {
            let pattern = reaction.specific_pattern();
            pattern.is_none_or(|pattern| pattern.items().next().is_none())
        });
        Self { specific, general }
    }
}

/// One of the ways in which a list of reactions can fall.
struct FirstMatch<'r> {
    when: Expr,
    /// The first reaction whose condition holds, or `None` if no condition does.
    reaction: Option<&'r Reaction>,
}

/// Each reaction with the condition for its being the first that applies, and then the condition
/// under which none applies.
fn first_matches<'r>(reactions: &[&'r Reaction]) -> impl Iterator<Item = FirstMatch<'r>> {
    let choices = reactions.iter().copied().take(MAX_CASES).map(Some);
    choices
        .chain([None])
        .scan(Expr::TRUE, |no_earlier_holds, reaction| {
            let holds = reaction.map_or(Expr::TRUE, |reaction| reaction.when.clone());
            let when = no_earlier_holds.clone() & holds.clone();
            *no_earlier_holds = no_earlier_holds.clone() & !holds;
            Some(FirstMatch { when, reaction })
        })
}

pub(super) struct CaseBuilder<'a> {
    scope: &'a RoomScope<'a>,
    command: &'a Command,
    /// The condition under which no case so far holds.
    undecided: Expr,
    cases: Vec<Case>,
}

impl<'a> CaseBuilder<'a> {
    pub(super) fn new(scope: &'a RoomScope<'a>, command: &'a Command) -> Self {
        Self {
            scope,
            command,
            undecided: Expr::TRUE,
            cases: Vec::new(),
        }
    }

    pub(super) fn finish(self) -> Vec<Case> {
        self.cases
    }

    /// Adds a case for the states in which `branch` applies and no earlier case does.
    pub(super) fn add(&mut self, branch: Branch, verdict: Verdict, offered: Expr) {
        let when = self.undecided.clone() & branch.when.clone();
        if when.is_never() || self.cases.len() == MAX_CASES {
            return;
        }
        self.undecided = self.undecided.clone() & !branch.when;

        let world = self.scope.world;
        let mut action = branch.action;
        let only_senses =
            world.verb_kind(self.command.verb) == VerbKind::Sense && !action.changes_something();
        if verdict != Verdict::Refused && !only_senses {
            action = world.with_turn(action, self.scope.name());
        }
        self.cases.push(Case {
            when,
            offered,
            verdict,
            action,
            reaction_origin: branch.reaction_origin,
        });
    }

    /// Adds a reaction that takes the place of the command's usual outcome. A page offers it while
    /// `is_sensible` holds, or always if the reaction needs a link.
    pub(super) fn add_reaction(&mut self, reaction: &Reaction, is_sensible: Expr) {
        let verdict = match reaction.kind {
            ReactionKind::Refuse => Verdict::Refused,
            ReactionKind::Prevent => Verdict::Failed,
            ReactionKind::Instead | ReactionKind::Reply | ReactionKind::After => Verdict::Done,
        };
        let offered = Expr::from(reaction.needs_link_for(self.command)) | is_sensible;
        self.add(reaction.to_branch(), verdict, offered);
    }

    /// Adds a failure or a refusal in the world's own words. No page offers it.
    pub(super) fn add_obstacle(&mut self, obstacle: &Obstacle) {
        if obstacle.when.is_never() || self.undecided.is_never() {
            return;
        }
        let key = match obstacle.verdict {
            Verdict::Refused => "refused",
            Verdict::Failed | Verdict::Done => "failed",
        };
        let world = self.scope.world;
        let action = Action {
            message: Some(world.report(key, self.command, Some(obstacle.reason))),
            ..Action::nothing(self.scope.origin(self.command))
        };
        let branch = Branch::new(obstacle.when.clone(), action);
        self.add(branch, obstacle.verdict, Expr::FALSE);
    }

    /// Adds a success that the author has provided for: an exit, a door or a reply.
    pub(super) fn add_success(&mut self, branch: Branch, afters: &AfterReactions<'_>) {
        self.add_with_afters(branch, Expr::TRUE, afters, None);
    }

    /// Adds the success that the command's built-in rule gives in all states that are left.
    pub(super) fn add_usual_success(
        &mut self,
        rule: &ActionRule,
        offered: Expr,
        afters: &AfterReactions<'_>,
    ) {
        if self.undecided.is_never() {
            return;
        }
        let action = Action {
            effects: rule.effects.clone(),
            ..Action::nothing(self.scope.origin(self.command))
        };
        let report = self.usual_report(rule);
        self.add_with_afters(Branch::new(Expr::TRUE, action), offered, afters, report);
    }

    /// The world's own words for a success. Looking and taking inventory have none.
    fn usual_report(&self, rule: &ActionRule) -> Option<Message> {
        if matches!(self.command.verb, Verb::Look | Verb::Inventory) {
            return None;
        }
        let world = self.scope.world;
        let key = match rule.report {
            Some(key) => key,
            None if rule.effects.is_empty() => "done-nothing",
            None => &world.done_key(self.command),
        };
        Some(world.report(key, self.command, None))
    }

    /// Adds a case for each pair of `after` reactions that can go with a success. `report` is told
    /// if neither the branch nor the specific reaction has words.
    fn add_with_afters(
        &mut self,
        branch: Branch,
        offered: Expr,
        afters: &AfterReactions<'_>,
        report: Option<Message>,
    ) {
        let succeeds = self.undecided.clone() & branch.when.clone();
        if succeeds.is_never() {
            return;
        }
        let still_undecided = self.undecided.clone() & !branch.when;
        for specific in first_matches(&afters.specific) {
            let cases_left = MAX_CASES.saturating_sub(self.cases.len());
            for general in first_matches(&afters.general).take(cases_left) {
                let mut action = branch.action.clone();
                if let Some(after) = specific.reaction {
                    action = action.along_with(&after.action);
                }
                if action.message.is_none() {
                    action.message = report.clone();
                }
                if let Some(after) = general.reaction {
                    action = action.along_with(&after.action);
                }

                let needs_link = [specific.reaction, general.reaction]
                    .into_iter()
                    .flatten()
                    .any(|after| after.needs_link_for(self.command));
                let reaction_origin = match specific.reaction.or(general.reaction) {
                    Some(after) => Some(after.origin),
                    None => branch.reaction_origin,
                };
                let combined = Branch {
                    when: specific.when.clone() & general.when,
                    action,
                    reaction_origin,
                };
                // The pairs already exclude each other, so each starts from the same condition.
                self.undecided = succeeds.clone();
                let offered = Expr::from(needs_link) | offered.clone();
                self.add(combined, Verdict::Done, offered);
            }
        }
        self.undecided = still_undecided;
    }
}

impl Reaction {
    pub(super) fn to_branch(&self) -> Branch {
        Branch {
            when: self.when.clone(),
            action: self.action.clone(),
            reaction_origin: Some(self.origin),
        }
    }
}

impl RoomScope<'_> {
    /// Where the author wrote what a command is about: its first noun, or else the room.
    pub(super) fn origin(&self, command: &Command) -> Origin {
        match command.noun {
            Some(noun) => self.world[noun.item].origin,
            None => self.room.origin,
        }
    }
}
