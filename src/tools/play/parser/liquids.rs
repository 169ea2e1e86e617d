//! Rewords commands about vessels. A player pours a flask and drinks from a well, but the world's
//! commands name the substance that is in the flask or the well.

use super::context::{Parser, exactly_one};
use crate::front::levels::world::{Command, Noun, Verb};

impl Parser<'_> {
    /// Makes a command to drink, pour or fill name the substance. Other commands stay as they are.
    pub(super) fn name_substances(&self, command: Command) -> Command {
        let contents = command.noun.and_then(|holder| self.contents(holder));
        match command.verb {
            Verb::Drink => Command::new(Verb::Drink, contents.or(command.noun), None),
            Verb::Pour if contents.is_some() => {
                self.pouring(contents, command.noun, command.second)
            }
            Verb::Pour => self.pouring(command.noun, command.vessel, command.second),
            Verb::Fill => self.filling(command),
            _ => command,
        }
    }

    /// Finds the only substance in view that a vessel could be filled with.
    pub(super) fn only_filling(&self, vessel: Noun) -> Option<Noun> {
        let fillings = &self.scope.world[vessel.item].vessel_for;
        let in_view = self.in_view.iter().copied();
        exactly_one(in_view.filter(|liquid| fillings.contains(&liquid.item)))
    }

    /// Rewords a command to fill. To fill one vessel from another is to pour from the other.
    fn filling(&self, command: Command) -> Command {
        let second_contents = command.second.and_then(|holder| self.contents(holder));
        let substance = second_contents.or(command.second);
        let mut source = command.vessel;
        if source.is_none() && second_contents.is_some() {
            source = command.second;
        }
        if source.is_some_and(|source| self.is_vessel(source)) {
            self.pouring(substance, source, command.noun)
        } else {
            Command::new(Verb::Fill, command.noun, substance)
        }
    }

    /// Makes a command to pour. If the player named no vessel, a carried one is found.
    fn pouring(
        &self,
        substance: Option<Noun>,
        vessel: Option<Noun>,
        target: Option<Noun>,
    ) -> Command {
        Command {
            vessel: vessel.or_else(|| self.carried_vessel_of(substance?, target)),
            ..Command::new(Verb::Pour, substance, target)
        }
    }

    /// Finds a vessel other than `target` that the player carries, and that holds `substance`.
    fn carried_vessel_of(&self, substance: Noun, target: Option<Noun>) -> Option<Noun> {
        self.in_view.iter().copied().find(|&holder| {
            self.contents(holder) == Some(substance)
                && self.is_vessel(holder)
                && Some(holder) != target
                && self.view.holds(&self.scope.is_carried(holder.item))
        })
    }

    fn is_vessel(&self, noun: Noun) -> bool {
        !self.scope.world[noun.item].vessel_for.is_empty()
    }

    /// The substance in view that `holder` is a source of, or is full of.
    fn contents(&self, holder: Noun) -> Option<Noun> {
        let item = &self.scope.world[holder.item];
        self.in_view.iter().copied().find(|liquid| {
            item.source_of.contains(&liquid.item) || self.view.holds(&item.is_full_of(liquid.item))
        })
    }
}
