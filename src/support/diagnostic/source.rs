//! The text of an author's file, and places in it.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// This many bytes are shown on each side of a mark, so that a file on one line is not printed
/// whole.
const EXCERPT_RADIUS: usize = 160;

/// A range of bytes in a [`Source`]. Its offsets have 32 bits, since a block map has half a
/// million spans.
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

    /// Whether a caret at `offset` stands in the span, or at either of its ends.
    pub(crate) fn touches(self, offset: usize) -> bool {
        (self.start()..=self.end()).contains(&offset)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        let narrow = |offset: usize| u32::try_from(offset).expect("files are read up to a limit");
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

/// The file that a diagnostic is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Location {
    pub(crate) file: String,
    pub(crate) excerpt: Option<Excerpt>,
}

/// The line that a diagnostic points at. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub(crate) line: usize,
    pub(crate) column: usize,
    /// The offset of the mark in bytes, from the start of the file's text.
    pub(crate) offset: usize,
    /// The line, or the part of a very long line that surrounds the mark.
    pub(crate) text: String,
    /// The marked bytes of `text`.
    pub(crate) marked: Range<usize>,
}

/// A decoded file. Its lines all end in `\n` and its accents are composed, however it was saved.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Source {
    name: String,
    text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub(super) fn new(name: &str, text: String) -> Self {
        let after_breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = std::iter::once(0).chain(after_breaks).collect();
        Self {
            name: name.to_owned(),
            text,
            line_starts,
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

    /// The offset at which a line starts. Here the first line has index 0.
    pub(super) fn line_start(&self, index: usize) -> usize {
        self.line_starts[index]
    }

    pub(super) fn locate(&self, span: Span) -> Location {
        let text = &self.text;
        let line = self.line_of(span);
        let line_start = self.line_starts[line - 1];
        let line_end = match self.line_starts.get(line) {
            Some(next_start) => next_start - 1,
            None => text.len(),
        };
        let mark_start = text.floor_char_boundary(span.start().min(line_end));
        let shown_start = mark_start.saturating_sub(EXCERPT_RADIUS).max(line_start);
        let shown_start = text.floor_char_boundary(shown_start);
        let shown_end = text.floor_char_boundary((mark_start + EXCERPT_RADIUS).min(line_end));
        let mark_end = text.floor_char_boundary(span.end().clamp(mark_start, shown_end));
        let excerpt = Excerpt {
            line,
            offset: mark_start,
            column: text[line_start..mark_start].chars().count() + 1,
            text: text[shown_start..shown_end].to_owned(),
            marked: mark_start - shown_start..mark_end - shown_start,
        };
        Location {
            file: self.name.clone(),
            excerpt: Some(excerpt),
        }
    }
}
