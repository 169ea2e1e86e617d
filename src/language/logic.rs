//! What a level does: conditions, effects and targets.

use serde::Serialize;

use super::{Property, VertexName};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct LevelLogic {
    pub(crate) vertexes: Vec<VertexLogic>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct VertexLogic {
    pub(crate) name: VertexName,
    pub(crate) modifiers: Vec<ModifierLogic>,
}

/// A modifier's position in its vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct ModifierId(pub(crate) usize);

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct ModifierLogic {
    /// All must hold.
    pub(crate) guard: Vec<Condition>,
    pub(crate) link: Option<LinkLogic>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct LinkLogic {
    pub(crate) target: VertexName,
    pub(crate) effects: Vec<Effect>,
    /// Of the true links with one direction, only the last is shown.
    pub(crate) direction: Option<Direction>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Condition {
    Held(Property),
    NotHeld(Property),
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Effect {
    Add(Property),
    Remove(Property),
    /// Acts on what was held before the link, whatever its place among the effects.
    KeepOnly(Vec<Property>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Direction {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
    Up,
    Down,
}

impl Direction {
    pub(crate) const COUNT: usize = 10;

    pub(super) fn from_label(label: &str) -> Option<Self> {
        Some(match label {
            "N" => Self::North,
            "NE" => Self::NorthEast,
            "E" => Self::East,
            "SE" => Self::SouthEast,
            "S" => Self::South,
            "SW" => Self::SouthWest,
            "W" => Self::West,
            "NW" => Self::NorthWest,
            "U" => Self::Up,
            "D" => Self::Down,
            _ => return None,
        })
    }
}

/// What a modifier does with a property that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Test,
    Add,
    Remove,
    Keep,
}

impl ModifierLogic {
    /// The properties that it names, in the order written.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = (&Property, Use)> {
        let in_effects = self.link.iter().flat_map(|link| &link.effects).flat_map(|effect| {
            let (properties, how) = match effect {
                Effect::Add(property) => (std::slice::from_ref(property), Use::Add),
                Effect::Remove(property) => (std::slice::from_ref(property), Use::Remove),
                Effect::KeepOnly(properties) => (properties.as_slice(), Use::Keep),
            };
            properties.iter().map(move |property| (property, how))
        });
        self.guard.iter().map(|condition| (condition.property(), Use::Test)).chain(in_effects)
    }
}

impl Condition {
    pub(crate) fn property(&self) -> &Property {
        let (Self::Held(property) | Self::NotHeld(property)) = self;
        property
    }
}

impl VertexLogic {
    pub(crate) fn links(&self) -> impl Iterator<Item = (ModifierId, &LinkLogic)> {
        let modifiers = self.modifiers.iter().enumerate();
        modifiers.filter_map(|(index, modifier)| Some((ModifierId(index), modifier.link.as_ref()?)))
    }

    /// The properties that decide what this vertex shows, with repeats.
    pub(crate) fn reads(&self) -> impl Iterator<Item = &Property> {
        self.modifiers.iter().flat_map(|modifier| &modifier.guard).map(Condition::property)
    }

    /// The properties that its links add, with repeats.
    pub(crate) fn adds(&self) -> impl Iterator<Item = &Property> {
        self.links().flat_map(|(_, link)| &link.effects).filter_map(|effect| match effect {
            Effect::Add(property) => Some(property),
            Effect::Remove(_) | Effect::KeepOnly(_) => None,
        })
    }
}
