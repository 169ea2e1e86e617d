//! Words each finding for the author, with its place and its route.

mod in_play;
mod unseen;

use std::collections::BTreeSet;

use super::causes::{Cause, Fact};
use super::coverage::{Coverage, Event};
use super::graph::StateId;
use super::usage::Usage;
use super::winnability::Winnability;
use super::{Criteria, Explored, Routes};
use crate::diagnostic::{Code, Diagnostic, counted, listed, plain_text};
use crate::front::Authorship;
use crate::program::{Expr, ModifierId, Variable, VertexId};
use crate::syntax::Origin;

pub(super) struct Reporter<'a> {
    pub(super) explored: &'a Explored,
    pub(super) coverage: &'a Coverage,
    pub(super) usage: &'a Usage<'a>,
    pub(super) winnability: Option<&'a Winnability<'a>>,
    /// Walks the whole game when first called, which most clean games never need.
    pub(super) routes: &'a dyn Fn() -> &'a Routes<'a>,
}

/// A finding in words.
struct Finding {
    message: String,
    place: Origin,
    hints: Vec<String>,
    route: Option<Vec<String>>,
}

impl Reporter<'_> {
    pub(super) fn describe(&self, code: Code, cause: &Cause<'_>) -> Diagnostic {
        let Finding { message, place, hints, route } = match cause.fact {
            Fact::NeverAdded(at, property) => self.never_added(at, property),
            Fact::NeverTested(at, property) => self.never_tested(at, property),
            Fact::NeverTrue(vertex, modifier)
                if self.explored.game.origins(vertex, modifier).authorship == Authorship::Echo =>
            {
                self.unheard(vertex, modifier)
            }
            Fact::NeverTrue(vertex, modifier) => self.never_true(vertex, modifier),
            Fact::Hidden(vertex, link) => self.hidden(vertex, link),
            Fact::Unreached(vertex) => self.unreached(vertex),
            Fact::Trap(vertex, link) => self.trap(vertex, link),
            Fact::DeadEnd(vertex) => self.dead_end(vertex),
            Fact::Template(_) | Fact::Undrawn(..) | Fact::Unobtained(_) => {
                unreachable!("these are never causes")
            }
        };
        let finding = Diagnostic::error(code, message).into_warning().on(self.explored.game.locate(place));
        Diagnostic { route, ..finding.hints(hints).hints(self.consequences(cause)) }
    }

    /// `orphans` are the wins that nothing leads to, and `others` all other causes.
    pub(super) fn no_win(
        &self,
        criteria: &Criteria,
        orphans: &[Cause<'_>],
        others: &[Cause<'_>],
    ) -> Diagnostic {
        let names = listed(criteria.win.iter().map(|win| win.name.as_str()));
        let is_win = |fact: &Fact<'_>| {
            matches!(*fact, Fact::Unreached(vertex) | Fact::Template(vertex)
                if criteria.win.iter().any(|win| win.name.as_str() == self.name(vertex)))
        };
        let orphans = orphans.iter().filter_map(|cause| match cause.fact {
            Fact::Unreached(vertex) => Some(self.why_unreached(vertex)),
            _ => None,
        });
        let blockers = others.iter().filter(|cause| cause.consequences.iter().any(is_win));
        let blockers = blockers.filter_map(|cause| match cause.fact {
            Fact::NeverAdded(_, property) => {
                Some(format!("the way there needs `{property}`, which nothing {}s", self.verbs(property)[0]))
            }
            Fact::NeverTrue(vertex, at)
                if self.explored.game.origins(vertex, at).authorship == Authorship::Echo =>
            {
                Some(format!(
                    "the way there needs what is written at {}, which no player meets",
                    self.explored.game.locate(self.explored.game.origins(vertex, at).condition)
                ))
            }
            Fact::NeverTrue(vertex, at) if self.explored.game.logic(vertex)[at].link.is_none() => {
                Some(format!(
                    "the way there needs the condition at {}, which is never true",
                    self.explored.game.locate(self.explored.game.origins(vertex, at).condition)
                ))
            }
            Fact::NeverTrue(vertex, link) | Fact::Hidden(vertex, link) => {
                Some(format!("the way there needs {}, which never shows", self.link(vertex, link)))
            }
            Fact::Unreached(vertex) => {
                Some(format!("the way there is through `{}`, which no play reaches", self.name(vertex)))
            }
            _ => None,
        });
        Diagnostic::error(Code::Unwinnable, format!("the game cannot be won: no play reaches {names}"))
            .at(&criteria.source, criteria.win[0].span)
            .hints(orphans.chain(blockers).take(5))
    }

    fn consequences(&self, cause: &Cause<'_>) -> Vec<String> {
        let (mut unreached, mut unseen) = (Vec::new(), Vec::new());
        let is_outermost = |vertex: VertexId, modifier: ModifierId| {
            let parent = self.explored.game.parent(vertex, modifier);
            self.explored.game.origins(vertex, modifier).authorship == Authorship::Written
                && parent.is_none_or(|parent| self.coverage.has(vertex, Event::Applies(parent)))
        };
        for fact in &cause.consequences {
            match *fact {
                Fact::Unreached(vertex) => unreached.push(self.name(vertex)),
                Fact::NeverTrue(vertex, modifier) if is_outermost(vertex, modifier) => {
                    unseen.push(self.name(vertex))
                }
                _ => {}
            }
        }
        let modifiers = counted(unseen.len() as u64, "condition");
        unseen.dedup();
        let hints = [
            (!unreached.is_empty()).then(|| format!("as a result, no play reaches {}", listed(unreached))),
            (!unseen.is_empty())
                .then(|| format!("as a result, {modifiers} in {} can never be true", listed(unseen))),
        ];
        hints.into_iter().flatten().collect()
    }

    /// The nearest state in which something happens that is known to.
    fn first(&self, vertex: VertexId, event: Event) -> StateId {
        let state =
            (self.routes)().nearest([vertex], |node, state| event.happens(node.vertex, node.row(state)));
        state.expect("the event was witnessed")
    }

    fn name(&self, vertex: VertexId) -> &str {
        self.explored.game.logic(vertex).name.as_str()
    }

    /// A link that is not the one pointed at.
    fn link(&self, vertex: VertexId, link: ModifierId) -> String {
        let game = &self.explored.game;
        let label = &game.prose(vertex).link(link).label;
        format!("“{}” ({})", plain_text(label), game.locate(game.origins(vertex, link).words))
    }
}

fn numbers_in<'a>(tests: impl IntoIterator<Item = &'a Expr>) -> BTreeSet<&'a Variable> {
    tests.into_iter().flat_map(Expr::reads).filter(|variable| variable.number().is_some()).collect()
}
