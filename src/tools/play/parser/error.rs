//! The ways in which typed words can fail to be a command.

use crate::front::language::Words;
use crate::front::levels::world::{Noun, Verb};

/// Why some words are not a command. The variants go from the most helpful to the least, so when
/// several readings of the words fail, the smallest error is the one to report.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ParseError {
    /// The words fit all of these nouns.
    Ambiguous(Vec<Noun>),
    /// The player has seen the item before, but it is not in view now.
    Absent(Noun),
    /// This word names nothing that the player has seen. An item that the player has never seen
    /// gets the same error as one that does not exist.
    UnknownWord(String),
    /// Each of these words is known, but together they name no item.
    NoFit(Words),
    /// The command lacks its end. The player's answer is added to these words.
    Unfinished(Words),
    /// Only these first words made sense.
    TooLong(Words),
}

/// A parse error, with the verb of the command that it is about.
pub(crate) struct CommandError {
    pub(crate) error: ParseError,
    pub(crate) verb: Verb,
}
