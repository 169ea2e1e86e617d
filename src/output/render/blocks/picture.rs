//! Draws a block map as an isometric SVG.
//!
//! From this angle every face is two triangles of one grid. Each triangle goes to the nearest block
//! that covers it, so nothing hidden is drawn, and the order of drawing does not matter.

use std::collections::BTreeMap;
use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_text;

use super::projection::{Bounds, Corner, PicturePoint, middle_of_top};
use crate::front::levels::blocks::{BlockId, BlockMap, Colour};

/// One path draws a patch with this many squares along each side, since a browser skips the paths
/// that are out of view.
const PATCH_SIZE: i32 = 16;
/// The share of a face's colour that the light can add.
const DIRECT_LIGHT: f32 = 0.62;

/// One of the three faces of a block that can be seen.
struct Face {
    /// Its parts are eastward, upward and northward.
    normal: [f32; 3],
    /// The share of its colour that the face has in the shade.
    ambient: f32,
    triangles: [Triangle; 2],
    /// The path data of the whole face, from the block's corner.
    outline: &'static str,
}

/// Half of a face. All of its fields count from the block's corner.
struct Triangle {
    /// The vertical strip of the grid that the triangle lies in.
    strip: i32,
    /// How far down that strip its middle is.
    middle: i32,
    outline: &'static str,
}

impl Triangle {
    const fn new(strip: i32, middle: i32, outline: &'static str) -> Self {
        Self {
            strip,
            middle,
            outline,
        }
    }
}

/// The top, the south face and the east face.
const FACES: [Face; 3] = [
    Face {
        normal: [0.0, 1.0, 0.0],
        ambient: 0.62,
        triangles: [
            Triangle::new(-1, -1, "l-16-8 16-8z"),
            Triangle::new(0, -1, "l16-8-16-8z"),
        ],
        outline: "l-16-8 16-8 16 8z",
    },
    Face {
        normal: [0.0, 0.0, -1.0],
        ambient: 0.42,
        triangles: [
            Triangle::new(-1, 0, "l-16-8v16z"),
            Triangle::new(-1, 1, "l-16 8 16 8z"),
        ],
        outline: "l-16-8v16l16 8z",
    },
    Face {
        normal: [1.0, 0.0, 0.0],
        ambient: 0.46,
        triangles: [
            Triangle::new(0, 0, "l16-8v16z"),
            Triangle::new(0, 1, "l16 8-16 8z"),
        ],
        outline: "l16-8v16l-16 8z",
    },
];

impl Face {
    /// The CSS colour of this face of a block, in the map's light.
    fn shade(&self, colour: Colour, map: &BlockMap) -> String {
        let light = map.light_direction;
        let toward_light: f32 = (0..3).map(|axis| -self.normal[axis] * light[axis]).sum();
        let length = light.iter().map(|part| part * part).sum::<f32>().sqrt();
        // If the light has no direction, the quotient is NaN, and `max` gives 0.
        let direct = DIRECT_LIGHT * (toward_light / length).max(0.0);
        let mut css = String::from("#");
        for (own, lighting) in colour.into_iter().zip(map.light_colour) {
            let brightness = self.ambient + direct * f32::from(lighting) / 255.0;
            write!(css, "{:02x}", (f32::from(own) * brightness) as u8).ok();
        }
        css
    }
}

/// `background` is an image's media type and its bytes. It is embedded, since a picture in a page
/// may load no other file.
pub(crate) fn picture(map: &BlockMap, background: Option<(&str, &[u8])>) -> String {
    let Bounds {
        left,
        top,
        width,
        height,
    } = Bounds::of_map([map.width, map.height, map.layer_count()]);
    let size = format!("width=\"{width}\" height=\"{height}\"");
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" \
         viewBox=\"{left} {top} {width} {height}\" {size}>\n\
         <title>{}</title>\n",
        encode_text(&map.name.replace(char::is_control, " "))
    );
    if let Some((media_type, bytes)) = background {
        let data = BASE64_STANDARD.encode(bytes);
        writeln!(
            svg,
            "<image x=\"{left}\" y=\"{top}\" {size} preserveAspectRatio=\"xMidYMid slice\" \
             href=\"data:{media_type};base64,{data}\"/>"
        )
        .ok();
    }
    push_blocks(map, &mut svg);
    push_landmarks(map, &mut svg);
    svg + "</svg>\n"
}

fn push_blocks(map: &BlockMap, svg: &mut String) {
    svg.push_str(
        "<g stroke=\"#000\" stroke-opacity=\".16\" stroke-width=\".6\" \
         stroke-linejoin=\"round\">\n",
    );
    for (group, paths) in visible_faces(map) {
        let colour = map.types[&group.block].colour;
        for (face, path) in FACES.iter().zip(paths) {
            if !path.is_empty() {
                let fill = face.shade(colour, map);
                writeln!(svg, "<path fill=\"{fill}\" d=\"{path}\"/>").ok();
            }
        }
    }
    svg.push_str("</g>\n");
}

/// Marks each named square with a disc, which is hollow if the square is behind other blocks.
fn push_landmarks(map: &BlockMap, svg: &mut String) {
    for (square, is_hidden) in map.named_squares() {
        let PicturePoint { x, y } = middle_of_top(square);
        let fill = if is_hidden {
            r#"fill="none" stroke-dasharray="2 2""#
        } else {
            r##"fill="#fff3b0""##
        };
        writeln!(
            svg,
            "<ellipse cx=\"{x}\" cy=\"{y}\" rx=\"7\" ry=\"3.5\" {fill} stroke=\"#333\"/>"
        )
        .ok();
    }
}

/// The blocks of one type in one patch, which are drawn together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BlockGroup {
    patch_row: i32,
    patch_column: i32,
    block: BlockId,
}

/// Gives, for each group of blocks, the path data of each of the [`FACES`].
fn visible_faces(map: &BlockMap) -> BTreeMap<BlockGroup, [String; 3]> {
    let columns = i32::from(map.width);
    let rows = i32::from(map.height);
    let layers = i32::from(map.layer_count());
    let mut grid = TriangleGrid::new(columns, rows, layers);
    let mut paths: BTreeMap<_, [String; 3]> = BTreeMap::new();
    let lines = (0..layers * rows).zip(map.blocks.chunks_exact(columns as usize));
    // From the last block to the first, each comes before all that it can hide.
    for (line, blocks) in lines.rev() {
        let layer = line / rows;
        let row = line % rows;
        for (column, &block) in (0..columns).zip(blocks).rev() {
            if block == BlockId::EMPTY {
                continue;
            }
            let corner = Corner::of_block(column, row, layer);
            let PicturePoint { x, y } = corner.point();
            let group = BlockGroup {
                patch_row: row / PATCH_SIZE,
                patch_column: column / PATCH_SIZE,
                block,
            };
            for (index, face) in FACES.iter().enumerate() {
                if let Some(outline) = grid.cover_face(corner, face) {
                    let path = &mut paths.entry(group).or_default()[index];
                    write!(path, "M{x} {y}{outline}").ok();
                }
            }
        }
    }
    paths
}

/// Records which triangles of the picture have been given to a block.
struct TriangleGrid {
    strips: i32,
    /// The index that stands for the corner of the block at column, row and layer 0.
    origin: i32,
    is_covered: Vec<bool>,
}

impl TriangleGrid {
    fn new(columns: i32, rows: i32, layers: i32) -> Self {
        let strips = columns + rows;
        Self {
            strips,
            origin: 2 * layers * strips + rows,
            is_covered: vec![false; (strips * (strips + 2 * layers)) as usize],
        }
    }

    /// Covers both triangles of a face, and gives the outline of those that were still free.
    fn cover_face(&mut self, corner: Corner, face: &Face) -> Option<&'static str> {
        let [first, second] = &face.triangles;
        match (self.cover(corner, first), self.cover(corner, second)) {
            (true, true) => Some(face.outline),
            (true, false) => Some(first.outline),
            (false, true) => Some(second.outline),
            (false, false) => None,
        }
    }

    /// Covers a triangle, and tells whether it was still free.
    fn cover(&mut self, corner: Corner, triangle: &Triangle) -> bool {
        let down = corner.down + triangle.middle;
        let across = corner.across + triangle.strip;
        let index = (self.origin + down * self.strips + across) as usize;
        !std::mem::replace(&mut self.is_covered[index], true)
    }
}
