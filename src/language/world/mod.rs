//! The world of rooms, things, doors and actors.
//!
//! All that can change about an item is a small [`Number`](super::Number), and all that an action
//! needs is a [`Expr`] over those. A [`RoomScope`] turns a command into its possible outcomes. Lowering
//! makes links of the sensible ones, and a player who types gets the same ones, and the rest too.

mod behaviour;
mod command;
mod english;
mod item;
mod laws;
mod listing;
mod outcomes;
mod scope;
mod spin;
mod template;
mod turn;
mod whereabouts;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};

use super::{Direction, Expr, Name, Number, VertexName};
use crate::diagnostic::Origin;
pub(super) use behaviour::{Behaviour, Pattern, Reaction, ReactionKind, Step, Trigger};
pub(crate) use command::{Command, Kind, Noun, OwnVerb, Second, Verb};
pub(super) use item::{Flame, Latch};
pub(crate) use item::{Item, ItemId, ItemKind, ItemName, Place, Pronoun, Relation};
pub(crate) use listing::Shelf;
pub(super) use outcomes::{Branch, MOST_CASES};
pub(crate) use outcomes::{Case, Verdict};
pub(crate) use scope::{Room, RoomScope};
pub(crate) use spin::{Person, Spin, Tense};
pub(super) use template::{Opening, SlotError};
pub(super) use whereabouts::{in_room, localise};

#[derive(Debug, Default)]
pub(crate) struct World {
    pub(super) spin: Spin,
    pub(super) rooms: IndexSet<VertexName>,
    /// How many of those come before the squares of block maps.
    pub(crate) declared_rooms: usize,
    /// The player comes first. Empty in a game with no world.
    pub(super) items: IndexMap<Name, Item>,
    pub(super) verbs: IndexMap<Name, OwnVerb>,
    /// Further words for verbs, and further names for them in level files.
    pub(super) synonyms: Vec<(String, Verb)>,
    pub(super) aliases: BTreeMap<Name, Verb>,
    /// The names of the author's numbers, which a slot should not take for verbs.
    pub(super) tallies: BTreeSet<Name>,
    /// For each item. These are lowered last, since they can use all the rest of the symbol table.
    pub(super) behaviours: Vec<Behaviour>,
}

impl World {
    pub(crate) fn exists(&self) -> bool {
        !self.items.is_empty()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.items.len()).map(ItemId)
    }

    pub(crate) fn id(&self, name: &Name) -> Option<ItemId> {
        self.items.get_index_of(name).map(ItemId)
    }

    /// Where an item and its key are declared.
    pub(crate) fn needed_for(&self, item: &str) -> impl Iterator<Item = &Origin> {
        let item = self.items.get(&Name::new(item));
        item.into_iter().chain(item.and_then(|item| Some(&self[item.key?]))).map(|item| &item.origin)
    }

    /// The item whose declaration holds a place in a file.
    pub(crate) fn declaring(&self, origin: &Origin) -> Option<&Item> {
        let holds = |item: &&Item| {
            item.origin.source.name() == origin.source.name() && item.extent.contains(&origin.span.start())
        };
        self.items.values().find(holds)
    }

    /// The door that leads one way from a room, and the room beyond it.
    pub(super) fn door(&self, room: &VertexName, way: Direction) -> Option<(&Item, &VertexName)> {
        self.items.values().find_map(|item| {
            item.way_from(room).filter(|&(own, _)| own == way).map(|(_, beyond)| (item, beyond))
        })
    }

    pub(crate) fn rooms(&self) -> impl Iterator<Item = &VertexName> {
        self.rooms.iter()
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = &Number> {
        self.items.values().flat_map(Item::numbers)
    }

    /// An item under each of its names, with the test for the player's taking it to be that.
    pub(crate) fn guises(&self, item: ItemId) -> impl Iterator<Item = (Noun, Expr)> {
        let beliefs = &self.behaviours[item.0].beliefs;
        (0..=beliefs.len()).map(move |guise| {
            let no_earlier = !Expr::any_of(beliefs[..guise].iter().cloned());
            (Noun { item, guise }, no_earlier & beliefs.get(guise).cloned().unwrap_or(Expr::TRUE))
        })
    }

    pub(crate) fn name(&self, noun: Noun) -> &ItemName {
        &self[noun.item].names[noun.guise]
    }

    /// As a level file has it, without the parentheses.
    pub(super) fn spell_place(&self, place: &Place) -> String {
        match place {
            Place::Nowhere => "nowhere".to_owned(),
            Place::Room(relation, room) => format!("{} {room}", relation.word()),
            Place::Item(relation, item) => format!("{} {}", relation.word(), self[*item].id),
        }
    }

    /// Under its real name.
    pub(crate) fn noun(&self, item: ItemId) -> Noun {
        Noun { item, guise: self[item].names.len() - 1 }
    }
}

impl std::ops::Index<ItemId> for World {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.0]
    }
}
