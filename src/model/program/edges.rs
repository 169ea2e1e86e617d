//! The facts about a text's two ends that decide how it is spaced from its neighbours.

use serde::{Deserialize, Serialize};

use crate::support::fingerprint::fingerprint;

/// How the two ends of some text meet its neighbours.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Edges {
    /// No space stands before the text.
    pub(crate) joins_previous: bool,
    /// No space stands after the text.
    pub(crate) joins_next: bool,
    /// Text that starts with an ellipsis joins the previous text, unless that ends a sentence.
    pub(crate) starts_with_ellipsis: bool,
    pub(crate) ends_sentence: bool,
}

fingerprint!(Edges {
    joins_previous,
    joins_next,
    starts_with_ellipsis,
    ends_sentence
});
