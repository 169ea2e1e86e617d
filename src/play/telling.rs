//! A view as HTML for a terminal: all of it, or what a turn has changed.

use html_escape::encode_text;

use super::view::{Link, View};
use crate::language::world::Shelf;
use crate::language::{Content, Entry, Fragment, ModifierId, Piece, Spacing};

impl View<'_> {
    pub(super) fn page(&self) -> String {
        let vertex = self.situation.vertex;
        let heading = self.game.prose(vertex).heading(&self.game.logic(vertex).name);
        let mut html = format!("<h1>{}</h1><p>{}", encode_text(&heading), self.text(|_| true));
        if let Some(figure) = &self.game.prose(vertex).figure
            && figure.is_seen(|modifier| self.applying.contains(&modifier))
        {
            html += "<p>";
            figure.push_caption(&mut html);
        }
        html += &list(self.entries().filter(|entry| entry.shelf == Shelf::Seen));
        let is_room = self.scope.is_some();
        if is_room {
            html += &self.exits();
        }
        html + &self.menu(|link| !(link.is_in_text() || (is_room && link.is_command())))
    }

    /// Empty where there are none.
    fn exits(&self) -> String {
        let ways: Vec<&str> = self.links.iter().filter_map(|link| Some(link.direction?.name())).collect();
        if ways.is_empty() { String::new() } else { format!("<p>Exits: {}.", ways.join(", ")) }
    }

    /// The wanted links with their numbers, which must be in a row.
    pub(super) fn menu(&self, is_wanted: impl Fn(&Link<'_>) -> bool) -> String {
        let Some(first) = self.links.iter().position(&is_wanted) else { return String::new() };
        let item = |link: &Link<'_>| match link.direction {
            Some(way) => format!("<li>Go {}", way.name()),
            None => format!("<li>{}{}{}", link.text.prefix, link.label, link.text.suffix),
        };
        format!(
            "<p><br></p><ol start={}>{}</ol>",
            first + 1,
            self.links.iter().filter(|link| is_wanted(link)).map(item).collect::<String>()
        )
    }

    pub(super) fn inventory(&self) -> String {
        match list(self.entries().filter(|entry| entry.shelf == Shelf::Carried)) {
            none if none.is_empty() => {
                format!("<p>{}", self.game.world().remark("{actor} {have} nothing.", None))
            }
            some => some,
        }
    }

    /// The running text of the wanted modifiers, where `None` is the description. Links show their numbers.
    fn text(&self, is_wanted: impl Fn(Option<ModifierId>) -> bool) -> String {
        let prose = self.game.prose(self.situation.vertex);
        let mark = |modifier: ModifierId| {
            let at = self.links.iter().position(|link| link.modifier == modifier);
            at.map(|at| format!("&nbsp;[{}]", at + 1)).unwrap_or_default()
        };
        let (mut html, mut spacing) = (String::new(), Spacing::default());
        for owner in [None]
            .into_iter()
            .chain(self.applying.iter().copied().map(Some))
            .filter(|&owner| is_wanted(owner))
        {
            let piece: &Piece = owner.map_or(&prose.description, |at| &prose.modifiers[at.0].description);
            if piece.fixed() == Some("") || piece.entry().is_some() {
                continue;
            }
            html += spacing.before(piece);
            let mut link = owner;
            match (&piece.content, owner) {
                (Content::Link, Some(at)) => html += &(prose.label(at, &self.situation) + &mark(at)),
                _ => piece.tell(&self.situation, &mut |fragment| match fragment {
                    Fragment::Html(words) => html += words,
                    Fragment::LinkStart(at) => link = owner.map(|owner| owner.generated_link(at)),
                    Fragment::LinkEnd => html.extend(link.map(mark)),
                }),
            }
        }
        html
    }

    /// What a player who has just seen `before` needs to be told.
    pub(super) fn news(&self, before: &Self) -> String {
        let numbered = |view: &Self| {
            let links = view.links.iter().filter(|link| !link.is_command());
            links.map(|link| link.label.clone()).collect::<Vec<_>>()
        };
        let is_same_place = self.situation.vertex == before.situation.vertex;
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
        let mut sentences = Vec::new();
        for (nouns, others, template) in
            [(&then, &now, "{the noun} {leave}."), (&now, &then, "{the noun} {arrive}.")]
        {
            let moved = nouns.iter().filter(|noun| others.iter().all(|other| other.item != noun.item));
            let walkers = moved.filter(|noun| world[noun.item].is_walker);
            sentences.extend(walkers.map(|&noun| world.remark(template, Some(noun))));
        }
        let is_new = |owner: Option<ModifierId>| {
            let own = |other: Option<ModifierId>| other == owner;
            owner.is_some() && self.text(own) != before.text(own)
        };
        // A piece may be only part of a sentence, and then it needs the rest.
        let fresh = self.text(is_new);
        let is_whole = |text: &str| {
            text.is_empty()
                || (text.starts_with(|c: char| !c.is_lowercase() && !c.is_ascii_digit())
                    && text.contains(['.', '!', '?']))
        };
        sentences.push(if is_whole(&fresh) { fresh } else { self.text(|_| true) });
        let is_revealed = |entry: &&Entry| {
            let is_stranger = now.iter().any(|noun| noun.item == entry.item && !then.contains(noun));
            is_stranger && !world[entry.item].is_walker
        };
        let new_exits = Some(self.exits()).filter(|exits| *exits != before.exits()).unwrap_or_default();
        format!("<p>{}{}{new_exits}", sentences.join(" "), list(self.entries().filter(is_revealed)))
    }
}

/// "You see a lamp, a key and a coin.", for each list that has any.
pub(super) fn list<'g>(entries: impl Iterator<Item = &'g Entry>) -> String {
    let mut entries: Vec<&Entry> = entries.collect();
    entries.sort_by_key(|entry| entry.shelf == Shelf::Carried);
    let sentence = |shelf: &[&Entry]| {
        let names: Vec<&str> = shelf.iter().map(|entry| entry.html.as_str()).collect();
        let (rest, last) = names.split_at(names.len() - 1);
        let and = if rest.is_empty() { "" } else { " and " };
        format!("<p>{} {}{and}{}.", shelf[0].heading, rest.join(", "), last[0])
    };
    entries.chunk_by(|a, b| a.shelf == b.shelf).map(sentence).collect()
}
