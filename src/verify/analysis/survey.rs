//! Asks an engine for the coverage of a whole game, on which most findings rest.

use super::{Coverage, Engine, Event};
use crate::front::Game;
use crate::model::program::{Direction, VertexLogic};

impl Coverage {
    /// Asks the engine about every vertex, condition and link.
    pub(crate) fn new(game: &Game, engine: &dyn Engine) -> Self {
        engine.coverage(&|vertex| possible_events(game.logic(vertex)))
    }
}

/// Lists the events that a vertex's logic does not rule out by itself.
///
/// An engine stops reading a vertex's states once it has seen every event in question. Leaving out
/// the impossible events therefore lets it read only a few states of most vertexes.
fn possible_events(logic: &VertexLogic) -> Vec<Event> {
    let mut events = vec![Event::Arrival];
    for (modifier, _) in logic.modifiers() {
        events.push(Event::Applies(modifier));
    }

    // A link can be hidden only by a later link in the same direction.
    let mut last_by_direction = [None; Direction::COUNT];
    for (modifier, link, _) in logic.links() {
        let Some(direction) = link.direction else {
            continue;
        };
        if let Some(earlier) = last_by_direction[direction as usize].replace(modifier) {
            events.push(Event::Hidden(earlier));
            events.push(Event::Offered(earlier));
        }
    }

    let has_unconditional_link = logic
        .links()
        .any(|(modifier, ..)| logic[modifier].guard.is_empty());
    if !has_unconditional_link {
        events.push(Event::NoLink);
    }
    events
}
