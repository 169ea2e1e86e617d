//! Gives each reached state a page name and the bytes of its page. It knows nothing of files or the
//! cache.

mod blocks;
mod collisions;
mod continuity;
mod frame;
mod group;
mod likeness;
mod lookup;
mod markup;
mod message_groups;
mod messages;
mod naming;
mod navigator;
mod packed_styles;
mod packing;
mod page_set;
mod rebase;
mod renderer;
mod settings;
mod shape;
mod story;
mod template;
mod transit;

pub(crate) use blocks::{BLOCK_MAP_MARK, block_map_file, figure_parts, picture};
pub(crate) use continuity::{Cause, Shift, shifted_addresses};
pub(crate) use frame::{GENERATOR_TAG, title_page};
pub(crate) use group::{GroupVersion, PageGroup};
pub(crate) use lookup::Position;
pub(crate) use markup::COMPASS;
pub(crate) use naming::Naming;
pub(crate) use packed_styles::PackedStyles;
pub(crate) use packing::Packing;
pub(crate) use page_set::{PageSet, Pages};
pub(crate) use renderer::Renderer;
pub(crate) use settings::{
    INDEX_FILE, Markup, Messages, NOT_FOUND_FILE, PageSettings, PlayerSettings, StoryLook,
    Stylesheet, THEME, THEME_FILE,
};
pub(crate) use shape::{Folder, Layout, PageName, Shape};
pub(crate) use story::UNSAFE_IN_URL;
