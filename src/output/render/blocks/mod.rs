//! Block maps as pictures, as figures on pages, and as files for game engines.

mod binary;
mod figure;
mod picture;

pub(crate) use binary::{BLOCK_MAP_MARK, block_map_file};
pub(crate) use figure::figure_parts;
pub(crate) use picture::picture;

/// Half the width and half the height of a block's top, in the picture's units.
const HALF: [i32; 2] = [16, 8];
/// Round the blocks. It leaves room for the player's mark.
const MARGIN: i32 = 28;

/// Where the nearest top corner of a block is, in [`HALF`]s. East is to the lower right.
fn corner(column: i32, row: i32, layer: i32) -> [i32; 2] {
    [column - row, column + row - 2 * layer]
}

/// The left, top, width and height of the picture of a map with so many columns, rows and layers.
fn bounds(size: [u8; 3]) -> [i32; 4] {
    let [columns, rows, layers] = size.map(i32::from);
    let [width, height] = [
        (columns + rows) * HALF[0],
        (columns + rows + 2 * layers) * HALF[1],
    ];
    [
        -rows * HALF[0] - MARGIN,
        -2 * layers * HALF[1] - MARGIN,
        width + 2 * MARGIN,
        height + 2 * MARGIN,
    ]
}
