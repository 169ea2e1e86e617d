//! Many pages in one file, of which the address's fragment shows one.

use std::fmt::Write;
use std::num::NonZeroU64;
use std::ops::Range;

use super::PageName;
use crate::support::html::{Imbalance, StartTag, Token, balance, tokens};

/// Shows only the section that the address names.
///
/// That section has no box, so that a browser has nothing to scroll to: scrolling would move a page
/// that frames the game. The last rule hides the notice and the way back to the start, which are
/// for a reader with an outdated address.
pub(super) const SECTION_STYLE: &str = "main>section{display:none}\
                                        main>section:target,[data-page]{display:contents!important}\
                                        main>section:target~:not(section){display:none}";

/// Spreads pages over files by the first bits of their names. So a bookmark outlasts any edit, as
/// long as the number of files stays the same.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    name_length: usize,
    file_bits: u32,
}

impl Packing {
    /// Uses the largest power of two of `files` that names of this length can tell apart.
    pub(crate) fn new(name_length: usize, files: NonZeroU64) -> Self {
        Self {
            name_length,
            file_bits: files.ilog2().min(4 * name_length as u32),
        }
    }

    pub(crate) fn files(self) -> u64 {
        1 << self.file_bits
    }

    pub(crate) fn file_of(self, name: PageName) -> String {
        let other_bits = 4 * self.name_length as u32 - self.file_bits;
        let number = name.0.checked_shr(other_bits).unwrap_or(0);
        format!("part-{number}.html")
    }

    pub(super) fn push_address(self, name: PageName, out: &mut String) {
        let width = self.name_length;
        write!(out, "{}#{:0width$x}", self.file_of(name), name.0).ok();
    }

    /// Appends a page of a packed page set to its file.
    pub(crate) fn push_section(self, name: PageName, page: &str, file: &mut String) {
        let width = self.name_length;
        writeln!(file, "<section id=\"{:0width$x}\">", name.0).ok();
        let page = self_contained(page);
        let link_to_own_file = format!("<a href=\"{}", self.file_of(name));
        let mut parts = page.split(&link_to_own_file);
        file.push_str(parts.next().unwrap_or_default());
        for part in parts {
            // A link within the file gets its target as a query too. With another query the browser
            // opens the file afresh, and so shows the top of the next page.
            let target = part
                .strip_prefix('#')
                .and_then(|rest| rest.get(..width))
                .unwrap_or_default();
            file.extend([&link_to_own_file, "?", target, part]);
        }
        file.push_str("</section>\n");
    }
}

/// Replaces a range of a page with new text.
struct Edit {
    range: Range<usize>,
    text: String,
}

impl Edit {
    fn insert(offset: usize, text: String) -> Self {
        let range = offset..offset;
        Self { range, text }
    }

    fn delete(range: Range<usize>) -> Self {
        let text = String::new();
        Self { range, text }
    }
}

/// Changes a page so that none of its markup reaches the next page, and its media are fetched only
/// when it shows.
fn self_contained(page: &str) -> String {
    let tokens = tokens(page);
    let mut edits = Vec::new();
    for fault in balance(&tokens, page.len(), |_, _| {}) {
        edits.push(match fault {
            Imbalance::Unclosed(tag, offset) => Edit::insert(offset, format!("</{}>", tag.name)),
            Imbalance::Stray(_, range) => Edit::delete(range),
            Imbalance::Unfinished(offset) => Edit::delete(offset..page.len()),
        });
    }
    for token in &tokens {
        if let Token::Start(tag) = token
            && let Some(edit) = defer_loading(tag)
        {
            edits.push(edit);
        }
    }
    edits.sort_by_key(|edit| edit.range.start);

    let mut html = String::with_capacity(page.len());
    let mut copied_up_to = 0;
    for edit in edits {
        html.extend([&page[copied_up_to..edit.range.start], &edit.text]);
        copied_up_to = edit.range.end;
    }
    html + &page[copied_up_to..]
}

/// Makes a media element load late, unless its author has said when it loads.
fn defer_loading(tag: &StartTag) -> Option<Edit> {
    let (attribute, value) = match tag.name.as_str() {
        "img" | "iframe" => ("loading", "lazy"),
        "audio" | "video" => ("preload", "none"),
        _ => return None,
    };
    if tag.has(attribute) {
        return None;
    }
    let name_end = tag.place.start + "<".len() + tag.name.len();
    Some(Edit::insert(name_end, format!(" {attribute}=\"{value}\"")))
}
