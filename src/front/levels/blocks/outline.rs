//! What other levels can know of a map: the names of its squares, and why a square has no name.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use smol_str::SmolStr;

use super::map::{BlockMap, Dimensions, Square, WrittenPosition};
use crate::front::levels::core::{Extension, Lowerer, Problem};
use crate::front::syntax::Origin;
use crate::model::program::VertexName;
use crate::support::diagnostic::{Code, Diagnostic};

/// A map's part of its file's interface. It holds no prose and no spans, so rewording a square
/// leaves it equal.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Outline {
    pub(crate) id: VertexName,
    title: String,
    dimensions: Dimensions,
    entrance: Option<VertexName>,
    /// The squares, row by row.
    squares: Vec<SquareOutline>,
}

#[derive(Debug, PartialEq, Eq)]
enum SquareOutline {
    Vertex(VertexName),
    /// Nobody can stand on the square. `surface` is the name of its highest block.
    Impassable {
        surface: SmolStr,
    },
}

impl SquareOutline {
    fn of(map: &BlockMap, square: Square) -> Self {
        match map.vertex_name(square) {
            Some(name) => Self::Vertex(name),
            None => Self::Impassable {
                surface: map.surface(square).into(),
            },
        }
    }

    fn vertex_name(&self) -> Option<&VertexName> {
        match self {
            Self::Vertex(name) => Some(name),
            Self::Impassable { .. } => None,
        }
    }
}

impl Outline {
    pub(crate) fn of(map: &BlockMap) -> Self {
        let squares: Vec<Square> = map.squares().collect();
        Self {
            id: map.id.clone(),
            title: map.name.clone(),
            dimensions: map.dimensions(),
            entrance: map.entrance(),
            squares: squares
                .into_par_iter()
                .map(|square| SquareOutline::of(map, square))
                .collect(),
        }
    }

    fn square(&self, square: Square) -> &SquareOutline {
        &self.squares[self.dimensions.index_of(square)]
    }

    pub(super) fn vertex_name(&self, square: Square) -> Option<&VertexName> {
        self.square(square).vertex_name()
    }

    /// The names of all the map's vertexes.
    pub(crate) fn names(&self) -> impl Iterator<Item = &VertexName> {
        self.squares.iter().filter_map(SquareOutline::vertex_name)
    }

    /// Explains why no vertex has `name`, if that is the map's id or a position on the map.
    fn why_no_vertex(&self, name: &VertexName) -> Option<String> {
        let title = &self.title;
        if *name == self.id {
            return Some(match &self.entrance {
                Some(start) => format!("the start of “{title}” is named `{start}`"),
                None => format!("nobody can stand anywhere on “{title}”"),
            });
        }
        let position = WrittenPosition::parse(name, &self.id)?;
        let Some(square) = self.dimensions.square_at(position) else {
            let Dimensions { width, height } = self.dimensions;
            return Some(format!(
                "“{title}” is {width} wide and {height} high, counted from 1"
            ));
        };
        Some(match self.square(square) {
            SquareOutline::Vertex(other) => format!("that square is named `{other}`"),
            SquareOutline::Impassable { surface } => {
                format!("nobody can stand on that square: it is {surface}")
            }
        })
    }
}

/// All that other files need to know of a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DeclaredMap {
    pub(crate) outline: Arc<Outline>,
    /// Where the map is named.
    pub(crate) origin: Origin,
}

/// The maps of a whole game.
#[derive(Default)]
pub(crate) struct Outlines {
    by_id: BTreeMap<VertexName, DeclaredMap>,
}

impl Outlines {
    /// The first map that was declared with this id.
    pub(crate) fn get(&self, id: &VertexName) -> Option<&DeclaredMap> {
        self.by_id.get(id)
    }

    /// Adds a map. If another map has the same id, this reports an error and gives `None`.
    pub(crate) fn declare(&mut self, cx: &mut Lowerer<'_>, map: &DeclaredMap) -> Option<()> {
        let id = &map.outline.id;
        let first = self.by_id.entry(id.clone()).or_insert_with(|| map.clone());
        if first.origin == map.origin {
            return Some(());
        }
        let message = format!("there is already a map with the id `{id}`");
        cx.problems.add(|| Problem {
            diagnostic: Diagnostic::error(Code::DuplicateName, message)
                .hint("give one of them (id another-name)"),
            origin: map.origin,
            first: Some(first.origin),
        });
        None
    }
}

impl Extension for Outlines {
    fn why_no_vertex(&self, name: &VertexName) -> Option<String> {
        self.by_id
            .values()
            .find_map(|map| map.outline.why_no_vertex(name))
    }
}
