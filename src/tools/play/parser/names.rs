//! Tests whether typed words fit the name of an item.

use crate::front::language::{Vocabulary, words};
use crate::front::levels::world::ItemName;

/// Whether any word of a name's spellings or adjectives passes a test.
pub(super) fn has_word(name: &ItemName, is_wanted: impl Fn(&str) -> bool) -> bool {
    name.spellings
        .iter()
        .chain(&name.adjectives)
        .any(|phrase| words(phrase).iter().any(|word| is_wanted(word)))
}

/// Whether each typed word is a word of the name, in any grammatical case.
pub(crate) fn fits(vocabulary: &Vocabulary, name: &ItemName, typed: &[String]) -> bool {
    typed
        .iter()
        .all(|word| has_word(name, |name_word| vocabulary.is_case_of(word, name_word)))
}

/// Works as [`fits`] does, but each typed word may also be in the plural.
pub(crate) fn fits_loosely(vocabulary: &Vocabulary, name: &ItemName, typed: &[String]) -> bool {
    typed.iter().all(|word| {
        has_word(name, |name_word| {
            vocabulary.is_case_of(word, name_word) || vocabulary.is_plural_of(word, name_word)
        })
    })
}
