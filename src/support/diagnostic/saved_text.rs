//! A file's text as its author saved it, and the way between that and its [`Source`].
//!
//! The two have the same lines. They differ in how lines end, and in how accents are stored.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::decode::normalize;
use super::{Source, Span};

pub(crate) struct SavedText {
    /// The text has no byte order mark.
    text: String,
    lines: Lines,
    source: Source,
    is_composed: bool,
    /// The encoding that a byte order mark has named, if the file has one.
    marked_encoding: Option<&'static Encoding>,
}

/// A place as editors count it: in lines from 0, and then in UTF-16 code units.
#[derive(Clone, Copy)]
pub(crate) struct Caret {
    pub(crate) line: usize,
    pub(crate) column: usize,
}

/// New text for a span of a [`Source`]. Its lines end in `\n`.
#[derive(Clone)]
pub(crate) struct Replacement {
    pub(crate) span: Span,
    pub(crate) text: String,
}

/// The bytes of each line of a text, without the line's ending.
pub(crate) struct Lines(Vec<Range<usize>>);

impl Lines {
    pub(crate) fn of(text: &str) -> Self {
        let mut lines = Vec::new();
        let mut start = 0;
        for (offset, ending) in text.match_indices(['\n', '\r']) {
            let continues_ending = ending == "\n" && text[..offset].ends_with('\r');
            if !continues_ending {
                lines.push(start..offset);
            }
            start = offset + 1;
        }
        lines.push(start..text.len());
        Self(lines)
    }

    /// The offset of a caret in `text`. A caret past the end of its line stands at that end.
    pub(crate) fn offset_of(&self, text: &str, caret: Caret) -> usize {
        let Some(line) = self.0.get(caret.line) else {
            return text.len();
        };
        let mut column = 0;
        for (offset, character) in text[line.clone()].char_indices() {
            if column >= caret.column {
                return line.start + offset;
            }
            column += character.len_utf16();
        }
        line.end
    }
}

impl SavedText {
    pub(crate) fn new(name: &str, bytes: &[u8]) -> Self {
        let (text, ..) = UTF_8.decode(bytes);
        Self {
            lines: Lines::of(&text),
            source: Source::new(name, normalize(&text)),
            is_composed: text.is_ascii() || is_nfc(&text),
            marked_encoding: Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
            text: text.into_owned(),
        }
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// The caret at an offset of the source.
    pub(crate) fn caret_at(&self, offset: usize) -> Caret {
        let (line, saved_offset) = self.find(offset);
        let before = &self.text[self.lines.0[line].start..saved_offset];
        Caret {
            line,
            column: before.encode_utf16().count(),
        }
    }

    /// The offset of the source at which a caret stands.
    pub(crate) fn offset_of(&self, caret: Caret) -> usize {
        let Some(line) = self.lines.0.get(caret.line) else {
            return self.source.text().len();
        };
        let before = &self.text[line.start..self.lines.offset_of(&self.text, caret)];
        let offset = self.source.line_start(caret.line) + composed_length(before);
        self.source.text().floor_char_boundary(offset)
    }

    /// The line of an offset of the source, and the matching offset of the saved text.
    fn find(&self, offset: usize) -> (usize, usize) {
        let line = self.source.line_of((offset..offset).into()) - 1;
        let length = offset - self.source.line_start(line);
        let bytes = self.lines.0[line].clone();
        let text = &self.text[bytes.clone()];
        if self.is_composed {
            return (line, bytes.start + text.floor_char_boundary(length));
        }
        let ends: Vec<usize> = (1..=text.len())
            .filter(|&end| text.is_char_boundary(end))
            .collect();
        let count = ends.partition_point(|&end| composed_length(&text[..end]) <= length);
        (line, bytes.start + ends[..count].last().unwrap_or(&0))
    }

    /// Gives new text the line endings that the file has.
    pub(crate) fn with_own_endings(&self, text: &str) -> String {
        match &self.lines.0[..] {
            [first, second, ..] => text.replace('\n', &self.text[first.end..second.start]),
            _ => text.to_owned(),
        }
    }

    /// The file's bytes after some replacements, which are in order and do not overlap. All else
    /// stays as it was saved.
    pub(crate) fn edited(&self, replacements: &[Replacement]) -> Vec<u8> {
        let mut text = String::new();
        if self.marked_encoding.is_some() {
            text.push('\u{feff}');
        }
        let mut done = 0;
        for replacement in replacements {
            text += &self.text[done..self.find(replacement.span.start()).1];
            text += &self.with_own_endings(&replacement.text);
            done = self.find(replacement.span.end()).1;
        }
        text += &self.text[done..];

        // encoding_rs reads UTF-16, but does not write it.
        let units = text.encode_utf16();
        if self.marked_encoding == Some(UTF_16LE) {
            units.flat_map(u16::to_le_bytes).collect()
        } else if self.marked_encoding == Some(UTF_16BE) {
            units.flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}

fn composed_length(text: &str) -> usize {
    text.nfc().map(char::len_utf8).sum()
}
