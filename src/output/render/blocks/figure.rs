//! The part of a map's picture around the player, with a pin, an arrow to the north and a caption.

use std::fmt::Arguments;

use html_escape::encode_double_quoted_attribute;

use super::projection::{Bounds, PicturePoint, middle_of_top};
use crate::model::program::Figure;

/// One page shows at most this much of a picture.
const MAX_WINDOW_WIDTH: i32 = 448;
const MAX_WINDOW_HEIGHT: i32 = 320;

// Each of the following shapes completes a `<path>` that has been given its starting point.

const PIN: &str = r##"l-6-14a7 7 0 1 1 12 0z" fill="#d22" stroke="#fff" stroke-width="1.5"/>"##;

/// A pin behind other blocks is hollow, with a broken line.
const HIDDEN_PIN: &str = concat!(
    r##"l-6-14a7 7 0 1 1 12 0z" fill="#fff" fill-opacity=".6" "##,
    r##"stroke="#d22" stroke-width="1.5" stroke-dasharray="3 2"/>"##,
);

/// An N and an arrow. They are on the page, since a large picture's own corner is seldom in view.
const NORTH_ARROW: &str = concat!(
    r##"v-11l8 11v-11m6 3l20-10-8-1m8 1l-4 6" fill="none" "##,
    r##"stroke="#333" stroke-width="2" stroke-linejoin="round"/>"##,
);

/// Hands the figure's HTML to `emit` in parts, most of which are the same for all squares.
/// `to_root` leads to the site's root.
pub(crate) fn figure_parts(figure: &Figure, to_root: &str, mut emit: impl FnMut(Arguments<'_>)) {
    let picture = Bounds::of_map(figure.picture.size);
    let pin = middle_of_top(figure.pin);
    let window = window_around(pin, picture);
    let arrow = PicturePoint {
        x: window.left + window.width - 58,
        y: window.top + 42,
    };
    let pin_shape = if figure.is_pin_hidden {
        HIDDEN_PIN
    } else {
        PIN
    };
    let path = &figure.picture.path;
    let label = encode_double_quoted_attribute(&figure.picture.label);

    emit(format_args!("<figure class=\"map\"><svg viewBox=\""));
    emit(format_args!("{} {}", window.left, window.top));
    emit(format_args!(
        " {} {}\" role=\"img\" aria-label=\"{label}\">\
         <image href=\"{to_root}{path}\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"/>\
         <path d=\"M",
        window.width, window.height, picture.left, picture.top, picture.width, picture.height
    ));
    emit(format_args!("{} {}", pin.x, pin.y));
    emit(format_args!("{pin_shape}<path d=\"M"));
    emit(format_args!("{} {}", arrow.x, arrow.y));
    emit(format_args!("{NORTH_ARROW}</svg>\n<figcaption>"));
    emit(format_args!("{}</figcaption></figure>\n", figure.caption));
}

/// The part of the picture to show. It is centred on the pin, as far as the picture's edges allow.
fn window_around(pin: PicturePoint, picture: Bounds) -> Bounds {
    let width = picture.width.min(MAX_WINDOW_WIDTH);
    let height = picture.height.min(MAX_WINDOW_HEIGHT);
    Bounds {
        left: (pin.x - width / 2).clamp(picture.left, picture.left + picture.width - width),
        top: (pin.y - height / 2).clamp(picture.top, picture.top + picture.height - height),
        width,
        height,
    }
}
