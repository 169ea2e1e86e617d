//! The [`World`], which holds the rooms, items and verbs of a whole game, and looks them up.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::behaviour::Behaviour;
use super::command::{GuardedNoun, Noun, OwnVerb, Synonym, Verb};
use super::item::{Item, ItemId, ItemName, Place};
use super::locality::Locality;
use super::spin::Spin;
use crate::front::language::Language;
use crate::front::syntax::Origin;
use crate::model::program::{Direction, Expr, Name, Number, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};
use crate::support::fingerprint::Shared;

#[derive(Debug, Default)]
pub(crate) struct World {
    pub(super) language: Language,
    pub(super) spin: Spin,
    /// The declared rooms, and then the squares of block maps.
    pub(super) rooms: IndexSet<VertexName>,
    /// How many of the rooms come before the squares of block maps.
    pub(crate) declared_rooms: usize,
    /// The player comes first. A game with no world has no items at all.
    pub(super) items: IndexMap<Name, Item>,
    pub(super) own_verbs: IndexMap<Name, OwnVerb>,
    /// Further words that a player may type for verbs.
    pub(super) synonyms: Vec<Synonym>,
    /// Further names for verbs in level files.
    pub(super) aliases: BTreeMap<Name, Verb>,
    /// The names of the author's numbers, which a slot in a text should not take for verbs.
    pub(super) author_numbers: BTreeSet<Name>,
    /// Each item's behaviour. Behaviours are lowered last, since they can use all the rest of the
    /// symbol table.
    pub(super) behaviours: Vec<Behaviour>,
    /// The door that leads from a room in a direction.
    pub(super) doors: FxHashMap<(VertexName, Direction), ItemId>,
    pub(super) locality: Locality,
}

/// A door as it is seen from one of its two rooms.
pub(super) struct Doorway<'w> {
    pub(super) door: ItemId,
    /// The room on the other side.
    pub(super) beyond: &'w VertexName,
}

impl World {
    /// Whether the game has a world at all.
    pub(crate) fn exists(&self) -> bool {
        !self.items.is_empty()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.items.len()).map(ItemId)
    }

    pub(crate) fn id(&self, name: &Name) -> Option<ItemId> {
        self.items.get_index_of(name).map(ItemId)
    }

    /// Whether an item belongs to a room, as opposed to being brought there by the player. An item
    /// that the player cannot carry belongs to every room that it may be in.
    pub(crate) fn belongs_to(&self, item: ItemId, room: &VertexName) -> bool {
        let is_room = |place: &Place| matches!(place, Place::Room(_, there) if there == room);
        let holders = std::iter::successors(Some(item), |&held| self[held].starting_holder());
        let outermost = holders.take(self.items.len()).last().unwrap_or(item);
        let places = &self[outermost].places;
        if places.contains(&Place::HELD) {
            return places.first().is_some_and(is_room);
        }
        places.iter().any(is_room)
    }

    pub(super) fn item_mut(&mut self, id: ItemId) -> &mut Item {
        &mut self.items[id.0]
    }

    pub(super) fn behaviour(&self, item: ItemId) -> &Behaviour {
        &self.behaviours[item.0]
    }

    pub(super) fn no_such_item(&self, word: &str) -> Diagnostic {
        let message = format!("there is no item named `{word}`");
        Diagnostic::error(Code::UnknownName, message)
            .suggest(word, self.items.keys().map(Name::as_str))
    }

    /// Where an item and its key are declared.
    pub(crate) fn declarations_of(&self, item: &str) -> impl Iterator<Item = &Origin> {
        let item = self.items.get(&Name::new(item));
        let key = item.and_then(|item| item.key).map(|key| &self[key]);
        item.into_iter().chain(key).map(|item| &item.origin)
    }

    /// The item whose declaration contains `origin`. Each declaration has an anchor of its own.
    pub(crate) fn item_declared_at(&self, origin: Origin) -> Option<&Item> {
        self.items
            .values()
            .find(|item| item.origin.file == origin.file && item.origin.anchor == origin.anchor)
    }

    /// The door that leads from a room in a direction, if there is one.
    pub(super) fn doorway(&self, room: &VertexName, direction: Direction) -> Option<Doorway<'_>> {
        let door = *self.doors.get(&(room.clone(), direction))?;
        let (_, beyond) = self[door].way_from(room)?;
        Some(Doorway { door, beyond })
    }

    pub(crate) fn rooms(&self) -> impl Iterator<Item = &VertexName> {
        self.rooms.iter()
    }

    /// The numbers that hold the state of all items.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = &Shared<Number>> {
        self.items.values().flat_map(Item::numbers)
    }

    /// An item under each of its names, with the condition under which the player uses that name.
    /// The first false belief that holds decides, and the real name is used if none holds.
    pub(crate) fn names_of(&self, item: ItemId) -> impl Iterator<Item = GuardedNoun> {
        let beliefs = &self.behaviour(item).beliefs;
        (0..=beliefs.len()).map(move |alias| {
            let no_earlier_holds = !Expr::any_of(beliefs[..alias].iter().cloned());
            let holds = beliefs.get(alias).cloned().unwrap_or(Expr::TRUE);
            GuardedNoun {
                noun: Noun { item, alias },
                when: no_earlier_holds & holds,
            }
        })
    }

    pub(crate) fn name(&self, noun: Noun) -> &ItemName {
        &self[noun.item].names[noun.alias]
    }

    /// An item under its real name.
    pub(crate) fn noun(&self, item: ItemId) -> Noun {
        let alias = self[item].names.len() - 1;
        Noun { item, alias }
    }

    /// Spells a place as a level file does, without the parentheses.
    pub(super) fn spell_place(&self, place: &Place) -> String {
        match place {
            Place::Nowhere => "nowhere".to_owned(),
            Place::Room(relation, room) => format!("{} {room}", relation.word()),
            Place::Item(relation, item) => format!("{} {}", relation.word(), self[*item].id),
        }
    }
}

impl std::ops::Index<ItemId> for World {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.0]
    }
}
