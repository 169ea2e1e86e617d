//! The spin: the person, the tense and the point of view in which a game is told. The spin changes
//! only a game's prose, and never its logic.

use crate::front::language::english::Tense;
use crate::model::program::Name;
use crate::support::fingerprint::fingerprint;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Person {
    First,
    #[default]
    Second,
    Third,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spin {
    /// The person in which the focal actor is told. All other actors are told in the third.
    pub(crate) person: Person,
    pub(crate) tense: Tense,
    /// The focal actor, if that is not the player.
    pub(crate) focus: Option<Name>,
}

fingerprint!(Spin {
    person,
    tense,
    focus
});
fingerprint!(Person, Tense => |variant| *variant as u8);
