//! A project on disk: its settings, its files, and the commands that act on it.

mod assets;
mod cache;
mod catalogue;
mod config;
mod files;
mod folder;
mod gather;
mod guard;
mod init;
mod levels;
mod loaded;
mod lock;
mod media;
mod memory;
mod settings;
mod sources;
mod story;
mod targets;
mod walk;

pub(crate) use cache::ProjectCache;
pub(crate) use files::{html_of, read_html, read_limited, read_prefix};
pub(crate) use folder::Cleaned;
pub use folder::Project;
pub(crate) use guard::{real_path, source_folder_of};
pub(crate) use init::init;
pub(crate) use loaded::{Content, Draft, LoadedProject, Prepared};
pub(crate) use sources::{Role, Sources};
pub(crate) use story::inputs_of_story;
pub(crate) use targets::{Address, Target};
pub(crate) use walk::{SourceFolder, has_extension};
