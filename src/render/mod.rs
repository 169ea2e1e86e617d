//! Prose and a state to a name and bytes. Knows nothing of files or the cache.

mod blocks;
mod built;
mod collisions;
mod frame;
mod messages;
mod naming;
mod packing;
mod page_set;
mod pages;
mod rebase;
mod scene;
mod shape;
mod states;

pub(crate) use blocks::{BLOCK_MAP_MARK, block_map_file, picture};
pub(crate) use built::{BuiltGame, Position};
pub(crate) use frame::{GENERATOR_TAG, INDEX_FILE, Markup, PageSettings, Stylesheet, THEME, THEME_FILE};
pub(crate) use naming::Naming;
pub(crate) use packing::Packing;
pub(crate) use page_set::{Fingerprint, PageGroup, PageSet};
pub(crate) use pages::Pages;
pub(crate) use shape::{Folder, Layout, PageName, Shape};
pub(crate) use states::LastWording;
