//! Explains a vertex's name, or the lack of one, in a map's own terms.

use super::{BlockMap, Square};
use crate::language::VertexName;

impl BlockMap {
    /// The position in a name such as `the-pond:2,1`, counted from 1.
    pub(super) fn position_in(&self, name: &VertexName) -> Option<(u32, u32)> {
        let (column, row) =
            name.as_str().strip_prefix(self.id.as_str())?.strip_prefix(':')?.split_once(',')?;
        column.parse().ok().zip(row.parse().ok())
    }

    pub(super) fn square_at(&self, (column, row): (u32, u32)) -> Option<Square> {
        let from_zero = |at: u32, size: u8| u8::try_from(at.checked_sub(1)?).ok().filter(|&at| at < size);
        Some(Square { column: from_zero(column, self.width)?, row: from_zero(row, self.height)? })
    }

    pub(super) fn surface(&self, square: Square) -> &str {
        self.top(square).map_or("empty", |(top, _)| &self.types[&top.block].name)
    }

    /// For a name that no vertex has, if it seems to mean this map or a square of it.
    pub(in crate::language) fn why_no_vertex(&self, name: &VertexName) -> Option<String> {
        if *name == self.id {
            return Some(match self.entrance() {
                Some(start) => format!("the start of “{}” is named `{start}`", self.name),
                None => format!("nobody can stand anywhere on “{}”", self.name),
            });
        }
        Some(match self.square_at(self.position_in(name)?) {
            None => {
                format!("“{}” is {} wide and {} high, counted from 1", self.name, self.width, self.height)
            }
            Some(square) => match self.vertex_name(square) {
                Some(other) => format!("that square is named `{other}`"),
                None => format!("nobody can stand on that square: it is {}", self.surface(square)),
            },
        })
    }

    /// For a square that no play reaches, though players come to its map.
    pub(crate) fn why_cut_off(&self) -> [String; 2] {
        let Square { row, column } = self.start.expect("a map with a square has a start");
        [
            format!(
                "the map starts at column {}, row {}, and a step climbs one block at most; (start …) moves the start",
                column + 1,
                row + 1
            ),
            "if this square is scenery, top it with a block that has (stand no)".to_owned(),
        ]
    }

    pub(crate) fn entrance(&self) -> Option<VertexName> {
        self.vertex_name(self.start?)
    }
}
