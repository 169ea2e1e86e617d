//! What a link or a command leads to.

use super::situation::Situation;
use super::view::{Link, View};
use crate::analysis::{describe_fault, failed_sum};
use crate::diagnostic::{Origin, Result};
use crate::explore::{FaultSite, RuntimeFault};
use crate::language::world::{Case, Verdict};
use crate::language::{Message, VertexId, VertexName};

pub(super) struct Turn {
    pub(super) next: Situation,
    pub(super) message: Option<String>,
    pub(super) verdict: Verdict,
}

impl Turn {
    fn new(next: Situation, message: Option<&Message>, verdict: Verdict) -> Self {
        Self { message: message.map(|message| message.text(&next).into_owned()), next, verdict }
    }
}

impl View<'_> {
    fn vertex(&self, name: &VertexName, origin: &Origin) -> Result<VertexId> {
        self.game.id(name).ok_or_else(|| self.game.missing(name).on(origin))
    }

    pub(super) fn follow(&self, link: &Link<'_>) -> Result<Turn> {
        let (game, here, modifier) = (self.game, self.situation.vertex, link.modifier);
        let logic = game.logic(here).modifiers[modifier.0].link.as_ref().expect("a link has logic");
        let target =
            self.vertex(game.logic(here).name_of(logic.target), &game.origins(here, modifier).action)?;
        let next = (self.situation.after(&logic.effects, target)).map_err(|fault| {
            failed_sum(game, here, &RuntimeFault { modifier, whence: FaultSite::Link, fault })
        })?;
        let is_stopped = link.direction.is_some() && target == here && link.text.message.is_some();
        Ok(Turn::new(
            next,
            link.text.message.as_ref(),
            if is_stopped { Verdict::Failed } else { Verdict::Done },
        ))
    }

    /// `None` if no case holds.
    ///
    /// Typing leads to no state that the page's links do not, so what a check proves is true of it too.
    pub(super) fn attempt(&self, cases: Vec<Case>) -> Result<Option<Turn>> {
        let Some(Case { action, verdict, .. }) =
            cases.into_iter().find(|case| self.situation.passes(&case.when))
        else {
            return Ok(None);
        };
        let target = action
            .target
            .as_ref()
            .map_or(Ok(self.situation.vertex), |name| self.vertex(name, &action.origin))?;
        let next = self
            .situation
            .after(&action.effects, target)
            .map_err(|fault| describe_fault(&fault).on(&action.origin))?;
        let turn = Turn::new(next, action.message.as_ref(), verdict);
        let is_linked =
            self.links.iter().any(|link| self.follow(link).is_ok_and(|linked| linked.next == turn.next));
        Ok(Some(if is_linked { turn } else { Turn { next: self.situation.clone(), ..turn } }))
    }
}
