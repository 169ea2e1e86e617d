//! Turns an author's HTML into the words that a player reads.

use crate::support::html::{Element, Event, events};

/// The elements that separate words even with no space beside them.
#[rustfmt::skip]
const WORD_BREAKS: [&str; 18] = [
    "p", "br", "hr", "div", "li", "dt", "dd", "td", "th", "pre", "blockquote", "figcaption",
    "h1", "h2", "h3", "h4", "h5", "h6",
];

/// Gives the words on one line, without tags, scripts or styles.
pub(crate) fn plain_text(html: &str) -> String {
    let stripped = strip_tags(html);
    let text = html_escape::decode_html_entities(stripped.as_deref().unwrap_or(html));
    let text = text.replace(char::is_control, " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Gives `None` for HTML that has no tag.
fn strip_tags(html: &str) -> Option<String> {
    if !html.contains('<') {
        return None;
    }
    let mut text = String::new();
    for event in events(html) {
        match event {
            Event::Open(Element { name, .. }) | Event::Close(name) => {
                if WORD_BREAKS.contains(&name.as_str()) {
                    text.push(' ');
                }
            }
            Event::Text { range, is_raw } => {
                if !is_raw {
                    text.push_str(&html[range]);
                }
            }
        }
    }
    Some(text)
}
