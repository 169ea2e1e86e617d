//! The explored game to findings and routes. Knows nothing of pages or files.

mod advice;
mod causes;
mod check;
mod costs;
mod coverage;
mod criteria;
mod graph;
mod loose_ends;
mod mishaps;
mod route;
mod size;
mod usage;
mod winnability;

use std::sync::Arc;

use crate::explore::{Atlas, Reach, VertexPlay};
use crate::language::{Game, VertexId};

pub(crate) use check::check;
pub(crate) use costs::{PageCost, property_costs};
pub(crate) use coverage::Coverage;
pub(crate) use criteria::{Allowance, Criteria, Ending, Named};
pub(crate) use graph::Graph;
pub(crate) use loose_ends::judge_loose_ends;
pub(crate) use mishaps::{describe_fault, failed_sum, mishaps};
pub(crate) use route::{Routes, route_to};
pub(crate) use size::too_many_pages;

/// A game with all that is known of its states.
#[derive(Clone)]
pub(crate) struct Explored {
    pub(crate) game: Arc<Game>,
    pub(crate) atlas: Arc<Atlas>,
    pub(crate) reach: Arc<Reach>,
    pub(crate) plays: Arc<Vec<VertexPlay>>,
    /// For each vertex of the game: its position among the plays.
    positions: Arc<[Option<usize>]>,
}

impl Explored {
    pub(crate) fn new(
        game: Arc<Game>,
        atlas: Arc<Atlas>,
        reach: Arc<Reach>,
        plays: Arc<Vec<VertexPlay>>,
    ) -> Self {
        let mut positions = vec![None; game.ids().len()];
        plays.iter().enumerate().for_each(|(at, play)| positions[play.vertex.0] = Some(at));
        Self { game, atlas, reach, plays, positions: positions.into() }
    }

    /// `None` for a vertex that no play reaches.
    pub(crate) fn play(&self, vertex: VertexId) -> Option<&VertexPlay> {
        Some(&self.plays[self.position(vertex)?])
    }

    pub(crate) fn position(&self, vertex: VertexId) -> Option<usize> {
        self.positions[vertex.0]
    }
}
