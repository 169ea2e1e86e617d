//! Forms to levels, and levels to a game. Knows nothing of how states are stored, or of pages.
//!
//! Each file is read to a [`ParsedFile`]. What the parsed files declare makes the [`SymbolTable`], and with that
//! `lower` turns each parsed file into a [`Level`], in which every form has become plain modifiers.
//!
//! A level has three parts that line up by position: its logic, its prose and its source map.
//! Logic holds neither words nor spans, so a reworded sentence or a new comment leaves it equal.

mod action;
mod algebra;
pub(crate) mod blocks;
mod copies;
mod directory;
mod expr;
mod file;
mod game;
mod generator;
mod keys;
mod level;
mod logic;
mod lower;
mod name;
mod number;
mod prose;
mod symbols;
pub(crate) mod world;

pub(crate) use action::Action;
pub(crate) use directory::{Directory, LevelId, VertexId};
pub(crate) use expr::{Expr, Fault, Operator, Outcome, State};
pub(crate) use file::ParsedFile;
pub(crate) use game::{Game, UnresolvedName};
pub(crate) use generator::Fragment;
pub(crate) use level::{Authorship, Level, Use};
pub(crate) use logic::{
    Condition, Direction, Effect, LevelLogic, ModifierId, ModifierLogic, Target, VertexLogic,
};
pub(crate) use name::{Name, VertexName};
pub(crate) use number::Number;
pub(crate) use prose::{
    Content, Entry, LinkText, Message, ModifierProse, Piece, Placement, Spacing, VertexProse,
};
pub(crate) use symbols::SymbolTable;
