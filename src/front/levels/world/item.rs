//! What an item is, and what can change about it.

use crate::front::language::NounForms;
use crate::front::language::english::Pronoun;
use crate::front::syntax::Origin;
use crate::model::program::{Direction, Name, Number, VertexName};
use crate::support::fingerprint::Shared;

/// An item's position in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ItemId(pub(super) usize);

impl ItemId {
    pub(crate) const PLAYER: Self = Self(0);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ItemKind {
    #[default]
    Thing,
    Actor,
    Door,
    Substance,
    /// Something to ask about, which is in no place.
    Topic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    In,
    /// What is on an actor is worn.
    On,
    /// What is of an actor is carried.
    Of,
    PartOf,
}

impl Relation {
    pub(super) const ALL: [(&str, Self); 4] = [
        ("in", Self::In),
        ("on", Self::On),
        ("of", Self::Of),
        ("part-of", Self::PartOf),
    ];

    pub(crate) fn word(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Nowhere,
    Room(Relation, VertexName),
    Item(Relation, ItemId),
}

impl Place {
    pub(super) const HELD: Self = Self::Item(Relation::Of, ItemId::PLAYER);
    pub(super) const WORN: Self = Self::Item(Relation::On, ItemId::PLAYER);
}

/// What an item is called.
#[derive(Clone, Debug)]
pub(crate) struct ItemName {
    /// These and the adjectives are plain text. The first is the one that the game uses.
    pub(crate) spellings: Vec<String>,
    pub(crate) adjectives: Vec<String>,
    pub(crate) pronoun: Pronoun,
    pub(crate) forms: NounForms,
}

/// The values of the number of something that opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Latch {
    Open,
    Closed,
    Locked,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Flame {
    #[default]
    None,
    Steady,
    /// The number is 1 while the item is lit.
    Switched(Shared<Number>),
}

#[derive(Debug, Default)]
pub(crate) struct Item {
    pub(crate) id: Name,
    pub(crate) kind: ItemKind,
    /// Where its name is written.
    pub(super) origin: Origin,
    /// A name for each false belief, and then the real one.
    pub(crate) names: Vec<ItemName>,
    /// Where it may be, with its start first. A walker has one for each step.
    pub(crate) places: Vec<Place>,
    /// Which of those places it is in. Only what can move has such a number.
    pub(super) position: Option<Shared<Number>>,
    pub(crate) is_walker: bool,
    /// The actors who accept it. One that merely starts with it does not.
    pub(super) takers: Vec<ItemId>,
    pub(crate) holds: Vec<Relation>,
    pub(super) is_transparent: bool,
    pub(super) latch: Option<Shared<Number>>,
    pub(super) key: Option<ItemId>,
    /// For a door: the way from its first room to its second.
    pub(super) direction: Option<Direction>,
    pub(super) flame: Flame,
    pub(crate) source_of: Vec<ItemId>,
    pub(crate) vessel_for: Vec<ItemId>,
    /// This is 0 while the item is empty, and otherwise one more than a position in `vessel_for`.
    pub(super) contents: Option<Shared<Number>>,
}

impl Item {
    pub(super) fn new(id: Name, kind: ItemKind, origin: Origin) -> Self {
        Self {
            id,
            kind,
            origin,
            ..Self::default()
        }
    }

    /// A number for something that can change about this item, with a label for each of its values.
    pub(super) fn aspect(
        &self,
        aspect: &str,
        labels: &[impl ToString],
        start: usize,
    ) -> Shared<Number> {
        Number::labelled(Name::of_aspect(&self.id, aspect), labels, start)
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = &Shared<Number>> {
        let flame = if let Flame::Switched(number) = &self.flame {
            Some(number)
        } else {
            None
        };
        self.position
            .iter()
            .chain(&self.latch)
            .chain(flame)
            .chain(&self.contents)
    }

    /// This is so for a door, and for scenery that is part of several rooms.
    pub(crate) fn is_in_all_places(&self) -> bool {
        self.position.is_none() && !self.places.is_empty()
    }

    /// For a door in `room`: the way through it, and the room beyond.
    pub(crate) fn way_from(&self, room: &VertexName) -> Option<(Direction, &VertexName)> {
        match (self.direction?, &self.places[..]) {
            (way, [Place::Room(_, first), Place::Room(_, second)]) if first == room => {
                Some((way, second))
            }
            (way, [Place::Room(_, first), Place::Room(_, second)]) if second == room => {
                Some((way.opposite(), first))
            }
            _ => None,
        }
    }

    pub(super) fn can_lock(&self) -> bool {
        self.latch
            .as_ref()
            .is_some_and(|latch| latch.high == Latch::Locked as i64)
    }
}
