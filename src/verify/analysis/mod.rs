//! Turns what an [`Engine`] knows of a game's states into findings and routes. It knows nothing of pages or files.

mod causes;
mod check;
mod count;
mod coverage;
mod criteria;
mod engine;
mod event;
mod faults;
mod lines;
mod replay;
mod report;
mod size;
mod unresolved;
mod usage;

use std::sync::Arc;

use crate::front::Game;
use crate::verify::explore::StateSpace;

pub(crate) use crate::front::Endings;
pub(crate) use check::{Depth, Verdict, check, errors};
pub(crate) use count::Count;
pub(crate) use coverage::Coverage;
pub(crate) use criteria::{Allowance, Criteria, Ending, Named};
pub(crate) use engine::{
    Answers, Cutoff, Engine, EngineKind, Explicit, Extent, Limits, Move, Need, Obstacle, Outline,
    PageCost, Recorded, Search, property_costs,
};
pub(crate) use event::Event;
pub(crate) use replay::{Replay, Replayer};
pub(crate) use report::not_proved;
pub(crate) use size::too_many_pages;
pub(crate) use unresolved::warn_of_unresolved;

/// A game with the list of all its states.
#[derive(Clone)]
pub(crate) struct Explored {
    pub(crate) game: Arc<Game>,
    pub(crate) space: Arc<StateSpace>,
}
