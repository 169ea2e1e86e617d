//! Block maps: levels that are drawn as layers of blocks.
//!
//! `read` turns a `define-map` form into a [`BlockMap`]. An [`Outline`] is the part of a map that
//! other levels can depend on. `squares` lowers each square that a player can stand on to a vertex.

mod block_types;
mod figure;
mod landmarks;
mod layers;
mod map;
mod outline;
mod read;
mod squares;
mod values;

pub(crate) use map::{BlockId, BlockMap, Colour};
pub(crate) use outline::{DeclaredMap, Outline, Outlines};
pub(crate) use read::{KEYS, read};
pub(crate) use squares::lower_squares;
