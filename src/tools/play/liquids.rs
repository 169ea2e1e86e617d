//! Players pour a flask and drink from a well, where the world knows of what is in them.

use super::parser::Parser;
use crate::front::levels::world::{Command, Noun, Verb};

impl Parser<'_> {
    fn contents(&self, holder: Noun) -> Option<Noun> {
        let item = &self.scope.world[holder.item];
        let is_inside = |liquid: &Noun| {
            item.source_of.contains(&liquid.item) || self.view.holds(&item.is_full_of(liquid.item))
        };
        self.in_view.iter().copied().find(is_inside)
    }

    /// Finds the only substance in view that a vessel could be filled with.
    pub(super) fn only_filling(&self, vessel: Noun) -> Option<Noun> {
        let fillings = &self.scope.world[vessel.item].vessel_for;
        let mut liquids = self
            .in_view
            .iter()
            .filter(|liquid| fillings.contains(&liquid.item));
        liquids.next().copied().filter(|_| liquids.next().is_none())
    }

    pub(super) fn about_substances(&self, command: Command) -> Command {
        let world = self.scope.world;
        let is_vessel = |holder: &Noun| !world[holder.item].vessel_for.is_empty();
        let [inner, second_inner] =
            [command.noun, command.second].map(|holder| self.contents(holder?));
        let pouring = |substance: Option<Noun>, vessel: Option<Noun>, target: Option<Noun>| {
            let can_pour = |holder: &Noun| {
                substance.is_some()
                    && self.contents(*holder) == substance
                    && is_vessel(holder)
                    && Some(*holder) != target
                    && self.view.holds(&self.scope.is_carried(holder.item))
            };
            let vessel = vessel.or_else(|| self.in_view.iter().copied().find(can_pour));
            Command {
                vessel,
                ..Command::new(Verb::Pour, substance, target)
            }
        };
        match command.verb {
            Verb::Drink => Command::new(Verb::Drink, inner.or(command.noun), None),
            Verb::Pour if inner.is_some() => pouring(inner, command.noun, command.second),
            Verb::Pour => pouring(command.noun, command.vessel, command.second),
            Verb::Fill => {
                match command
                    .vessel
                    .or(command.second.filter(|_| second_inner.is_some()))
                    .filter(is_vessel)
                {
                    Some(vessel) => {
                        pouring(second_inner.or(command.second), Some(vessel), command.noun)
                    }
                    None => Command::new(Verb::Fill, command.noun, second_inner.or(command.second)),
                }
            }
            _ => command,
        }
    }
}
