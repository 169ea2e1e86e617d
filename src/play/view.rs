//! What a situation shows: the same text, items and links as its page.

use super::situation::Situation;
use crate::analysis::failed_sum;
use crate::diagnostic::Result;
use crate::explore::{FaultSite, RuntimeFault};
use crate::language::world::{Noun, RoomScope};
use crate::language::{Direction, Entry, Game, LinkText, ModifierId, Outcome, Placement};

pub(super) struct View<'g> {
    pub(super) game: &'g Game,
    pub(super) situation: Situation,
    /// `None` outside a room.
    pub(super) scope: Option<RoomScope<'g>>,
    /// The modifiers whose conditions hold.
    pub(super) applying: Vec<ModifierId>,
    /// In the order of their numbers, which count from 1.
    pub(super) links: Vec<Link<'g>>,
}

pub(super) struct Link<'g> {
    pub(super) modifier: ModifierId,
    pub(super) text: &'g LinkText,
    pub(super) label: String,
    pub(super) direction: Option<Direction>,
}

impl Link<'_> {
    pub(super) fn is_in_text(&self) -> bool {
        matches!(self.text.placement, Placement::InText | Placement::Generated(_))
    }

    /// Whether a player who types has a command for it.
    pub(super) fn is_command(&self) -> bool {
        self.direction.is_some() || self.text.placement == Placement::Beside
    }
}

impl<'g> View<'g> {
    /// Fails if the page would.
    pub(super) fn of(game: &'g Game, situation: Situation) -> Result<Self> {
        let (vertex, mut applying) = (situation.vertex, Vec::new());
        let (logic, prose) = (game.logic(vertex), game.prose(vertex));
        for (at, modifier) in logic.modifiers.iter().enumerate() {
            let failure = |whence: FaultSite| {
                move |fault| {
                    failed_sum(game, vertex, &RuntimeFault { modifier: ModifierId(at), whence, fault })
                }
            };
            // As in exploring, plain properties are asked first, and shield the sums.
            let (plain, tests): (Vec<_>, Vec<_>) =
                modifier.guard.iter().partition(|part| part.test().is_none());
            let holds: Outcome<bool> = plain
                .into_iter()
                .chain(tests)
                .try_fold(true, |so_far, part| Ok(so_far && part.holds(&situation)?));
            if holds.map_err(failure(FaultSite::Condition))? {
                modifier
                    .shows
                    .iter()
                    .try_for_each(|sum| sum.value(&situation).map(drop))
                    .map_err(failure(FaultSite::Text))?;
                applying.push(ModifierId(at));
            }
        }
        let mut copies = game.loose_ends.iter().filter(|end| end.vertex == vertex && !end.is_link);
        if let Some(end) = copies.find(|end| end.modifier.is_none_or(|modifier| applying.contains(&modifier)))
        {
            return Err(game.missing(&end.missing).on(&end.origin));
        }

        let mut links: Vec<Link<'g>> = Vec::new();
        for &modifier in &applying {
            let (Some(link), Some(text)) =
                (&logic.modifiers[modifier.0].link, &prose.modifiers[modifier.0].link)
            else {
                continue;
            };
            links.retain(|earlier| link.direction.is_none() || earlier.direction != link.direction);
            links.push(Link {
                modifier,
                text,
                label: prose.label(modifier, &situation),
                direction: link.direction,
            });
        }
        links.sort_by_key(|link| {
            (
                !link.is_in_text(),
                link.text.placement == Placement::Beside,
                link.direction.map(|way| way as usize),
            )
        });
        Ok(Self { game, scope: game.scope(vertex), situation, applying, links })
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &'g Entry> {
        let prose = self.game.prose(self.situation.vertex);
        self.applying.iter().filter_map(|modifier| prose.modifiers[modifier.0].description.entry())
    }

    /// What the player can name.
    pub(super) fn nouns(&self) -> Vec<Noun> {
        let all = self.scope.iter().flat_map(RoomScope::nouns);
        all.filter(|(_, test)| self.situation.passes(test)).map(|(noun, _)| noun).collect()
    }

    pub(super) fn is_dark(&self) -> bool {
        self.scope.as_ref().is_some_and(|scope| self.situation.passes(scope.darkness()))
    }
}
