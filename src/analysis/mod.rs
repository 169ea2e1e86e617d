//! Turns the explored game into findings and routes. It knows nothing of pages or files.

mod causes;
mod check;
mod costs;
mod coverage;
mod criteria;
mod faults;
mod graph;
mod report;
mod route;
mod size;
mod unresolved;
mod usage;
mod winnability;

use std::sync::Arc;

use crate::explore::StateSpace;
use crate::front::Game;

pub(crate) use check::check;
pub(crate) use costs::{PageCost, property_costs};
pub(crate) use coverage::Coverage;
pub(crate) use criteria::{Allowance, Criteria, Ending, Named};
pub(crate) use faults::faults;
pub(crate) use graph::Graph;
pub(crate) use route::{Routes, route_to};
pub(crate) use size::too_many_pages;
pub(crate) use unresolved::{judge_unresolved, warn_of_unresolved};

/// A game with all that is known of its states.
#[derive(Clone)]
pub(crate) struct Explored {
    pub(crate) game: Arc<Game>,
    pub(crate) space: Arc<StateSpace>,
}
