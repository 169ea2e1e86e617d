//! The directions of the compass.

use serde::{Deserialize, Serialize};

use crate::fingerprint::fingerprint;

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
}

fingerprint!(Direction => |direction| *direction as u8);

impl Direction {
    pub(crate) const COUNT: usize = 10;

    /// Each direction with its label and its name in level files, clockwise and then up and down.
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
    ];

    pub(crate) fn from_label(label: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|&(_, known, _)| known == label).map(|(direction, ..)| direction)
    }

    /// The direction with this label or name, in any letter case.
    pub(crate) fn named(word: &str) -> Option<Self> {
        let is_it = |(_, label, name): &(Self, &str, &str)| {
            word.eq_ignore_ascii_case(label) || word.eq_ignore_ascii_case(name)
        };
        Self::ALL.into_iter().find(is_it).map(|(direction, ..)| direction)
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

    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            bearing => Self::ALL[(bearing as usize + 4) % 8].0,
        }
    }
}
