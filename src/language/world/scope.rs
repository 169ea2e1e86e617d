//! The world as it is from one room: what can be seen and reached there, and what reacts.

use std::collections::BTreeMap;

use super::whereabouts::{Through, localise};
use super::{Command, ItemId, ItemKind, Noun, Place, Reaction, World};
use crate::diagnostic::Origin;
use crate::language::{Expr, VertexName};

/// What a room's own forms say.
#[derive(Debug)]
pub(crate) struct Room {
    pub(in crate::language) name: VertexName,
    pub(in crate::language) origin: Origin,
    /// Whether the player cannot see, with any lamps counted.
    pub(in crate::language) darkness: Expr,
    pub(in crate::language) reactions: Vec<Reaction>,
}

pub(super) struct Presence {
    /// By sight, or for what is carried by touch.
    pub(super) noticed: Expr,
    /// Given that it is noticed.
    pub(super) reachable: Expr,
}

pub(crate) struct RoomScope<'a> {
    pub(crate) world: &'a World,
    pub(super) room: &'a Room,
    /// The items that can ever be noticed here.
    pub(super) present: BTreeMap<ItemId, Presence>,
    /// These can be found in the dark too.
    pub(super) doors: Vec<ItemId>,
    /// The room's and then the items', with their tests as they are here.
    pub(in crate::language) reactions: Vec<Reaction>,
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
    pub(in crate::language) fn is_lighted(&self, room: &VertexName) -> Expr {
        let lamps =
            self.ids().map(|item| (item, self[item].is_lit())).filter(|(_, is_lit)| !is_lit.is_never());
        Expr::any_of(
            lamps.map(|(item, is_lit)| is_lit & self.is_around(item, room, Through::Sight, &Expr::TRUE)),
        )
    }
}

impl<'a> RoomScope<'a> {
    pub(crate) fn new(world: &'a World, room: &'a Room) -> Self {
        let doors = world.ids().filter(|&item| world[item].way_from(&room.name).is_some()).collect();
        let mut scope =
            Self { world, room, doors, present: BTreeMap::new(), reactions: room.reactions.clone() };
        let (substances, solids): (Vec<ItemId>, Vec<ItemId>) =
            world.ids().partition(|&item| world[item].kind == ItemKind::Substance);
        for item in solids.into_iter().chain(substances) {
            let Presence { noticed, reachable } = scope.presence(item);
            let noticed = noticed & scope.localise(&world.behaviours[item.0].known);
            if !noticed.is_never() {
                scope.present.insert(item, Presence { noticed, reachable });
            }
        }
        for item in world.ids().filter(|item| !world.behaviours[item.0].reactions.is_empty()) {
            let is_here = match (item, world[item].kind) {
                (ItemId::PLAYER, _) | (_, ItemKind::Substance) => scope.noticed(item),
                _ => world.is_around(item, &room.name, Through::Anything, &Expr::TRUE),
            };
            for reaction in world.behaviours[item.0].reactions.iter().filter(|_| !is_here.is_never()) {
                // A command that names the item already needs it to be here.
                let is_named = reaction.pattern().is_some_and(|pattern| pattern.involving.is_some());
                let mut reaction = reaction.clone();
                reaction.when = (Expr::from(is_named) | is_here.clone()) & scope.localise(&reaction.when);
                reaction.action.effects.iter_mut().for_each(|effect| *effect = effect.localised(&room.name));
                scope.reactions.push(reaction);
            }
        }
        scope
    }

    fn presence(&self, item: ItemId) -> Presence {
        let (world, room) = (self.world, &self.room.name);
        if item == ItemId::PLAYER {
            return Presence { noticed: Expr::TRUE, reachable: Expr::TRUE };
        } else if world[item].kind == ItemKind::Substance {
            let any = |test: fn(&Self, ItemId) -> Expr| {
                Expr::any_of(self.holders(item).map(|(holder, holds)| holds & test(self, holder)))
            };
            return Presence { noticed: any(Self::noticed), reachable: any(Self::at_hand) };
        }
        let is_light = !self.room.darkness.clone();
        let [seen, touched] =
            [Through::Sight, Through::Touch].map(|through| world.is_around(item, room, through, &is_light));
        let outer = world
            .ids()
            .take_while(|_| !seen.is_never())
            .filter(|other| world.behaviours[other.0].known != Expr::TRUE);
        let is_in_unknown =
            |other: ItemId| world.is_within(item, other) & !self.localise(&world.behaviours[other.0].known);
        Presence {
            reachable: if seen == touched { Expr::TRUE } else { touched },
            noticed: seen.clone() & !Expr::any_of(outer.map(is_in_unknown)),
        }
    }

    /// The sources and vessels that may have a substance here, each with the test for its being open to view.
    pub(super) fn holders(&self, substance: ItemId) -> impl Iterator<Item = (ItemId, Expr)> {
        let holds = move |&id: &ItemId| {
            let item = &self.world[id];
            let has = Expr::from(item.source_of.contains(&substance)) | item.is_full_of(substance);
            (!has.is_never()).then(|| (id, has & !item.is_shut()))
        };
        self.present.keys().filter_map(holds)
    }

    pub(super) fn localise(&self, expr: &Expr) -> Expr {
        localise(expr, &self.room.name)
    }

    pub(in crate::language) fn noticed(&self, item: ItemId) -> Expr {
        self.present.get(&item).map_or(Expr::FALSE, |presence| presence.noticed.clone())
    }

    pub(super) fn reachable(&self, item: ItemId) -> Expr {
        self.present.get(&item).map_or(Expr::FALSE, |presence| presence.reachable.clone())
    }

    pub(super) fn at_hand(&self, item: ItemId) -> Expr {
        self.noticed(item) & self.reachable(item)
    }

    /// Anywhere on the player, and not shut away.
    pub(crate) fn is_carried(&self, item: ItemId) -> Expr {
        self.world.is_around(item, &self.room.name, Through::Touch, &Expr::FALSE)
    }

    pub(in crate::language) fn has(&self, place: &Place) -> bool {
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
        let guises = self.present.keys().flat_map(|&item| self.world.guises(item));
        guises.map(|(noun, is_believed)| (noun, self.noticed(noun.item) & self.localise(&is_believed)))
    }

    /// Whether the player can name a command's nouns.
    pub(in crate::language) fn can_name(&self, command: &Command) -> Expr {
        Expr::all_of(command.nouns().chain(command.vessel).map(|noun| {
            let is_believed =
                self.world.guises(noun.item).nth(noun.guise).map_or(Expr::FALSE, |(_, test)| test);
            self.noticed(noun.item) & self.localise(&is_believed)
        }))
    }
}
