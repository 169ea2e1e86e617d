//! What the parser knows when it reads a command: the room, and what the player has seen and said.

use crate::front::language::Vocabulary;
use crate::front::levels::world::{Noun, RoomScope};
use crate::tools::play::view::View;

/// Reads commands in one state of one room.
pub(in crate::tools::play) struct Parser<'a> {
    pub(in crate::tools::play) scope: &'a RoomScope<'a>,
    pub(in crate::tools::play) view: &'a View<'a>,
    /// The nouns that the player can name now.
    pub(in crate::tools::play) in_view: Vec<Noun>,
    /// The nouns that the player has seen so far, the latest last.
    pub(in crate::tools::play) remembered: &'a [Noun],
    /// The player's answers to "which do you mean?".
    pub(in crate::tools::play) chosen: &'a [Noun],
    /// The nouns of earlier commands, the latest last.
    pub(in crate::tools::play) spoken_of: &'a [Noun],
}

impl Parser<'_> {
    pub(super) fn vocabulary(&self) -> &Vocabulary {
        &self.view.vocabulary
    }
}

/// Gives an iterator's element if there is exactly one.
pub(super) fn exactly_one<T>(mut elements: impl Iterator<Item = T>) -> Option<T> {
    let first = elements.next()?;
    match elements.next() {
        None => Some(first),
        Some(_) => None,
    }
}
