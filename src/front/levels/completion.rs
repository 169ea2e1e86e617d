//! What may be typed at a place in a level, going by the lists that the place is in.

use super::core::{Keyword, words_of};
use super::{blocks, core, generated, world};
use crate::front::names::{Completions, NameIndex, NameKind, NameRules};
use crate::front::syntax::{Nesting, OpenList, is_symbol};
use crate::model::program::Name;

const VARIABLES: &[NameKind] = &[NameKind::Property, NameKind::Number, NameKind::Enum];
const NUMBERS: &[NameKind] = &[NameKind::Number, NameKind::Enum];
const CONDITIONS: &[NameKind] = &[NameKind::Property, NameKind::Definition];
const OPERANDS: &[NameKind] = &[
    NameKind::Number,
    NameKind::Enum,
    NameKind::Value,
    NameKind::Definition,
];
/// The forms whose arguments are all numbers.
const ARITHMETIC: [&str; 17] = [
    "=", "!=", "<", "<=", ">", ">=", "+", "-", "*", "div", "mod", "min", "max", "abs", "set",
    "inc", "dec",
];

pub(in crate::front) struct LevelNames;

impl NameRules for LevelNames {
    fn key(&self, name: &str) -> String {
        Name::new(name).to_string()
    }

    fn refuse(&self, name: &str) -> Option<&'static str> {
        (!is_symbol(name)).then_some("a name has no spaces, brackets, `\"` or `;`")
    }

    fn complete(&self, index: &NameIndex, file: usize, offset: usize) -> Completions {
        let nesting = Nesting::of(&index.sources[file]);
        let Some(typed) = nesting.word_before(offset) else {
            return Completions::default();
        };
        let lists = nesting.lists_at(typed.start());
        let mut keywords = Vec::new();
        let kinds = match &lists[..] {
            [] => &[],
            [only] if only.length == 0 => {
                keywords.extend(words_of(&Keyword::ALL));
                &[][..]
            }
            [.., parent, list] if list.length == 0 && is(parent, "exits") => &[],
            [.., parent, _] if is(parent, "exits") => &[NameKind::Vertex],
            [outermost, .., list] if list.length == 0 => {
                keywords = form_words(outermost);
                CONDITIONS
            }
            [.., list] => kinds_in(list),
        };
        // A name that is only being typed has no definition, and is no help.
        let is_offered = |&id: &_| {
            let symbol = &index[id];
            let is_known = symbol.whole.is_some() || symbol.kind == NameKind::Property;
            kinds.contains(&symbol.kind) && is_known
        };
        Completions {
            typed,
            keywords,
            symbols: index.ids().filter(is_offered).collect(),
        }
    }
}

fn is(list: &OpenList<'_>, word: &str) -> bool {
    list.head
        .is_some_and(|head| head.eq_ignore_ascii_case(word))
}

/// The words that a list may start with, within a form at the top level.
fn form_words(outermost: &OpenList<'_>) -> Vec<&'static str> {
    let mut words = [
        core::form_words(),
        generated::form_words(),
        world::form_words(),
    ]
    .concat();
    if is(outermost, "define-map") {
        words.extend(blocks::KEYS);
    }
    words.sort_unstable();
    words.dedup();
    words
}

/// The kinds of name that the next element of a list may be.
fn kinds_in(list: &OpenList<'_>) -> &'static [NameKind] {
    let head = list.head.unwrap_or_default().to_ascii_lowercase();
    match (head.as_str(), list.length) {
        ("go" | "call" | "visits" | "copy-from" | "passage", _)
        | ("go/cut" | "go/sel", 1)
        | ("add/go" | "rem/go", 2) => &[NameKind::Vertex],
        ("add" | "rem" | "add/go" | "rem/go", _) => &[NameKind::Property],
        ("go/cut" | "go/sel", _) => VARIABLES,
        ("set" | "inc" | "dec", 1) => NUMBERS,
        ("show", _) => &[
            NameKind::Number,
            NameKind::Enum,
            NameKind::Definition,
            NameKind::Text,
        ],
        ("use", _) => &[NameKind::Snippet],
        ("when" | "not" | "and" | "or" | "if" | "assert" | "assert-possible" | "known", _) => {
            CONDITIONS
        }
        ("ask", _) => &[NameKind::Text, NameKind::Item],
        (word, _) if ARITHMETIC.contains(&word) => OPERANDS,
        (word, _) if word == "text" || generated::form_words().contains(&word) => &[NameKind::Text],
        (word, _) if world::item_words().contains(&word) => &[NameKind::Item, NameKind::Vertex],
        // This may be a list of conditions, a call of a function, or the pattern of a reaction.
        _ => &[
            NameKind::Property,
            NameKind::Number,
            NameKind::Definition,
            NameKind::Item,
            NameKind::Verb,
        ],
    }
}
