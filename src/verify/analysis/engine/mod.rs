//! The ways to search a game, behind the one set of questions that findings ask.

mod backward;
mod combined;
mod confirmed;
mod cutoff;
mod explicit;
mod forward;
mod interface;
mod outline;
mod problem;
mod recorded;
mod search;
mod select;
mod shape;
mod shorten;
mod symbolic;

pub(crate) use cutoff::{Cutoff, Obstacle};
pub(crate) use explicit::{Explicit, PageCost, property_costs};
pub(crate) use interface::{Engine, EngineKind, Highest, Need, Questions, Traps, Witness};
pub(crate) use outline::Outline;
pub(crate) use problem::Problem;
pub(crate) use recorded::{Answers, Recorded};
pub(crate) use search::{Extent, Search};
