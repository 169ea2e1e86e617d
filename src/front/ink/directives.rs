//! Finds the comments in which a story states its assertions, such as `// advgen: assert gold >= 0`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::problems::Problems;
use crate::front::AssertionKind;
use crate::front::levels::core::{look_up, words_of};
use crate::front::syntax::Origin;
use crate::support::diagnostic::{Code, Diagnostic, nearest};

const PREFIX: &str = "advgen:";

/// The parser reads a condition as the value of an assignment, which these marks begin.
const ASSIGNMENT: &str = "~ a =";
const ASSIGNMENT_OF_TRUE: &str = "~ a = 1";

/// The assertions of one file, each under the offset of its `//`.
#[derive(Default)]
pub(super) struct Directives(BTreeMap<usize, Directive>);

struct Directive {
    kind: AssertionKind,
    /// The comment as far as the end of its keyword.
    head: Range<usize>,
    has_condition: bool,
}

impl Directives {
    /// `file` is the position of the file among those of the story.
    pub(super) fn find(file: usize, text: &str, problems: &Problems<'_>) -> Self {
        let mut directives = Self::default();
        for (start, _) in text.match_indices("//") {
            let comment = text[start + 2..].trim_start_matches(is_space);
            let prefix = comment.get(..PREFIX.len());
            if !prefix.is_some_and(|prefix| prefix.eq_ignore_ascii_case(PREFIX)) {
                continue;
            }
            let rest = comment[PREFIX.len()..].trim_start_matches(is_space);
            let after_word = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '-');
            let word = &rest[..rest.len() - after_word.len()];
            let head = start..text.len() - after_word.len();
            let origin = Origin::new(file, head.clone().into());

            let condition = after_word.lines().next().unwrap_or_default();
            let condition = condition.split("//").next().unwrap_or_default();
            let has_condition = !condition.trim().is_empty();
            let before = text[..start].rsplit('\n').next().unwrap_or_default();
            match kind_of(word, before, has_condition) {
                Ok(Some(kind)) => {
                    let directive = Directive {
                        kind,
                        head,
                        has_condition,
                    };
                    directives.0.insert(start, directive);
                }
                Ok(None) => {}
                Err(error) => problems.add(origin, error),
            }
        }
        directives
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The kind of the assertion whose comment starts at an offset.
    pub(super) fn kind_at(&self, offset: usize) -> Option<AssertionKind> {
        Some(self.0.get(&offset)?.kind)
    }

    /// The text with a line of logic in place of each assertion. No byte moves.
    pub(super) fn as_logic(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for Directive {
            head,
            has_condition,
            ..
        } in self.0.values()
        {
            let logic = if *has_condition {
                ASSIGNMENT
            } else {
                ASSIGNMENT_OF_TRUE
            };
            text.replace_range(head.clone(), &format!("{logic:0$}", head.len()));

            let start = text[..head.start].rfind('\n').map_or(0, |end| end + 1);
            let line = text[start..].lines().next().unwrap_or_default();
            let line = with_plain_spaces(line);
            text.replace_range(start..start + line.len(), &line);
        }
        text
    }
}

/// A line that is pasted from a web page may have no-break spaces.
fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

/// Ink's logic allows only plain spaces. Strings stay as they are, and no byte moves.
fn with_plain_spaces(line: &str) -> String {
    let mut plain = String::new();
    let mut is_in_string = false;
    for c in line.chars() {
        is_in_string ^= c == '"';
        if is_space(c) && !is_in_string {
            plain.push_str(&" ".repeat(c.len_utf8()));
        } else {
            plain.push(c);
        }
    }
    plain
}

/// Gives `None` for a comment that is not meant as an assertion. `before` is what comes before the
/// comment on its line.
fn kind_of(
    word: &str,
    before: &str,
    has_condition: bool,
) -> Result<Option<AssertionKind>, Diagnostic> {
    // An author turns an assertion off by making a comment of it.
    if before.contains("//") || before.ends_with('/') {
        return Ok(None);
    }
    let Some(kind) = look_up(&AssertionKind::ALL, word) else {
        let Some(meant) = nearest(word, words_of(&AssertionKind::ALL)) else {
            return Ok(None);
        };
        let error = Diagnostic::error(Code::UnknownForm, format!("unknown assertion `{word}`"));
        return Err(error.hint(format!("did you mean `{meant}`?")));
    };
    if !before.trim().is_empty() {
        let error = Diagnostic::error(Code::BadForm, "an assertion needs a line of its own");
        return Err(error.hint("put it on the line below"));
    }
    if kind == AssertionKind::Always && !has_condition {
        let error = Diagnostic::error(Code::BadForm, "this assertion has no condition");
        return Err(error.hint("write `// advgen: assert gold >= 0`"));
    }
    Ok(Some(kind))
}
