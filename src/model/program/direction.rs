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

    /// Each direction with its label and its name in level files, clockwise and then the rest.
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

    /// The direction that a link's words stand for. A link may say "In" or "Out" and mean no direction.
    pub(crate) fn from_label(label: &str) -> Option<Self> {
        let found = Self::ALL.into_iter().find(|&(_, known, _)| known == label);
        found
            .map(|(direction, ..)| direction)
            .filter(|direction| !direction.is_in_or_out())
    }

    /// The direction with this label or name, in any letter case.
    pub(crate) fn named(word: &str) -> Option<Self> {
        let is_it = |(_, label, name): &(Self, &str, &str)| {
            word.eq_ignore_ascii_case(label) || word.eq_ignore_ascii_case(name)
        };
        Self::ALL
            .into_iter()
            .find(is_it)
            .map(|(direction, ..)| direction)
    }

    pub(crate) fn label(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    pub(crate) fn is_in_or_out(self) -> bool {
        matches!(self, Self::In | Self::Out)
    }

    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::In => Self::Out,
            Self::Out => Self::In,
            bearing => Self::ALL[(bearing as usize + 4) % 8].0,
        }
    }
}
