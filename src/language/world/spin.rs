//! How a game is told. Nothing here reaches its logic.

use serde::Serialize;

use crate::language::Name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) enum Person {
    First,
    #[default]
    Second,
    Third,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) enum Tense {
    #[default]
    Present,
    Past,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Spin {
    /// Of the focal actor. All others are told in the third.
    pub(crate) person: Person,
    pub(crate) tense: Tense,
    /// `None` for the player.
    pub(crate) focus: Option<Name>,
}
