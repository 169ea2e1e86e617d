//! The ways to search a game, behind the one set of questions that findings ask.

mod explicit;
mod recorded;
mod sampling;
mod search;
mod select;
mod shorten;
mod symbolic;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Coverage, Event};
use crate::model::program::{Expr, ModifierId, VertexId};
pub(crate) use explicit::{Explicit, PageCost, property_costs};
pub(crate) use recorded::{Answers, Outline, Recorded};
pub(crate) use search::{Extent, Search};
pub(crate) use select::{Limits, Need};

/// A step of a play: a vertex, and the link by which the player leaves its page.
pub(crate) type Move = (VertexId, ModifierId);

/// Gives the events that are in question at a vertex.
pub(crate) type Questions<'a> = &'a (dyn Fn(VertexId) -> Vec<Event> + Sync);

pub(crate) trait Engine {
    /// Says why the search is incomplete, if it is. Then all that it found is so, but more may be.
    fn cutoff(&self) -> Option<Cutoff>;

    fn happening(&self, questions: Questions<'_>) -> Coverage;

    /// Every link that is a [trap](Event::Trap) in some state.
    fn traps(&self) -> Result<BTreeSet<Move>, Cutoff>;

    /// A play to a state in which one of the events happens, and whether it is known to be a shortest one.
    fn route(&self, goals: &[(VertexId, Event)]) -> Option<(Vec<Move>, bool)>;

    /// How many of a play's moves are made while the game can still be won.
    fn hopeful_moves(&self, moves: &[Move]) -> usize;

    /// The values that an expression has in the states of a vertex.
    fn values(&self, vertex: VertexId, expr: &Expr) -> BTreeSet<i64>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum EngineKind {
    #[default]
    Auto,
    Explicit,
    Symbolic,
}

/// Why a search did not get to the end.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cutoff {
    pub(crate) obstacle: Obstacle,
    /// The numbers, items and properties that take the most values, the worst first.
    pub(crate) blame: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Obstacle {
    #[default]
    Time,
    Memory,
    /// The symbolic engine cannot list the seeds of a generated link or of a roll.
    Seeds,
}
