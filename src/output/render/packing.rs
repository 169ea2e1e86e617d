//! Many pages in one file, of which the address's fragment shows one.

use std::fmt::Write;

use super::{PageName, PageSet};
use crate::support::html::{Imbalance, Token, balance, tokens};

/// A section has no box, so that a browser has nothing to scroll to: that would move a page that frames the game.
/// The last rule hides the notice and the way back to the start, which are for a reader with an outdated address.
const STYLE: &str = "main>section{display:none}main>section:target{display:contents}\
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
    pub(crate) fn new(name_length: usize, files: std::num::NonZeroU64) -> Self {
        Self {
            name_length,
            file_bits: files.ilog2().min(4 * name_length as u32),
        }
    }

    pub(crate) fn files(self) -> u64 {
        1 << self.file_bits
    }

    pub(crate) fn file_of(self, name: PageName) -> String {
        format!(
            "part-{}.html",
            name.0
                .checked_shr(4 * self.name_length as u32 - self.file_bits)
                .unwrap_or(0)
        )
    }

    pub(super) fn push_address(self, name: PageName, out: &mut String) {
        write!(
            out,
            "{}#{:02$x}",
            self.file_of(name),
            name.0,
            self.name_length
        )
        .ok();
    }

    /// Appends a page of a packed page set to its file.
    pub(crate) fn push_section(self, name: PageName, page: &str, file: &mut String) {
        let (page, own_file) = (contained(page), format!("<a href=\"{}", self.file_of(name)));
        let mut parts = page.split(&own_file);
        writeln!(file, "<section id=\"{:01$x}\">", name.0, self.name_length).ok();
        file.extend(parts.next());
        for part in parts {
            // With another query the browser opens this file afresh, and so shows the top of the next page.
            let target = part
                .strip_prefix('#')
                .and_then(|rest| rest.get(..self.name_length))
                .unwrap_or_default();
            file.extend([&own_file, "?", target, part]);
        }
        file.push_str("</section>\n");
    }
}

/// Changes a page so that none of its markup reaches the next, and its media are fetched only when it shows.
fn contained(page: &str) -> String {
    let tokens = tokens(page);
    let mend = |fault: Imbalance<'_>| match fault {
        Imbalance::Unclosed(tag, at) => (at..at, format!("</{}>", tag.name)),
        Imbalance::Stray(_, place) => (place, String::new()),
        Imbalance::Unfinished(at) => (at..page.len(), String::new()),
    };
    let defer = |token: &Token| {
        let Token::Start(tag) = token else {
            return None;
        };
        let (attribute, value) = match tag.name.as_str() {
            "img" | "iframe" => ("loading", "lazy"),
            "audio" | "video" => ("preload", "none"),
            _ => return None,
        };
        let at = tag.place.start + 1 + tag.name.len();
        (!tag.has(attribute)).then(|| (at..at, format!(" {attribute}=\"{value}\"")))
    };
    let mut edits = Vec::from_iter(
        balance(&tokens, page.len(), |_, _| {})
            .into_iter()
            .map(mend),
    );
    edits.extend(tokens.iter().filter_map(defer));
    edits.sort_by_key(|(place, _)| place.start);
    let (mut html, mut done) = (String::with_capacity(page.len()), 0);
    for (place, text) in edits {
        html.extend([&page[done..place.start], &text]);
        done = place.end;
    }
    html + &page[done..]
}

impl PageSet<'_> {
    /// For a page set of flat layout. Its pages become bare, and link to each other by fragment.
    pub(crate) fn packed(mut self, packing: Packing) -> Self {
        self.template = self.template.packed(packing);
        self
    }

    /// What comes before and after the sections in each file of a packed page set.
    pub(crate) fn around_sections(&self) -> [String; 2] {
        self.template.around_sections(STYLE)
    }
}
