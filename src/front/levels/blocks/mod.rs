//! Levels that are drawn as layers of blocks.

mod board;
mod figure;
mod outline;
mod read;
mod squares;
mod values;

use std::collections::BTreeMap;

use crate::front::syntax::{Form, Origin};
use crate::model::program::{Direction, VertexName};
use crate::support::diagnostic::Span;

pub(crate) use outline::{Outline, Outlines};
pub(crate) use read::{KEYS, read};
pub(crate) use squares::{Vertexes, lower_squares};

/// The ways from one square to the next.
const STEPS: [Direction; 4] = [
    Direction::North,
    Direction::East,
    Direction::South,
    Direction::West,
];

/// A type of block, by the number that layers give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// The HTML of the author's description, and the form that gives it.
    description: Option<(String, Form)>,
    /// Whether it is a built-in type under its own name, for which the catalogue has words.
    is_built_in: bool,
    can_stand: bool,
}

/// A place on a map, counted from 0 at its northwest corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Square {
    pub(crate) row: u8,
    pub(crate) column: u8,
}

/// The highest block of a square.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Top {
    pub(crate) block: BlockId,
    pub(crate) layer: u8,
}

/// What an author has attached to a square.
#[derive(Debug)]
struct Landmark {
    name: Option<VertexName>,
    whole: Span,
    /// Where its name is written, or else its position.
    head: Span,
    forms: Vec<Form>,
}

#[derive(Debug, Default)]
pub(crate) struct BlockMap {
    /// The id has only letters, digits and hyphens.
    pub(crate) id: VertexName,
    pub(crate) name: String,
    pub(crate) background: String,
    pub(crate) light_colour: Colour,
    /// The way that the light travels: eastward, upward and northward.
    pub(crate) light_direction: [f32; 3],
    pub(crate) width: u8,
    pub(crate) height: u8,
    pub(crate) types: BTreeMap<BlockId, BlockType>,
    /// The blocks come layer by layer from the bottom, and each row by row from the north.
    pub(crate) blocks: Vec<BlockId>,
    /// Each square's highest block, with where its number is written.
    tops: Vec<Option<(Top, Span)>>,
    /// A map on which nobody can stand has no start.
    start: Option<Square>,
    landmarks: BTreeMap<Square, Landmark>,
    /// Where its name is written.
    pub(crate) origin: Origin,
}

impl BlockMap {
    pub(crate) fn layer_count(&self) -> u8 {
        (self.blocks.len() / self.area()) as u8
    }

    fn area(&self) -> usize {
        self.tops.len()
    }

    /// The path of the map's picture, from the site's root.
    pub(crate) fn picture_path(&self) -> String {
        format!("map-{}.svg", self.id)
    }

    fn index(&self, square: Square) -> usize {
        usize::from(square.row) * usize::from(self.width) + usize::from(square.column)
    }

    fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| Square { row, column }))
    }

    fn top(&self, square: Square) -> Option<(Top, Span)> {
        self.tops[self.index(square)]
    }

    /// Whether blocks that are nearer to the viewer cover the middle of a square's top, in the picture.
    fn is_hidden(&self, Square { row, column }: Square, layer: u8) -> bool {
        let [width, height, layers] =
            [self.width, self.height, self.layer_count()].map(usize::from);
        let is_solid = |distance: usize, [east, south, up]: [usize; 3]| {
            let [column, row, layer] = [(column, east), (row, south), (layer, up)]
                .map(|(own, more)| usize::from(own) + distance + more);
            column < width
                && row < height
                && layer < layers
                && self.blocks[(layer * height + row) * width + column] != BlockId::EMPTY
        };
        // A line of sight runs east, south and up at once, and passes these blocks at each step.
        let is_covered = |side: [usize; 3]| {
            (0..layers - usize::from(layer)).any(|distance| {
                [[0, 0, 1], [1, 1, 1], side]
                    .into_iter()
                    .any(|step| is_solid(distance, step))
            })
        };
        is_covered([0, 1, 1]) && is_covered([1, 0, 1])
    }

    /// Each square that the author has named: its column, row and layer, and whether it is hidden.
    pub(crate) fn named_squares(&self) -> impl Iterator<Item = ([u8; 3], bool)> {
        let named = self
            .landmarks
            .iter()
            .filter(|(_, landmark)| landmark.name.is_some());
        named.filter_map(|(&square, _)| {
            let layer = self.top(square)?.0.layer;
            Some((
                [square.column, square.row, layer],
                self.is_hidden(square, layer),
            ))
        })
    }

    /// The name of a square's highest block.
    fn surface(&self, square: Square) -> &str {
        self.top(square)
            .map_or("empty", |(top, _)| &self.types[&top.block].name)
    }

    pub(crate) fn entrance(&self) -> Option<VertexName> {
        self.vertex_name(self.start?)
    }

    /// Hints for a square that no play reaches, though players come to its map.
    pub(crate) fn why_cut_off(&self) -> [String; 2] {
        let Square { row, column } = self.start.expect("a map with a square has a start");
        let (column, row) = (column + 1, row + 1);
        [
            format!(
                "the map starts at column {column}, row {row}, and a step climbs one block at most; (start …) moves the start"
            ),
            "if this square is scenery, top it with a block that has (stand no)".to_owned(),
        ]
    }

    /// The forms that hold the map's prose.
    pub(crate) fn prose_forms(&self) -> impl Iterator<Item = &Form> {
        let descriptions = self
            .types
            .values()
            .filter_map(|block| Some(&block.description.as_ref()?.1));
        descriptions.chain(self.landmarks.values().flat_map(|landmark| &landmark.forms))
    }

    fn can_stand(&self, square: Square) -> bool {
        self.top(square)
            .is_some_and(|(top, _)| self.types[&top.block].can_stand)
    }

    fn beside(&self, Square { row, column }: Square, way: Direction) -> Option<Square> {
        let next = match way {
            Direction::North => Square {
                row: row.checked_sub(1)?,
                column,
            },
            Direction::East => Square {
                row,
                column: column + 1,
            },
            Direction::South => Square {
                row: row + 1,
                column,
            },
            _ => Square {
                row,
                column: column.checked_sub(1)?,
            },
        };
        (next.row < self.height && next.column < self.width).then_some(next)
    }

    /// The next square that way, if it is at most one block higher or lower.
    fn climb(&self, square: Square, way: Direction) -> Option<Square> {
        let next = self.beside(square, way)?;
        (self.top(square)?.0.layer.abs_diff(self.top(next)?.0.layer) <= 1).then_some(next)
    }

    /// A square that nobody can stand on has no name.
    fn vertex_name(&self, square: Square) -> Option<VertexName> {
        self.can_stand(square).then(|| {
            match self
                .landmarks
                .get(&square)
                .and_then(|landmark| landmark.name.clone())
            {
                Some(name) => name,
                None if self.start == Some(square) => self.id.clone(),
                None => VertexName::new(&format!(
                    "{}:{},{}",
                    self.id,
                    square.column + 1,
                    square.row + 1
                )),
            }
        })
    }
}
