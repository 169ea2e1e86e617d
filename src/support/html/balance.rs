//! Pairs start tags with end tags.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{StartTag, Token};

/// These have no end tag, or may leave it out.
const UNPAIRED: [&str; 32] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr", "p", "li", "dt", "dd", "tr", "td", "th", "thead", "tbody", "tfoot", "option",
    "optgroup", "rt", "rp", "colgroup", "caption", "body", "html",
];

pub(crate) enum Imbalance<'a> {
    /// The element has to end at this offset, for the one round it ends there.
    Unclosed(&'a StartTag, usize),
    Stray(&'a str, Range<usize>),
    Unfinished(usize),
}

/// `paired` hears of each start tag that is closed, with the offset of its end tag. `length` is that of the HTML.
pub(crate) fn balance<'a>(
    tokens: &'a [Token],
    mut length: usize,
    mut paired: impl FnMut(&'a StartTag, usize),
) -> Vec<Imbalance<'a>> {
    let (mut open, mut faults) = (Vec::<&StartTag>::new(), Vec::new());
    let (mut counts, mut unfinished) = (FxHashMap::<&str, usize>::default(), None);
    for token in tokens {
        let is_open = |name: &str| counts.get(name).is_some_and(|&count| count > 0);
        match token {
            Token::Start(StartTag { name, .. }) | Token::End { name, .. }
                if UNPAIRED.contains(&name.as_str()) => {}
            // Only in these two languages does `/>` end an element.
            Token::Start(tag)
                if tag.is_self_closing
                    && ["svg", "math"]
                        .iter()
                        .any(|&root| tag.name == root || is_open(root)) => {}
            Token::Start(tag) => {
                *counts.entry(&tag.name).or_default() += 1;
                open.push(tag);
            }
            Token::End { name, place } if !is_open(name) => {
                faults.push(Imbalance::Stray(name, place.clone()))
            }
            Token::End { name, place } => {
                while let Some(tag) = open.pop() {
                    counts.entry(&tag.name).and_modify(|count| *count -= 1);
                    if tag.name == *name {
                        paired(tag, place.start);
                        break;
                    }
                    faults.push(Imbalance::Unclosed(tag, place.start));
                }
            }
            Token::Unfinished(at) => (length, unfinished) = (*at, Some(Imbalance::Unfinished(*at))),
            Token::Css(_) => {}
        }
    }
    faults.extend(
        open.into_iter()
            .rev()
            .map(|tag| Imbalance::Unclosed(tag, length))
            .chain(unfinished),
    );
    faults
}
