//! An author's HTML as the words that a player reads.

use std::cell::RefCell;

use lol_html::html_content::TextType;
use lol_html::{RewriteStrSettings, doc_text, element, rewrite_str};

/// The elements that part words even with no space beside them.
const BREAKS: &str =
    "p, br, hr, div, li, dt, dd, td, th, pre, blockquote, figcaption, h1, h2, h3, h4, h5, h6";

/// Gives the words on one line, without tags, scripts or styles.
pub(crate) fn plain_text(html: &str) -> String {
    let text = RefCell::new(String::new());
    let settings = || {
        RewriteStrSettings::new().append_element_content_handler(element!(BREAKS, |element| {
            element.before(" ", lol_html::html_content::ContentType::Text);
            element.after(" ", lol_html::html_content::ContentType::Text);
            Ok(())
        }))
    };
    let collect = || {
        RewriteStrSettings::new().append_document_content_handler(doc_text!(|chunk| {
            if chunk.text_type() == TextType::Data {
                text.borrow_mut().push_str(chunk.as_str());
            }
            Ok(())
        }))
    };
    let is_read = html.contains('<')
        && rewrite_str(html, settings()).and_then(|spaced| rewrite_str(&spaced, collect())).is_ok();
    let text = if is_read { text.take() } else { html.to_owned() };
    let text = html_escape::decode_html_entities(&text).replace(|c: char| c.is_control(), " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
