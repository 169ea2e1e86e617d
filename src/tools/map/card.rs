//! The card that opens when a reader chooses a vertex on the map. A card shows the vertex's
//! heading, its place in the source, and its links.

use html_escape::encode_text;
use indexmap::IndexSet;

use super::graph::{Node, Subject};
use crate::front::{Authorship, Game};
use crate::model::program::{Expr, ModifierId, Target, VertexId};
use crate::support::diagnostic::{counted, plain_text};

/// A card's list is cut short, because a room of a large world can have thousands of links.
const MAX_LINKS: usize = 40;

#[derive(Clone, Default)]
pub(super) struct Card {
    pub(super) heading: String,
    links: IndexSet<CardLink>,
    omitted_link_count: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct CardLink {
    label: String,
    /// A link that stays in its vertex has no destination.
    destination: Option<Destination>,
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
pub(super) fn cards(game: &Game) -> Vec<Card> {
    let mut cards = vec![Card::default(); game.ids().len()];
    for vertex in game.written() {
        cards[vertex.0].heading = game.prose(vertex).heading.to_string();
    }
    // The links that lead elsewhere come first, since they are what the map shows.
    for instance in game.ids() {
        let card = &mut cards[game.original(instance).0];
        for (link, _, target) in game.logic(instance).links() {
            if let Some(to) = other_vertex(game, instance, target) {
                card.add_link(game, instance, link, Some(to));
            }
        }
    }
    for instance in game.ids() {
        let logic = game.logic(instance);
        if logic.is_transient {
            continue;
        }
        let card = &mut cards[game.original(instance).0];
        for (link, _, target) in logic.links() {
            if other_vertex(game, instance, target).is_none() {
                card.add_link(game, instance, link, None);
            }
        }
    }
    cards
}

/// The written vertex that a link of `instance` leads to, unless that is the link's own vertex.
fn other_vertex(game: &Game, instance: VertexId, target: Target) -> Option<VertexId> {
    let to = game.original(game.target(instance, target)?);
    if to == game.original(instance) || target == Target(0) {
        return None;
    }
    Some(to)
}

/// What the map calls a link, as HTML.
pub(super) fn link_label(game: &Game, instance: VertexId, link: ModifierId) -> &str {
    if game.logic(instance).is_transient {
        "(passes on)"
    } else {
        &game.prose(instance).link(link).label
    }
}

impl Card {
    /// `to` is the other vertex that the link leads to, if it leaves its own.
    fn add_link(
        &mut self,
        game: &Game,
        instance: VertexId,
        link: ModifierId,
        to: Option<VertexId>,
    ) {
        if self.links.len() == MAX_LINKS {
            self.omitted_link_count += 1;
            return;
        }
        let guard = &game.logic(instance)[link].guard;
        let condition = if guard.is_empty() {
            String::new()
        } else if to.is_none()
            && game.modifier_origins(instance, link).authorship == Authorship::Implied
        {
            // Spelt out, the world's rules of reach would fill the card with conditions that the
            // author never wrote.
            "the world's rules allow it".to_owned()
        } else {
            game.condition_in_words(&Expr::of_guard(guard))
        };
        self.links.insert(CardLink {
            label: plain_text(link_label(game, instance, link)),
            destination: to.map(|vertex| Destination {
                vertex,
                name: game.name(vertex).to_owned(),
            }),
            condition,
        });
    }

    pub(super) fn html(&self, node: &Node) -> String {
        let heading = if self.heading.trim().is_empty() {
            &node.name
        } else {
            &self.heading
        };
        let heading = encode_text(heading);
        let name = encode_text(&node.name);
        let source = encode_text(&node.detail);
        let caption = node.caption();
        let mut items: String = self.links.iter().map(CardLink::html).collect();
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
        if let Some(destination) = &self.destination {
            let anchor = Subject::Vertex(destination.vertex).anchor();
            let name = encode_text(&destination.name);
            html += &format!(" → <a href=\"#{anchor}\">{name}</a>");
        }
        if !self.condition.is_empty() {
            html += &format!(" <small>if {}</small>", encode_text(&self.condition));
        }
        html
    }
}
