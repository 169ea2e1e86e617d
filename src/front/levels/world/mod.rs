//! The world of rooms, things, doors and actors.
//!
//! All that can change about an item is a small [`Number`], and all that an action
//! needs is a [`Expr`] over those. A [`RoomScope`] turns a command into its possible outcomes. Lowerer
//! makes links of the sensible ones, and a player who types gets the same ones, and the rest too.

mod behaviour;
mod command;
mod item;
mod listing;
mod locality;
mod lower;
mod outcomes;
mod rules;
mod scope;
mod spin;
mod template;
mod turn;
mod whereabouts;
mod wording;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::front::language::Language;
use crate::front::levels::core::Problem;
use crate::front::syntax::Origin;
use crate::model::program::{Direction, Expr, Name, Number, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};
use crate::support::fingerprint::Shared;
use behaviour::Behaviour;
use command::OwnVerb;
use locality::Locality;

pub(crate) use command::{Command, Noun, Second, Verb};
pub(crate) use item::{Item, ItemId, ItemKind, ItemName, Place, Relation};
pub(crate) use listing::{CARRIED, SEEN};
pub(crate) use lower::{ROOM_FORMS, WorldForms, declare_world};
pub(crate) use outcomes::{Case, Verdict};
pub(crate) use scope::{Room, RoomScope};
pub(crate) use spin::{Person, Spin};

#[derive(Debug, Default)]
pub(crate) struct World {
    language: Language,
    spin: Spin,
    rooms: IndexSet<VertexName>,
    /// How many of those come before the squares of block maps.
    pub(crate) declared_rooms: usize,
    /// The player comes first. A game with no world has no items at all.
    items: IndexMap<Name, Item>,
    verbs: IndexMap<Name, OwnVerb>,
    /// Further words for verbs, and further names for them in level files.
    synonyms: Vec<(String, Verb)>,
    aliases: BTreeMap<Name, Verb>,
    /// The names of the author's numbers, which a slot should not take for verbs.
    author_numbers: BTreeSet<Name>,
    /// Each item's behaviour. These are lowered last, since they can use all the rest of the symbol table.
    behaviours: Vec<Behaviour>,
    doors: FxHashMap<(VertexName, Direction), ItemId>,
    locality: Locality,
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

    fn no_such_item(&self, word: &str) -> Diagnostic {
        let error = Diagnostic::error(
            Code::UnknownName,
            format!("there is no item named `{word}`"),
        );
        error.suggest(word, self.items.keys().map(Name::as_str))
    }

    /// Where an item and its key are declared.
    pub(crate) fn needed_for(&self, item: &str) -> impl Iterator<Item = &Origin> {
        let item = self.items.get(&Name::new(item));
        item.into_iter()
            .chain(item.and_then(|item| Some(&self[item.key?])))
            .map(|item| &item.origin)
    }

    /// The item whose declaration holds a place in a file. Each declaration has an anchor of its own.
    pub(crate) fn declaring(&self, origin: Origin) -> Option<&Item> {
        self.items
            .values()
            .find(|item| (item.origin.file, item.origin.anchor) == (origin.file, origin.anchor))
    }

    /// Completes the world. Gives an error if its actors' steps are too much for one turn.
    pub(crate) fn set_behaviours(&mut self, behaviours: Vec<Behaviour>) -> Option<Problem> {
        self.behaviours = behaviours;
        self.locality = Locality::new(self);
        self.halt_if_too_busy()
    }

    /// The door that leads one way from a room, and the room beyond it.
    fn door(&self, room: &VertexName, way: Direction) -> Option<(ItemId, &VertexName)> {
        let door = *self.doors.get(&(room.clone(), way))?;
        Some((door, self[door].way_from(room)?.1))
    }

    pub(crate) fn rooms(&self) -> impl Iterator<Item = &VertexName> {
        self.rooms.iter()
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = &Shared<Number>> {
        self.items.values().flat_map(Item::numbers)
    }

    /// An item under each of its names, with the test for the player's taking it to be that.
    pub(crate) fn names_of(&self, item: ItemId) -> impl Iterator<Item = (Noun, Expr)> {
        let beliefs = &self.behaviours[item.0].beliefs;
        (0..=beliefs.len()).map(move |alias| {
            let no_earlier = !Expr::any_of(beliefs[..alias].iter().cloned());
            (
                Noun { item, alias },
                no_earlier & beliefs.get(alias).cloned().unwrap_or(Expr::TRUE),
            )
        })
    }

    pub(crate) fn name(&self, noun: Noun) -> &ItemName {
        &self[noun.item].names[noun.alias]
    }

    /// Whether the player knows a verb. Only an author's own can be unknown.
    pub(crate) fn knows(&self, verb: Verb) -> Expr {
        let conditions = self
            .behaviours
            .iter()
            .take(1)
            .flat_map(|player| &player.known_verbs)
            .filter(|(own, _)| *own == verb);
        Expr::all_of(conditions.map(|(_, condition)| condition.clone()))
    }

    /// Spells a place as a level file does, without the parentheses.
    fn spell_place(&self, place: &Place) -> String {
        match place {
            Place::Nowhere => "nowhere".to_owned(),
            Place::Room(relation, room) => format!("{} {room}", relation.word()),
            Place::Item(relation, item) => format!("{} {}", relation.word(), self[*item].id),
        }
    }

    /// An item under its real name.
    pub(crate) fn noun(&self, item: ItemId) -> Noun {
        Noun {
            item,
            alias: self[item].names.len() - 1,
        }
    }
}

impl std::ops::Index<ItemId> for World {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.0]
    }
}
