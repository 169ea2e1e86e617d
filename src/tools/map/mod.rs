//! A picture of a game: how its levels join, and each level's vertexes.
//!
//! `graph` says what to draw, `layout` places it with the help of `compass`, `layers` and `packing`,
//! `routing` keeps its lines clear of its boxes, and `svg`, `card`, `html` and `dot` write it.

mod card;
mod compass;
mod dot;
mod graph;
mod html;
mod layers;
mod layout;
mod packing;
mod routing;
mod svg;

use std::io::Write;
use std::path::Path;

use crate::build::project::read_prefix;
use crate::model::program::VertexId;
use crate::output::site::replace_file;
use crate::support::diagnostic::{Code, Diagnostic, Result};

pub(crate) use graph::Map;

pub(crate) const DEFAULT_FILE: &str = "map.html";
/// This mark is near the top of each map, so that the next one knows that it may take its place.
const MARK: &str = "advgen map";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Html,
    Dot,
}

impl Map {
    /// The page, with a mark on the vertex at which the author is.
    pub(crate) fn marking(&self, you: Option<VertexId>) -> String {
        html::page(self, you)
    }

    pub(crate) fn to_text(&self, format: Format) -> String {
        match format {
            Format::Html => self.marking(None),
            Format::Dot => dot::graph(self),
        }
    }
}

/// Refuses to write over anything but a map or an empty file.
pub(crate) fn save(path: &Path, text: &str) -> Result<()> {
    let start = read_prefix(path, 300)?;
    if !start.is_empty() && !String::from_utf8_lossy(&start).contains(&format!("\"{MARK}\"")) {
        let message = format!(
            "{} is not a map that advgen drew, and would be lost",
            path.display()
        );
        return Err(Diagnostic::error(Code::UnsafeOutput, message)
            .hint("name another file, as in `advgen map overview.html`"));
    }
    replace_file(path, |file| file.write_all(text.as_bytes()))
}
