//! Forms to levels, and levels to a game. Knows nothing of how states are stored, or of pages.
//!
//! Each file is read to a [`Draft`]. What the drafts declare makes the [`Glossary`], and with that
//! `lower` turns each draft into a [`Level`], in which every form has become plain modifiers.
//!
//! A level has three parts that line up by position: its logic, its prose and its source map.
//! Logic holds neither words nor spans, so a reworded sentence or a new comment leaves it equal.

mod action;
mod algebra;
pub(crate) mod blocks;
mod copies;
mod directory;
mod draft;
mod formula;
mod game;
mod generator;
mod glossary;
mod keys;
mod level;
mod logic;
mod lower;
mod name;
mod number;
mod prose;
pub(crate) mod world;

pub(crate) use action::Action;
pub(crate) use directory::{Directory, LevelId, VertexId};
pub(crate) use draft::Draft;
pub(crate) use formula::{Fault, Formula, Operator, Outcome, State};
pub(crate) use game::{Game, LooseEnd};
pub(crate) use generator::Fragment;
pub(crate) use glossary::Glossary;
pub(crate) use level::{Authorship, Level, Use};
pub(crate) use logic::{
    Condition, Direction, Effect, LevelLogic, ModifierId, ModifierLogic, Target, VertexLogic,
};
pub(crate) use name::{Property, VertexName};
pub(crate) use number::Number;
pub(crate) use prose::{
    Content, Entry, LinkText, Message, ModifierProse, Piece, Placement, Spacing, VertexProse,
};
