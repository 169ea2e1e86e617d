//! Exports a game as a zip file, packed if a host would not take so many files, or exports one
//! block map.

mod archive;
mod block_map;
mod game;
mod limits;
mod pages;
mod summary;

pub(crate) use block_map::{ExportedMap, export_block_map};
pub(crate) use game::export;
pub(crate) use summary::Export;
