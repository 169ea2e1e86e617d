//! The result of exploring a game to the end, from which pages are rendered and the explicit engine
//! answers.

use std::sync::Arc;

use crate::front::Game;
use crate::verify::explore::StateSpace;

/// A game with the list of all its states.
#[derive(Clone)]
pub(crate) struct Explored {
    pub(crate) game: Arc<Game>,
    pub(crate) space: Arc<StateSpace>,
}
