//! Makes the relative URLs in an author's HTML mean the site's root, from a page in a folder.
//!
//! A relative `<base>` would be shorter, but Lynx resolves it against the root of the disk, and
//! it sends `#footnote` links away from the page.

use std::borrow::Cow;

use lol_html::html_content::ContentType;
use lol_html::{RewriteStrSettings, element, rewrite_str, text};

const URL_ATTRIBUTES: [&str; 9] =
    ["href", "src", "poster", "data", "action", "formaction", "background", "cite", "xlink:href"];

pub(super) fn rebase_url<'a>(url: &'a str, way_up: &str) -> Cow<'a, str> {
    let trimmed = url.trim_ascii_start();
    let has_scheme = trimmed.split_once(':').is_some_and(|(scheme, _)| !scheme.contains(['/', '?', '#']));
    if has_scheme || trimmed.is_empty() || trimmed.starts_with(['/', '#', '?']) {
        return url.into();
    }
    format!("{way_up}{trimmed}").into()
}

/// Most prose has no tag, and needs no parsing.
#[inline]
pub(super) fn may_have_url(html: &str) -> bool {
    html.as_bytes().contains(&b'<') && html.contains(['=', '{', '@'])
}

pub(super) fn rebase_html<'a>(html: &'a str, way_up: &str) -> Cow<'a, str> {
    if may_have_url(html) && !way_up.is_empty() { rebase_markup(html, way_up) } else { html.into() }
}

fn rebase_markup<'a>(html: &'a str, way_up: &str) -> Cow<'a, str> {
    let Some((whole, tag, url)) = open_address(html) else { return rebase_tags(html, way_up) };
    let way_to_root = if url.is_empty() || rebase_url(url, way_up) != url { way_up } else { "" };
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
                true => chunk.replace(&rebase_css(&std::mem::take(&mut style), way_up), ContentType::Html),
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
    let name = start[..start.len() - 1].strip_suffix('=')?.rsplit(char::is_whitespace).next()?;
    (!tag.contains('>') && URL_ATTRIBUTES.contains(&name.to_ascii_lowercase().as_str()))
        .then_some((whole, start, url))
}

/// The attribute's new value, if it needs one.
fn rebase_attribute(name: &str, value: &str, way_up: &str) -> Option<String> {
    let rebased = match name {
        "style" => rebase_css(value, way_up),
        "srcset" if !value.contains("data:") => {
            value.split(',').map(|candidate| rebase_url(candidate, way_up)).collect::<Vec<_>>().join(",")
        }
        _ if URL_ATTRIBUTES.contains(&name) => rebase_url(value, way_up).into_owned(),
        _ => return None,
    };
    (rebased != value).then_some(rebased)
}

fn rebase_css(css: &str, way_up: &str) -> String {
    let lower = css.to_ascii_lowercase();
    let mut openings: Vec<_> =
        ["url(", "@import \"", "@import '"].into_iter().flat_map(|word| lower.match_indices(word)).collect();
    openings.sort_unstable();
    let (mut rebased, mut done) = (String::new(), 0);
    for (at, word) in openings {
        let rest = css[at + word.len()..].trim_start_matches([' ', '"', '\'']);
        let start = css.len() - rest.len();
        if start >= done {
            let url = &rest[..rest.find([')', '"', '\'']).unwrap_or(rest.len())];
            rebased.extend([&css[done..start], &rebase_url(url, way_up)]);
            done = start + url.len();
        }
    }
    rebased + &css[done..]
}
