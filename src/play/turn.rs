//! What a link or a typed command leads to.

use super::view::{Choice, View};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::front::describe_fault;
use crate::front::world::{Case, Verdict};
use crate::machine::{State, message_text};
use crate::program::Message;

pub(super) struct Turn {
    pub(super) next: State,
    pub(super) message: Option<String>,
    pub(super) verdict: Verdict,
    /// Whether the command would have changed something that no link of the page can.
    pub(super) was_held_back: bool,
}

impl View<'_> {
    fn turn(&self, next: State, message: Option<&Message>, verdict: Verdict) -> Turn {
        let message = message.map(|message| message_text(message, &self.machine.values(&next)).into_owned());
        Turn { next, message, verdict, was_held_back: false }
    }

    pub(super) fn follow(&self, choice: &Choice<'_>) -> Result<Turn> {
        let (next, message) =
            (self.game.step(self.machine, &self.state, choice.link)?, choice.text.message.as_ref());
        let is_stopped = choice.direction.is_some() && next.vertex == self.state.vertex && message.is_some();
        Ok(self.turn(next, message, if is_stopped { Verdict::Failed } else { Verdict::Done }))
    }

    /// Gives the outcome of the case that holds, if any does.
    ///
    /// Typing leads to no state that the page's links do not, so what a check proves is true of it too. If
    /// the page should have had such a link, the two disagree, and that is reported rather than hidden.
    pub(super) fn attempt(&self, cases: Vec<Case>) -> Result<Option<Turn>> {
        let case = cases.into_iter().find(|case| self.holds(&case.when));
        let Some(Case { action, verdict, offered, .. }) = case else { return Ok(None) };
        let (game, place) = (self.game, self.game.locate(action.origin));
        let target = match &action.target {
            Some(name) => game.id(name).ok_or_else(|| game.missing(name).on(place))?,
            None => self.state.vertex,
        };
        let next = self.machine.step_with(&self.state, &action.effects, target);
        let next = next.map_err(|fault| describe_fault(&fault).on(place))?;
        let turn = self.turn(next, action.message.as_ref(), verdict);
        let leads_there = |choice: &Choice<'_>| {
            self.machine.step(&self.state, choice.link).is_ok_and(|next| next == turn.next)
        };
        if turn.next == self.state || self.links.iter().any(leads_there) {
            Ok(Some(turn))
        } else if self.holds(&offered) {
            let message = "typing this would change the game, but its page has no link that does";
            let hint =
                "name both nouns in the reaction, as in (put coin slot), so that the page offers it too";
            Err(Diagnostic::error(Code::Disagreement, message).on(place).hint(hint))
        } else {
            Ok(Some(Turn { next: self.state.clone(), was_held_back: true, ..turn }))
        }
    }
}
