//! Works out what a link or a typed command leads to, without moving the player there.

use super::view::{NumberedLink, View};
use crate::front::levels::world::{Case, Verdict};
use crate::front::{Action, Arrival};
use crate::model::machine::{Luck, Narration, State, message_text};
use crate::model::program::VertexName;
use crate::support::diagnostic::{Code, Diagnostic, Result};

/// The outcome of one link or command.
pub(super) struct Turn {
    pub(super) arrival: Arrival,
    /// The position on the page of the link that does the same. A command that changes nothing may
    /// have none.
    pub(super) link: Option<usize>,
    pub(super) verdict: Verdict,
    /// Whether the command would have changed something that no link of the page can change.
    pub(super) was_held_back: bool,
}

/// A state that a page leads to, and the position of the link that leads there.
struct Offered {
    next: State,
    link: Option<usize>,
}

impl View<'_> {
    /// `route` has the outcomes of the first chance steps, if a route is being followed.
    pub(super) fn luck<'a>(&self, route: Option<&'a [usize]>) -> Luck<'a> {
        Luck {
            script: route.unwrap_or_default(),
            otherwise: self.chance,
            follows_route: route.is_some(),
        }
    }

    pub(super) fn follow(&self, link: &NumberedLink<'_>, route: Option<&[usize]>) -> Result<Turn> {
        let arrival = self
            .game
            .step(self.machine, &self.state, link.link, self.luck(route))?;
        let is_blocked_exit = link.direction.is_some()
            && arrival.state.vertex == self.state.vertex
            && arrival.message.is_some();
        let verdict = if is_blocked_exit {
            Verdict::Failed
        } else {
            Verdict::Done
        };
        Ok(Turn {
            arrival,
            link: Some(link.page_position),
            verdict,
            was_held_back: false,
        })
    }

    /// Gives the outcome of the case of a command that holds, or `None` if no case does.
    ///
    /// Typing leads only to states that the page's links lead to, so what a check proves of the
    /// links is true of typing too. If the page should have had a link for the command and has
    /// none, that disagreement is reported rather than hidden.
    pub(super) fn attempt(&self, cases: Vec<Case>) -> Result<Option<Turn>> {
        let Some(case) = cases.into_iter().find(|case| self.holds(&case.when)) else {
            return Ok(None);
        };
        let action = &case.action;
        let after = self.apply_effects(action)?;
        let message = self.message_with_departures(action, &after);

        if let Some(Offered { next, link }) = self.offered_by_page(action, &after, &message) {
            let narration = Narration::of(message.map(Into::into));
            let arrival = self
                .game
                .settle(self.machine, next, self.luck(None), narration)?;
            return Ok(Some(Turn {
                arrival,
                link,
                verdict: case.verdict,
                was_held_back: false,
            }));
        }
        if self.holds(&case.offered) {
            let message = "typing this would change the game, but its page has no link that does";
            let hint = "name both nouns in the reaction, as in (put coin slot), so that the page \
                        offers it too";
            let span = self.game.locate(action.origin);
            return Err(Diagnostic::error(Code::Disagreement, message)
                .on(span)
                .hint(hint));
        }
        Ok(Some(Turn {
            arrival: Arrival {
                message: self.message_of(action, &after),
                ..Arrival::at(self.state.clone())
            },
            link: None,
            verdict: case.verdict,
            was_held_back: true,
        }))
    }

    /// Gives the state after an action's effects, still at the present vertex. Fails if an effect
    /// does, or if the action leads to a vertex that does not exist.
    fn apply_effects(&self, action: &Action) -> Result<State> {
        let span = self.game.locate(action.origin);
        if let Some(name) = written_target(action)
            && self.game.id(name).is_none()
        {
            return Err(self.game.missing(name).on(span));
        }
        self.machine
            .step_with(&self.state, &action.effects, self.state.vertex)
            .map_err(|fault| self.game.front_end.describe_fault(&fault).on(span))
    }

    /// An action's message, as it reads in the state `after` the action.
    fn message_of(&self, action: &Action, after: &State) -> Option<String> {
        let message = action.message.as_ref()?;
        let text = message_text(message, &self.machine.values(after))?;
        Some(text.into_owned())
    }

    /// An action's message, together with the news of any actor who leaves during the action.
    fn message_with_departures(&self, action: &Action, after: &State) -> Option<String> {
        let variants = self.scope.as_ref()?.with_departures(action, action);
        variants
            .into_iter()
            .filter(|variant| self.holds(&variant.when))
            .find_map(|variant| self.message_of(&variant.action, after))
    }

    /// Finds the state that has the values of `after` and is at the action's target, among the
    /// present state and the states that the page's links lead to.
    ///
    /// The action alone cannot give this state, because only a link knows which instance of a
    /// vertex it leads to, and where a `return` leads.
    fn offered_by_page(
        &self,
        action: &Action,
        after: &State,
        message: &Option<String>,
    ) -> Option<Offered> {
        let fits = |next: &State| next.row() == after.row() && self.is_at_target(action, next);
        let mut best = fits(&self.state).then(|| Offered {
            next: self.state.clone(),
            link: None,
        });
        for link in &self.links {
            let mut told = Narration::default();
            let next = self.machine.step_telling(&self.state, link.link, &mut told);
            let Some(next) = next.ok().filter(fits) else {
                continue;
            };
            let offered = Offered {
                next,
                link: Some(link.page_position),
            };
            // Many links may lead to one state, and only its words tell the command's own.
            if told.html.as_deref() == message.as_deref() {
                return Some(offered);
            }
            best.get_or_insert(offered);
        }
        best
    }

    fn is_at_target(&self, action: &Action, next: &State) -> bool {
        if action.target.is_none() {
            return next.vertex == self.state.vertex;
        }
        match written_target(action) {
            Some(name) => self.game.name(next.vertex) == name.as_str(),
            None => next.vertex != self.state.vertex,
        }
    }
}

/// The vertex that an action leads to, if the author wrote its name. A `return` names no vertex.
fn written_target(action: &Action) -> Option<&VertexName> {
    action.target_name().filter(|name| name.is_written())
}
