//! Draws a picture of a game: how its levels join, and the vertexes of each level.
//!
//! `game_map` gathers what to draw as a `graph` for each level, `layout` places a graph's nodes,
//! `routing` and `line_marks` keep its lines and their words clear of its boxes, and `svg`, `card`,
//! `html` and `dot` write it.

mod card;
mod choices;
mod compass;
mod component;
mod connection;
mod dot;
mod endings;
mod file;
mod game_map;
mod geometry;
mod graph;
mod html;
mod labels;
mod layers;
mod layout;
mod line_marks;
mod owners;
mod packing;
mod routing;
mod sizes;
mod svg;

use crate::model::program::VertexId;

pub(crate) use file::{DEFAULT_FILE, save};
pub(crate) use game_map::Map;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Html,
    Dot,
}

impl Map {
    /// The map as an HTML page, with a mark on the vertex at which the author is in the preview.
    pub(crate) fn to_html_with_mark(&self, current_vertex: Option<VertexId>) -> String {
        html::page(self, current_vertex)
    }

    pub(crate) fn to_text(&self, format: Format) -> String {
        match format {
            Format::Html => html::page(self, None),
            Format::Dot => dot::digraph(self),
        }
    }
}
