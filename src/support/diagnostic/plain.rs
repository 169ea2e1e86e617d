//! An author's HTML as the words that a player reads.

use lol_html::html_content::{ContentType, TextType};
use lol_html::{RewriteStrSettings, doc_text, element, rewrite_str};

/// The elements that part words even with no space beside them.
const BREAKS: &str =
    "p, br, hr, div, li, dt, dd, td, th, pre, blockquote, figcaption, h1, h2, h3, h4, h5, h6";

fn strip_tags(html: &str) -> Option<String> {
    let mut text = String::new();
    let spacing = element!(BREAKS, |element| {
        element.before(" ", ContentType::Text);
        element.after(" ", ContentType::Text);
        Ok(())
    });
    let spaced = rewrite_str(
        html,
        RewriteStrSettings::new().append_element_content_handler(spacing),
    )
    .ok()?;
    let collecting = doc_text!(|chunk| {
        if chunk.text_type() == TextType::Data {
            text.push_str(chunk.as_str());
        }
        Ok(())
    });
    rewrite_str(
        &spaced,
        RewriteStrSettings::new().append_document_content_handler(collecting),
    )
    .ok()?;
    Some(text)
}

/// Gives the words on one line, without tags, scripts or styles.
pub(crate) fn plain_text(html: &str) -> String {
    let stripped = if html.contains('<') {
        strip_tags(html)
    } else {
        None
    };
    let text = html_escape::decode_html_entities(stripped.as_deref().unwrap_or(html))
        .replace(|c: char| c.is_control(), " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
