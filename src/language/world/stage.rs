//! The world as it is from one room: what can be seen and reached there, and what reacts.

use std::collections::BTreeMap;

use super::whereabouts::{Through, localise};
use super::{Command, ItemId, Nature, Noun, Place, Reaction, World};
use crate::diagnostic::Origin;
use crate::language::{Formula, VertexName};

/// What a room's own forms say.
#[derive(Debug)]
pub(crate) struct Room {
    pub(in crate::language) name: VertexName,
    pub(in crate::language) origin: Origin,
    /// Whether the player cannot see, with any lamps counted.
    pub(in crate::language) darkness: Formula,
    pub(in crate::language) reactions: Vec<Reaction>,
}

pub(super) struct Presence {
    /// By sight, or for what is carried by touch.
    pub(super) noticed: Formula,
    /// Given that it is noticed.
    pub(super) reachable: Formula,
}

pub(crate) struct Stage<'a> {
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
    fn is_around(&self, item: ItemId, room: &VertexName, through: Through, rooms: &Formula) -> Formula {
        self.is_under(item, through, &|place| match *place {
            Place::Room(_, ref there) => Some(Formula::from(there == room) & rooms.clone()),
            Place::Item(_, ItemId::PLAYER) => Some(Formula::TRUE),
            _ => None,
        })
    }

    /// Whether something that is lit can be seen in a room.
    pub(in crate::language) fn is_lighted(&self, room: &VertexName) -> Formula {
        let lamps =
            self.ids().map(|item| (item, self[item].is_lit())).filter(|(_, is_lit)| !is_lit.is_never());
        Formula::any_of(
            lamps.map(|(item, is_lit)| is_lit & self.is_around(item, room, Through::Sight, &Formula::TRUE)),
        )
    }
}

impl<'a> Stage<'a> {
    pub(crate) fn new(world: &'a World, room: &'a Room) -> Self {
        let doors = world.ids().filter(|&item| world[item].way_from(&room.name).is_some()).collect();
        let mut stage =
            Self { world, room, doors, present: BTreeMap::new(), reactions: room.reactions.clone() };
        let (substances, solids): (Vec<ItemId>, Vec<ItemId>) =
            world.ids().partition(|&item| world[item].nature == Nature::Substance);
        for item in solids.into_iter().chain(substances) {
            let Presence { noticed, reachable } = stage.presence(item);
            let noticed = noticed & stage.localise(&world.conducts[item.0].known);
            if !noticed.is_never() {
                stage.present.insert(item, Presence { noticed, reachable });
            }
        }
        for item in world.ids().filter(|item| !world.conducts[item.0].reactions.is_empty()) {
            let is_here = match (item, world[item].nature) {
                (ItemId::PLAYER, _) | (_, Nature::Substance) => stage.noticed(item),
                _ => world.is_around(item, &room.name, Through::Anything, &Formula::TRUE),
            };
            for reaction in world.conducts[item.0].reactions.iter().filter(|_| !is_here.is_never()) {
                // A command that names the item already needs it to be here.
                let is_named = reaction.pattern().is_some_and(|pattern| pattern.involving.is_some());
                let mut reaction = reaction.clone();
                reaction.when = (Formula::from(is_named) | is_here.clone()) & stage.localise(&reaction.when);
                reaction.action.effects.iter_mut().for_each(|effect| *effect = effect.localised(&room.name));
                stage.reactions.push(reaction);
            }
        }
        stage
    }

    fn presence(&self, item: ItemId) -> Presence {
        let (world, room) = (self.world, &self.room.name);
        if item == ItemId::PLAYER {
            return Presence { noticed: Formula::TRUE, reachable: Formula::TRUE };
        } else if world[item].nature == Nature::Substance {
            let any = |test: fn(&Self, ItemId) -> Formula| {
                Formula::any_of(self.holders(item).map(|(holder, holds)| holds & test(self, holder)))
            };
            return Presence { noticed: any(Self::noticed), reachable: any(Self::at_hand) };
        }
        let is_light = !self.room.darkness.clone();
        let [seen, touched] =
            [Through::Sight, Through::Touch].map(|through| world.is_around(item, room, through, &is_light));
        let outer = world
            .ids()
            .take_while(|_| !seen.is_never())
            .filter(|other| world.conducts[other.0].known != Formula::TRUE);
        let is_in_unknown =
            |other: ItemId| world.is_within(item, other) & !self.localise(&world.conducts[other.0].known);
        Presence {
            reachable: if seen == touched { Formula::TRUE } else { touched },
            noticed: seen.clone() & !Formula::any_of(outer.map(is_in_unknown)),
        }
    }

    /// The sources and vessels that may have a substance here, each with the test for its being open to view.
    pub(super) fn holders(&self, substance: ItemId) -> impl Iterator<Item = (ItemId, Formula)> {
        let holds = move |&id: &ItemId| {
            let item = &self.world[id];
            let has = Formula::from(item.source_of.contains(&substance)) | item.is_full_of(substance);
            (!has.is_never()).then(|| (id, has & !item.is_shut()))
        };
        self.present.keys().filter_map(holds)
    }

    pub(super) fn localise(&self, formula: &Formula) -> Formula {
        localise(formula, &self.room.name)
    }

    pub(in crate::language) fn noticed(&self, item: ItemId) -> Formula {
        self.present.get(&item).map_or(Formula::FALSE, |presence| presence.noticed.clone())
    }

    pub(super) fn reachable(&self, item: ItemId) -> Formula {
        self.present.get(&item).map_or(Formula::FALSE, |presence| presence.reachable.clone())
    }

    pub(super) fn at_hand(&self, item: ItemId) -> Formula {
        self.noticed(item) & self.reachable(item)
    }

    /// Anywhere on the player, and not shut away.
    pub(crate) fn is_carried(&self, item: ItemId) -> Formula {
        self.world.is_around(item, &self.room.name, Through::Touch, &Formula::FALSE)
    }

    pub(in crate::language) fn has(&self, place: &Place) -> bool {
        matches!(place, Place::Room(_, room) if *room == self.room.name)
    }

    pub(crate) fn name(&self) -> &VertexName {
        &self.room.name
    }

    pub(crate) fn darkness(&self) -> &Formula {
        &self.room.darkness
    }

    /// All that a player can ever name here, each with the test for being able to.
    pub(crate) fn nouns(&self) -> impl Iterator<Item = (Noun, Formula)> {
        let guises = self.present.keys().flat_map(|&item| self.world.guises(item));
        guises.map(|(noun, is_believed)| (noun, self.noticed(noun.item) & self.localise(&is_believed)))
    }

    /// Whether the player can name a command's nouns.
    pub(in crate::language) fn can_name(&self, command: &Command) -> Formula {
        Formula::all_of(command.nouns().chain(command.vessel).map(|noun| {
            let is_believed =
                self.world.guises(noun.item).nth(noun.guise).map_or(Formula::FALSE, |(_, test)| test);
            self.noticed(noun.item) & self.localise(&is_believed)
        }))
    }
}
