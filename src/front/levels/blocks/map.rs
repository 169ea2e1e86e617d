//! A block map as data, and its geometry: which squares a player can stand on, how they connect,
//! and what their vertexes are named.

use std::collections::BTreeMap;

use crate::front::syntax::{Form, Origin};
use crate::model::program::{Direction, VertexName};
use crate::support::diagnostic::Span;

/// The directions in which a player can step from one square to the next.
pub(super) const COMPASS: [Direction; 4] = [
    Direction::North,
    Direction::East,
    Direction::South,
    Direction::West,
];

/// A type of block, by the number that stands for it in a layer.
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
    pub(super) description: Option<BlockDescription>,
    /// Whether this is a built-in type under its own name, for which the catalogue has words.
    pub(super) is_built_in: bool,
    pub(super) can_stand: bool,
}

/// The author's description of the squares that have one type of block on top.
#[derive(Debug)]
pub(super) struct BlockDescription {
    pub(super) html: String,
    /// The `description` form that gives the HTML.
    pub(super) form: Form,
}

/// A position on a map, counted from 0 at its northwest corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Square {
    pub(super) row: u8,
    pub(super) column: u8,
}

/// The width and the height of a map, in squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dimensions {
    pub(super) width: u8,
    pub(super) height: u8,
}

impl Dimensions {
    pub(super) fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    /// The index of a square among all the squares, which come row by row from the north.
    pub(super) fn index_of(self, square: Square) -> usize {
        usize::from(square.row) * usize::from(self.width) + usize::from(square.column)
    }

    /// The square at a column and a row as authors count them, from 1, if it is on the map.
    pub(super) fn square_at(self, position: WrittenPosition) -> Option<Square> {
        let column = u8::try_from(position.column.checked_sub(1)?).ok()?;
        let row = u8::try_from(position.row.checked_sub(1)?).ok()?;
        self.if_on_map(Square { row, column })
    }

    fn if_on_map(self, square: Square) -> Option<Square> {
        if square.row < self.height && square.column < self.width {
            Some(square)
        } else {
            None
        }
    }
}

/// The column and the row in a name such as `the-pond:2,1`. They count from 1, and may be off the
/// map.
#[derive(Clone, Copy)]
pub(super) struct WrittenPosition {
    column: u32,
    row: u32,
}

impl WrittenPosition {
    /// Reads the position in `name`, if that is the name of a position on the map `map_id`.
    pub(super) fn parse(name: &VertexName, map_id: &VertexName) -> Option<Self> {
        let after_id = name.as_str().strip_prefix(map_id.as_str())?;
        let (column, row) = after_id.strip_prefix(':')?.split_once(',')?;
        Some(Self {
            column: column.parse().ok()?,
            row: row.parse().ok()?,
        })
    }
}

/// The highest block of a square.
#[derive(Clone, Copy, Debug)]
pub(super) struct TopBlock {
    pub(super) block: BlockId,
    pub(super) layer: u8,
    /// Where the block's number is written.
    pub(super) span: Span,
}

/// What an author has attached to a square, with a `square` form.
#[derive(Debug)]
pub(super) struct Landmark {
    pub(super) name: Option<VertexName>,
    /// The span of the whole `square` form.
    pub(super) whole: Span,
    /// Where the square's name is written, or else its position.
    pub(super) head: Span,
    /// The forms after the head, which are lowered as those of a vertex are.
    pub(super) forms: Vec<Form>,
}

#[derive(Debug, Default)]
pub(crate) struct BlockMap {
    /// The id has only letters, digits and hyphens.
    pub(crate) id: VertexName,
    pub(crate) name: String,
    pub(crate) background: String,
    pub(crate) light_colour: Colour,
    /// The direction in which the light travels: eastward, upward and northward.
    pub(crate) light_direction: [f32; 3],
    pub(crate) width: u8,
    pub(crate) height: u8,
    pub(crate) types: BTreeMap<BlockId, BlockType>,
    /// The blocks come layer by layer from the bottom, and in a layer row by row from the north.
    pub(crate) blocks: Vec<BlockId>,
    /// The highest block of each square, row by row.
    pub(super) tops: Vec<Option<TopBlock>>,
    /// The square at which players arrive. A map on which nobody can stand has none.
    pub(super) start: Option<Square>,
    /// Where `start` names that square, if it gives a name.
    pub(crate) start_name: Option<Origin>,
    pub(super) landmarks: BTreeMap<Square, Landmark>,
    /// Where the map's name is written.
    pub(crate) origin: Origin,
}

impl BlockMap {
    pub(crate) fn layer_count(&self) -> u8 {
        (self.blocks.len() / self.dimensions().area()) as u8
    }

    pub(super) fn dimensions(&self) -> Dimensions {
        Dimensions {
            width: self.width,
            height: self.height,
        }
    }

    /// The path of the map's picture, from the site's root.
    pub(crate) fn picture_path(&self) -> String {
        format!("map-{}.svg", self.id)
    }

    /// All the squares, row by row from the north.
    pub(super) fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| Square { row, column }))
    }

    pub(super) fn top(&self, square: Square) -> Option<TopBlock> {
        self.tops[self.dimensions().index_of(square)]
    }

    /// The name of a square's highest block.
    pub(super) fn surface(&self, square: Square) -> &str {
        match self.top(square) {
            Some(top) => &self.types[&top.block].name,
            None => "empty",
        }
    }

    pub(super) fn can_stand(&self, square: Square) -> bool {
        self.top(square)
            .is_some_and(|top| self.types[&top.block].can_stand)
    }

    /// The next square in one of the [`COMPASS`] directions, if that is on the map.
    pub(super) fn neighbour(&self, square: Square, direction: Direction) -> Option<Square> {
        let mut next = square;
        match direction {
            Direction::North => next.row = square.row.checked_sub(1)?,
            Direction::East => next.column += 1,
            Direction::South => next.row += 1,
            _ => next.column = square.column.checked_sub(1)?,
        }
        self.dimensions().if_on_map(next)
    }

    /// The next square in a direction, if its top is at most one block higher or lower.
    pub(super) fn climbable_neighbour(
        &self,
        square: Square,
        direction: Direction,
    ) -> Option<Square> {
        let next = self.neighbour(square, direction)?;
        if self.top(square)?.layer.abs_diff(self.top(next)?.layer) > 1 {
            return None;
        }
        Some(next)
    }

    /// The name of a square's vertex. A square that nobody can stand on has no vertex.
    pub(super) fn vertex_name(&self, square: Square) -> Option<VertexName> {
        if !self.can_stand(square) {
            return None;
        }
        if let Some(landmark) = self.landmarks.get(&square)
            && let Some(name) = &landmark.name
        {
            return Some(name.clone());
        }
        if self.start == Some(square) {
            return Some(self.id.clone());
        }
        let name = format!("{}:{},{}", self.id, square.column + 1, square.row + 1);
        Some(VertexName::new(&name))
    }

    /// The name of the vertex at which players arrive.
    pub(crate) fn entrance(&self) -> Option<VertexName> {
        self.vertex_name(self.start?)
    }

    /// Each square that the author has named, with its name.
    pub(super) fn square_names(&self) -> impl Iterator<Item = (Square, &VertexName)> {
        self.landmarks
            .iter()
            .filter_map(|(&square, landmark)| Some((square, landmark.name.as_ref()?)))
    }

    /// For each square that the author has named: its column, row and layer, and whether the
    /// picture hides it.
    pub(crate) fn named_squares(&self) -> impl Iterator<Item = ([u8; 3], bool)> {
        self.square_names().filter_map(|(square, _)| {
            let layer = self.top(square)?.layer;
            let position = [square.column, square.row, layer];
            Some((position, self.is_hidden(square, layer)))
        })
    }

    /// Whether, in the picture, blocks nearer to the viewer cover the middle of the top of the
    /// block at `square` and `layer`.
    pub(super) fn is_hidden(&self, square: Square, layer: u8) -> bool {
        let width = usize::from(self.width);
        let height = usize::from(self.height);
        let layer_count = usize::from(self.layer_count());
        let is_solid = |column: usize, row: usize, layer: usize| {
            column < width
                && row < height
                && layer < layer_count
                && self.blocks[(layer * height + row) * width + column] != BlockId::EMPTY
        };

        // The line of sight runs east, south and up at once, along the edges between blocks. The
        // point is hidden if the view is blocked both just to its left and just to its right.
        let mut is_left_covered = false;
        let mut is_right_covered = false;
        for distance in 0..layer_count - usize::from(layer) {
            let column = usize::from(square.column) + distance;
            let row = usize::from(square.row) + distance;
            let above = usize::from(layer) + distance + 1;
            if is_solid(column, row, above) || is_solid(column + 1, row + 1, above) {
                return true;
            }
            is_left_covered |= is_solid(column, row + 1, above);
            is_right_covered |= is_solid(column + 1, row, above);
            if is_left_covered && is_right_covered {
                return true;
            }
        }
        false
    }

    /// Hints for a square that no play reaches, although players come to its map.
    pub(crate) fn why_cut_off(&self) -> [String; 2] {
        let start = self.start.expect("a map with a square has a start");
        let column = start.column + 1;
        let row = start.row + 1;
        [
            format!(
                "the map starts at column {column}, row {row}, and a step climbs one block at \
                 most; (start …) moves the start"
            ),
            "if this square is scenery, top it with a block that has (stand no)".to_owned(),
        ]
    }

    /// The forms that hold the map's prose.
    pub(crate) fn prose_forms(&self) -> impl Iterator<Item = &Form> {
        let descriptions = self
            .types
            .values()
            .filter_map(|block| Some(&block.description.as_ref()?.form));
        let landmarks = self.landmarks.values().flat_map(|landmark| &landmark.forms);
        descriptions.chain(landmarks)
    }
}
