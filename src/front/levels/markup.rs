//! What an author's HTML refers to, and which of its tags have no partner, each at its place in the
//! source.

use std::collections::BTreeSet;

use crate::model::program::VertexName;
use crate::support::diagnostic::{Source, Span};
use crate::support::html::{Imbalance, balance, tokens};

/// This stands for whatever comes between two strings, such as a number or a condition.
const GAP: char = char::REPLACEMENT_CHARACTER;
/// Words are sought in the source within this many bytes of where they would be without escapes.
const SEARCH_REACH: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    Address(String),
    /// A start tag of this name has no end tag.
    Unclosed(String),
    /// An end tag of this name has no start tag.
    Stray(String),
    /// A tag or a comment never ends.
    Unfinished,
}

/// The remarks on text that shows on one page.
#[derive(Clone, Debug)]
pub(crate) struct Markup {
    /// Text that belongs to no vertex may be used on any page.
    pub(crate) vertex: Option<VertexName>,
    pub(crate) remarks: Vec<(Remark, Span)>,
}

/// Joins the strings of one vertex, declaration or file into one piece of HTML.
#[derive(Default)]
pub(crate) struct MarkupReader {
    html: String,
    strings: Vec<JoinedString>,
    gap_count: usize,
}

struct JoinedString {
    /// Where the string starts in the joined HTML.
    offset: usize,
    /// Where it is in the source.
    span: Span,
    /// Strings with no gap between them have the same number here, and always show together.
    gaps_before: usize,
}

impl MarkupReader {
    pub(crate) fn push(&mut self, text: &str, span: Span) {
        self.strings.push(JoinedString {
            offset: self.html.len(),
            span,
            gaps_before: self.gap_count,
        });
        self.html.push_str(text);
        self.html.push(' ');
    }

    /// Marks that something other than a string comes next. Several gaps in a row count as one.
    pub(crate) fn push_gap(&mut self) {
        if self.html.ends_with(' ') {
            self.html.pop();
            self.html.push(GAP);
            self.gap_count += 1;
        }
    }

    /// Gives `None` if the text has no tag.
    pub(crate) fn finish(self, source: &Source, vertex: Option<VertexName>) -> Option<Markup> {
        if !self.html.contains('<') {
            return None;
        }
        let tokens = tokens(&self.html);
        let mut remarks = Vec::new();
        for address in tokens.iter().flat_map(|token| token.addresses(&self.html)) {
            // An address with a gap in it is put together during play.
            if !address.url.contains(GAP) {
                let span = self.locate(source, address.offset, &address.url);
                remarks.push((Remark::Address(address.url), span));
            }
        }

        // Where a tag is closed beyond a gap, conditions decide which tags of its name meet. So
        // none of that name is blamed.
        let mut excused = BTreeSet::new();
        let imbalances = balance(&tokens, self.html.len(), |tag, end| {
            if self.string_at(tag.place.start).gaps_before != self.string_at(end).gaps_before {
                excused.insert(tag.name.as_str());
            }
        });
        for imbalance in imbalances {
            let (remark, offset, length) = match imbalance {
                Imbalance::Unclosed(tag, _) if !excused.contains(tag.name.as_str()) => (
                    Remark::Unclosed(tag.name.clone()),
                    tag.place.start,
                    "<".len() + tag.name.len(),
                ),
                Imbalance::Stray(name, place) if !excused.contains(name) => (
                    Remark::Stray(name.to_owned()),
                    place.start,
                    "</".len() + name.len(),
                ),
                Imbalance::Unfinished(offset) => (Remark::Unfinished, offset, 2),
                _ => continue,
            };
            let opening = self.html.get(offset..offset + length).unwrap_or("<");
            remarks.push((remark, self.locate(source, offset, opening)));
        }
        Some(Markup { vertex, remarks })
    }

    fn string_at(&self, offset: usize) -> &JoinedString {
        let after = self
            .strings
            .partition_point(|string| string.offset <= offset);
        &self.strings[after.saturating_sub(1)]
    }

    /// Finds `words`, which are at `offset` in the joined HTML, in the source. Escapes only make a
    /// string longer there, so the search goes forward. If it fails, the whole string is meant.
    fn locate(&self, source: &Source, offset: usize, words: &str) -> Span {
        let string = self.string_at(offset);
        let text = source.text();
        let end = string.span.end();
        let from = text.floor_char_boundary(end.min(string.span.start() + offset - string.offset));
        let to = text.floor_char_boundary(end.min(from + SEARCH_REACH));
        match text[from..to].find(words) {
            Some(index) => (from + index..from + index + words.len()).into(),
            None => string.span,
        }
    }
}
