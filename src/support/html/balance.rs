//! Pairs start tags with end tags.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{StartTag, Token};

/// The elements that have no end tag, or may leave it out.
const UNPAIRED: [&str; 32] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr", "p", "li", "dt", "dd", "tr", "td", "th", "thead", "tbody", "tfoot", "option",
    "optgroup", "rt", "rp", "colgroup", "caption", "body", "html",
];

pub(crate) enum Imbalance<'a> {
    /// A start tag has no end tag. The offset is where its element has to end, because the element
    /// around it ends there.
    Unclosed(&'a StartTag, usize),
    /// An end tag, with this name and in this place, closes nothing.
    Stray(&'a str, Range<usize>),
    /// A tag or a comment starts at this offset and never ends.
    Unfinished(usize),
}

#[derive(Default)]
struct OpenTags<'a> {
    stack: Vec<&'a StartTag>,
    /// How often each name is on the stack, so that a stray end tag costs no search.
    counts: FxHashMap<&'a str, usize>,
}

impl<'a> OpenTags<'a> {
    fn push(&mut self, tag: &'a StartTag) {
        *self.counts.entry(&tag.name).or_default() += 1;
        self.stack.push(tag);
    }

    fn pop(&mut self) -> Option<&'a StartTag> {
        let tag = self.stack.pop()?;
        self.counts.entry(&tag.name).and_modify(|count| *count -= 1);
        Some(tag)
    }

    fn contains(&self, name: &str) -> bool {
        self.counts.get(name).is_some_and(|&count| count > 0)
    }

    /// Whether a start tag is also the end of its element. `/>` means that only in SVG and MathML.
    fn closes_itself(&self, tag: &StartTag) -> bool {
        let is_within = |root: &str| tag.name == root || self.contains(root);
        tag.is_self_closing && (is_within("svg") || is_within("math"))
    }
}

/// Finds the tags that have no partner, in HTML of `length` bytes. `on_pair` is called with each
/// start tag that is closed, and the offset of its end tag.
pub(crate) fn balance<'a>(
    tokens: &'a [Token],
    length: usize,
    mut on_pair: impl FnMut(&'a StartTag, usize),
) -> Vec<Imbalance<'a>> {
    let mut open = OpenTags::default();
    let mut faults = Vec::new();
    let mut unfinished = None;
    for token in tokens {
        match token {
            Token::Start(StartTag { name, .. }) | Token::End { name, .. }
                if UNPAIRED.contains(&name.as_str()) => {}
            Token::Start(tag) if open.closes_itself(tag) => {}
            Token::Start(tag) => open.push(tag),
            Token::End { name, place } if !open.contains(name) => {
                faults.push(Imbalance::Stray(name, place.clone()));
            }
            Token::End { name, place } => {
                while let Some(tag) = open.pop() {
                    if tag.name == *name {
                        on_pair(tag, place.start);
                        break;
                    }
                    faults.push(Imbalance::Unclosed(tag, place.start));
                }
            }
            Token::Unfinished(offset) => unfinished = Some(*offset),
            Token::Css(_) => {}
        }
    }
    let end = unfinished.unwrap_or(length);
    while let Some(tag) = open.pop() {
        faults.push(Imbalance::Unclosed(tag, end));
    }
    if let Some(offset) = unfinished {
        faults.push(Imbalance::Unfinished(offset));
    }
    faults
}
