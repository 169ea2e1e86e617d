//! Asks an engine for the coverage of a whole game, on which most findings rest.

use super::possible::possible_events;
use super::{Coverage, Engine};
use crate::front::Game;

impl Coverage {
    /// Asks the engine about every vertex, condition and link.
    pub(crate) fn new(game: &Game, engine: &dyn Engine) -> Self {
        engine.coverage(&|vertex| possible_events(game.logic(vertex)))
    }
}
