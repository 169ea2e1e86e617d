//! Finds every state that a player can reach, by stepping the machine. It knows nothing of prose or spans.
//!
//! Results name their variables and vertexes, so they mean the same in any build. Only during a search
//! is a state a row of bits.

mod component;
mod crossings;
mod explosion;
mod forgotten;
mod level;
mod liveness;
mod row_set;
mod schedule;
mod search;
mod slice;
mod space;
mod state_set;
mod task;
mod whole;

pub(crate) use component::{explore_together, is_settled};
pub(crate) use crossings::Crossings;
pub(crate) use explosion::Explosion;
pub(crate) use forgotten::Forgotten;
pub(crate) use liveness::{Liveness, Pruning};
pub(crate) use row_set::RowSet;
pub(crate) use schedule::{Component, Frontier, waves};
pub(crate) use search::StateCounter;
pub(crate) use slice::slice;
pub(crate) use space::{ExploredLevel, Reached, StateSpace};
use state_set::StateSet;
pub(crate) use task::{Change, Exploration, Task, TaskKey};
pub(crate) use whole::explore_whole;
