//! Makes the relative URLs in an author's HTML start from the site's root, on a page in a folder.
//! Throughout, `to_root` is the path from the page to that root, such as `../`.
//!
//! A relative `<base>` would be shorter, but Lynx resolves it against the root of the disk, and
//! it sends `#footnote` links away from the page.

use std::borrow::Cow;

use html_escape::decode_html_entities;

use crate::support::html::{
    Address, Element, Event, URL_ATTRIBUTES, events, in_attribute, in_css, is_relative,
};

/// Pasted text may start with this invisible character, which is no part of an address.
const BYTE_ORDER_MARK: char = '\u{feff}';

pub(super) fn rebase_url<'a>(url: &'a str, to_root: &str) -> Cow<'a, str> {
    let trimmed = url.trim_ascii_start();
    if is_relative(trimmed) {
        format!("{to_root}{trimmed}").into()
    } else {
        url.into()
    }
}

/// A quick test, since most prose has no tag and needs no parsing.
#[inline]
pub(super) fn may_have_url(html: &str) -> bool {
    html.as_bytes().contains(&b'<') && html.contains(['=', '{', '@'])
}

pub(super) fn rebase_html<'a>(html: &'a str, to_root: &str) -> Cow<'a, str> {
    if !may_have_url(html) || to_root.is_empty() {
        return html.into();
    }
    let Some(open) = OpenAddress::at_end_of(html) else {
        return rebase_tags(html, to_root);
    };
    let mut rebased = rebase_tags(open.before_tag, to_root).into_owned();
    rebased.push_str(open.tag);
    if open.url.is_empty() || is_relative(open.url.trim_ascii_start()) {
        rebased.push_str(to_root);
    }
    rebased.push_str(open.url);
    rebased.into()
}

/// The parts of a text that ends inside an address, which a number or a generated word completes.
struct OpenAddress<'a> {
    before_tag: &'a str,
    /// The unfinished tag, up to and including the address's opening quote.
    tag: &'a str,
    /// The address so far.
    url: &'a str,
}

impl<'a> OpenAddress<'a> {
    fn at_end_of(html: &'a str) -> Option<Self> {
        let (before_tag, rest) = html.split_at(html.rfind('<')?);
        if rest.contains('>') {
            return None;
        }
        let quote = rest.rfind(['"', '\''])?;
        let up_to_name = rest[..quote].strip_suffix('=')?;
        let name = up_to_name.rsplit(char::is_whitespace).next()?;
        if !URL_ATTRIBUTES.contains(&name.to_ascii_lowercase().as_str()) {
            return None;
        }
        let (tag, url) = rest.split_at(quote + 1);
        Some(Self {
            before_tag,
            tag,
            url,
        })
    }
}

/// Rebases the addresses in attributes and in `<style>` elements.
fn rebase_tags<'a>(html: &'a str, to_root: &str) -> Cow<'a, str> {
    let mut rebased = String::with_capacity(html.len());
    let mut copied_up_to = 0;
    let mut open_styles = 0;
    for event in events(html) {
        match event {
            Event::Open(element) => {
                if element.name == "style" {
                    open_styles += 1;
                }
                if let Some(tag) = rebase_start_tag(&element, to_root) {
                    rebased.extend([&html[copied_up_to..element.range.start], &tag]);
                    copied_up_to = element.range.end;
                }
            }
            Event::Close(name) if name == "style" => open_styles -= 1,
            Event::Text { range, .. } if open_styles > 0 => {
                let css = &html[range.clone()];
                rebased.push_str(&html[copied_up_to..range.start]);
                rebased.push_str(&prefix_relative(css, in_css(css), to_root));
                copied_up_to = range.end;
            }
            Event::Close(_) | Event::Text { .. } => {}
        }
    }
    rebased.push_str(&html[copied_up_to..]);
    rebased.into()
}

/// Writes a start tag afresh, if any of its attributes needs a new value. The new tag has one space
/// before each attribute, and double quotes around each new value.
fn rebase_start_tag(element: &Element<'_>, to_root: &str) -> Option<String> {
    let attributes = &element.attributes;
    let mut new_values = Vec::new();
    for attribute in attributes {
        let name = attribute.name.to_ascii_lowercase();
        new_values.push(rebase_attribute(&name, attribute.value, to_root));
    }
    if new_values.iter().all(Option::is_none) {
        return None;
    }

    let mut tag = format!("<{}", element.written_name);
    for (attribute, new_value) in attributes.iter().zip(new_values) {
        tag.push(' ');
        match new_value {
            Some(value) => tag.extend([attribute.name, "=\"", &value.replace('"', "&quot;"), "\""]),
            None => tag.push_str(attribute.source),
        }
    }
    tag.push_str(if element.is_self_closing { " />" } else { ">" });
    Some(tag)
}

/// An attribute's new value, if it needs one. Both the old value and the new one are as written,
/// with their character references.
fn rebase_attribute(name: &str, written: &str, to_root: &str) -> Option<String> {
    let written = written.strip_prefix(BYTE_ORDER_MARK).unwrap_or(written);
    let value = if name == "style" {
        decode_html_entities(written)
    } else {
        written.into()
    };
    let rebased = prefix_relative(&value, in_attribute(name, &value), to_root);
    if rebased == value {
        return None;
    }
    let was_decoded = value != written;
    if was_decoded {
        return Some(rebased.replace('&', "&amp;"));
    }
    Some(rebased)
}

/// Puts `prefix` before each of the `addresses` in `text` that is relative.
fn prefix_relative(text: &str, addresses: Vec<Address>, prefix: &str) -> String {
    let mut prefixed = String::new();
    let mut copied_up_to = 0;
    for address in addresses {
        if is_relative(&address.url) {
            prefixed.extend([&text[copied_up_to..address.offset], prefix]);
            copied_up_to = address.offset;
        }
    }
    prefixed + &text[copied_up_to..]
}
