//! Explains a form at the top of a file that is neither a declaration nor, by the look of it, a
//! vertex.

use super::core::{Keyword, is_description, words_of};
use super::{blocks, world};
use crate::front::syntax::Form;
use crate::support::diagnostic::{Code, Diagnostic, nearest};

pub(super) struct Misplaced {
    pub(super) error: Diagnostic,
    /// Whether the form was meant to declare a name, which other files may now miss.
    pub(super) hides_names: bool,
}

/// `word` is the form's first word, and `rest` is not empty. Gives `None` if the form is best taken
/// as a vertex.
pub(super) fn misplaced(word: &str, rest: &[Form]) -> Option<Misplaced> {
    let is_among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    if is_among(&world::ROOM_FORMS) && !rest.get(1).is_some_and(is_description) {
        return Some(Misplaced {
            error: outside(word, "a room or an item"),
            hides_names: false,
        });
    }
    let starts_with_number = rest[0]
        .symbol()
        .is_some_and(|first| first.parse::<f32>().is_ok());
    if is_among(&blocks::KEYS) && starts_with_number {
        return Some(Misplaced {
            error: outside(word, "a `define-map`"),
            hides_names: true,
        });
    }
    let meant = keyword_meant(word, rest)?;
    let error = Diagnostic::error(Code::UnknownForm, format!("unknown form `{word}`"))
        .did_you_mean(word, meant);
    Some(Misplaced {
        error,
        hides_names: true,
    })
}

fn outside(word: &str, home: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownForm, format!("`{word}` belongs inside {home}"))
        .hint("if it is meant for the one above, that has one `)` too many")
}

/// The keyword that `word` is a misspelling of, if the rest of the form suits that keyword.
fn keyword_meant(word: &str, rest: &[Form]) -> Option<&'static str> {
    if rest.iter().any(|form| form.calls("layer")) {
        return Some("define-map");
    }
    let keyword = nearest(word, words_of(&Keyword::ALL))?;
    let suits = if keyword == "room" {
        rest[0].symbol().is_some() && rest.get(1).is_some_and(is_description)
    } else {
        !rest.iter().any(is_description) && rest[0].text().is_none() && rest.len() > 1
    };
    suits.then_some(keyword)
}
