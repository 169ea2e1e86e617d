//! The world as it is from one room: what can be seen and reached there, and what reacts.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::behaviour::Reaction;
use super::turn::localise_effect;
use super::whereabouts::{Through, localise};
use super::{Command, ItemId, ItemKind, Noun, Place, World};
use crate::front::syntax::Origin;
use crate::model::program::{Expr, VertexName};

/// What a room's own forms say.
#[derive(Debug)]
pub(crate) struct Room {
    pub(super) name: VertexName,
    pub(super) origin: Origin,
    pub(super) can_be_dark: bool,
    /// Whether the player cannot see, with any lamps counted.
    pub(super) darkness: Expr,
    pub(super) reactions: Vec<Reaction>,
}

struct Presence {
    /// Whether the player notices the item: by sight or, if it is carried, by touch.
    noticed: Expr,
    /// Whether the player can reach the item, given that they notice it.
    reachable: Expr,
}

pub(crate) struct RoomScope<'a> {
    pub(crate) world: &'a World,
    pub(super) room: &'a Room,
    /// The items that are tied to this room in some way.
    pub(super) local: BTreeSet<ItemId>,
    /// All items that might be here, in order. Each one's presence is worked out when it is first needed.
    candidates: Vec<(ItemId, OnceCell<Presence>)>,
    /// The room's reactions, and then those of the candidates, each with its item.
    pub(super) reactions: Vec<(Option<ItemId>, &'a Reaction)>,
}

impl World {
    fn is_around(&self, item: ItemId, room: &VertexName, through: Through, rooms: &Expr) -> Expr {
        self.is_under(item, through, &|place| match *place {
            Place::Room(_, ref there) => Some(Expr::from(there == room) & rooms.clone()),
            Place::Item(_, ItemId::PLAYER) => Some(Expr::TRUE),
            _ => None,
        })
    }

    /// Whether something that is lit can be seen in a room.
    pub(super) fn is_lighted(&self, room: &VertexName) -> Expr {
        let local = self.locality.local_to(room);
        let lamps = local
            .union(&self.locality.portable)
            .map(|&item| (item, self[item].is_lit()));
        let lamps = lamps.filter(|(_, is_lit)| !is_lit.is_never());
        Expr::any_of(
            lamps.map(|(item, is_lit)| {
                is_lit & self.is_around(item, room, Through::Sight, &Expr::TRUE)
            }),
        )
    }
}

impl<'a> RoomScope<'a> {
    pub(crate) fn new(world: &'a World, room: &'a Room) -> Self {
        let local = world.locality.local_to(&room.name);
        let candidates = Vec::from_iter(
            local
                .union(&world.locality.portable)
                .map(|&item| (item, OnceCell::new())),
        );
        let of_item = |&(item, _): &(ItemId, _)| {
            world.behaviours[item.0]
                .reactions
                .iter()
                .map(move |own| (Some(item), own))
        };
        let reactions = room
            .reactions
            .iter()
            .map(|own| (None, own))
            .chain(candidates.iter().flat_map(of_item))
            .collect();
        Self {
            world,
            room,
            local,
            candidates,
            reactions,
        }
    }

    pub(super) fn candidates(&self) -> impl Iterator<Item = ItemId> {
        self.candidates.iter().map(|&(item, _)| item)
    }

    /// Gives `None` for an item that can never be noticed here.
    fn presence(&self, item: ItemId) -> Option<&Presence> {
        let (_, cell) = &self.candidates[self
            .candidates
            .binary_search_by_key(&item, |&(own, _)| own)
            .ok()?];
        let presence = cell.get_or_init(|| {
            let Presence { noticed, reachable } = self.physical_presence(item);
            Presence {
                noticed: noticed & self.localise(&self.world.behaviours[item.0].known),
                reachable,
            }
        });
        (!presence.noticed.is_never()).then_some(presence)
    }

    pub(super) fn is_present(&self, item: ItemId) -> bool {
        self.presence(item).is_some()
    }

    /// Whether an item is near enough for its reactions to apply, noticed or not.
    pub(super) fn is_here(&self, item: ItemId) -> Expr {
        match (item, self.world[item].kind) {
            (ItemId::PLAYER, _) | (_, ItemKind::Substance) => self.noticed(item),
            _ => self
                .world
                .is_around(item, &self.room.name, Through::Anything, &Expr::TRUE),
        }
    }

    /// The wanted reactions that can apply here, in order, with their conditions as they are here.
    pub(super) fn reactions_where(
        &self,
        is_wanted: impl Fn(&Reaction) -> bool,
    ) -> impl Iterator<Item = Reaction> {
        let wanted = self
            .reactions
            .iter()
            .filter(move |(_, reaction)| is_wanted(reaction));
        wanted.filter_map(|&(owner, reaction)| {
            let Some(owner) = owner else {
                return Some(reaction.clone());
            };
            let is_here = Some(self.is_here(owner)).filter(|is_here| !is_here.is_never())?;
            // A command that names the item already needs it to be here.
            let is_named = reaction
                .pattern()
                .is_some_and(|pattern| pattern.involving.is_some());
            let mut reaction = reaction.clone();
            reaction.when = (Expr::from(is_named) | is_here) & self.localise(&reaction.when);
            reaction
                .action
                .effects
                .iter_mut()
                .for_each(|effect| *effect = localise_effect(effect, &self.room.name));
            Some(reaction)
        })
    }

    /// An item's presence, whether the player knows of it or not.
    fn physical_presence(&self, item: ItemId) -> Presence {
        let (world, room) = (self.world, &self.room.name);
        if item == ItemId::PLAYER {
            return Presence {
                noticed: Expr::TRUE,
                reachable: Expr::TRUE,
            };
        } else if world[item].kind == ItemKind::Substance {
            let any = |test: fn(&Self, ItemId) -> Expr| {
                Expr::any_of(
                    self.holders(item)
                        .map(|(holder, holds)| holds & test(self, holder)),
                )
            };
            return Presence {
                noticed: any(Self::noticed),
                reachable: any(Self::at_hand),
            };
        }
        let is_light = !self.room.darkness.clone();
        let [seen, touched] = [Through::Sight, Through::Touch]
            .map(|through| world.is_around(item, room, through, &is_light));
        let outer = world
            .containers(item)
            .into_iter()
            .filter(|other| world.behaviours[other.0].known != Expr::TRUE);
        let is_in_unknown = |other: ItemId| {
            world.is_within(item, other) & !self.localise(&world.behaviours[other.0].known)
        };
        Presence {
            reachable: if seen == touched { Expr::TRUE } else { touched },
            noticed: seen.clone() & !Expr::any_of(outer.map(is_in_unknown)),
        }
    }

    /// The sources and vessels that may have a substance here, each with the test for its being open to view.
    pub(super) fn holders(&self, substance: ItemId) -> impl Iterator<Item = (ItemId, Expr)> {
        let holds = move |id: ItemId| {
            let item = &self.world[id];
            let has = Expr::from(item.source_of.contains(&substance)) | item.is_full_of(substance);
            (!has.is_never() && self.is_present(id)).then(|| (id, has & !item.is_shut()))
        };
        self.candidates()
            .filter(move |_| self.world[substance].kind == ItemKind::Substance)
            .filter_map(holds)
    }

    pub(super) fn localise(&self, expr: &Expr) -> Expr {
        localise(expr, &self.room.name)
    }

    pub(super) fn noticed(&self, item: ItemId) -> Expr {
        self.presence(item)
            .map_or(Expr::FALSE, |presence| presence.noticed.clone())
    }

    pub(super) fn reachable(&self, item: ItemId) -> Expr {
        self.presence(item)
            .map_or(Expr::FALSE, |presence| presence.reachable.clone())
    }

    pub(super) fn at_hand(&self, item: ItemId) -> Expr {
        self.noticed(item) & self.reachable(item)
    }

    /// Whether an item is anywhere on the player, and not shut away.
    pub(crate) fn is_carried(&self, item: ItemId) -> Expr {
        self.world
            .is_around(item, &self.room.name, Through::Touch, &Expr::FALSE)
    }

    pub(super) fn has(&self, place: &Place) -> bool {
        matches!(place, Place::Room(_, room) if *room == self.room.name)
    }

    pub(crate) fn name(&self) -> &VertexName {
        &self.room.name
    }

    pub(crate) fn darkness(&self) -> &Expr {
        &self.room.darkness
    }

    /// All that a player can ever name here, each with the test for being able to.
    pub(crate) fn nouns(&self) -> impl Iterator<Item = (Noun, Expr)> {
        let names_of = self
            .candidates()
            .filter(|&item| self.is_present(item))
            .flat_map(|item| self.world.names_of(item));
        names_of.map(|(noun, is_believed)| {
            (noun, self.noticed(noun.item) & self.localise(&is_believed))
        })
    }

    /// Whether the player knows a command's verb, and can name its nouns.
    pub(crate) fn can_name(&self, command: &Command) -> Expr {
        let world = self.world;
        let is_believed = |noun: Noun| {
            world
                .names_of(noun.item)
                .nth(noun.alias)
                .map_or(Expr::FALSE, |(_, test)| test)
        };
        let at_hand = command
            .noun
            .into_iter()
            .chain(command.second.filter(|_| command.topic().is_none()))
            .chain(command.vessel);
        let topic = command
            .topic()
            .map(|topic| world.behaviours[topic.item.0].known.clone() & is_believed(topic));
        let in_mind = topic
            .into_iter()
            .chain([world.knows(command.verb)])
            .map(|test| self.localise(&test));
        Expr::all_of(
            at_hand
                .map(|noun| self.noticed(noun.item) & self.localise(&is_believed(noun)))
                .chain(in_mind),
        )
    }
}
