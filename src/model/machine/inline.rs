//! The stretches that finished running text is made of, and the rule for spaces between them.

use std::borrow::Cow;

use crate::model::program::Edges;

/// A stretch of finished running text.
#[derive(Debug)]
pub(crate) enum Inline<'a> {
    Html(Cow<'a, str>),
    /// Holds the link's position among the links of its grammar. Once the text is on a
    /// [`Page`](super::Page), it holds the position among the links of that page.
    LinkStart(usize),
    LinkEnd,
}

impl Inline<'_> {
    pub(crate) fn html(&self) -> Option<&str> {
        match self {
            Self::Html(html) => Some(html),
            Self::LinkStart(_) | Self::LinkEnd => None,
        }
    }
}

/// Whether a space stands between two texts.
pub(super) fn is_spaced(previous: Edges, next: Edges) -> bool {
    let continues_sentence = next.starts_with_ellipsis && !previous.ends_sentence;
    !previous.joins_next && !next.joins_previous && !continues_sentence
}
