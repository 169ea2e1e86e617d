//! The text of an author's file, and places in it.

use std::fmt;
use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Code, Diagnostic, Excerpt, Location, Result};

/// This many bytes are shown on each side of a mark, so that a file on one line is not printed whole.
const EXCERPT_REACH: usize = 160;

/// A range of bytes in a [`Source`]. It is narrow, since a block map has half a million.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    pub(crate) fn end(self) -> usize {
        self.end as usize
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        let narrow = |at: usize| u32::try_from(at).expect("files are read up to a limit");
        Self {
            start: narrow(range.start),
            end: narrow(range.end),
        }
    }
}

/// A span with its file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SourceSpan<'a> {
    pub(crate) source: &'a Source,
    pub(crate) span: Span,
}

impl SourceSpan<'_> {
    pub(crate) fn line(self) -> usize {
        self.source.line_of(self.span)
    }
}

impl fmt::Display for SourceSpan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name(), self.line())
    }
}

/// A decoded file. Its lines all end in `\n` and its accents are composed, however it was saved.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Source {
    name: String,
    text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// Reads UTF-8, or UTF-16 after a byte order mark.
    pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = if text.is_ascii() || is_nfc(&text) {
            text
        } else {
            text.nfc().collect()
        };
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let source = Self {
            name: name.to_owned(),
            text,
            line_starts,
        };
        // UTF-16 without its mark is well-formed UTF-8, but full of zeros.
        let fault = if is_malformed {
            char::REPLACEMENT_CHARACTER
        } else {
            '\0'
        };
        match source.text.find(fault) {
            None => Ok(source),
            Some(at) => Err(
                Diagnostic::error(Code::Encoding, "this file is not saved as UTF-8")
                    .at(&source, (at..at + fault.len_utf8()).into())
                    .hint("in your editor, choose Save As and pick the encoding UTF-8"),
            ),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn line_of(&self, span: Span) -> usize {
        self.line_starts
            .partition_point(|&start| start <= span.start())
    }

    pub(super) fn place(&self, span: Span) -> Location {
        let line = self.line_of(span);
        let line_start = self.line_starts[line - 1];
        let line_end = self
            .line_starts
            .get(line)
            .map_or(self.text.len(), |next| next - 1);
        let boundary = |at: usize| self.text.floor_char_boundary(at);
        let start = boundary(span.start().min(line_end));
        let from = boundary(start.saturating_sub(EXCERPT_REACH).max(line_start));
        let to = boundary((start + EXCERPT_REACH).min(line_end));
        let excerpt = Excerpt {
            line,
            offset: start,
            column: self.text[line_start..start].chars().count() + 1,
            text: self.text[from..to].to_owned(),
            marked: start - from..boundary(span.end().clamp(start, to)) - from,
        };
        Location {
            file: self.name.clone(),
            excerpt: Some(excerpt),
        }
    }
}
