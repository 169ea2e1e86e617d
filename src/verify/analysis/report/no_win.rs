//! Words the error that a game cannot be won, with what stands in the way.

use super::properties::Verbs;
use super::reporter::Reporter;
use crate::model::program::{ModifierId, VertexId};
use crate::support::diagnostic::{Code, Diagnostic, listed};
use crate::verify::analysis::facts::{Cause, Fact};

const MAX_HINTS: usize = 5;

impl Reporter<'_> {
    /// `orphans` are the unreached wins that no other fact explains, and `causes` are the causes of
    /// all other findings.
    pub(crate) fn no_win(&self, orphans: &[VertexId], causes: &[Cause<'_>]) -> Diagnostic {
        let wins = &self.criteria.win;
        let Some(first_win) = wins.first() else {
            return self.no_winning_end();
        };
        let orphan_hints = orphans.iter().map(|&win| self.why_unreached(win));
        let blocker_hints = causes
            .iter()
            .filter(|cause| self.cuts_off_a_win(cause))
            .filter_map(|cause| self.describe_blocker(cause.fact))
            .map(|blocker| format!("the way there {blocker}"));

        let names = listed(wins.iter().map(|win| win.name.as_str()));
        let message = format!("the game cannot be won: no play reaches {names}");
        Diagnostic::error(Code::Unwinnable, message)
            .at(&self.criteria.source, first_win.span)
            .hints(orphan_hints.chain(blocker_hints).take(MAX_HINTS))
    }

    /// Words the error for a game whose wins come from its front end. The settings name no win to
    /// point at, so the error points at the start.
    fn no_winning_end(&self) -> Diagnostic {
        let game = self.game;
        let start = game.program.start.map(|start| game.name_origin(start));
        let message = game.front_end.wording().no_win;
        Diagnostic::error(Code::Unwinnable, message).on(game.locate(start.unwrap_or_default()))
    }

    fn cuts_off_a_win(&self, cause: &Cause<'_>) -> bool {
        cause.consequences.iter().any(|&fact| match fact {
            Fact::Unreached(vertex) | Fact::ExcusedUnreached(vertex) => self.is_named_win(vertex),
            _ => false,
        })
    }

    fn is_named_win(&self, vertex: VertexId) -> bool {
        let name = self.name(vertex);
        self.criteria
            .win
            .iter()
            .any(|win| win.name.as_str() == name)
    }

    /// Completes "the way there …" for a fact that keeps players from a win.
    fn describe_blocker(&self, fact: Fact<'_>) -> Option<String> {
        let words = match fact {
            Fact::NeverAdded(_, name) => {
                let add = Verbs::of(self.game, name).add;
                format!("needs `{name}`, which nothing {add}s")
            }
            Fact::NeverTrue(vertex, modifier) => self.describe_blocking_condition(vertex, modifier),
            Fact::Hidden(vertex, link) => self.describe_blocking_link(vertex, link),
            Fact::Unreached(vertex) => {
                format!("is through `{}`, which no play reaches", self.name(vertex))
            }
            _ => return None,
        };
        Some(words)
    }

    fn describe_blocking_condition(&self, vertex: VertexId, modifier: ModifierId) -> String {
        let game = self.game;
        let location = game.locate(game.modifier_origins(vertex, modifier).condition);
        if self.is_echo(vertex, modifier) {
            format!("needs what is written at {location}, which no player meets")
        } else if game.logic(vertex)[modifier].link.is_none() {
            format!("needs the condition at {location}, which is never true")
        } else {
            self.describe_blocking_link(vertex, modifier)
        }
    }

    fn describe_blocking_link(&self, vertex: VertexId, link: ModifierId) -> String {
        format!("needs {}, which never shows", self.cite_link(vertex, link))
    }
}
