//! Words each finding for the author, with its place and its route.

mod in_play;
mod source;
mod unproved;
mod unseen;

use std::collections::BTreeSet;

use super::causes::{Cause, Fact};
use super::usage::Usage;
use super::{Coverage, Criteria, Event, Replayer};
use crate::front::syntax::Origin;
use crate::front::{Authorship, Game};
use crate::model::program::{Expr, ModifierId, Variable, VertexId};
use crate::support::diagnostic::{Code, Diagnostic, Route, counted, listed, plain_text};
pub(super) use source::SearchedPlays;
pub(crate) use unproved::not_proved;

pub(super) struct Reporter<'a> {
    pub(super) game: &'a Game,
    pub(super) replayer: &'a Replayer<'a>,
    pub(super) coverage: &'a Coverage,
    pub(super) usage: &'a Usage<'a>,
    /// Whether the engine has worked out from which states the game can be won.
    pub(super) knows_traps: bool,
}

/// A finding in words.
struct Finding {
    message: String,
    place: Origin,
    hints: Vec<String>,
    route: Option<Route>,
}

impl Reporter<'_> {
    pub(super) fn describe(&self, code: Code, cause: &Cause<'_>) -> Diagnostic {
        let Finding {
            message,
            place,
            hints,
            route,
        } = match cause.fact {
            Fact::NeverAdded(at, property) => self.never_added(at, property),
            Fact::NeverTested(at, property) => self.never_tested(at, property),
            Fact::NeverTrue(vertex, at) if self.is_echo(vertex, at) => self.unused_line(vertex, at),
            Fact::NeverTrue(vertex, modifier) => self.never_true(vertex, modifier),
            Fact::Hidden(vertex, link) => self.hidden(vertex, link),
            Fact::Unreached(vertex) => self.unreached(vertex),
            Fact::Trap(vertex, link) => self.trap(vertex, link),
            Fact::DeadEnd(vertex) => self.dead_end(vertex),
            Fact::Template(_) | Fact::Undrawn(..) | Fact::Unobtained(_) => {
                unreachable!("never a cause")
            }
        };
        let finding = Diagnostic::error(code, message)
            .into_warning()
            .on(self.game.locate(place));
        finding
            .hints(hints)
            .hints(self.consequences(cause))
            .with_route(route)
    }

    /// `orphans` are the wins that nothing leads to, and `causes` are all the others.
    pub(super) fn no_win(
        &self,
        criteria: &Criteria,
        orphans: &[VertexId],
        causes: &[Cause<'_>],
    ) -> Diagnostic {
        if criteria.win.is_empty() {
            let start = self
                .game
                .program
                .start
                .map(|start| self.game.name_origin(start))
                .unwrap_or_default();
            return Diagnostic::error(
                Code::Unwinnable,
                "the story cannot be finished: no play reaches an `END` that wins",
            )
            .on(self.game.locate(start));
        }
        let names = listed(criteria.win.iter().map(|win| win.name.as_str()));
        let is_win = |fact: &Fact<'_>| {
            matches!(*fact, Fact::Unreached(vertex) | Fact::Template(vertex)
                if criteria.win.iter().any(|win| win.name.as_str() == self.name(vertex)))
        };
        let orphans = orphans.iter().map(|&vertex| self.why_unreached(vertex));
        let blockers = causes
            .iter()
            .filter(|cause| cause.consequences.iter().any(is_win));
        let blockers = blockers
            .filter_map(|cause| Some(format!("the way there {}", self.obstacle(cause.fact)?)));
        Diagnostic::error(
            Code::Unwinnable,
            format!("the game cannot be won: no play reaches {names}"),
        )
        .at(&criteria.source, criteria.win[0].span)
        .hints(orphans.chain(blockers).take(5))
    }

    /// Completes "the way there …" for a fact that keeps players from a win.
    fn obstacle(&self, fact: Fact<'_>) -> Option<String> {
        let condition = |vertex, at| self.game.locate(self.game.origins(vertex, at).condition);
        Some(match fact {
            Fact::NeverAdded(_, name) => {
                format!("needs `{name}`, which nothing {}s", self.verbs(name)[0])
            }
            Fact::NeverTrue(vertex, at) if self.is_echo(vertex, at) => {
                format!(
                    "needs what is written at {}, which no player meets",
                    condition(vertex, at)
                )
            }
            Fact::NeverTrue(vertex, at) if self.game.logic(vertex)[at].link.is_none() => {
                format!(
                    "needs the condition at {}, which is never true",
                    condition(vertex, at)
                )
            }
            Fact::NeverTrue(vertex, link) | Fact::Hidden(vertex, link) => {
                format!("needs {}, which never shows", self.link(vertex, link))
            }
            Fact::Unreached(vertex) => {
                format!("is through `{}`, which no play reaches", self.name(vertex))
            }
            _ => return None,
        })
    }

    fn is_echo(&self, vertex: VertexId, modifier: ModifierId) -> bool {
        self.game.origins(vertex, modifier).authorship == Authorship::Echo
    }

    fn consequences(&self, cause: &Cause<'_>) -> Vec<String> {
        let (mut unreached, mut unseen) = (Vec::new(), Vec::new());
        let is_outermost = |vertex: VertexId, modifier: ModifierId| {
            let parent = self.game.parent(vertex, modifier);
            self.game.origins(vertex, modifier).authorship == Authorship::Written
                && parent.is_none_or(|parent| self.coverage.has(vertex, Event::Applies(parent)))
        };
        for fact in &cause.consequences {
            match *fact {
                Fact::Unreached(vertex) => unreached.push(self.name(vertex)),
                Fact::NeverTrue(vertex, at) if is_outermost(vertex, at) => {
                    unseen.push(self.name(vertex))
                }
                _ => {}
            }
        }
        let modifiers = counted(unseen.len() as u64, "condition");
        unseen.dedup();
        let hints = [
            (!unreached.is_empty())
                .then(|| format!("as a result, no play reaches {}", listed(unreached))),
            (!unseen.is_empty()).then(|| {
                format!(
                    "as a result, {modifiers} in {} can never be true",
                    listed(unseen)
                )
            }),
        ];
        hints.into_iter().flatten().collect()
    }

    fn name(&self, vertex: VertexId) -> &str {
        self.game.name(vertex)
    }

    /// Words a link other than the one that the finding points at.
    fn link(&self, vertex: VertexId, link: ModifierId) -> String {
        let label = plain_text(&self.game.prose(vertex).link(link).label);
        format!(
            "“{label}” ({})",
            self.game.locate(self.game.origins(vertex, link).words)
        )
    }
}

fn numbers_in<'a>(tests: impl IntoIterator<Item = &'a Expr>) -> BTreeSet<&'a Variable> {
    tests
        .into_iter()
        .flat_map(Expr::reads)
        .filter(|variable| variable.number().is_some())
        .collect()
}
