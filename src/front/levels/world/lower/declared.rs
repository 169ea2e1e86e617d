//! A declaration whose name the world has taken in, and whose behaviour is still to be lowered.

use crate::front::levels::world::{ItemId, Verb};
use crate::front::syntax::Form;

pub(crate) struct Declared<'d> {
    pub(super) entity: Entity,
    /// The forms that follow the declaration's name.
    pub(super) forms: &'d [Form],
}

/// What a declaration adds to the world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entity {
    Item(ItemId),
    Verb(Verb),
    /// Only more words for a verb that exists already.
    Synonyms,
}
