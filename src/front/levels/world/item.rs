//! Items as data: what each is called, where it may be, and the numbers that hold its state.

use crate::front::language::NounForms;
use crate::front::language::english::Pronoun;
use crate::front::syntax::Origin;
use crate::model::program::{Direction, Name, Number, VertexName};
use crate::support::fingerprint::Shared;

/// An item's index in its world.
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

/// How an item is attached to the room or the item that holds it.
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
    /// Each relation with its word in level files, in the order of the variants.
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

/// Somewhere that an item can be.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Nowhere,
    Room(Relation, VertexName),
    Item(Relation, ItemId),
}

impl Place {
    pub(super) const HELD: Self = Self::Item(Relation::Of, ItemId::PLAYER);
    pub(super) const WORN: Self = Self::Item(Relation::On, ItemId::PLAYER);

    /// The item that this place is in, on, of or part of.
    pub(super) fn holder(&self) -> Option<ItemId> {
        match self {
            Self::Item(_, holder) => Some(*holder),
            Self::Nowhere | Self::Room(..) => None,
        }
    }
}

/// What an item is called.
#[derive(Clone, Debug)]
pub(crate) struct ItemName {
    /// Spellings and adjectives are plain text, not HTML. The game itself uses the first spelling.
    pub(crate) spellings: Vec<String>,
    pub(crate) adjectives: Vec<String>,
    pub(crate) pronoun: Pronoun,
    pub(crate) forms: NounForms,
}

/// The state of an item that opens. Each variant's index is its value in the item's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Latch {
    Open,
    Closed,
    Locked,
}

/// Whether an item gives light.
#[derive(Clone, Debug, Default)]
pub(super) enum Flame {
    #[default]
    None,
    /// The item is always lit.
    Steady,
    /// The number is 1 while the item is lit.
    Switched(Shared<Number>),
}

#[derive(Debug, Default)]
pub(crate) struct Item {
    pub(crate) id: Name,
    pub(crate) kind: ItemKind,
    /// Where the item's name is written.
    pub(super) origin: Origin,
    /// A name for each false belief, and then the real one.
    pub(crate) names: Vec<ItemName>,
    /// Where the item may be, with its start first. A walker has one place for each step.
    pub(crate) places: Vec<Place>,
    /// The item's present index in `places`. Only an item that can move has this number.
    pub(super) position: Option<Shared<Number>>,
    /// Whether the item is an actor who follows a route or a script.
    pub(crate) is_walker: bool,
    /// The actors who accept the item as a gift. Starting with it does not make an actor a taker.
    pub(super) takers: Vec<ItemId>,
    /// Whether other items can be put in this item, on it, or both.
    pub(crate) holds: Vec<Relation>,
    pub(super) is_transparent: bool,
    /// For an item that opens, the number that holds its [`Latch`].
    pub(super) latch: Option<Shared<Number>>,
    pub(super) key: Option<ItemId>,
    /// For a door, the direction from its first room to its second.
    pub(super) direction: Option<Direction>,
    pub(super) flame: Flame,
    /// The substances of which the item has an endless supply.
    pub(crate) source_of: Vec<ItemId>,
    /// The substances that the item can be filled with.
    pub(crate) vessel_for: Vec<ItemId>,
    /// This number is 0 for an empty vessel, and otherwise 1 more than an index in `vessel_for`.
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

    /// Makes a number for one changing aspect of this item, with a label for each of its values.
    pub(super) fn aspect(
        &self,
        aspect: &str,
        labels: &[impl ToString],
        start: usize,
    ) -> Shared<Number> {
        Number::labelled(Name::of_aspect(&self.id, aspect), labels, start)
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = &Shared<Number>> {
        let flame = match &self.flame {
            Flame::Switched(number) => Some(number),
            Flame::None | Flame::Steady => None,
        };
        self.position
            .iter()
            .chain(&self.latch)
            .chain(flame)
            .chain(&self.contents)
    }

    /// The item that this item starts in or on.
    pub(super) fn starting_holder(&self) -> Option<ItemId> {
        self.places.first()?.holder()
    }

    /// Whether the item is in all of its places at once, as a door is, and as scenery is that is
    /// part of several rooms.
    pub(crate) fn is_in_all_places(&self) -> bool {
        self.position.is_none() && !self.places.is_empty()
    }

    /// For a door in `room`, gives the direction through it, and the room beyond.
    pub(crate) fn way_from(&self, room: &VertexName) -> Option<(Direction, &VertexName)> {
        let direction = self.direction?;
        let [Place::Room(_, first), Place::Room(_, second)] = &self.places[..] else {
            return None;
        };
        if first == room {
            Some((direction, second))
        } else if second == room {
            Some((direction.opposite(), first))
        } else {
            None
        }
    }

    /// Whether the item can be lit and put out.
    pub(super) fn is_switched(&self) -> bool {
        matches!(self.flame, Flame::Switched(_))
    }

    pub(super) fn can_lock(&self) -> bool {
        self.latch
            .as_ref()
            .is_some_and(|latch| latch.high == Latch::Locked as i64)
    }
}
