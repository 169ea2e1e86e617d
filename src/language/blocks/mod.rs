//! Levels that are drawn as layers of blocks.

mod board;
mod figure;
mod hints;
mod read;
mod values;

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Direction, VertexName};
use crate::diagnostic::Span;
use crate::syntax::Form;
pub(crate) use figure::{Figure, Legend};
pub(super) use read::{KEYS, read};

/// The ways from one square to the next.
pub(super) const STEPS: [Direction; 4] =
    [Direction::North, Direction::East, Direction::South, Direction::West];

/// A type of block, by the number that layers give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct BlockId(pub(crate) u8);

impl BlockId {
    pub(crate) const EMPTY: Self = Self(0);
}

/// Red, green and blue.
pub(crate) type Colour = [u8; 3];

#[derive(Debug)]
pub(crate) struct BlockType {
    pub(crate) name: String,
    pub(crate) colour: Colour,
    /// As HTML, with where it is written.
    pub(super) description: (String, Option<Form>),
    pub(super) can_stand: bool,
}

/// A place on a map, counted from 0 at its northwest corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Square {
    pub(crate) row: u8,
    pub(crate) column: u8,
}

/// The highest block of a square.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Top {
    pub(crate) block: BlockId,
    pub(crate) layer: u8,
}

/// What an author has attached to a square.
#[derive(Debug)]
pub(super) struct Landmark {
    pub(super) name: Option<VertexName>,
    pub(super) whole: Span,
    /// Its name, or else its position.
    pub(super) head: Span,
    pub(super) forms: Vec<Form>,
}

#[derive(Debug)]
pub(crate) struct BlockMap {
    /// Letters, digits and hyphens.
    pub(crate) id: VertexName,
    pub(crate) name: String,
    pub(crate) background: String,
    pub(crate) light_colour: Colour,
    /// The way that the light travels: eastward, upward and northward.
    pub(crate) light_direction: [f32; 3],
    pub(crate) width: u8,
    pub(crate) height: u8,
    pub(crate) types: BTreeMap<BlockId, BlockType>,
    /// Layer by layer from the bottom, and each row by row from the north.
    pub(crate) blocks: Vec<BlockId>,
    /// For each square, with where its number is written.
    tops: Vec<Option<(Top, Span)>>,
    /// `None` if no square can be stood on.
    pub(super) start: Option<Square>,
    pub(super) landmarks: BTreeMap<Square, Landmark>,
    /// Of its name.
    pub(super) span: Span,
}

impl BlockMap {
    pub(crate) fn layer_count(&self) -> u8 {
        (self.blocks.len() / self.area()) as u8
    }

    pub(super) fn area(&self) -> usize {
        self.tops.len()
    }

    /// From the site's root.
    pub(crate) fn picture_path(&self) -> String {
        format!("map-{}.svg", self.id)
    }

    pub(super) fn index(&self, square: Square) -> usize {
        usize::from(square.row) * usize::from(self.width) + usize::from(square.column)
    }

    pub(super) fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| Square { row, column }))
    }

    pub(super) fn top(&self, square: Square) -> Option<(Top, Span)> {
        self.tops[self.index(square)]
    }

    pub(super) fn can_stand(&self, square: Square) -> bool {
        self.top(square).is_some_and(|(top, _)| self.types[&top.block].can_stand)
    }

    pub(super) fn beside(&self, Square { row, column }: Square, way: Direction) -> Option<Square> {
        let next = match way {
            Direction::North => Square { row: row.checked_sub(1)?, column },
            Direction::East => Square { row, column: column + 1 },
            Direction::South => Square { row: row + 1, column },
            _ => Square { row, column: column.checked_sub(1)? },
        };
        (next.row < self.height && next.column < self.width).then_some(next)
    }

    /// The next square that way, if it is at most one block higher or lower.
    pub(super) fn climb(&self, square: Square, way: Direction) -> Option<Square> {
        let next = self.beside(square, way)?;
        (self.top(square)?.0.layer.abs_diff(self.top(next)?.0.layer) <= 1).then_some(next)
    }

    /// `None` for a square that nobody can stand on.
    pub(super) fn vertex_name(&self, square: Square) -> Option<VertexName> {
        self.can_stand(square).then(|| {
            match self.landmarks.get(&square).and_then(|landmark| landmark.name.clone()) {
                Some(name) => name,
                None if self.start == Some(square) => self.id.clone(),
                None => {
                    let [mut column, mut row] = [itoa::Buffer::new(); 2];
                    let (column, row) = (column.format(square.column + 1), row.format(square.row + 1));
                    VertexName::new(&[self.id.as_str(), ":", column, ",", row].concat())
                }
            }
        })
    }
}
