//! Turns what an [`Engine`] knows of a game's states into findings and routes. This module knows
//! nothing of pages or files, nor of the language in which the game was written.

mod allowances;
mod assertions;
mod causes;
mod check;
mod count;
mod coverage;
mod criteria;
mod engine;
mod event;
mod explored;
mod facts;
mod faults;
mod lines;
mod possible;
mod replay;
mod report;
mod size;
mod survey;
mod undecided;
mod unresolved;
mod usage;
mod values;
mod verdict;

pub(crate) use crate::front::Endings;
pub(crate) use assertions::check_assertions;
pub(crate) use check::{Depth, check, errors};
pub(crate) use count::Count;
pub(crate) use coverage::Coverage;
pub(crate) use criteria::{Allowance, Criteria, Ending, Limits, Renaming, SpannedName};
pub(crate) use engine::{
    Answers, Cutoff, Engine, EngineKind, Explicit, Extent, Highest, Need, Obstacle, Outline,
    PageCost, Problem, Recorded, Search, Traps, property_costs,
};
pub(crate) use event::{Event, Goal};
pub(crate) use explored::Explored;
pub(crate) use replay::{Replay, Replayer};
pub(crate) use report::{describe_numbers, not_proved};
pub(crate) use size::too_many_pages;
pub(crate) use unresolved::warn_of_unresolved;
pub(crate) use values::Extremes;
pub(crate) use verdict::{UndecidedLine, Verdict};
