//! Describes why a search did not get to the end.

use serde::{Deserialize, Serialize};

use crate::verify::symbolic::Halt;

/// What stopped a search, and which variables made the game so large.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cutoff {
    pub(crate) obstacle: Obstacle,
    /// The numbers, items and properties that take the most values, the worst first.
    pub(crate) blame: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Obstacle {
    #[default]
    Time,
    Memory,
    /// A generated link or a roll has too many seeds for the symbolic engine to list.
    Seeds,
}

impl From<Halt> for Obstacle {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Memory => Self::Memory,
            Halt::Cancelled | Halt::Effort => Self::Time,
            Halt::TooManySeeds => Self::Seeds,
        }
    }
}
