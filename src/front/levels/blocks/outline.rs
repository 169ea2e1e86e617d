//! What other levels can know of a map: the names of its squares, and why a square has none.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use smol_str::SmolStr;

use super::{BlockMap, Square};
use crate::front::levels::core::{Extension, Lowerer, Problem};
use crate::front::syntax::Origin;
use crate::model::program::VertexName;
use crate::support::diagnostic::{Code, Diagnostic};

/// An outline holds no prose and no spans, so rewording a square leaves it equal.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Outline {
    pub(crate) id: VertexName,
    title: String,
    /// The width and the height.
    size: [u8; 2],
    entrance: Option<VertexName>,
    /// Row by row, each square's name or, if nobody can stand there, what it is.
    squares: Vec<Result<VertexName, SmolStr>>,
}

/// Reads the position in a name such as `the-pond:2,1`. The square is `None` if it is off the map.
pub(super) fn square_named(
    map: &VertexName,
    [width, height]: [u8; 2],
    name: &VertexName,
) -> Option<Option<Square>> {
    let (column, row) = name
        .as_str()
        .strip_prefix(map.as_str())?
        .strip_prefix(':')?
        .split_once(',')?;
    let from_zero = |at: u32, size: u8| {
        u8::try_from(at.checked_sub(1)?)
            .ok()
            .filter(|&at| at < size)
    };
    let (column, row) = (
        from_zero(column.parse().ok()?, width),
        from_zero(row.parse().ok()?, height),
    );
    Some(column.zip(row).map(|(column, row)| Square { row, column }))
}

impl Outline {
    pub(crate) fn of(map: &BlockMap) -> Self {
        let square = |square: Square| {
            map.vertex_name(square)
                .ok_or_else(|| map.surface(square).into())
        };
        let squares = Vec::from_iter(map.squares())
            .into_par_iter()
            .map(square)
            .collect();
        let (id, title) = (map.id.clone(), map.name.clone());
        Self {
            id,
            title,
            size: [map.width, map.height],
            entrance: map.entrance(),
            squares,
        }
    }

    pub(super) fn name(&self, square: Square) -> Result<&VertexName, &SmolStr> {
        self.squares
            [usize::from(square.row) * usize::from(self.size[0]) + usize::from(square.column)]
        .as_ref()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &VertexName> {
        self.squares.iter().flatten()
    }

    fn why_no_vertex(&self, name: &VertexName) -> Option<String> {
        let Self {
            title,
            size: [width, height],
            ..
        } = self;
        if *name == self.id {
            return Some(match &self.entrance {
                Some(start) => format!("the start of “{title}” is named `{start}`"),
                None => format!("nobody can stand anywhere on “{title}”"),
            });
        }
        Some(
            match square_named(&self.id, self.size, name)?.map(|square| self.name(square)) {
                None => format!("“{title}” is {width} wide and {height} high, counted from 1"),
                Some(Ok(other)) => format!("that square is named `{other}`"),
                Some(Err(surface)) => format!("nobody can stand on that square: it is {surface}"),
            },
        )
    }
}

/// Each of a game's maps, with where it is named.
#[derive(Default)]
pub(crate) struct Outlines(pub(crate) BTreeMap<VertexName, (Arc<Outline>, Origin)>);

impl Outlines {
    /// Adds a map, and refuses it if another has its id.
    pub(crate) fn declare(
        &mut self,
        cx: &mut Lowerer<'_>,
        map: &(Arc<Outline>, Origin),
    ) -> Option<()> {
        let (outline, origin) = map;
        let &mut (_, first) = self
            .0
            .entry(outline.id.clone())
            .or_insert_with(|| map.clone());
        if first != *origin {
            let error = Diagnostic::error(
                Code::DuplicateName,
                format!("there is already a map with the id `{}`", outline.id),
            );
            cx.problems.add(|| Problem {
                diagnostic: error.hint("give one of them (id another-name)"),
                origin: *origin,
                first: Some(first),
            });
        }
        (first == *origin).then_some(())
    }
}

impl Extension for Outlines {
    fn why_no_vertex(&self, name: &VertexName) -> Option<String> {
        self.0
            .values()
            .find_map(|(outline, _)| outline.why_no_vertex(name))
    }
}
