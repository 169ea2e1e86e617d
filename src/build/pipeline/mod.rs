//! The one build that every command runs, from the text of a game to an up-to-date site.

mod bookmarks;
mod built;
mod check;
mod checker;
mod explain;
mod exploring;
mod forgotten;
mod inputs;
mod inquiry;
mod options;
mod pages;
mod pictures;
mod player;
mod question;
mod reading;
mod renamed;
mod rendering;
mod report;
mod run;
mod shifts;
mod updating;

pub(crate) use bookmarks::{AddressOutline, Addresses, PublishedSources, Review, review_bookmarks};
pub(crate) use built::BuiltGame;
pub(crate) use checker::Checker;
pub(crate) use exploring::{explore_for_export, recall};
pub(crate) use inputs::{Inputs, Output};
pub(crate) use inquiry::Checked;
pub use options::{BuildOptions, SiteFormat};
pub(crate) use pictures::companions;
pub(crate) use question::Question;
pub(crate) use reading::{Reading, read, read_for_player};
pub use report::Report;
pub(crate) use run::build;
