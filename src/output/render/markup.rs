//! The machine's page model as the HTML inside `<main>`.

use std::fmt::Write;

use html_escape::encode_text;
use rustc_hash::FxHashMap;

use super::figure_parts;
use super::rebase::{may_have_url, rebase_html};
use super::template::{CompassWords, Template};
use crate::model::machine::{Inline, Page, PageLink};
use crate::model::program::{Direction, Placement};

/// How many rebased texts a renderer remembers. Messages that show numbers can be countless.
const TEXTS_REMEMBERED: usize = 1024;

/// The compass is a table, which stays a grid in a text browser and under any stylesheet.
/// Its last column is left out unless it has a link.
pub(crate) const COMPASS: [[Option<Direction>; 5]; 3] = {
    use Direction::{
        Down, East, In, North, NorthEast, NorthWest, Out, South, SouthEast, SouthWest, Up, West,
    };
    [
        [
            Some(NorthWest),
            Some(North),
            Some(NorthEast),
            Some(Up),
            Some(In),
        ],
        [Some(West), None, Some(East), None, None],
        [
            Some(SouthWest),
            Some(South),
            Some(SouthEast),
            Some(Down),
            Some(Out),
        ],
    ]
};

/// Copies an author's HTML into pages. Rebasing its addresses is slow, so it remembers the results.
pub(super) struct Prose {
    way_up: &'static str,
    rebased: FxHashMap<String, String>,
}

impl Prose {
    pub(super) fn new(way_up: &'static str) -> Self {
        Self {
            way_up,
            rebased: FxHashMap::default(),
        }
    }

    #[inline]
    pub(super) fn push(&mut self, text: &str, html: &mut String) {
        if !may_have_url(text) {
            return html.push_str(text);
        } else if self.rebased.len() == TEXTS_REMEMBERED {
            self.rebased.clear();
        }
        html.push_str(
            self.rebased
                .entry(text.to_owned())
                .or_insert_with(|| rebase_html(text, self.way_up).into()),
        );
    }

    /// Appends what stands above a page's heading.
    pub(super) fn push_lead(
        &mut self,
        status: Option<&str>,
        message: Option<&str>,
        html: &mut String,
    ) {
        if let Some(status) = status {
            html.push_str("<div class=\"status\">");
            self.push(status, html);
            html.push_str("</div>\n");
        }
        if let Some(message) = message {
            // A tag may end the paragraph, and what follows it is still part of the message.
            let (start, end) = if message.contains('<') {
                ("<div class=\"message\"><p>", "</div>\n")
            } else {
                ("<p class=\"message\">", "\n")
            };
            html.push_str(start);
            self.push(message, html);
            html.push_str(end);
        }
    }
}

pub(super) struct PageMarkup<'a, F> {
    pub(super) page: &'a Page<'a>,
    pub(super) template: &'a Template<'a>,
    pub(super) prose: &'a mut Prose,
    /// Appends a link's start tag as far as its address, and leaves the tag open.
    pub(super) open_link: F,
    pub(super) html: &'a mut String,
}

impl<F: Fn(&PageLink<'_>, &mut String)> PageMarkup<'_, F> {
    pub(super) fn write(mut self) {
        if !self.page.heading.trim().is_empty() {
            self.html
                .extend(["<h1>", &encode_text(&self.page.heading), "</h1>\n"]);
        }
        self.running_text();
        if let Some(figure) = self.page.figure {
            figure_parts(figure, self.template.way_up, |part| {
                _ = self.html.write_fmt(part)
            });
        }
        self.lists();
        self.choices();
        self.compass();
        if self.page.links.is_empty() {
            self.template.push_restart(self.html);
        }
    }

    /// HTML lets a paragraph's end tag go, and without it the prose may hold a `<pre>` or a list.
    fn running_text(&mut self) {
        if self.page.text_sources().next().is_none() {
            return;
        }
        self.html.push_str("<p>");
        self.page.visit_text(
            |_| true,
            |inline| match inline {
                Inline::Html(text) => self.prose.push(text, self.html),
                Inline::LinkStart(position) => {
                    (self.open_link)(&self.page.links[*position], self.html);
                    self.html.push('>');
                }
                Inline::LinkEnd => self.html.push_str("</a>"),
            },
        );
        self.html.push('\n');
    }

    fn lists(&mut self) {
        for list in self.page.items.chunk_by(|a, b| a.1.list == b.1.list) {
            let heading = &list[0].1.list_heading;
            self.html.extend([
                "<h2 class=\"shelf\">",
                heading,
                "</h2>\n<ul class=\"items\">\n",
            ]);
            for &(modifier, item) in list {
                self.html.extend(["<li><span>", &item.html, "</span>"]);
                for link in self
                    .page
                    .links
                    .iter()
                    .filter(|link| link.beside == Some(modifier))
                {
                    if let Placement::Beside(words) = &link.text.placement {
                        self.html.push(' ');
                        (self.open_link)(link, self.html);
                        self.html.extend([
                            " aria-label=\"",
                            &link.text.label,
                            "\">",
                            words,
                            "</a>",
                        ]);
                    }
                }
                self.html.push_str("</li>\n");
            }
            self.html.push_str("</ul>\n");
        }
    }

    fn choices(&mut self) {
        let is_choice = |link: &&PageLink<'_>| {
            link.link.direction().is_none() && link.text.placement == Placement::Apart
        };
        let mut choices = self.page.links.iter().filter(is_choice).peekable();
        if choices.peek().is_none() {
            return;
        }
        self.html.push_str("<ul class=\"choices\">\n");
        for link in choices {
            self.html.push_str("<li>");
            self.prose.push(&link.text.prefix, self.html);
            (self.open_link)(link, self.html);
            self.html.push('>');
            self.prose.push(&link.label, self.html);
            self.html.push_str("</a>");
            self.prose.push(&link.text.suffix, self.html);
            self.html.push_str("</li>\n");
        }
        self.html.push_str("</ul>\n");
    }

    fn compass(&mut self) {
        let mut links = [None; Direction::COUNT];
        for link in &self.page.links {
            link.link
                .direction()
                .into_iter()
                .for_each(|direction| links[direction as usize] = Some(link));
        }
        if links.iter().all(Option::is_none) {
            return;
        }
        let is_wide = [Direction::In, Direction::Out]
            .iter()
            .any(|&way| links[way as usize].is_some());
        self.html.push_str(self.template.settings.compass_start());
        for cells in COMPASS {
            self.html.push_str("<tr>");
            for cell in cells.into_iter().take(4 + usize::from(is_wide)) {
                self.html.push_str("<td>");
                if let Some(direction) = cell
                    && let Some(link) = links[direction as usize]
                {
                    (self.open_link)(link, self.html);
                    let CompassWords { label, spoken } = &self.template.compass[direction as usize];
                    self.html
                        .extend([" aria-label=\"", spoken, "\">", label, "</a>"]);
                }
            }
            self.html.push('\n');
        }
        self.html.push_str("</table></nav>\n");
    }
}
