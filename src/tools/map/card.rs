//! What the map says of a vertex that has been chosen: its heading, its place in the source, and its links.

use std::fmt::Write;

use html_escape::encode_text;
use indexmap::IndexSet;

use super::graph::{Node, Subject, link_words};
use super::svg::anchor;
use crate::front::{Authorship, Game};
use crate::model::program::{Expr, Target, VertexId};
use crate::support::diagnostic::{counted, plain_text};

/// A room of a large world can have thousands of links.
const LINKS_SHOWN: usize = 40;

#[derive(Clone, Default)]
pub(super) struct Card {
    pub(super) heading: String,
    links: IndexSet<CardLink>,
    left_out: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct CardLink {
    words: String,
    /// The vertex that it leaves for, with its name.
    to: Option<(VertexId, String)>,
    condition: String,
}

/// Gives a card for each vertex. Only those of written vertexes have anything on them.
pub(super) fn cards(game: &Game) -> Vec<Card> {
    let mut cards = vec![Card::default(); game.ids().len()];
    game.written()
        .for_each(|id| cards[id.0].heading = game.prose(id).heading.to_string());
    // The links that lead elsewhere come first, since they are what the map shows.
    for (leaves, instance) in [true, false]
        .into_iter()
        .flat_map(|leaves| game.ids().map(move |id| (leaves, id)))
    {
        let (logic, from) = (game.logic(instance), game.original(instance));
        for (modifier, _, target) in logic.links() {
            let to = game
                .target(instance, target)
                .map(|to| game.original(to))
                .filter(|&to| to != from && target != Target(0));
            let card = &mut cards[from.0];
            if to.is_some() != leaves || (logic.is_transient && !leaves) {
                continue;
            } else if card.links.len() == LINKS_SHOWN {
                card.left_out += 1;
                continue;
            }
            let (guard, words) = (
                &logic[modifier].guard,
                plain_text(link_words(game, instance, modifier)),
            );
            let condition = if guard.is_empty() {
                String::new()
            } else if !leaves && game.origins(instance, modifier).authorship == Authorship::Implied
            {
                // Spelt out, the world's rules of reach would fill the card with what the author never wrote.
                "the world's rules allow it".to_owned()
            } else {
                game.condition_in_words(&Expr::of_guard(guard))
            };
            card.links.insert(CardLink {
                words,
                to: to.map(|to| (to, game.name(to).to_owned())),
                condition,
            });
        }
    }
    cards
}

impl Card {
    pub(super) fn html(&self, node: &Node) -> String {
        let heading = if self.heading.trim().is_empty() {
            &node.name
        } else {
            &self.heading
        };
        let [heading, name, source] = [heading, &node.name, &node.detail].map(encode_text);
        let mut html = format!(
            "<aside><a href=\"#closed\">Close</a><h3>{heading}</h3><small>{name} · {source} · {}</small><ul>",
            node.caption()
        );
        for CardLink {
            words,
            to,
            condition,
        } in &self.links
        {
            write!(html, "<li>{}", encode_text(words)).ok();
            html.extend(to.as_ref().map(|(to, name)| {
                format!(
                    " → <a href=\"#{}\">{}</a>",
                    anchor(Subject::Vertex(*to)),
                    encode_text(name)
                )
            }));
            html.extend(
                (!condition.is_empty())
                    .then(|| format!(" <small>if {}</small>", encode_text(condition))),
            );
        }
        html.extend(
            (self.left_out > 0)
                .then(|| format!("<li>and {}", counted(self.left_out as u64, "more link"))),
        );
        html + "</ul></aside>"
    }
}
