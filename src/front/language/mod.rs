//! The natural language that a game is told in: advgen's own words for players, the forms of
//! nouns, and typography.
//!
//! Nothing here reaches a game's logic, so a change of language never makes a build explore again.

mod catalogue;
mod declension;
pub(crate) mod english;
mod locale;
mod nouns;
mod tags;
mod typography;
mod validate;
mod vocabulary;
mod words;

pub(crate) use catalogue::{SPIN_END, SPIN_START, Slots, starting_file};
pub(crate) use locale::Language;
pub(crate) use nouns::{Gender, NounForms, NounKind, NounSpec};
pub(crate) use tags::first_letter;
pub(crate) use typography::ends_sentence;
pub(crate) use vocabulary::{Vocabulary, WordClass};
pub(crate) use words::{Words, words};
