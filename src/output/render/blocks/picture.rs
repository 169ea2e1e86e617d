//! A map as an isometric SVG.
//!
//! From this angle every face is two triangles of one grid. Each triangle goes to the nearest block that
//! covers it, so nothing hidden is drawn, and the order of drawing does not matter.

use std::collections::BTreeMap;
use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_text;

use super::{HALF, bounds, corner};
use crate::front::levels::blocks::{BlockId, BlockMap, Colour};

/// Squares along each side of the patch that one path draws. A browser skips the paths out of view.
const PATCH: i32 = 16;
/// The share of a face's colour that the light can add.
const DIRECT_LIGHT: f32 = 0.62;

struct Face {
    /// Eastward, upward and northward.
    normal: [f32; 3],
    /// The share of its colour that it has in the shade.
    ambient: f32,
    /// From a block's corner: each triangle's strip and middle, and its outline.
    triangles: [([i32; 2], &'static str); 2],
    outline: &'static str,
}

const FACES: [Face; 3] = [
    Face {
        normal: [0.0, 1.0, 0.0],
        ambient: 0.62,
        triangles: [([-1, -1], "l-16-8 16-8z"), ([0, -1], "l16-8-16-8z")],
        outline: "l-16-8 16-8 16 8z",
    },
    Face {
        normal: [0.0, 0.0, -1.0],
        ambient: 0.42,
        triangles: [([-1, 0], "l-16-8v16z"), ([-1, 1], "l-16 8 16 8z")],
        outline: "l-16-8v16l16 8z",
    },
    Face {
        normal: [1.0, 0.0, 0.0],
        ambient: 0.46,
        triangles: [([0, 0], "l16-8v16z"), ([0, 1], "l16 8-16 8z")],
        outline: "l16-8v16l-16 8z",
    },
];

impl Face {
    fn shade(&self, colour: Colour, map: &BlockMap) -> String {
        let toward: f32 = self
            .normal
            .iter()
            .zip(map.light_direction)
            .map(|(normal, light)| -normal * light)
            .sum();
        let length = map
            .light_direction
            .iter()
            .map(|part| part * part)
            .sum::<f32>()
            .sqrt();
        // With no direction, this is NaN, and `max` gives 0.
        let direct = DIRECT_LIGHT * (toward / length).max(0.0);
        let channel = |at: usize| {
            (f32::from(colour[at])
                * (self.ambient + direct * f32::from(map.light_colour[at]) / 255.0))
                as u8
        };
        format!("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2))
    }
}

/// `background` is an image's media type and its bytes. A picture in a page may load no other file.
pub(crate) fn picture(map: &BlockMap, background: Option<(&str, &[u8])>) -> String {
    let [left, top, width, height] = bounds([map.width, map.height, map.layer_count()]);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{left} {top} {width} {height}\" width=\"{width}\" height=\"{height}\">\n\
         <title>{}</title>\n",
        encode_text(&map.name.replace(char::is_control, " "))
    );
    if let Some((media_type, bytes)) = background {
        let place = format!(
            "x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"xMidYMid slice\""
        );
        writeln!(
            svg,
            "<image {place} href=\"data:{media_type};base64,{}\"/>",
            BASE64_STANDARD.encode(bytes)
        )
        .ok();
    }
    svg.push_str(
        "<g stroke=\"#000\" stroke-opacity=\".16\" stroke-width=\".6\" stroke-linejoin=\"round\">\n",
    );
    for ((_, block), paths) in visible_faces(map) {
        for (face, path) in FACES.iter().zip(paths).filter(|(_, path)| !path.is_empty()) {
            writeln!(
                svg,
                "<path fill=\"{}\" d=\"{path}\"/>",
                face.shade(map.types[&block].colour, map)
            )
            .ok();
        }
    }
    svg.push_str("</g>\n");
    for (place, is_hidden) in map.named_squares() {
        let [column, row, layer] = place.map(i32::from);
        let [across, down] = corner(column, row, layer);
        let (x, y) = (across * HALF[0], (down - 1) * HALF[1]);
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
    svg + "</svg>\n"
}

/// For each patch and type of block: the path data of each of the [`FACES`].
fn visible_faces(map: &BlockMap) -> BTreeMap<([i32; 2], BlockId), [String; 3]> {
    let [columns, rows, layers] = [map.width, map.height, map.layer_count()].map(i32::from);
    let strips = columns + rows;
    let mut is_covered = vec![false; (strips * (strips + 2 * layers)) as usize];
    let mut paths: BTreeMap<_, [String; 3]> = BTreeMap::new();
    // From the last block to the first, each comes before all that it can hide.
    for (line, blocks) in (0..layers * rows)
        .zip(map.blocks.chunks_exact(columns as usize))
        .rev()
    {
        let (layer, row) = (line / rows, line % rows);
        for (column, &block) in (0..columns)
            .zip(blocks)
            .rev()
            .filter(|(_, block)| **block != BlockId::EMPTY)
        {
            let [across, down] = corner(column, row, layer);
            let own = (down + 2 * layers) * strips + across + rows;
            let mut cover = |([strip, middle], _): ([i32; 2], &str)| {
                !std::mem::replace(
                    &mut is_covered[(own + middle * strips + strip) as usize],
                    true,
                )
            };
            for (
                at,
                Face {
                    triangles: [first, second],
                    outline,
                    ..
                },
            ) in FACES.iter().enumerate()
            {
                let outline = match (cover(*first), cover(*second)) {
                    (true, true) => outline,
                    (true, false) => &first.1,
                    (false, true) => &second.1,
                    (false, false) => continue,
                };
                let path = &mut paths
                    .entry(([row / PATCH, column / PATCH], block))
                    .or_default()[at];
                write!(path, "M{} {}{outline}", across * HALF[0], down * HALF[1]).ok();
            }
        }
    }
    paths
}
