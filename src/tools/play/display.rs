//! Writes a view as HTML for a terminal: the whole page, or only what a turn has changed.

use html_escape::encode_text;

use super::view::{ListedItem, NumberedLink, View};
use crate::front::language::{Slots, ends_sentence};
use crate::front::levels::world::{CARRIED, SEEN};
use crate::model::machine::Inline;
use crate::model::program::{ListItem, ModifierId};
use crate::support::diagnostic::capitalised;

impl View<'_> {
    pub(super) fn page_html(&self) -> String {
        let mut html = self.status_html();
        let heading = encode_text(&self.page.heading);
        if !heading.trim().is_empty() {
            html += &format!("<h1>{heading}</h1>");
        }
        html += &format!("<p>{}", self.whole_text());
        if let Some(figure) = self.page.figure {
            html += &format!("<p>{}", figure.caption);
        }
        html += &self.item_lists_html(|item| item.line.list == SEEN);
        if self.is_room() {
            html += &self.exits_html();
        }
        // In a room, the player types commands, so the menu leaves out the links that stand for
        // them.
        html +=
            &self.menu_html(|link| !(link.is_in_text() || (self.is_room() && link.is_command())));
        for (_, words) in &self.page.unavailable {
            html += &format!("<div>({})</div>", words.trim());
        }
        html
    }

    pub(super) fn has_only_choices(&self) -> bool {
        !self.is_room() && self.page.heading.is_empty() && self.page.text_sources().next().is_none()
    }

    /// Gives what a player who has just seen the view `before` needs to be told.
    pub(super) fn changes_since(&self, before: &Self) -> String {
        if self.state.vertex != before.state.vertex {
            return self.page_html();
        }
        if !self.is_room() {
            let page = self.page_html();
            if page == before.page_html() {
                return String::new();
            }
            return page;
        }
        if self.is_dark() != before.is_dark() || !self.menu_labels().eq(before.menu_labels()) {
            return self.page_html();
        }
        self.changes_in_room(before)
    }

    /// Tells of the actors who have arrived since `before`, and of new text, items, exits and
    /// status.
    fn changes_in_room(&self, before: &Self) -> String {
        let world = self.game.world();
        let nouns_now = self.nouns();
        let nouns_before = before.nouns();

        let mut sentences = Vec::new();
        for &noun in &nouns_now {
            let was_here = nouns_before.iter().any(|other| other.item == noun.item);
            if world[noun.item].is_walker && !was_here {
                sentences.push(world.remark("actor-arrives", Some(noun)));
            }
        }
        sentences.push(self.new_text_since(before));
        let mut html = format!("<p>{}", sentences.join(" "));

        html += &self.item_lists_html(|item| {
            let has_new_name = nouns_now
                .iter()
                .any(|noun| noun.item == item.id && !nouns_before.contains(noun));
            has_new_name && !world[item.id].is_walker
        });
        let exits = self.exits_html();
        if exits != before.exits_html() {
            html += &exits;
        }
        let status = self.status_html();
        if status != before.status_html() {
            html += &status;
        }
        html
    }

    /// Gives the pieces of the running text that read differently than they did `before`.
    fn new_text_since(&self, before: &Self) -> String {
        let whole_text = self.whole_text();
        let has_changed = whole_text != before.whole_text();
        let new_text = self.text(|owner| {
            let is_same_owner = |other: Option<ModifierId>| other == owner;
            has_changed && owner.is_some() && self.text(is_same_owner) != before.text(is_same_owner)
        });
        // A piece may be only part of a sentence, and then it needs the rest of the text.
        if new_text.is_empty() || is_whole_sentence(&new_text) {
            new_text
        } else {
            whole_text
        }
    }

    /// The labels of the links that no command of the world stands for.
    fn menu_labels(&self) -> impl Iterator<Item = &str> {
        self.links
            .iter()
            .filter(|link| !link.is_command())
            .map(|link| link.label.as_str())
    }

    fn status_html(&self) -> String {
        match &self.page.status {
            Some(status) => format!("<div><p>[{status}]</div>"),
            None => String::new(),
        }
    }

    fn exits_html(&self) -> String {
        let language = self.game.language();
        let names = self
            .links
            .iter()
            .filter_map(|link| link.direction)
            .map(|direction| language.of_direction("name", direction));
        let exits = language.join("join-comma", names);
        if exits.is_empty() {
            return String::new();
        }
        let slots = Slots::default().with("options", exits);
        format!("<p>{}", language.format("play-exits", &slots))
    }

    /// Lists the wanted links with their numbers. The wanted links must have consecutive numbers.
    pub(super) fn menu_html(&self, is_wanted: impl Fn(&NumberedLink<'_>) -> bool) -> String {
        let Some(first) = self.links.iter().position(&is_wanted) else {
            return String::new();
        };
        let entries: String = self
            .links
            .iter()
            .filter(|link| is_wanted(link))
            .map(|link| self.menu_entry(link))
            .collect();
        format!("<p><br></p><ol start={}>{entries}</ol>", first + 1)
    }

    fn menu_entry(&self, link: &NumberedLink<'_>) -> String {
        let Some(direction) = link.direction else {
            return format!("<li>{}{}{}", link.text.prefix, link.label, link.text.suffix);
        };
        let language = self.game.language();
        let slots = Slots::default().with("way", language.of_direction("way", direction));
        format!(
            "<li>{}",
            capitalised(&language.format("command-go", &slots))
        )
    }

    pub(super) fn inventory_html(&self) -> String {
        let html = self.item_lists_html(|item| item.line.list == CARRIED);
        if html.is_empty() {
            return format!("<p>{}", self.game.world().remark("carrying-nothing", None));
        }
        html
    }

    fn whole_text(&self) -> String {
        self.text(|_| true)
    }

    /// Gives the running text of the wanted modifiers, where `None` stands for the vertex's
    /// description. Each link in the text is followed by its number.
    fn text(&self, is_wanted: impl Fn(Option<ModifierId>) -> bool) -> String {
        let is_unspaced = self.game.language().typography().is_unspaced;
        let gap = if is_unspaced { "" } else { "&nbsp;" };
        let mut html = String::new();
        let mut open_link = None;
        self.page.visit_text(is_wanted, |inline| match inline {
            Inline::Html(words) => html += words,
            Inline::LinkStart(page_position) => open_link = self.link_index(*page_position),
            Inline::LinkEnd => {
                if let Some(index) = open_link {
                    html += &format!("{gap}[{}]", index + 1);
                }
            }
        });
        html
    }

    /// Writes a sentence such as "You see a lamp, a key and a coin." for each of the page's lists
    /// that has a wanted item.
    pub(super) fn item_lists_html(&self, is_wanted: impl Fn(&ListedItem<'_>) -> bool) -> String {
        let lines: Vec<&ListItem> = self
            .listed_items()
            .filter(|item| is_wanted(item))
            .map(|item| item.line)
            .collect();
        lines
            .chunk_by(|a, b| a.list == b.list)
            .map(|list| self.list_sentence(list))
            .collect()
    }

    fn list_sentence(&self, list: &[&ListItem]) -> String {
        let language = self.game.language();
        let (last, others) = list.split_last().expect("a list has a line");
        let mut parts = Vec::new();
        if !others.is_empty() {
            parts.push(language.join("join-comma", others.iter().map(|line| line.html.clone())));
        }
        parts.push(last.html.clone());
        let items = language.join("join-and", parts);
        let heading = list[0].list_heading.to_string();
        format!("<p>{}", language.join("join-list", [heading, items]))
    }
}

fn is_whole_sentence(text: &str) -> bool {
    let starts_sentence = text.starts_with(|c: char| !c.is_lowercase() && !c.is_ascii_digit());
    starts_sentence && (ends_sentence(text) || text.contains(['.', '!', '?']))
}
