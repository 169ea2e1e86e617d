//! The card that opens when a reader chooses a vertex on the map. A card shows the vertex's
//! heading, its place in the source, its findings and its links.

use html_escape::encode_text;
use indexmap::IndexSet;

use super::choices::{Choices, Link, links_from, passing_label};
use super::graph::{Node, Subject};
use crate::front::{Authorship, Game};
use crate::model::program::{Expr, VertexId};
use crate::support::diagnostic::{Diagnostic, counted};

/// A card's list is cut short, because a room of a large world can have thousands of links.
const MAX_LINKS: usize = 40;

#[derive(Clone, Default)]
pub(super) struct Card {
    pub(super) heading: String,
    /// Each finding as a line of plain text.
    findings: Vec<String>,
    links: IndexSet<CardLink>,
    omitted_link_count: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct CardLink {
    label: String,
    /// A link that stays in its vertex has none, and a choice that branches may have several.
    destinations: Vec<Destination>,
    /// The link's condition in words, which is empty if the link has none.
    condition: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Destination {
    vertex: VertexId,
    name: String,
}

/// Gives a card for each vertex, by its id. Only the cards of written vertexes have anything on
/// them.
pub(super) fn cards(game: &Game, choices: &Choices<'_>) -> Vec<Card> {
    let mut cards = vec![Card::default(); game.ids().len()];
    for vertex in game.written() {
        cards[vertex.0].heading = game.prose(vertex).heading.to_string();
    }
    // The links that lead elsewhere come first, since they are what the map shows.
    for instance in game.ids() {
        let card = &mut cards[game.original(instance).0];
        if game.logic(instance).is_transient {
            card.add_passing_links(game, choices, instance);
        } else {
            card.add_leaving_links(game, choices, instance);
        }
    }
    for instance in game.pages() {
        cards[game.original(instance).0].add_staying_links(game, choices, instance);
    }
    cards
}

/// Whether a link acts on an item that is only here if the player brings it. A room has such links
/// for nearly every item in the game, and they say nothing about the room.
fn is_for_brought_item(game: &Game, link: Link) -> bool {
    let origins = game.modifier_origins(link.instance, link.modifier);
    let Some(item) = origins.item.as_ref().and_then(|name| game.world().id(name)) else {
        return false;
    };
    let room = game.original(link.instance);
    if game.world().belongs_to(item, &game.logic(room).name) {
        return false;
    }
    // The room's own reaction to an item does say something about the room.
    let words = game.locate(origins.words);
    let room_file = game.locate(game.name_origin(room)).source.name();
    let is_written_in_room = words.source.name() == room_file
        && game.whole_span(room).range().contains(&words.span.start());
    !is_written_in_room
}

impl Card {
    pub(super) fn add_finding(&mut self, finding: &Diagnostic) {
        let line = finding.line().unwrap_or(0);
        self.findings
            .push(format!("Line {line}: {}", finding.message));
    }

    /// Adds the ways in which a transient instance sends on a player who has just arrived.
    fn add_passing_links(&mut self, game: &Game, choices: &Choices<'_>, instance: VertexId) {
        for (link, target) in links_from(game, instance) {
            let to = game.original(target);
            if to == game.original(instance) || choices.needs_own_choice(link) {
                continue;
            }
            let label = passing_label(&choices.earlier_labels(link));
            self.add_link(game, link, label, IndexSet::from([to]));
        }
    }

    fn add_leaving_links(&mut self, game: &Game, choices: &Choices<'_>, page: VertexId) {
        for (link, _) in links_from(game, page) {
            let instances = choices.destinations(link);
            if !instances.is_empty() {
                let vertexes = instances.iter().map(|&instance| game.original(instance));
                self.add_link(game, link, choices.label(link), vertexes.collect());
            }
        }
    }

    fn add_staying_links(&mut self, game: &Game, choices: &Choices<'_>, page: VertexId) {
        for (modifier, ..) in game.logic(page).links() {
            let link = Link {
                instance: page,
                modifier,
            };
            if choices.destinations(link).is_empty() && !is_for_brought_item(game, link) {
                self.add_link(game, link, choices.label(link), IndexSet::new());
            }
        }
    }

    /// `to` has the other vertexes that the link may lead to.
    fn add_link(&mut self, game: &Game, link: Link, label: String, to: IndexSet<VertexId>) {
        if self.links.len() == MAX_LINKS {
            self.omitted_link_count += 1;
            return;
        }
        let guard = &game.logic(link.instance)[link.modifier].guard;
        let authorship = game
            .modifier_origins(link.instance, link.modifier)
            .authorship;
        let condition = if guard.is_empty() {
            String::new()
        } else if to.is_empty() && authorship == Authorship::Implied {
            // Spelt out, the world's rules of reach would fill the card with conditions that the
            // author never wrote.
            "the world's rules allow it".to_owned()
        } else {
            game.condition_in_words(&Expr::of_guard(guard))
        };
        let mut destinations = Vec::new();
        for vertex in to {
            let name = game.name(vertex).to_owned();
            destinations.push(Destination { vertex, name });
        }
        self.links.insert(CardLink {
            label,
            destinations,
            condition,
        });
    }

    pub(super) fn html(&self, node: &Node) -> String {
        let heading = if self.heading.trim().is_empty() {
            &node.name
        } else {
            &self.heading
        };
        let heading = breakable(heading);
        let name = encode_text(&node.name);
        let source = encode_text(&node.detail);
        let caption = node.caption();
        let mut items = String::new();
        for finding in &self.findings {
            items += &format!("<li class=\"finding\">{}", encode_text(finding));
        }
        items.extend(self.links.iter().map(CardLink::html));
        if self.omitted_link_count > 0 {
            items += &format!(
                "<li>and {}",
                counted(self.omitted_link_count as u64, "more link")
            );
        }
        format!(
            "<aside><a href=\"#closed\">Close</a><h3>{heading}</h3>\
             <small>{name} · {source} · {caption}</small><ul>{items}</ul></aside>"
        )
    }
}

impl CardLink {
    fn html(&self) -> String {
        let mut html = format!("<li>{}", encode_text(&self.label));
        for (index, destination) in self.destinations.iter().enumerate() {
            let joint = if index == 0 { "→" } else { "or" };
            let anchor = Subject::Vertex(destination.vertex).anchor();
            let name = breakable(&destination.name);
            html += &format!(" {joint} <a href=\"#{anchor}\">{name}</a>");
        }
        if !self.condition.is_empty() {
            html += &format!(" <small>if {}</small>", encode_text(&self.condition));
        }
        html
    }
}

/// Text as HTML that may wrap after the dot in a name such as `knot.stitch`.
pub(super) fn breakable(text: &str) -> String {
    encode_text(text).replace('.', ".<wbr>")
}
