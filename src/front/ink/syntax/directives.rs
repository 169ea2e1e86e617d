//! Recognizes the comments in which a story states its assertions, such as
//! `// advgen: assert gold >= 0`.

use std::ops::Range;

use crate::front::AssertionKind;
use crate::front::levels::core::{look_up, words_of};
use crate::support::diagnostic::{Code, Diagnostic, Source, nearest};

const PREFIX: &str = "advgen:";

/// The characters that stand for the start of an assertion once comments are gone.
pub(super) const MARKS: [(char, AssertionKind); 2] = [
    ('\u{2}', AssertionKind::Always),
    ('\u{3}', AssertionKind::Possible),
];

pub(super) struct Directive {
    pub(super) mark: char,
    /// The offset at which the assertion's keyword ends.
    pub(super) head_end: usize,
}

/// A line that is pasted from a web page may have no-break spaces.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() && character != '\n'
}

/// `comment` runs from a `//` to the end of its line. Gives `None` if it is not meant as an
/// assertion.
pub(super) fn read(
    source: &Source,
    comment: Range<usize>,
) -> Result<Option<Directive>, Diagnostic> {
    let text = source.text();
    let words = text[comment.start + 2..comment.end].trim_start();
    let prefix = words.get(..PREFIX.len());
    if !prefix.is_some_and(|prefix| prefix.eq_ignore_ascii_case(PREFIX)) {
        return Ok(None);
    }
    let rest = words[PREFIX.len()..].trim_start();
    let condition = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '-');
    let word = &rest[..rest.len() - condition.len()];
    let head_end = comment.end - condition.len();
    let refuse = |code, message: &str, hint: &str| {
        let error = Diagnostic::error(code, message).hint(hint);
        Err(error.at(source, (comment.start..head_end).into()))
    };

    let Some(kind) = look_up(&AssertionKind::ALL, word) else {
        let Some(meant) = nearest(word, words_of(&AssertionKind::ALL)) else {
            return Ok(None);
        };
        let message = format!("unknown assertion `{word}`");
        let error = Diagnostic::error(Code::UnknownForm, message).did_you_mean(word, meant);
        return Err(error.at(source, (comment.start..head_end).into()));
    };
    let before = text[..comment.start]
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    if !before.trim().is_empty() {
        let message = "an assertion needs a line of its own";
        return refuse(Code::BadForm, message, "put it on the line below");
    }
    let condition = condition.split("//").next().unwrap_or_default();
    if kind == AssertionKind::Always && condition.trim().is_empty() {
        let hint = "write `// advgen: assert gold >= 0`";
        return refuse(Code::BadForm, "this assertion has no condition", hint);
    }
    let marks = MARKS.iter().find(|(_, marked)| *marked == kind);
    Ok(marks.map(|&(mark, _)| Directive { mark, head_end }))
}
