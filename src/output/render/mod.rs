//! Gives each reached state a page name and the bytes of its page. It knows nothing of files or the cache.

mod blocks;
mod collisions;
mod landing;
mod lookup;
mod markup;
mod message_groups;
mod messages;
mod naming;
mod packing;
mod page_set;
mod rebase;
mod renderer;
mod shape;
mod template;

pub(crate) use blocks::{BLOCK_MAP_MARK, block_map_file, figure_parts, picture};
pub(crate) use lookup::Position;
pub(crate) use markup::COMPASS;
pub(crate) use naming::Naming;
pub(crate) use packing::Packing;
pub(crate) use page_set::{GroupVersion, PageGroup, PageSet, Pages};
pub(crate) use renderer::Renderer;
pub(crate) use shape::{Folder, Layout, PageName, Shape};
pub(crate) use template::{
    GENERATOR_TAG, INDEX_FILE, Markup, Messages, NOT_FOUND_FILE, PageSettings, Stylesheet,
    THEME_FILE, title_page,
};
