//! What a link or a typed command leads to.

use super::view::{Choice, View};
use crate::front::levels::world::{Case, Verdict};
use crate::front::{Action, Arrival};
use crate::model::machine::{Narration, State, message_text};
use crate::support::diagnostic::{Code, Diagnostic, Result};

pub(super) struct Turn {
    pub(super) next: State,
    pub(super) message: Option<String>,
    pub(super) verdict: Verdict,
    /// Whether the command would have changed something that no link of the page can.
    pub(super) was_held_back: bool,
}

impl View<'_> {
    pub(super) fn follow(&self, choice: &Choice<'_>) -> Result<Turn> {
        let Arrival {
            state: next,
            message,
        } = self.game.step(self.machine, &self.state, choice.link)?;
        let is_stopped =
            choice.direction.is_some() && next.vertex == self.state.vertex && message.is_some();
        Ok(Turn {
            next,
            message,
            verdict: if is_stopped {
                Verdict::Failed
            } else {
                Verdict::Done
            },
            was_held_back: false,
        })
    }

    /// Gives the outcome of the case that holds, if any does.
    ///
    /// Typing leads to no state that the page's links do not, so what a check proves is true of it too. If
    /// the page should have had such a link, the two disagree, and that is reported rather than hidden.
    pub(super) fn attempt(&self, cases: Vec<Case>) -> Result<Option<Turn>> {
        let case = cases.into_iter().find(|case| self.holds(&case.when));
        let Some(Case {
            action,
            verdict,
            offered,
            ..
        }) = case
        else {
            return Ok(None);
        };
        let (game, place) = (self.game, self.game.locate(action.origin));
        let written = action.target_name().filter(|name| name.is_written());
        written
            .map(|name| game.id(name).ok_or_else(|| game.missing(name).on(place)))
            .transpose()?;
        let after = self
            .machine
            .step_with(&self.state, &action.effects, self.state.vertex);
        let after = after.map_err(|fault| game.front_end.describe_fault(&fault).on(place))?;
        let tell = |action: &Action| {
            Some(message_text(action.message.as_ref()?, &self.machine.values(&after))?.into_owned())
        };
        let ways = self
            .scope
            .iter()
            .flat_map(|scope| scope.with_departures(&action, &action));
        let told = ways
            .filter(|(test, _)| self.holds(test))
            .find_map(|(_, way)| tell(&way));
        // Only a link knows which instance of a vertex it leads to, and where a `return` does.
        let is_there = |next: &State| match (&action.target, written) {
            (None, _) => next.vertex == self.state.vertex,
            (_, Some(name)) => game.name(next.vertex) == name.as_str(),
            (_, None) => next.vertex != self.state.vertex,
        };
        let by_links = self
            .links
            .iter()
            .filter_map(|choice| self.machine.step(&self.state, choice.link).ok());
        let mut options = by_links.chain([self.state.clone()]);
        if let Some(next) = options.find(|next| next.row() == after.row() && is_there(next)) {
            let Arrival {
                state: next,
                message,
            } = game.settle(self.machine, next, Narration::of(told.map(Into::into)))?;
            Ok(Some(Turn {
                next,
                message,
                verdict,
                was_held_back: false,
            }))
        } else if self.holds(&offered) {
            let message = "typing this would change the game, but its page has no link that does";
            let hint = "name both nouns in the reaction, as in (put coin slot), so that the page offers it too";
            Err(Diagnostic::error(Code::Disagreement, message)
                .on(place)
                .hint(hint))
        } else {
            Ok(Some(Turn {
                next: self.state.clone(),
                message: tell(&action),
                verdict,
                was_held_back: true,
            }))
        }
    }
}
