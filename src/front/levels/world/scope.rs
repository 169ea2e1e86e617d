//! The world as it is from one room: what can be seen and reached there, and what reacts.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::behaviour::Reaction;
use super::command::{Command, GuardedNoun, Noun};
use super::item::{ItemId, ItemKind, Place};
use super::player_room::{localise, localise_effect};
use super::registry::World;
use super::whereabouts::Through;
use crate::front::syntax::Origin;
use crate::model::program::{Expr, VertexName};

/// What a room's own forms say.
#[derive(Debug)]
pub(crate) struct Room {
    pub(super) name: VertexName,
    pub(super) origin: Origin,
    /// Whether the room has a `dark` form.
    pub(super) can_be_dark: bool,
    /// Whether the player cannot see, with any lamps counted.
    pub(super) darkness: Expr,
    pub(super) reactions: Vec<Reaction>,
}

/// The conditions under which an item is there for the player.
struct Presence {
    /// Whether the player notices the item: by sight or, if it is carried, by touch.
    noticed: Expr,
    /// Whether the player can reach the item, given that they notice it.
    reachable: Expr,
}

/// An item that might be in the room.
struct Candidate {
    item: ItemId,
    /// The item's presence is worked out when it is first needed.
    presence: OnceCell<Presence>,
}

/// A reaction, with the item that it belongs to.
pub(super) struct OwnedReaction<'a> {
    /// A reaction of the room itself has no owner.
    pub(super) owner: Option<ItemId>,
    pub(super) reaction: &'a Reaction,
}

/// A source or a vessel that may have some substance in it.
pub(super) struct SubstanceHolder {
    pub(super) item: ItemId,
    /// Whether the holder has the substance, and is not shut.
    pub(super) is_exposed: Expr,
}

/// Answers questions about the world for a player who is in one room. Most answers are conditions,
/// so they serve for every state of the game.
pub(crate) struct RoomScope<'a> {
    pub(crate) world: &'a World,
    pub(super) room: &'a Room,
    /// The items that are tied to this room in some way.
    pub(super) local: BTreeSet<ItemId>,
    /// All items that might be here, sorted by id.
    candidates: Vec<Candidate>,
    /// The room's reactions, and then the reactions of the candidates.
    pub(super) reactions: Vec<OwnedReaction<'a>>,
}

impl World {
    /// Whether an item is on the player, or is in `room` while `room_counts` holds.
    fn is_near(
        &self,
        item: ItemId,
        room: &VertexName,
        through: Through,
        room_counts: &Expr,
    ) -> Expr {
        self.is_under(item, through, &|place| match place {
            Place::Room(_, there) => Some(Expr::from(there == room) & room_counts.clone()),
            Place::Item(_, ItemId::PLAYER) => Some(Expr::TRUE),
            _ => None,
        })
    }

    /// Whether something that is lit can be seen in a room.
    pub(super) fn has_light(&self, room: &VertexName) -> Expr {
        let local = self.locality.local_to(room);
        let lights = local.union(&self.locality.portable).filter_map(|&item| {
            let is_lit = self[item].is_lit();
            if is_lit.is_never() {
                return None;
            }
            Some(is_lit & self.is_near(item, room, Through::Sight, &Expr::TRUE))
        });
        Expr::any_of(lights)
    }
}

impl<'a> RoomScope<'a> {
    pub(crate) fn new(world: &'a World, room: &'a Room) -> Self {
        let local = world.locality.local_to(&room.name);
        let mut candidates = Vec::new();
        let mut reactions = Vec::new();
        for reaction in &room.reactions {
            let owner = None;
            reactions.push(OwnedReaction { owner, reaction });
        }
        for &item in local.union(&world.locality.portable) {
            let presence = OnceCell::new();
            candidates.push(Candidate { item, presence });
            for reaction in &world.behaviour(item).reactions {
                let owner = Some(item);
                reactions.push(OwnedReaction { owner, reaction });
            }
        }
        Self {
            world,
            room,
            local,
            candidates,
            reactions,
        }
    }

    pub(crate) fn name(&self) -> &VertexName {
        &self.room.name
    }

    pub(crate) fn darkness(&self) -> &Expr {
        &self.room.darkness
    }

    /// An expression as it is for a player who is in this room.
    pub(super) fn localise(&self, expr: &Expr) -> Expr {
        localise(expr, self.name())
    }

    /// Whether a place is directly in this room.
    pub(super) fn contains(&self, place: &Place) -> bool {
        matches!(place, Place::Room(_, room) if room == self.name())
    }

    /// All items that might be here, sorted by id.
    pub(super) fn candidates(&self) -> impl Iterator<Item = ItemId> {
        self.candidates.iter().map(|candidate| candidate.item)
    }

    /// Whether an item's `known` condition holds here.
    pub(super) fn is_known(&self, item: ItemId) -> Expr {
        self.localise(&self.world.behaviour(item).known)
    }

    /// An item's presence, or `None` for an item that can never be noticed here.
    fn presence(&self, item: ItemId) -> Option<&Presence> {
        let index = self
            .candidates
            .binary_search_by_key(&item, |candidate| candidate.item)
            .ok()?;
        let presence = self.candidates[index].presence.get_or_init(|| {
            let physical = self.physical_presence(item);
            Presence {
                noticed: physical.noticed & self.is_known(item),
                reachable: physical.reachable,
            }
        });
        if presence.noticed.is_never() {
            return None;
        }
        Some(presence)
    }

    /// An item's presence, whether the player knows of the item or not.
    fn physical_presence(&self, item: ItemId) -> Presence {
        let world = self.world;
        if item == ItemId::PLAYER {
            return Presence {
                noticed: Expr::TRUE,
                reachable: Expr::TRUE,
            };
        }
        if world[item].kind == ItemKind::Substance {
            return self.substance_presence(item);
        }

        let is_light = !self.room.darkness.clone();
        let can_see = world.is_near(item, self.name(), Through::Sight, &is_light);
        let can_touch = world.is_near(item, self.name(), Through::Touch, &is_light);
        let reachable = if can_see == can_touch {
            Expr::TRUE
        } else {
            can_touch
        };
        let in_unknown_container = world
            .containers(item)
            .into_iter()
            .filter(|&container| world.behaviour(container).known != Expr::TRUE)
            .map(|container| world.is_within(item, container) & !self.is_known(container));
        let noticed = can_see & !Expr::any_of(in_unknown_container);
        Presence { noticed, reachable }
    }

    /// A substance has no place of its own, and is present by way of whatever holds it.
    fn substance_presence(&self, substance: ItemId) -> Presence {
        let noticed = self
            .holders(substance)
            .map(|holder| holder.is_exposed & self.noticed(holder.item));
        let reachable = self
            .holders(substance)
            .map(|holder| holder.is_exposed & self.is_at_hand(holder.item));
        Presence {
            noticed: Expr::any_of(noticed),
            reachable: Expr::any_of(reachable),
        }
    }

    /// The sources and vessels that may have a substance here. Other kinds of item have none.
    pub(super) fn holders(&self, substance: ItemId) -> impl Iterator<Item = SubstanceHolder> {
        let candidates = match self.world[substance].kind {
            ItemKind::Substance => &self.candidates[..],
            _ => &[],
        };
        candidates.iter().filter_map(move |candidate| {
            let holder = &self.world[candidate.item];
            let is_source = holder.source_of.contains(&substance);
            let has_substance = Expr::from(is_source) | holder.is_full_of(substance);
            if has_substance.is_never() || !self.can_be_noticed(candidate.item) {
                return None;
            }
            Some(SubstanceHolder {
                item: candidate.item,
                is_exposed: has_substance & !holder.is_shut(),
            })
        })
    }

    /// Whether the player may notice an item here in any state at all.
    pub(super) fn can_be_noticed(&self, item: ItemId) -> bool {
        self.presence(item).is_some()
    }

    pub(super) fn noticed(&self, item: ItemId) -> Expr {
        self.presence(item)
            .map_or(Expr::FALSE, |presence| presence.noticed.clone())
    }

    /// Whether the player can reach an item, given that they notice it.
    pub(super) fn reachable(&self, item: ItemId) -> Expr {
        self.presence(item)
            .map_or(Expr::FALSE, |presence| presence.reachable.clone())
    }

    /// Whether the player both notices an item and can reach it.
    pub(super) fn is_at_hand(&self, item: ItemId) -> Expr {
        self.noticed(item) & self.reachable(item)
    }

    /// Whether an item is near enough for its reactions to apply, noticed or not.
    pub(super) fn is_here(&self, item: ItemId) -> Expr {
        let world = self.world;
        if item == ItemId::PLAYER || world[item].kind == ItemKind::Substance {
            return self.noticed(item);
        }
        world.is_near(item, self.name(), Through::Anything, &Expr::TRUE)
    }

    /// Whether an item is anywhere on the player, and not shut away.
    pub(crate) fn is_carried(&self, item: ItemId) -> Expr {
        self.world
            .is_near(item, self.name(), Through::Touch, &Expr::FALSE)
    }

    /// The wanted reactions that can apply here, in order, with their conditions as they are here.
    pub(super) fn reactions_where(
        &self,
        is_wanted: impl Fn(&Reaction) -> bool,
    ) -> impl Iterator<Item = Reaction> {
        self.reactions
            .iter()
            .filter(move |owned| is_wanted(owned.reaction))
            .filter_map(|owned| match owned.owner {
                Some(owner) => self.localise_reaction(owner, owned.reaction),
                None => Some(owned.reaction.clone()),
            })
    }

    /// The reactions that can apply to a command here, in order.
    pub(super) fn reactions_to(&self, command: &Command) -> impl Iterator<Item = Reaction> {
        self.reactions_where(move |reaction| reaction.fits(self.world, command))
    }

    pub(super) fn has_reaction_to(&self, command: &Command) -> bool {
        self.reactions_to(command).next().is_some()
    }

    /// An item's reaction as it is in this room, or `None` if the item is never here.
    fn localise_reaction(&self, owner: ItemId, reaction: &Reaction) -> Option<Reaction> {
        let is_here = self.is_here(owner);
        if is_here.is_never() {
            return None;
        }
        // A command that names the owner already needs the owner to be here.
        let names_owner = reaction
            .specific_pattern()
            .is_some_and(|pattern| pattern.involving.is_some());
        let mut reaction = reaction.clone();
        reaction.when = (Expr::from(names_owner) | is_here) & self.localise(&reaction.when);
        for effect in &mut reaction.action.effects {
            *effect = localise_effect(effect, self.name());
        }
        Some(reaction)
    }

    /// All that a player can ever name here, each with the condition for being able to.
    pub(crate) fn nouns(&self) -> impl Iterator<Item = GuardedNoun> {
        self.candidates()
            .filter(|&item| self.can_be_noticed(item))
            .flat_map(|item| self.world.names_of(item))
            .map(|name| GuardedNoun {
                noun: name.noun,
                when: self.noticed(name.noun.item) & self.localise(&name.when),
            })
    }

    /// Whether the player knows a command's verb, and can name its nouns.
    pub(crate) fn can_name(&self, command: &Command) -> Expr {
        let world = self.world;
        let nouns_are_noticed = [command.noun, command.physical_second(), command.vessel]
            .into_iter()
            .flatten()
            .map(|noun| self.noticed(noun.item) & self.localise(&self.is_believed(noun)));
        let topic_is_known = command.topic().map(|topic| {
            let is_known = world.behaviour(topic.item).known.clone();
            self.localise(&(is_known & self.is_believed(topic)))
        });
        let verb_is_known = self.localise(&world.knows(command.verb));
        Expr::all_of(
            nouns_are_noticed
                .chain(topic_is_known)
                .chain([verb_is_known]),
        )
    }

    /// Whether the player knows an item by this name. The condition is not yet localised.
    fn is_believed(&self, noun: Noun) -> Expr {
        match self.world.names_of(noun.item).nth(noun.alias) {
            Some(name) => name.when,
            None => Expr::FALSE,
        }
    }
}
