//! What an author's HTML refers to, and which of its tags have no partner, each at its place in the source.

use std::collections::BTreeSet;

use crate::model::program::VertexName;
use crate::support::diagnostic::{Source, Span};
use crate::support::html::{Imbalance, balance, tokens};

/// This stands for whatever comes between two strings, such as a number or a condition.
const GAP: char = char::REPLACEMENT_CHARACTER;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    Address(String),
    Unclosed(String),
    Stray(String),
    Unfinished,
}

/// The remarks on text that shows on one page.
#[derive(Debug)]
pub(crate) struct Markup {
    /// Text that belongs to no vertex may be used on any page.
    pub(crate) vertex: Option<VertexName>,
    pub(crate) remarks: Vec<(Remark, Span)>,
}

/// Gathers the strings of one vertex, declaration or file.
#[derive(Default)]
pub(crate) struct MarkupReader {
    html: String,
    /// Each string's offset in `html`, its place in the source, and the number of gaps before it.
    strings: Vec<(usize, Span, usize)>,
    gaps: usize,
}

impl MarkupReader {
    pub(crate) fn push(&mut self, text: &str, span: Span) {
        self.strings.push((self.html.len(), span, self.gaps));
        self.html.extend([text, " "]);
    }

    pub(crate) fn push_gap(&mut self) {
        if self.html.ends_with(' ') {
            self.html.pop();
            self.html.push(GAP);
            self.gaps += 1;
        }
    }

    fn string_at(&self, offset: usize) -> (usize, Span, usize) {
        self.strings[self
            .strings
            .partition_point(|&(start, ..)| start <= offset)
            .saturating_sub(1)]
    }

    /// Escapes only make a string longer in the source, so `words` are sought from their offset on.
    fn locate(&self, source: &Source, offset: usize, words: &str) -> Span {
        const REACH: usize = 4096;
        let ((start, span, _), text) = (self.string_at(offset), source.text());
        let from = text.floor_char_boundary((span.start() + offset - start).min(span.end()));
        let near = &text[from..text.floor_char_boundary(span.end().min(from + REACH))];
        near.find(words)
            .map_or(span, |at| (from + at..from + at + words.len()).into())
    }

    pub(crate) fn finish(self, source: &Source, vertex: Option<VertexName>) -> Option<Markup> {
        let tokens = tokens(Some(&self.html).filter(|html| html.contains('<'))?);
        let addresses = tokens.iter().flat_map(|token| token.addresses(&self.html));
        let mut remarks = Vec::new();
        for address in addresses.filter(|address| !address.url.contains(GAP)) {
            let span = self.locate(source, address.at, &address.url);
            remarks.push((Remark::Address(address.url), span));
        }
        // Where a tag is closed in another piece, conditions decide which of its kind meet, so none is blamed.
        let mut spanning = BTreeSet::new();
        let faults = balance(&tokens, self.html.len(), |tag, end| {
            if self.string_at(tag.place.start).2 != self.string_at(end).2 {
                spanning.insert(tag.name.as_str());
            }
        });
        for fault in faults {
            let (remark, at, length) = match fault {
                Imbalance::Unclosed(tag, _) if !spanning.contains(tag.name.as_str()) => (
                    Remark::Unclosed(tag.name.clone()),
                    tag.place.start,
                    1 + tag.name.len(),
                ),
                Imbalance::Stray(name, place) if !spanning.contains(name) => {
                    (Remark::Stray(name.to_owned()), place.start, 2 + name.len())
                }
                Imbalance::Unfinished(at) => (Remark::Unfinished, at, 2),
                _ => continue,
            };
            remarks.push((
                remark,
                self.locate(source, at, self.html.get(at..at + length).unwrap_or("<")),
            ));
        }
        Some(Markup { vertex, remarks })
    }
}
