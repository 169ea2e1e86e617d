//! The words that forms start with, and the tables in which those words are looked up.

/// The places in which a form can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Condition,
    Number,
    Action,
    Text,
    /// Among the forms of a vertex.
    Body,
}

/// The first word of a form that stands outside any vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Passage,
    Number,
    Enum,
    Define,
    Snippet,
    Status,
    Text,
    Room,
    Item,
    Actor,
    Door,
    Substance,
    Topic,
    Verb,
    Map,
    Assertion,
}

impl Keyword {
    pub(crate) const ALL: [(&str, Self); 17] = [
        ("passage", Self::Passage),
        ("number", Self::Number),
        ("enum", Self::Enum),
        ("define", Self::Define),
        ("snippet", Self::Snippet),
        ("status", Self::Status),
        ("text", Self::Text),
        ("room", Self::Room),
        ("item", Self::Item),
        ("actor", Self::Actor),
        ("door", Self::Door),
        ("substance", Self::Substance),
        ("topic", Self::Topic),
        ("verb", Self::Verb),
        ("define-map", Self::Map),
        ("assert", Self::Assertion),
        ("assert-possible", Self::Assertion),
    ];

    pub(crate) fn named(word: &str) -> Option<Self> {
        look_up(&Self::ALL, word)
    }
}

/// The entry of `table` for a word in any letter case.
pub(crate) fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table
        .iter()
        .find(|(known, _)| word.eq_ignore_ascii_case(known))
        .map(|&(_, entry)| entry)
}

/// The words that `table` has entries for, in its order.
pub(crate) const fn words_of<T, const N: usize>(
    table: &[(&'static str, T); N],
) -> [&'static str; N] {
    let mut words = [""; N];
    let mut index = 0;
    while index < N {
        words[index] = table[index].0;
        index += 1;
    }
    words
}
