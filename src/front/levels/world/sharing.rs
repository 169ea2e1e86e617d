//! Decides which items need modifiers of their own in a room, and which can share the modifiers
//! that they have in other rooms.
//!
//! Calling an item affected when it is not only costs time. The reverse would give wrong pages.

use std::collections::BTreeSet;

use super::behaviour::{Pattern, Trigger};
use super::command::Arity;
use super::item::ItemId;
use super::scope::RoomScope;

/// The items whose modifiers in one room may differ from their modifiers in other rooms that are
/// dark at the same times.
pub(super) enum AffectedItems {
    All,
    Only(BTreeSet<ItemId>),
}

impl AffectedItems {
    pub(super) fn contains(&self, item: ItemId) -> bool {
        match self {
            Self::All => true,
            Self::Only(items) => items.contains(&item),
        }
    }
}

impl RoomScope<'_> {
    pub(super) fn affected_items(&self) -> AffectedItems {
        // Actors' steps and departures are part of every link that takes a turn.
        let is_named_by_steps = self.world.locality.named_by_steps.contains(self.name());
        if is_named_by_steps || self.leavers().next().is_some() {
            return AffectedItems::All;
        }

        let mut affected = self.local.clone();
        for owned in &self.reactions {
            let is_local_reaction = owned.owner.is_none_or(|owner| self.local.contains(&owner));
            let pattern = match &owned.reaction.trigger {
                Trigger::Only(pattern) => pattern,
                Trigger::AllBut(_) if is_local_reaction => return AffectedItems::All,
                Trigger::AllBut(_) => continue,
            };
            let takes = match pattern.verb {
                Some(verb) => self.world.arity(verb),
                None => Arity::OneNoun,
            };
            if takes == Arity::NoNoun {
                continue;
            }
            if !is_local_reaction && !self.may_have_local_second(pattern, takes) {
                continue;
            }

            // Naming a second noun that a verb can do without offers it with every first noun.
            let names_optional_second = pattern.second.is_some() && takes != Arity::TwoNouns;
            // An item's own reaction to a verb with two nouns fits any first noun, with the item as
            // the second.
            let owner_may_be_second = is_local_reaction
                && pattern.involving.is_some()
                && matches!(takes, Arity::OneOrTwoNouns | Arity::TwoNouns);
            if names_optional_second || owner_may_be_second {
                return AffectedItems::All;
            }
            let Some(item) = pattern.main_item() else {
                return AffectedItems::All;
            };
            affected.insert(item);
        }
        AffectedItems::Only(affected)
    }

    /// Whether a pattern can give a command a second noun that is local to this room.
    fn may_have_local_second(&self, pattern: &Pattern, takes: Arity) -> bool {
        let is_local = |item: ItemId| self.local.contains(&item);
        match takes {
            Arity::NoNoun | Arity::OneNoun => false,
            Arity::NounAndMeans | Arity::OneOrTwoNouns => pattern.second.is_some_and(is_local),
            Arity::TwoNouns => pattern.second.is_none_or(is_local),
        }
    }
}
