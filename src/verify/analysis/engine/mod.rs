//! The ways to search a game, behind the one set of questions that findings ask.

mod cutoff;
mod explicit;
mod interface;
mod outline;
mod recorded;
mod sampling;
mod search;
mod select;
mod shorten;
mod symbolic;

pub(crate) use cutoff::{Cutoff, Obstacle};
pub(crate) use explicit::{Explicit, PageCost, property_costs};
pub(crate) use interface::{Engine, EngineKind, Questions, Witness};
pub(crate) use outline::Outline;
pub(crate) use recorded::{Answers, Recorded};
pub(crate) use search::{Extent, Search};
pub(crate) use select::Need;
