//! The words that the core forms start with, for an editor to offer.

use super::body::BODY_FORMS;
use super::operators::operator_words;
use super::text::TEXT_FORMS;
use super::verbs::VERBS;
use crate::front::levels::core::words_of;

/// These have no table, since each is read in one place.
const OTHER_WORDS: [&str; 8] = [
    "copy-from",
    "else",
    "let",
    "visits",
    "roll",
    "seed",
    "start",
    "clamp",
];

pub(crate) fn form_words() -> Vec<&'static str> {
    let tables = [
        &words_of(&BODY_FORMS)[..],
        &words_of(&TEXT_FORMS),
        &words_of(&VERBS),
        &OTHER_WORDS,
    ];
    tables
        .concat()
        .into_iter()
        .chain(operator_words())
        .collect()
}
