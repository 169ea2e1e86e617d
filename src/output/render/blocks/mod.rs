//! Block maps as pictures, as figures on pages, and as files for game engines.

mod binary;
mod figure;
mod picture;
mod projection;

pub(crate) use binary::{BLOCK_MAP_MARK, block_map_file};
pub(crate) use figure::figure_parts;
pub(crate) use picture::picture;
