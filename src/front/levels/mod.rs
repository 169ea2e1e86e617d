//! The front end for level files.
//!
//! `core` has the forms that every game uses. `generated`, `world` and `blocks` each add theirs to
//! it, and know nothing of each other. Each file is parsed, and what the files declare makes the
//! [`SymbolTable`]. With that, each file is lowered to a [`Level`] by itself. `flow` then resolves
//! the calls between levels.

pub(crate) mod blocks;
mod completion;
pub(in crate::front) mod core;
mod file;
pub(in crate::front) mod flow;
pub(in crate::front) mod generated;
pub(in crate::front) mod language;
mod level;
mod markup;
mod misplaced;
mod symbols;
mod unseen;
pub(crate) mod world;

pub(in crate::front) use completion::LevelNames;
pub(in crate::front) use file::ForeignFile;
pub(crate) use file::{Interface, ParsedFile};
pub(crate) use language::LevelLanguage;
pub(crate) use level::Level;
pub(crate) use markup::{Markup, MarkupReader, Remark};
pub(crate) use symbols::SymbolTable;
pub(crate) use unseen::unseen_forms;
