//! Finds every state that a player can reach, by stepping the machine. It knows nothing of prose or
//! spans.
//!
//! The unit of work is a [`Task`]: one level with all the states in which players enter it. Its
//! result, an [`Exploration`], names its variables and vertexes, so it means the same in any build
//! and can be kept. Only during a search is a state a row of bits.

mod component;
mod crossings;
mod exploration;
mod explorer;
mod explosion;
mod forgotten;
mod level;
mod liveness;
mod notes;
mod row_set;
mod schedule;
mod search;
mod slice;
mod space;
mod state_set;
mod task;
mod watch;

pub(crate) use component::{SolvedLevel, explore_together, is_settled};
pub(crate) use crossings::Crossings;
pub(crate) use exploration::{Change, Exploration, TaskKey};
pub(crate) use explorer::Explorer;
pub(crate) use explosion::Explosion;
pub(crate) use forgotten::{Forgotten, Remembered};
pub(crate) use liveness::{Liveness, Pruning};
pub(crate) use notes::Notes;
pub(crate) use row_set::RowSet;
pub(crate) use schedule::{Component, Frontier, waves};
pub(crate) use search::StateCounter;
pub(crate) use slice::slice;
pub(crate) use space::{ExploredLevel, Reached, StateSpace};
pub(crate) use task::Task;
pub(crate) use watch::watching;
