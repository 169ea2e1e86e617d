//! What an item is, and what can change about it.

use std::ops::Range;

use crate::diagnostic::Origin;
use crate::language::{Direction, Name, Number, VertexName};

/// An item's position in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ItemId(pub(in crate::language) usize);

impl ItemId {
    pub(crate) const PLAYER: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ItemKind {
    Thing,
    Actor,
    Door,
    Substance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    In,
    /// Or, on an actor, worn.
    On,
    /// Carried by.
    Of,
    PartOf,
}

impl Relation {
    pub(in crate::language) const ALL: [(&str, Self); 4] =
        [("in", Self::In), ("on", Self::On), ("of", Self::Of), ("part-of", Self::PartOf)];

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
    pub(in crate::language) const HELD: Self = Self::Item(Relation::Of, ItemId::PLAYER);
    pub(in crate::language) const WORN: Self = Self::Item(Relation::On, ItemId::PLAYER);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pronoun {
    It,
    He,
    She,
    They,
}

/// What an item is called. All of it is plain text.
#[derive(Clone, Debug)]
pub(crate) struct ItemName {
    /// The first is the one that the game uses.
    pub(crate) spellings: Vec<String>,
    pub(crate) adjectives: Vec<String>,
    /// Empty for a proper name.
    pub(in crate::language) article: String,
    pub(crate) pronoun: Pronoun,
    pub(in crate::language) is_plural: bool,
}

impl ItemName {
    /// "a brass hook".
    pub(crate) fn indefinite(&self) -> String {
        format!("{} {}", self.article, self.spellings[0]).trim_start().to_owned()
    }

    /// "the brass hook".
    pub(crate) fn definite(&self) -> String {
        format!("{}{}", if self.article.is_empty() { "" } else { "the " }, self.spellings[0])
    }
}

/// The values of the number of something that opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::language) enum Latch {
    Open,
    Closed,
    Locked,
}

#[derive(Clone, Debug, Default)]
pub(in crate::language) enum Flame {
    #[default]
    None,
    Steady,
    /// 1 while it is lit.
    Switched(Number),
}

#[derive(Debug)]
pub(crate) struct Item {
    pub(crate) id: Name,
    pub(crate) kind: ItemKind,
    /// Of its name.
    pub(in crate::language) origin: Origin,
    /// The bytes of its whole declaration, in that file.
    pub(in crate::language) extent: Range<usize>,
    /// One for each false belief, and then the real one.
    pub(crate) names: Vec<ItemName>,
    /// Where it may be, with its start first. A walker has one for each step, and a door is in both of its.
    pub(crate) places: Vec<Place>,
    /// Which of those it is in. `None` for a door, a substance and the player.
    pub(in crate::language) position: Option<Number>,
    pub(crate) is_walker: bool,
    /// The actors who accept it. One that merely starts with it does not.
    pub(in crate::language) takers: Vec<ItemId>,
    pub(crate) holds: Vec<Relation>,
    pub(in crate::language) is_transparent: bool,
    pub(in crate::language) latch: Option<Number>,
    pub(in crate::language) key: Option<ItemId>,
    /// For a door: the way from its first room to its second.
    pub(in crate::language) direction: Option<Direction>,
    pub(in crate::language) flame: Flame,
    pub(crate) source_of: Vec<ItemId>,
    pub(crate) vessel_for: Vec<ItemId>,
    /// 0 while it is empty, and otherwise one more than a position in `vessel_for`.
    pub(in crate::language) contents: Option<Number>,
}

impl Item {
    pub(in crate::language) fn new(id: Name, kind: ItemKind, origin: Origin) -> Self {
        Self {
            id,
            kind,
            origin,
            extent: 0..0,
            names: Vec::new(),
            places: Vec::new(),
            position: None,
            is_walker: false,
            takers: Vec::new(),
            holds: Vec::new(),
            is_transparent: false,
            latch: None,
            key: None,
            direction: None,
            flame: Flame::None,
            source_of: Vec::new(),
            vessel_for: Vec::new(),
            contents: None,
        }
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = &Number> {
        let flame = if let Flame::Switched(number) = &self.flame { Some(number) } else { None };
        self.position.iter().chain(&self.latch).chain(flame).chain(&self.contents)
    }

    /// For a door in `room`: the way through it, and the room beyond.
    pub(crate) fn way_from(&self, room: &VertexName) -> Option<(Direction, &VertexName)> {
        match (self.direction?, &self.places[..]) {
            (way, [Place::Room(_, first), Place::Room(_, second)]) if first == room => Some((way, second)),
            (way, [Place::Room(_, first), Place::Room(_, second)]) if second == room => {
                Some((way.opposite(), first))
            }
            _ => None,
        }
    }

    pub(in crate::language) fn can_lock(&self) -> bool {
        self.latch.as_ref().is_some_and(|latch| latch.high == Latch::Locked as i64)
    }
}
