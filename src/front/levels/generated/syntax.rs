//! The words that have a meaning of their own in generated text.

use crate::front::levels::core::{look_up, words_of};
use crate::model::program::Pause;

/// A bare word for text that is only settled once the words around it are known.
#[derive(Clone, Copy)]
pub(super) enum FinishingWord {
    /// "A" or "an", whichever the next word needs.
    Article,
    Pause(Pause),
}

pub(super) const FINISHING_WORDS: [(&str, FinishingWord); 6] = [
    ("a", FinishingWord::Article),
    ("an", FinishingWord::Article),
    ("comma", FinishingWord::Pause(Pause::Comma)),
    ("semicolon", FinishingWord::Pause(Pause::Semicolon)),
    ("stop", FinishingWord::Pause(Pause::Stop)),
    ("paragraph", FinishingWord::Pause(Pause::Paragraph)),
];

pub(super) fn is_finishing_word(word: &str) -> bool {
    look_up(&FINISHING_WORDS, word).is_some()
}

/// The word at the start of a list, which says what to do with the list's other items.
#[derive(Clone, Copy)]
pub(super) enum Combinator {
    Seq,
    Join,
    OneOf,
    Weighted,
    Maybe,
    Shuffle,
    SetKey,
    IfKey,
    SwitchKey,
    Link,
    Aside,
}

pub(super) const COMBINATORS: [(&str, Combinator); 11] = [
    ("seq", Combinator::Seq),
    ("join", Combinator::Join),
    ("one-of", Combinator::OneOf),
    ("weighted", Combinator::Weighted),
    ("maybe", Combinator::Maybe),
    ("shuffle", Combinator::Shuffle),
    ("set-key", Combinator::SetKey),
    ("if-key", Combinator::IfKey),
    ("switch-key", Combinator::SwitchKey),
    ("link", Combinator::Link),
    ("aside", Combinator::Aside),
];

impl Combinator {
    /// A correct use of the combinator, for the hint after a wrong one.
    pub(super) fn example(self) -> &'static str {
        match self {
            Self::Seq => r#"(seq a colour "door")"#,
            Self::Join => r#"(join colour "ish")"#,
            Self::OneOf => r#"(one-of "red" "green")"#,
            Self::Weighted => r#"(weighted (3 "often") (1 "seldom"))"#,
            Self::Maybe => r#"(maybe 0.3 "still wet")"#,
            Self::Shuffle => r#"(shuffle "left" "right")"#,
            Self::SetKey => "(set-key slope up)",
            Self::IfKey => r#"(if-key slope up "climbs" "falls")"#,
            Self::SwitchKey => r#"(switch-key slope (up "climbs") (down "falls") (else "runs"))"#,
            Self::Link => r#"(link "a door" (go hall))"#,
            Self::Aside => r#"(aside "moss" "It is only moss.")"#,
        }
    }
}

/// The words that the forms of generated text start with, for an editor to offer.
pub(crate) fn form_words() -> Vec<&'static str> {
    [&["generate", "phrase"], &words_of(&COMBINATORS)[..]].concat()
}
