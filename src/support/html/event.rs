//! The elements and the text that the parser finds. All text is as written, so character references
//! are not resolved.

use std::ops::Range;

pub(crate) enum Event<'a> {
    Open(Element<'a>),
    /// The element of this name has ended: at its own end tag, at the end tag of an element around
    /// it, or at once if it can have no content.
    Close(String),
    Text {
        range: Range<usize>,
        /// Whether this is CDATA, or the content of an element such as `<script>` or `<title>`.
        is_raw: bool,
    },
}

/// The start tag of an element.
#[derive(Default)]
pub(crate) struct Element<'a> {
    /// The name in lower case.
    pub(crate) name: String,
    pub(crate) written_name: &'a str,
    /// Where the tag is, from its `<` to its `>`.
    pub(crate) range: Range<usize>,
    pub(crate) attributes: Vec<Attribute<'a>>,
    pub(crate) is_self_closing: bool,
}

#[derive(Default)]
pub(crate) struct Attribute<'a> {
    pub(crate) name: &'a str,
    /// The value without its quotes.
    pub(crate) value: &'a str,
    /// The whole attribute, from its name to the end of its value.
    pub(crate) source: &'a str,
}

impl Attribute<'_> {
    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}
