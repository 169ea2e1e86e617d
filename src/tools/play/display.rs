//! A view as HTML for a terminal: all of it, or what a turn has changed.

use html_escape::encode_text;

use super::view::{Choice, View};
use crate::front::language::{Slots, ends_sentence};
use crate::front::levels::world::{CARRIED, ItemId, SEEN};
use crate::model::machine::Inline;
use crate::model::program::{ListItem, ModifierId};
use crate::support::diagnostic::capitalised;

impl View<'_> {
    pub(super) fn page(&self) -> String {
        let heading =
            Some(encode_text(&self.page.heading)).filter(|words| !words.trim().is_empty());
        let mut html = format!(
            "{}{}<p>{}",
            self.status(),
            heading
                .map(|words| format!("<h1>{words}</h1>"))
                .unwrap_or_default(),
            self.text(|_| true)
        );
        html.extend(
            self.page
                .figure
                .map(|figure| format!("<p>{}", figure.caption)),
        );
        html += &self.list(self.items().filter(|(_, line)| line.list == SEEN));
        let is_room = self.scope.is_some();
        if is_room {
            html += &self.exits();
        }
        html + &self.menu(|link| !(link.is_in_text() || (is_room && link.is_command())))
    }

    fn status(&self) -> String {
        self.page
            .status
            .as_ref()
            .map(|status| format!("<div><p>[{status}]</div>"))
            .unwrap_or_default()
    }

    fn exits(&self) -> String {
        let language = self.game.language();
        let ways = self
            .links
            .iter()
            .filter_map(|link| Some(language.of_direction("name", link.direction?)));
        match language.join("join-comma", ways) {
            none if none.is_empty() => none,
            ways => format!(
                "<p>{}",
                language.format("play-exits", &Slots::default().with("options", ways))
            ),
        }
    }

    /// Lists the wanted links with their numbers, which must be in a row.
    pub(super) fn menu(&self, is_wanted: impl Fn(&Choice<'_>) -> bool) -> String {
        let Some(first) = self.links.iter().position(&is_wanted) else {
            return String::new();
        };
        let item = |link: &Choice<'_>| match link.direction {
            Some(way) => {
                let slots =
                    Slots::default().with("way", self.game.language().of_direction("way", way));
                format!(
                    "<li>{}",
                    capitalised(&self.game.language().format("command-go", &slots))
                )
            }
            None => format!("<li>{}{}{}", link.text.prefix, link.label, link.text.suffix),
        };
        let items: String = self
            .links
            .iter()
            .filter(|link| is_wanted(link))
            .map(item)
            .collect();
        format!("<p><br></p><ol start={}>{items}</ol>", first + 1)
    }

    pub(super) fn inventory(&self) -> String {
        let html = self.list(self.items().filter(|(_, line)| line.list == CARRIED));
        let nothing = || format!("<p>{}", self.game.world().remark("carrying-nothing", None));
        if html.is_empty() { nothing() } else { html }
    }

    /// Gives the running text of the wanted modifiers, where `None` is the description. Links show their numbers.
    fn text(&self, is_wanted: impl Fn(Option<ModifierId>) -> bool) -> String {
        let (mut html, mut open) = (String::new(), None);
        let gap = if self.game.language().typography().is_unspaced {
            ""
        } else {
            "&nbsp;"
        };
        self.page.visit_text(is_wanted, |inline| match inline {
            Inline::Html(words) => html += words,
            Inline::LinkStart(position) => {
                open = self
                    .links
                    .iter()
                    .position(|link| link.position == *position)
            }
            Inline::LinkEnd => html.extend(open.map(|at| format!("{gap}[{}]", at + 1))),
        });
        html
    }

    /// Gives what a player who has just seen `before` needs to be told.
    pub(super) fn changes_since(&self, before: &Self) -> String {
        let numbered = |view: &Self| {
            Vec::from_iter(
                view.links
                    .iter()
                    .filter(|link| !link.is_command())
                    .map(|link| link.label.clone()),
            )
        };
        let is_same_place = self.state.vertex == before.state.vertex;
        if is_same_place && self.scope.is_none() && self.page() == before.page() {
            return String::new();
        } else if !is_same_place
            || self.scope.is_none()
            || self.is_dark() != before.is_dark()
            || numbered(self) != numbered(before)
        {
            return self.page();
        }
        let (world, now, then) = (self.game.world(), self.nouns(), before.nouns());
        let arrived = now.iter().filter(|noun| {
            world[noun.item].is_walker && then.iter().all(|other| other.item != noun.item)
        });
        let mut sentences =
            Vec::from_iter(arrived.map(|&noun| world.remark("actor-arrives", Some(noun))));
        let has_changed = self.text(|_| true) != before.text(|_| true);
        let is_new = |owner: Option<ModifierId>| {
            let own = |other: Option<ModifierId>| other == owner;
            has_changed && owner.is_some() && self.text(own) != before.text(own)
        };
        // A piece may be only part of a sentence, and then it needs the rest.
        let fresh = self.text(is_new);
        let starts_sentence = fresh.starts_with(|c: char| !c.is_lowercase() && !c.is_ascii_digit());
        let is_whole = fresh.is_empty()
            || (starts_sentence && (ends_sentence(&fresh) || fresh.contains(['.', '!', '?'])));
        sentences.push(if is_whole { fresh } else { self.text(|_| true) });
        let is_revealed = |&(item, _): &(ItemId, &ListItem)| {
            let is_stranger = now
                .iter()
                .any(|noun| noun.item == item && !then.contains(noun));
            is_stranger && !world[item].is_walker
        };
        let new_exits = Some(self.exits())
            .filter(|exits| *exits != before.exits())
            .unwrap_or_default();
        let new_status = Some(self.status())
            .filter(|status| *status != before.status())
            .unwrap_or_default();
        format!(
            "<p>{}{}{new_exits}{new_status}",
            sentences.join(" "),
            self.list(self.items().filter(is_revealed))
        )
    }

    /// Writes a sentence such as "You see a lamp, a key and a coin." for each list that has items.
    pub(super) fn list<'g>(&self, items: impl Iterator<Item = (ItemId, &'g ListItem)>) -> String {
        let (language, lines) = (
            self.game.language(),
            Vec::from_iter(items.map(|(_, line)| line)),
        );
        let sentence = |list: &[&ListItem]| {
            let (rest, last) = list.split_at(list.len() - 1);
            let rest = (!rest.is_empty())
                .then(|| language.join("join-comma", rest.iter().map(|line| line.html.clone())));
            let all = language.join("join-and", rest.into_iter().chain([last[0].html.clone()]));
            format!(
                "<p>{}",
                language.join("join-list", [list[0].list_heading.to_string(), all])
            )
        };
        lines
            .chunk_by(|a, b| a.list == b.list)
            .map(sentence)
            .collect()
    }
}
