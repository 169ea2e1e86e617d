//! The isometric projection of a block map. East is to the lower right.

/// Half the width of a block's top, in the picture's units.
const HALF_WIDTH: i32 = 16;
/// Half the height of a block's top, in the picture's units.
const HALF_HEIGHT: i32 = 8;
/// The space around the blocks, which leaves room for the player's pin.
const MARGIN: i32 = 28;

/// A point in the picture's units.
#[derive(Clone, Copy)]
pub(super) struct PicturePoint {
    pub(super) x: i32,
    pub(super) y: i32,
}

/// The nearest top corner of a block, counted in half widths and half heights of a block's top.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) across: i32,
    pub(super) down: i32,
}

impl Corner {
    pub(super) fn of_block(column: i32, row: i32, layer: i32) -> Self {
        Self {
            across: column - row,
            down: column + row - 2 * layer,
        }
    }

    pub(super) fn point(self) -> PicturePoint {
        PicturePoint {
            x: self.across * HALF_WIDTH,
            y: self.down * HALF_HEIGHT,
        }
    }
}

/// The middle of the top of a block, which is given by its column, row and layer.
pub(super) fn middle_of_top(block: [u8; 3]) -> PicturePoint {
    let [column, row, layer] = block;
    let corner = Corner::of_block(column.into(), row.into(), layer.into()).point();
    PicturePoint {
        x: corner.x,
        y: corner.y - HALF_HEIGHT,
    }
}

/// A rectangle in the picture's units.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) left: i32,
    pub(super) top: i32,
    pub(super) width: i32,
    pub(super) height: i32,
}

impl Bounds {
    /// The whole picture of a map, whose size is given in columns, rows and layers.
    pub(super) fn of_map(size: [u8; 3]) -> Self {
        let [columns, rows, layers] = size.map(i32::from);
        Self {
            left: -rows * HALF_WIDTH - MARGIN,
            top: -2 * layers * HALF_HEIGHT - MARGIN,
            width: (columns + rows) * HALF_WIDTH + 2 * MARGIN,
            height: (columns + rows + 2 * layers) * HALF_HEIGHT + 2 * MARGIN,
        }
    }
}
