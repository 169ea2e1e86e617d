//! Writes the machine's model of a page as the HTML inside `<main>`.

use std::borrow::Cow;
use std::fmt::Write;

use html_escape::encode_text;
use rustc_hash::FxHashMap;

use super::figure_parts;
use super::rebase::{may_have_url, rebase_html};
use super::settings::CompassWords;
use super::story::attributes_of;
use super::template::Template;
use crate::model::machine::{Inline, Page, PageLink};
use crate::model::program::{Direction, ListItem, ModifierId, Placement};

/// How many rebased texts a renderer remembers. Messages that show numbers can be countless.
const MAX_REMEMBERED_TEXTS: usize = 1024;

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

/// Copies an author's HTML into pages. Rebasing addresses is slow, so the results are remembered.
pub(super) struct ProseWriter {
    to_root: &'static str,
    rebased: FxHashMap<String, String>,
}

impl ProseWriter {
    pub(super) fn new(to_root: &'static str) -> Self {
        Self {
            to_root,
            rebased: FxHashMap::default(),
        }
    }

    #[inline]
    pub(super) fn push(&mut self, text: &str, html: &mut String) {
        if may_have_url(text) {
            self.push_rebased(text, html);
        } else {
            html.push_str(text);
        }
    }

    fn push_rebased(&mut self, text: &str, html: &mut String) {
        if let Some(rebased) = self.rebased.get(text) {
            html.push_str(rebased);
            return;
        }
        if self.rebased.len() == MAX_REMEMBERED_TEXTS {
            self.rebased.clear();
        }
        let rebased = rebase_html(text, self.to_root);
        html.push_str(&rebased);
        self.rebased.insert(text.to_owned(), rebased.into_owned());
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
        let Some(message) = message else {
            return;
        };
        if message.contains('<') {
            // A tag may end the paragraph, and what follows that tag is still part of the message.
            html.push_str("<div class=\"message\"><p>");
            self.push(message, html);
            html.push_str("</div>\n");
        } else {
            html.push_str("<p class=\"message\">");
            self.push(message, html);
            html.push('\n');
        }
    }
}

/// Writes the content of one state's page.
pub(super) struct PageMarkup<'a, F> {
    pub(super) page: &'a Page<'a>,
    pub(super) template: &'a Template<'a>,
    pub(super) prose: &'a mut ProseWriter,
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
        self.push_running_text();
        if let Some(figure) = self.page.figure {
            figure_parts(figure, self.template.to_root, |part| {
                self.html.write_fmt(part).ok();
            });
        }
        self.push_item_lists();
        self.push_choices();
        self.push_compass();
    }

    /// The paragraph gets no end tag. HTML allows that, and it lets the prose hold a `<pre>` or a
    /// list.
    fn push_running_text(&mut self) {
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

    fn push_item_lists(&mut self) {
        for list in self.page.items.chunk_by(|(_, a), (_, b)| a.list == b.list) {
            let (_, first_item) = list[0];
            self.html.push_str("<h2 class=\"shelf\">");
            self.html.push_str(&first_item.list_heading);
            self.html.push_str("</h2>\n<ul class=\"items\">\n");
            for &(modifier, item) in list {
                self.push_item(modifier, item);
            }
            self.html.push_str("</ul>\n");
        }
    }

    /// Appends an item's line, with the links that stand beside it.
    fn push_item(&mut self, modifier: ModifierId, item: &ListItem) {
        self.html.extend(["<li><span>", &item.html, "</span>"]);
        for link in &self.page.links {
            if link.beside == Some(modifier)
                && let Placement::Beside(words) = &link.text.placement
            {
                self.html.push(' ');
                self.push_labelled_link(link, words, &link.text.label);
            }
        }
        self.html.push_str("</li>\n");
    }

    /// Appends a link that shows `words`, for which a screen reader says `spoken`.
    fn push_labelled_link(&mut self, link: &PageLink<'_>, words: &str, spoken: &str) {
        (self.open_link)(link, self.html);
        self.html
            .extend([" aria-label=\"", spoken, "\">", words, "</a>"]);
    }

    fn push_choices(&mut self) {
        let is_choice = |link: &&PageLink<'_>| {
            link.link.direction().is_none() && link.text.placement == Placement::Apart
        };
        let mut choices = self.page.links.iter().filter(is_choice).peekable();
        if choices.peek().is_none() {
            return;
        }
        self.html.push_str("<ul class=\"choices\">\n");
        let mut unavailable = &self.page.unavailable[..];
        for link in choices {
            let earlier =
                unavailable.partition_point(|(modifier, _)| *modifier < link.link.modifier);
            self.push_unavailable(&unavailable[..earlier]);
            unavailable = &unavailable[earlier..];
            self.html.extend([
                "<li",
                &attributes_of(link.tags.iter().map(String::as_str)),
                ">",
            ]);
            self.prose.push(&link.text.prefix, self.html);
            (self.open_link)(link, self.html);
            self.html.push('>');
            self.prose.push(&link.label, self.html);
            self.html.push_str("</a>");
            self.prose.push(&link.text.suffix, self.html);
            self.html.push_str("</li>\n");
        }
        self.push_unavailable(unavailable);
        self.html.push_str("</ul>\n");
    }

    fn push_unavailable(&mut self, choices: &[(ModifierId, Cow<'_, str>)]) {
        for (_, words) in choices {
            self.html.push_str("<li class=\"unclickable\">");
            self.prose.push(words, self.html);
            self.html.push_str("</li>\n");
        }
    }

    fn push_compass(&mut self) {
        let mut links = [None; Direction::COUNT];
        for link in &self.page.links {
            if let Some(direction) = link.link.direction() {
                links[direction as usize] = Some(link);
            }
        }
        if links.iter().all(Option::is_none) {
            return;
        }
        let has_link = |direction: Direction| links[direction as usize].is_some();
        let needs_last_column = has_link(Direction::In) || has_link(Direction::Out);
        let columns = if needs_last_column { 5 } else { 4 };
        self.html.push_str(self.template.settings.compass_start());
        for row in &COMPASS {
            self.html.push_str("<tr>");
            for &cell in &row[..columns] {
                self.html.push_str("<td>");
                if let Some(direction) = cell
                    && let Some(link) = links[direction as usize]
                {
                    let CompassWords { label, spoken } = &self.template.compass[direction as usize];
                    self.push_labelled_link(link, label, spoken);
                }
            }
            self.html.push('\n');
        }
        self.html.push_str("</table></nav>\n");
    }
}
