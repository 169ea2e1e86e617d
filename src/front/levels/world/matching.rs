//! Matches reactions against commands, and decides which of those commands a page must offer.

use super::behaviour::{Pattern, Reaction, Trigger};
use super::command::{Arity, Command, Verb};
use super::item::ItemId;
use super::registry::World;
use crate::model::program::Direction;

impl Pattern {
    fn fits(&self, world: &World, command: &Command) -> bool {
        let verb = command.verb;
        let noun = command.noun.map(|noun| noun.item);
        let second = command.second.map(|second| second.item);
        let is_involved = |item: ItemId| {
            noun == Some(item) || (second == Some(item) && world.arity(verb) != Arity::NounAndMeans)
        };
        self.verb.is_none_or(|wanted| wanted == verb)
            && self.kind.is_none_or(|kind| kind == world.verb_kind(verb))
            && (self.direction.is_none() || self.direction == command.direction)
            && (self.noun.is_none() || self.noun == noun)
            && (self.second.is_none() || self.second == second)
            && self.involving.is_none_or(is_involved)
    }

    /// Whether the pattern names the direction and every noun of a command.
    fn names_all_of(&self, command: &Command) -> bool {
        self.direction == command.direction
            && command
                .nouns()
                .all(|noun| self.items().any(|item| item == noun.item))
    }

    /// Whether the pattern names all that its verb needs to make a whole command.
    fn is_whole_command(&self, world: &World) -> bool {
        let Some(verb) = self.verb else {
            return false;
        };
        if verb == Verb::Go {
            return self.direction.is_some();
        }
        let named = self.items().count();
        match world.arity(verb) {
            Arity::NoNoun => true,
            Arity::TwoNouns => named == 2,
            Arity::OneNoun | Arity::NounAndMeans | Arity::OneOrTwoNouns => named > 0,
        }
    }
}

impl Reaction {
    pub(super) fn fits(&self, world: &World, command: &Command) -> bool {
        match &self.trigger {
            Trigger::Only(pattern) => pattern.fits(world, command),
            Trigger::AllBut(exceptions) => !exceptions
                .iter()
                .any(|pattern| pattern.fits(world, command)),
        }
    }

    /// Whether a page must offer a command that this reaction fits, even if the command makes no
    /// sense otherwise.
    pub(super) fn needs_link_for(&self, command: &Command) -> bool {
        let changes_something = self.action.changes_something();
        let Some(pattern) = self.specific_pattern() else {
            return changes_something && self.is_represented_by(command);
        };
        if command.direction.is_some_and(Direction::is_in_or_out) && pattern.direction.is_none() {
            return false;
        }
        changes_something || pattern.names_all_of(command)
    }

    /// A general reaction fits too many commands for each to get a link, so a few stand for them
    /// all: going in the four main directions, and either examining the reaction's item or looking.
    fn is_represented_by(&self, command: &Command) -> bool {
        let is_main_direction = command
            .direction
            .is_some_and(|direction| direction.label().len() == 1 && !direction.is_vertical());
        let representative = match &self.trigger {
            Trigger::Only(pattern) if pattern.involving.is_some() => Verb::Examine,
            _ => Verb::Look,
        };
        is_main_direction || command.verb == representative
    }

    /// Whether some page is meant to show this reaction. Other reactions only answer typing.
    pub(super) fn is_for_pages(&self, world: &World) -> bool {
        self.action.changes_something()
            || self
                .specific_pattern()
                .is_some_and(|pattern| pattern.is_whole_command(world))
    }
}
