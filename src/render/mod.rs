//! Prose and a state to a name and bytes. Knows nothing of files or the cache.

mod blocks;
mod book;
mod collisions;
mod edition;
mod frame;
mod messages;
mod naming;
mod packing;
mod pages;
mod rebase;
mod scene;
mod shape;
mod states;

pub(crate) use blocks::{BLOCK_MAP_MARK, block_map_file, picture};
pub(crate) use book::{Book, Fingerprint, Sheet};
pub(crate) use edition::{Edition, Position};
pub(crate) use frame::{GENERATOR_TAG, INDEX_FILE, Look, Markup, Stylesheet, THEME, THEME_FILE};
pub(crate) use naming::Naming;
pub(crate) use packing::Packing;
pub(crate) use pages::Pages;
pub(crate) use shape::{Folder, Layout, PageName, Shape};
pub(crate) use states::LastWording;
