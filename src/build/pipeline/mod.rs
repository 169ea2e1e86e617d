//! The one build that every command runs, from level texts to an up-to-date site.

mod bookmarks;
mod build;
mod built;
mod checker;
mod compile;
mod explain;
mod inputs;
mod lint;
mod pictures;
mod rendering;
mod report;

pub(crate) use bookmarks::{Addresses, review_bookmarks};
pub(crate) use build::build;
pub(crate) use built::BuiltGame;
pub(crate) use checker::{Checked, Checker};
pub(crate) use compile::{compile, count_pages, read, read_sound, read_unexplored, recall};
pub use inputs::{BuildOptions, SiteFormat};
pub(crate) use inputs::{Inputs, Output};
pub(crate) use lint::{Surroundings, absolute_addresses};
pub(crate) use pictures::pictures;
pub use report::Report;
