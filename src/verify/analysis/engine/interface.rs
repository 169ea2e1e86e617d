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
    /// The outcome of each draw that the provers leave open, and that can change the play's course.
    pub(crate) draws: Vec<usize>,
    /// Whether the play is known to be a shortest one.
    pub(crate) is_shortest: bool,
}

/// Gives the events that are in question at a vertex.
pub(crate) type Questions<'a> = &'a (dyn Fn(VertexId) -> Vec<Event> + Sync);

/// The links that are a [trap](Event::Trap) in some state.
#[derive(Default)]
pub(crate) struct Traps {
    pub(crate) found: BTreeSet<Move>,
    /// The links that were neither shown to be traps nor cleared.
    pub(crate) undecided: BTreeSet<Move>,
}

/// The highest value that an expression was seen to have.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Highest {
    /// This is `None` if no state was found in which the expression has a value.
    pub(crate) value: Option<i64>,
    /// If this is false, some play may give a higher value.
    pub(crate) is_proved: bool,
}

impl Highest {
    pub(super) fn proved(value: Option<i64>) -> Self {
        Self {
            value,
            is_proved: true,
        }
    }
}

/// All that an engine says happens does happen in some play. All that it leaves out happens in no
/// play, unless it calls that undecided.
///
/// An expression that is put to an engine may read only variables that its logic reads at the same
/// vertexes, or later. Pruning forgets all others.
pub(crate) trait Engine {
    /// Says why a question has been left undecided, if any has so far.
    fn cutoff(&self) -> Option<Cutoff>;

    /// Finds which of the events in question happen in some reachable state of their vertex.
    fn coverage(&self, questions: Questions<'_>) -> Coverage;

    fn traps(&self) -> Traps;

    /// Finds a play to one of the goals.
    fn route(&self, goals: &[Goal]) -> Option<Witness>;

    /// Finds a play to a state of one of these vertexes in which a condition holds.
    fn route_where(&self, vertexes: &[VertexId], condition: &Expr) -> Option<Witness>;

    /// How many of a play's moves are made while the game can still be won. This is 0 if it is not
    /// known.
    fn winnable_prefix_len(&self, moves: &[Move]) -> usize;

    /// The highest value that an expression has in the reachable states of these vertexes.
    fn highest(&self, vertexes: &[VertexId], expr: &Expr) -> Highest;
}

/// Which engine to search with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum EngineKind {
    #[default]
    Auto,
    Explicit,
    Symbolic,
    Backward,
}

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Findings,
    /// The answers to some of the author's own questions.
    Answers,
    /// The search may stop once it has reached this vertex. Errors are sought only briefly.
    Route(VertexId),
    /// Counts of states if they are quick to find, with no variable set aside. A game with up to
    /// so many states gets the explicit engine, for its pages.
    Counts(u64),
    /// Only the size of a game that is known to have more than so many states, and only if that
    /// is quick to find.
    Size(u64),
}
