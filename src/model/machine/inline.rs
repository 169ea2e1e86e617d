//! The fragments of a paragraph once a state has decided its words, and the spaces between them.

use std::borrow::Cow;

use crate::model::program::Edges;

/// A fragment of a paragraph. A link within the text is a start, any fragments, and an end.
#[derive(Debug)]
pub(crate) enum Inline<'a> {
    Html(Cow<'a, str>),
    /// While a text is being generated, this holds the link's position among the links that the
    /// text's rules can give. A [`Page`](super::Page) renumbers it among the links of that page.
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
    // "Wait" and "…and then" are joined as "Wait…and then".
    let continues_sentence = next.starts_with_ellipsis && !previous.ends_sentence;
    !previous.joins_next && !next.joins_previous && !continues_sentence
}
