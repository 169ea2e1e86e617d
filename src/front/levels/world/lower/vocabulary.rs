//! The words that the world's forms start with, for an editor to offer.

use super::attribute::ATTRIBUTES;
use super::behaviour::BEHAVIOUR_FORMS;
use super::change::CHANGES;
use super::condition::TESTS;
use super::name::NAME_FORMS;
use super::room::ROOM_FORMS;
use super::verb::VERB_FORMS;
use crate::front::levels::core::words_of;

pub(crate) fn form_words() -> Vec<&'static str> {
    [
        &item_words()[..],
        &ROOM_FORMS,
        &BEHAVIOUR_FORMS,
        &NAME_FORMS,
        &VERB_FORMS,
        &["count-carried"],
    ]
    .concat()
}

/// The words of the forms that may name items and rooms.
pub(crate) fn item_words() -> Vec<&'static str> {
    [
        &words_of(&TESTS)[..],
        &words_of(&CHANGES),
        &words_of(&ATTRIBUTES),
    ]
    .concat()
}
