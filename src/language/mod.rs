//! Forms to levels, and levels to a game. Knows nothing of states or HTML.
//!
//! A level has three parts that line up by position: its logic, its prose and its source map.
//! Logic holds neither words nor spans, so a reworded sentence or a new comment leaves it equal.

mod action;
mod game;
mod level;
mod logic;
mod lower;
mod name;
mod prose;

pub(crate) use game::{Game, LooseEnd, VertexId};
pub(crate) use level::Level;
pub(crate) use logic::{Condition, Direction, Effect, LevelLogic, ModifierId, Use, VertexLogic};
pub(crate) use name::{Property, VertexName};
pub(crate) use prose::{LinkText, VertexProse};
