//! The part of a map's picture round the player, with a pin, an arrow to the north and a caption.

use std::fmt::Arguments;

use html_escape::encode_double_quoted_attribute;

use super::{HALF, bounds, corner};
use crate::model::program::Figure;

/// The most of a picture that one page shows.
const WINDOW: [i32; 2] = [448, 320];
/// Each of these three ends a path that has been given its start.
const PIN: &str = r##"l-6-14a7 7 0 1 1 12 0z" fill="#d22" stroke="#fff" stroke-width="1.5"/>"##;
/// A pin behind other blocks is hollow, with a broken line.
const HIDDEN_PIN: &str = r##"l-6-14a7 7 0 1 1 12 0z" fill="#fff" fill-opacity=".6" stroke="#d22" stroke-width="1.5" stroke-dasharray="3 2"/>"##;
/// An N and an arrow. It is on the page, since a large map's own corner is seldom in view.
const NORTH_ARROW: &str = r##"v-11l8 11v-11m6 3l20-10-8-1m8 1l-4 6" fill="none" stroke="#333" stroke-width="2" stroke-linejoin="round"/>"##;

/// Gives the HTML in parts, most of which are the same for all squares. `way_up` leads to the site's root.
pub(crate) fn figure_parts(figure: &Figure, way_up: &str, mut part: impl FnMut(Arguments<'_>)) {
    let [left, top, width, height] = bounds(figure.picture.size);
    let [column, row, layer] = figure.pin.map(i32::from);
    let [across, down] = corner(column, row, layer);
    let [x, y] = [across * HALF[0], (down - 1) * HALF[1]];
    let [shown_width, shown_height] = [width.min(WINDOW[0]), height.min(WINDOW[1])];
    let shown_left = (x - shown_width / 2).clamp(left, left + width - shown_width);
    let shown_top = (y - shown_height / 2).clamp(top, top + height - shown_height);
    let ([north_x, north_y], path) = (
        [shown_left + shown_width - 58, shown_top + 42],
        &figure.picture.path,
    );
    let label = encode_double_quoted_attribute(&figure.picture.label);
    part(format_args!("<figure class=\"map\"><svg viewBox=\""));
    part(format_args!("{shown_left} {shown_top}"));
    part(format_args!(
        " {shown_width} {shown_height}\" role=\"img\" \
         aria-label=\"{label}\">\
         <image href=\"{way_up}{path}\" x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\"/><path d=\"M"
    ));
    part(format_args!("{x} {y}"));
    part(format_args!(
        "{}<path d=\"M",
        if figure.is_pin_hidden {
            HIDDEN_PIN
        } else {
            PIN
        }
    ));
    part(format_args!("{north_x} {north_y}"));
    part(format_args!("{NORTH_ARROW}</svg>\n<figcaption>"));
    part(format_args!("{}</figcaption></figure>\n", figure.caption));
}
