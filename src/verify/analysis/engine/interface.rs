//! The questions that every engine answers about the states of a game.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Cutoff;
use crate::model::machine::Move;
use crate::model::program::{Expr, VertexId};
use crate::verify::analysis::{Coverage, Event, Goal};

/// A play from the start of the game to a [`Goal`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Witness {
    pub(crate) moves: Vec<Move>,
    /// Whether the play is known to be a shortest one.
    pub(crate) is_shortest: bool,
}

/// Gives the events that are in question at a vertex.
pub(crate) type Questions<'a> = &'a (dyn Fn(VertexId) -> Vec<Event> + Sync);

pub(crate) trait Engine {
    /// Says why the search is incomplete, if it is. All that an incomplete search reports does
    /// happen in some play, but other things may happen too.
    fn cutoff(&self) -> Option<Cutoff>;

    /// Finds which of the events in question happen in some reachable state of their vertex.
    fn coverage(&self, questions: Questions<'_>) -> Coverage;

    /// Every link that is a [trap](Event::Trap) in some state.
    fn traps(&self) -> Result<BTreeSet<Move>, Cutoff>;

    /// Finds a play to one of the goals.
    fn route(&self, goals: &[Goal]) -> Option<Witness>;

    /// How many of a play's moves are made while the game can still be won.
    fn winnable_prefix_len(&self, moves: &[Move]) -> usize;

    /// The values that an expression has in the reachable states of a vertex.
    fn values(&self, vertex: VertexId, expr: &Expr) -> BTreeSet<i64>;
}

/// Which engine to search with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum EngineKind {
    #[default]
    Auto,
    Explicit,
    Symbolic,
}
