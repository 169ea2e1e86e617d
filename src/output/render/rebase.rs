//! Makes the relative URLs in an author's HTML mean the site's root, from a page in a folder.
//!
//! A relative `<base>` would be shorter, but Lynx resolves it against the root of the disk, and
//! it sends `#footnote` links away from the page.

use std::borrow::Cow;

use html_escape::decode_html_entities;
use lol_html::html_content::ContentType;
use lol_html::{RewriteStrSettings, element, rewrite_str, text};

use crate::support::html::{Address, URL_ATTRIBUTES, in_attribute, in_css, is_relative};

pub(super) fn rebase_url<'a>(url: &'a str, way_up: &str) -> Cow<'a, str> {
    let trimmed = url.trim_ascii_start();
    if is_relative(trimmed) {
        format!("{way_up}{trimmed}").into()
    } else {
        url.into()
    }
}

/// Most prose has no tag, and needs no parsing.
#[inline]
pub(super) fn may_have_url(html: &str) -> bool {
    html.as_bytes().contains(&b'<') && html.contains(['=', '{', '@'])
}

pub(super) fn rebase_html<'a>(html: &'a str, way_up: &str) -> Cow<'a, str> {
    if may_have_url(html) && !way_up.is_empty() {
        rebase_markup(html, way_up)
    } else {
        html.into()
    }
}

fn rebase_markup<'a>(html: &'a str, way_up: &str) -> Cow<'a, str> {
    let Some((whole, tag, url)) = open_address(html) else {
        return rebase_tags(html, way_up);
    };
    let way_to_root = if url.is_empty() || rebase_url(url, way_up) != url {
        way_up
    } else {
        ""
    };
    format!("{}{tag}{way_to_root}{url}", rebase_tags(whole, way_up)).into()
}

fn rebase_tags<'a>(html: &'a str, way_up: &str) -> Cow<'a, str> {
    let mut style = String::new();
    let settings = RewriteStrSettings::new()
        .append_element_content_handler(element!("*", |element| {
            let attributes = element.attributes().iter();
            let changes: Vec<_> = attributes
                .filter_map(|a| Some((a.name(), rebase_attribute(&a.name(), &a.value(), way_up)?)))
                .collect();
            for (name, value) in changes {
                element.set_attribute(&name, &value)?;
            }
            Ok(())
        }))
        .append_element_content_handler(text!("style", |chunk| {
            style.push_str(chunk.as_str());
            match chunk.last_in_text_node() {
                true => {
                    let css = std::mem::take(&mut style);
                    chunk.replace(&prefixed(&css, in_css(&css), way_up), ContentType::Html)
                }
                false => chunk.remove(),
            }
            Ok(())
        }));
    // The rewriter gives up on markup whose meaning is ambiguous; that stays as it was written.
    rewrite_str(html, settings).map_or(html.into(), Cow::Owned)
}

/// For text that ends inside an address, which a number or a generated word goes on to finish: what
/// comes before its tag, the tag up to the address, and the address so far.
fn open_address(html: &str) -> Option<(&str, &str, &str)> {
    let (whole, tag) = html.split_at(html.rfind('<')?);
    let (start, url) = tag.split_at(tag.rfind(['"', '\''])? + 1);
    let name = start[..start.len() - 1]
        .strip_suffix('=')?
        .rsplit(char::is_whitespace)
        .next()?;
    (!tag.contains('>') && URL_ATTRIBUTES.contains(&name.to_ascii_lowercase().as_str()))
        .then_some((whole, start, url))
}

/// The attribute's new value, if it needs one. Both are as written, with their character references.
fn rebase_attribute(name: &str, written: &str, way_up: &str) -> Option<String> {
    let value = if name == "style" {
        decode_html_entities(written)
    } else {
        written.into()
    };
    let rebased = prefixed(&value, in_attribute(name, &value), way_up);
    (rebased != value).then(|| {
        if value == written {
            rebased
        } else {
            rebased.replace('&', "&amp;")
        }
    })
}

fn prefixed(text: &str, addresses: Vec<Address>, way_up: &str) -> String {
    let (mut rebased, mut done) = (String::new(), 0);
    for address in addresses
        .into_iter()
        .filter(|address| is_relative(&address.url))
    {
        rebased.extend([&text[done..address.at], way_up]);
        done = address.at;
    }
    rebased + &text[done..]
}
