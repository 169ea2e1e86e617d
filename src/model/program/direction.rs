//! The directions of the compass.

use serde::{Deserialize, Serialize};

use crate::support::fingerprint::fingerprint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    In,
    Out,
}

fingerprint!(Direction => |direction| *direction as u8);

impl Direction {
    pub(crate) const COUNT: usize = 12;

    /// Each direction with its label and its name in level files, in the order of the variants.
    /// The eight bearings come first, clockwise.
    pub(crate) const ALL: [(Self, &str, &str); Self::COUNT] = [
        (Self::North, "N", "north"),
        (Self::NorthEast, "NE", "northeast"),
        (Self::East, "E", "east"),
        (Self::SouthEast, "SE", "southeast"),
        (Self::South, "S", "south"),
        (Self::SouthWest, "SW", "southwest"),
        (Self::West, "W", "west"),
        (Self::NorthWest, "NW", "northwest"),
        (Self::Up, "U", "up"),
        (Self::Down, "D", "down"),
        (Self::In, "In", "in"),
        (Self::Out, "Out", "out"),
    ];

    fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().map(|(direction, ..)| direction)
    }

    /// The direction that a link's words stand for. `In` and `Out` are never given, because a link
    /// may say "In" or "Out" and mean no direction.
    pub(crate) fn from_label(label: &str) -> Option<Self> {
        Self::all().find(|direction| direction.label() == label && !direction.is_in_or_out())
    }

    /// The direction with this label or name, in any letter case.
    pub(crate) fn named(word: &str) -> Option<Self> {
        Self::all().find(|direction| {
            word.eq_ignore_ascii_case(direction.label())
                || word.eq_ignore_ascii_case(direction.name())
        })
    }

    pub(crate) fn label(self) -> &'static str {
        let (_, label, _) = Self::ALL[self as usize];
        label
    }

    pub(crate) fn name(self) -> &'static str {
        let (_, _, name) = Self::ALL[self as usize];
        name
    }

    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    pub(crate) fn is_in_or_out(self) -> bool {
        matches!(self, Self::In | Self::Out)
    }

    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::North => Self::South,
            Self::NorthEast => Self::SouthWest,
            Self::East => Self::West,
            Self::SouthEast => Self::NorthWest,
            Self::South => Self::North,
            Self::SouthWest => Self::NorthEast,
            Self::West => Self::East,
            Self::NorthWest => Self::SouthEast,
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::In => Self::Out,
            Self::Out => Self::In,
        }
    }
}
