//! The state of the parser, and the small steps that all its rules are made of.
//!
//! Ink has no tokens: what a character means depends on which rule is trying it. So a rule that
//! gives `None` is **rewound**, with all that it has recorded, and the next rule is tried.

use std::ops::Range;

use super::ast::{Identifier, Line, Statement};
use super::directives::is_space;
use crate::front::syntax::Origin;
use crate::support::diagnostic::{Code, Diagnostic};

/// Braces, brackets and calls may nest this deep.
pub(crate) const MAX_NESTING: usize = 64;
/// Rules may read each byte about this often in all. Only braces and strings that are nested in
/// each other many times come near it.
const MAX_READINGS: usize = 64;
const SPARE_READING: usize = 1 << 20;

pub(super) struct Parser<'a> {
    pub(super) text: &'a str,
    pub(super) position: usize,
    pub(super) file: u32,
    pub(super) within: Within,
    /// Where each origin is, in the order of their anchors.
    pub(super) ranges: Vec<Range<usize>>,
    pub(super) prose: Vec<String>,
    pub(super) remarks: Vec<Remark>,
    /// The error for a file that is past a limit. The parser then stays at the end of the text.
    pub(super) refusal: Option<Remark>,
    depth: usize,
    bytes_reread: usize,
}

/// What the text that is being read stands in, which decides where it ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Within {
    pub(super) choice: bool,
    pub(super) string: bool,
    pub(super) tag: bool,
    /// Whether that tag is nearer than any brace, so that a `#` ends it.
    pub(super) bare_tag: bool,
}

/// An error or a warning.
pub(super) struct Remark {
    pub(super) diagnostic: Diagnostic,
    pub(super) range: Range<usize>,
}

/// The letters that Ink allows in a name, beside those of ASCII.
const NAME_LETTERS: [std::ops::RangeInclusive<char>; 5] = [
    '\u{a1}'..='\u{24f}',
    '\u{370}'..='\u{4ff}',
    '\u{531}'..='\u{6ff}',
    '\u{4e00}'..='\u{9fff}',
    '\u{ac00}'..='\u{d7af}',
];

pub(crate) fn is_name_character(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    NAME_LETTERS.iter().any(|range| range.contains(&character))
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, file: u32) -> Self {
        Self {
            text,
            position: 0,
            file,
            within: Within::default(),
            ranges: Vec::new(),
            prose: Vec::new(),
            remarks: Vec::new(),
            refusal: None,
            depth: 0,
            bytes_reread: 0,
        }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    pub(super) fn sees(&self, mark: &str) -> bool {
        self.rest().starts_with(mark)
    }

    pub(super) fn eat(&mut self, mark: &str) -> bool {
        let is_there = self.sees(mark);
        if is_there {
            self.position += mark.len();
        }
        is_there
    }

    pub(super) fn eat_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.len() - rest.trim_start_matches(is_wanted).len();
        self.position += length;
        &rest[..length]
    }

    /// Skips the spaces that Ink ignores in text.
    pub(super) fn skip_indent(&mut self) {
        self.eat_while(|character| matches!(character, ' ' | '\t'));
    }

    /// Skips spaces of any kind, as logic allows.
    pub(super) fn skip_spaces(&mut self) {
        self.eat_while(is_space);
    }

    pub(super) fn skip_blank_lines(&mut self) {
        self.eat_while(|character| matches!(character, ' ' | '\t' | '\n'));
    }

    /// Eats a mark and the spaces on both sides of it. The spaces before it go even if it is absent.
    pub(super) fn eat_spaced(&mut self, mark: &str) -> bool {
        self.skip_spaces();
        let is_there = self.eat(mark);
        self.skip_spaces();
        is_there
    }

    /// Eats a line break, if only spaces stand before it.
    pub(super) fn eat_line_break(&mut self) -> bool {
        let is_there = self
            .rest()
            .trim_start_matches([' ', '\t'])
            .starts_with('\n');
        if is_there {
            self.skip_indent();
            self.position += 1;
        }
        is_there
    }

    /// Eats a word, unless it is only the start of a longer name.
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let after = self.rest().strip_prefix(word);
        after.is_some_and(|after| !after.starts_with(is_name_character)) && self.eat(word)
    }

    /// A name may start with a digit, but must have something else too.
    pub(super) fn name_text(&mut self) -> Option<&'a str> {
        let start = self.position;
        let name = self.eat_while(is_name_character);
        if name.bytes().all(|byte| byte.is_ascii_digit()) {
            self.position = start;
            return None;
        }
        Some(name)
    }

    pub(super) fn name(&mut self) -> Option<Identifier> {
        let start = self.position;
        let text = self.name_text()?.to_owned();
        let origin = self.origin_since(start);
        Some(Identifier { text, origin })
    }

    /// Names with dots between them. Ink lets one more dot pass at the end.
    pub(super) fn path(&mut self) -> Option<Identifier> {
        let start = self.position;
        let mut text = self.name_text()?.to_owned();
        let mut end = self.position;
        while self.eat_spaced(".")
            && let Some(name) = self.name_text()
        {
            text.extend([".", name]);
            end = self.position;
        }
        let origin = self.origin(start..end);
        Some(Identifier { text, origin })
    }

    fn origin(&mut self, range: Range<usize>) -> Origin {
        self.ranges.push(range);
        Origin {
            file: self.file,
            anchor: self.ranges.len() as u32,
            ..Origin::default()
        }
    }

    pub(super) fn origin_since(&mut self, start: usize) -> Origin {
        self.origin(start..self.position)
    }

    /// Runs a rule, and gives its statement an origin that sorts before all that stand within it.
    pub(super) fn line_of(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Option<Statement>,
    ) -> Option<Line> {
        self.attempt(|parser| {
            let origin = parser.origin_since(parser.position);
            let statement = rule(parser)?;
            parser.ranges[origin.anchor as usize - 1].end = parser.position;
            Some(Line::new(statement, origin))
        })
    }

    /// Runs a rule, and rewinds it if it gives `None`.
    pub(super) fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let position = self.position;
        let range_count = self.ranges.len();
        let prose_count = self.prose.len();
        let remark_count = self.remarks.len();
        let result = rule(self);
        if result.is_some() || self.refusal.is_some() {
            return result;
        }
        self.bytes_reread += self.position - position;
        self.position = position;
        self.ranges.truncate(range_count);
        self.prose.truncate(prose_count);
        self.remarks.truncate(remark_count);
        if self.bytes_reread > SPARE_READING + MAX_READINGS * self.text.len() {
            self.refuse("this has too many braces and strings within each other".to_owned());
        }
        None
    }

    /// Runs a rule one level deeper, in another kind of surroundings.
    pub(super) fn nested<T>(
        &mut self,
        within: Within,
        rule: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if self.depth >= MAX_NESTING {
            self.refuse(format!("this is nested more than {MAX_NESTING} deep"));
            return None;
        }
        let outer = std::mem::replace(&mut self.within, within);
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        self.within = outer;
        result
    }

    /// Gives up on the whole file.
    pub(super) fn refuse(&mut self, message: String) {
        let remark = Remark {
            diagnostic: Diagnostic::error(Code::Limit, message),
            range: self.next_word(),
        };
        self.refusal.get_or_insert(remark);
        self.position = self.text.len();
    }

    /// The word or the mark that comes next or, at the end of a line, the character before.
    fn next_word(&self) -> Range<usize> {
        let rest = self.rest().trim_start_matches(is_space);
        let start = self.text.len() - rest.len();
        if rest.is_empty() || rest.starts_with('\n') {
            let before = self.text[..start].trim_end();
            return before.floor_char_boundary(before.len().saturating_sub(1))..before.len();
        }
        let after_word = rest.trim_start_matches(is_name_character);
        let end = self.text.len() - after_word.len();
        start..end.max(self.text.ceil_char_boundary(start + 1))
    }

    /// Records an error at what comes next.
    pub(super) fn error(&mut self, message: &str, hint: &str) {
        self.error_at(self.next_word(), message, hint);
    }

    /// One mistake often upsets the rest of its line, so only a line's first error is kept.
    pub(super) fn error_at(&mut self, range: Range<usize>, message: &str, hint: &str) {
        if let Some(last) = self.remarks.last()
            && last.diagnostic.is_error()
        {
            let between = last.range.start.min(range.start)..last.range.start.max(range.start);
            if !self.text[between].contains('\n') {
                return;
            }
        }
        let diagnostic = Diagnostic::error(Code::Syntax, message).hint(hint);
        self.remarks.push(Remark { diagnostic, range });
    }

    pub(super) fn warn_at(&mut self, range: Range<usize>, message: &str, hint: &str) {
        let diagnostic = Diagnostic::error(Code::Syntax, message).hint(hint);
        self.remarks.push(Remark {
            diagnostic: diagnostic.into_warning(),
            range,
        });
    }

    /// Eats the mark that closes the one at `opening`, or else records an error there.
    pub(super) fn close(&mut self, mark: &str, opening: usize) -> bool {
        let is_closed = self.eat(mark);
        if !is_closed {
            let message = format!("this `{}` is never closed", &self.text[opening..=opening]);
            let hint = format!("a `{mark}` is missing, or something before it cannot be read");
            self.error_at(opening..opening + 1, &message, &hint);
        }
        is_closed
    }
}
