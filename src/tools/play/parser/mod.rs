//! Parses typed words into a command of the world, such as "put the lamp on the table".
//!
//! `context` holds what the parser knows, `nouns` and `plurals` find items, `liquids` rewords
//! commands about vessels, and `commands` reads a whole command with the help of the others.

mod commands;
mod context;
mod error;
mod liquids;
mod names;
mod nouns;
mod plurals;

pub(super) use context::Parser;
pub(super) use error::{CommandError, ParseError};
pub(super) use names::{fits, fits_loosely};
