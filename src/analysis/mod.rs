//! The explored game to findings and routes. Knows nothing of HTML or files.

mod loose_ends;
mod route;
mod size;

use std::sync::Arc;

use crate::explore::{Atlas, Reach, VertexPlay};
use crate::language::Game;

pub(crate) use loose_ends::judge_loose_ends;
pub(crate) use route::route_to;
pub(crate) use size::too_many_pages;

/// A game with all that is known of its states.
#[derive(Clone)]
pub(crate) struct Explored {
    pub(crate) game: Arc<Game>,
    pub(crate) atlas: Arc<Atlas>,
    pub(crate) reach: Arc<Reach>,
    pub(crate) plays: Arc<[VertexPlay]>,
}
