//! The front ends, which turn level files into a program and a map back to their source.
//!
//! `core` has the forms that every game uses. `generated`, `world` and `blocks` each add theirs to it, and
//! know nothing of each other. The files beside this one drive them. Each file is parsed, and what the
//! files declare makes the [`SymbolTable`]. With that, each file is lowered to a [`Level`] by itself, and
//! the levels are linked into a [`Game`], for which `flow` resolves their calls. `ink` makes levels of its own from a story.

pub(crate) mod blocks;
mod copies;
mod core;
mod faults;
mod file;
mod flow;
mod game;
mod generated;
pub(crate) mod ink;
mod instances;
mod level;
mod link;
mod link_names;
mod markup;
mod readable;
mod symbols;
pub(crate) mod world;

pub(crate) use self::core::{Action, Authorship, Counters, Use};
pub(crate) use faults::{Arrival, describe_fault};
pub(crate) use file::{Interface, ParsedFile};
pub(crate) use flow::{LinkedLogic, UnlinkedLogic};
pub(crate) use game::{Game, UnresolvedName};
pub(crate) use level::Level;
pub(crate) use link_names::link_names;
pub(crate) use markup::{Markup, MarkupReader, Remark};
pub(crate) use symbols::SymbolTable;
