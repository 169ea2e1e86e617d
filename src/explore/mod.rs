//! Logic and entry states to reached states and exits. Knows nothing of prose, spans or files.
//!
//! Results name their properties and numbers, so that they mean the same wherever they are used. Only while
//! searching is a state a row of words, laid out by an [`StateLayout`].

mod atlas;
mod census;
mod crossings;
mod explosion;
mod guard;
mod layout;
mod liveness;
mod moves;
mod play;
mod predicate;
mod reach;
mod risk;
mod row;
mod row_set;
mod rules;
mod search;
mod state_set;
mod task;
mod unit;

pub(crate) use atlas::{Atlas, Component, Pruning};
use census::Census;
pub(crate) use crossings::Crossings;
pub(crate) use explosion::Explosion;
pub(crate) use guard::Guard;
pub(crate) use layout::{Reading, StateLayout};
pub(crate) use moves::Link;
pub(crate) use play::VertexPlay;
pub(crate) use reach::Reach;
pub(crate) use risk::{FaultSite, RuntimeFault};
pub(crate) use row::{Row, Translation, without_each};
pub(crate) use row_set::RowSet;
use rules::{PlaceId, Rules};
pub(crate) use search::StateCounter;
pub(crate) use state_set::{StateSet, Unpacked};
pub(crate) use task::{Change, Exploration, Task, TaskKey};
pub(crate) use unit::{Frontier, explore_together, is_settled};
