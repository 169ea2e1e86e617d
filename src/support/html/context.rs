//! What the tags so far mean for how the next bytes are read.
//!
//! A browser decides this from its tree of elements. For instance, `<title>` holds plain text in
//! HTML but markup in SVG. This module follows the same rules as far as it can without a tree.

use html5gum::State;

use super::event::Element;

/// The HTML elements that have no content and no end tag.
const VOID_ELEMENTS: [&str; 17] = [
    "area", "base", "basefont", "bgsound", "br", "col", "embed", "hr", "img", "input", "keygen",
    "link", "meta", "param", "source", "track", "wbr",
];

/// The HTML elements whose start tag ends the SVG or MathML that it stands in.
#[rustfmt::skip]
const BREAKOUT_ELEMENTS: [&str; 44] = [
    "b", "big", "blockquote", "body", "br", "center", "code", "dd", "div", "dl", "dt", "em",
    "embed", "h1", "h2", "h3", "h4", "h5", "h6", "head", "hr", "i", "img", "li", "listing", "menu",
    "meta", "nobr", "ol", "p", "pre", "ruby", "s", "small", "span", "strong", "strike", "sub",
    "sup", "table", "tt", "u", "ul", "var",
];

/// This MathML element holds HTML if its `encoding` attribute says so.
const ANNOTATION: &str = "annotation-xml";

/// The state in which the tokenizer reads an HTML element's content, if that content is not markup.
fn raw_text_state(name: &str) -> Option<State> {
    match name {
        "textarea" | "title" => Some(State::RcData),
        "plaintext" => Some(State::PlainText),
        "script" => Some(State::ScriptData),
        "style" | "iframe" | "xmp" | "noembed" | "noframes" | "noscript" => Some(State::RawText),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Namespace {
    Html,
    Svg,
    MathMl,
}

impl Namespace {
    /// Whether an element of this namespace always holds HTML.
    fn is_integration_point(self, name: &str) -> bool {
        match self {
            Self::Html => false,
            Self::Svg => matches!(name, "desc" | "title" | "foreignobject"),
            Self::MathMl => matches!(name, "mi" | "mo" | "mn" | "ms" | "mtext"),
        }
    }
}

/// The namespaces that have been entered and not left, with the innermost last.
#[derive(Default)]
pub(super) struct Namespaces(Vec<Namespace>);

impl Namespaces {
    fn current(&self) -> Namespace {
        self.0.last().copied().unwrap_or(Namespace::Html)
    }

    /// Whether the parser is in SVG or MathML.
    pub(super) fn is_foreign(&self) -> bool {
        self.current() != Namespace::Html
    }

    /// Follows a start tag, and gives the state in which its content is read if that is raw text.
    pub(super) fn start_tag(&mut self, element: &Element<'_>) -> Option<State> {
        match element.name.as_str() {
            "svg" | "math" if element.is_self_closing => {}
            "svg" => self.0.push(Namespace::Svg),
            "math" => self.0.push(Namespace::MathMl),
            name if !self.is_foreign() => return raw_text_state(name),
            _ if breaks_out(element) => self.leave(),
            _ if self.holds_html(element) => self.0.push(Namespace::Html),
            _ => {}
        }
        None
    }

    pub(super) fn end_tag(&mut self, name: &str) {
        let ends_namespace = match self.0[..] {
            [.., Namespace::Svg] => matches!(name, "svg" | "p" | "br"),
            [.., Namespace::MathMl] => matches!(name, "math" | "p" | "br"),
            [.., Namespace::MathMl, Namespace::Html] if name == ANNOTATION => true,
            [.., outer, Namespace::Html] => outer.is_integration_point(name),
            _ => false,
        };
        if ends_namespace {
            self.leave();
        }
    }

    /// Whether the element whose start tag was just followed stays open until an end tag.
    pub(super) fn can_have_content(&self, element: &Element<'_>) -> bool {
        if self.is_foreign() || matches!(element.name.as_str(), "svg" | "math") {
            !element.is_self_closing
        } else {
            !VOID_ELEMENTS.contains(&element.name.as_str())
        }
    }

    fn leave(&mut self) {
        self.0.pop();
    }

    fn holds_html(&self, element: &Element<'_>) -> bool {
        if element.is_self_closing {
            return false;
        }
        if self.current() == Namespace::MathMl && element.name == ANNOTATION {
            return element.attributes.iter().any(|attribute| {
                attribute.is_named("encoding") && is_html_media_type(attribute.value)
            });
        }
        self.current().is_integration_point(&element.name)
    }
}

fn is_html_media_type(value: &str) -> bool {
    value.eq_ignore_ascii_case("text/html") || value.eq_ignore_ascii_case("application/xhtml+xml")
}

/// Whether a start tag ends the SVG or MathML that it stands in.
fn breaks_out(element: &Element<'_>) -> bool {
    if element.name == "font" {
        return element.attributes.iter().any(|attribute| {
            attribute.is_named("color") || attribute.is_named("size") || attribute.is_named("face")
        });
    }
    BREAKOUT_ELEMENTS.contains(&element.name.as_str())
}
