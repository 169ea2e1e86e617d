//! What happens in at least one state of each vertex.

use serde::{Deserialize, Serialize};

use super::{Engine, Event};
use crate::front::Game;
use crate::model::program::{Direction, ModifierId, VertexId, VertexLogic};

/// Each vertex has the events that were asked about and happen there, in order.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Coverage(pub(super) Vec<Vec<Event>>);

impl FromIterator<Vec<Event>> for Coverage {
    fn from_iter<I: IntoIterator<Item = Vec<Event>>>(vertexes: I) -> Self {
        let sorted = |mut events: Vec<Event>| {
            events.sort_unstable();
            events.dedup();
            events
        };
        Self(vertexes.into_iter().map(sorted).collect())
    }
}

impl Coverage {
    /// Asks about every vertex, condition and link.
    pub(crate) fn new(game: &Game, engine: &dyn Engine) -> Self {
        engine.happening(&|vertex| possible_events(game.logic(vertex)))
    }

    pub(crate) fn has(&self, vertex: VertexId, event: Event) -> bool {
        self.0
            .get(vertex.0)
            .is_some_and(|events| events.binary_search(&event).is_ok())
    }

    /// Whether some player is offered this link.
    pub(crate) fn is_followed(&self, vertex: VertexId, link: ModifierId) -> bool {
        let is_contested = self.has(vertex, Event::Hidden(link));
        self.has(
            vertex,
            if is_contested {
                Event::Offered(link)
            } else {
                Event::Applies(link)
            },
        )
    }
}

/// Leaves out what the text alone rules out, so that most vertexes need only a few states read.
fn possible_events(logic: &VertexLogic) -> Vec<Event> {
    let mut events = vec![Event::Arrival];
    events.extend(
        logic
            .modifiers()
            .map(|(modifier, _)| Event::Applies(modifier)),
    );
    let mut earlier = [None; Direction::COUNT];
    for (modifier, link, _) in logic.links() {
        if let Some(rival) = link
            .direction
            .and_then(|way| earlier[way as usize].replace(modifier))
        {
            events.extend([Event::Hidden(rival), Event::Offered(rival)]);
        }
    }
    if logic
        .links()
        .all(|(modifier, ..)| !logic[modifier].guard.is_empty())
    {
        events.push(Event::NoLink);
    }
    events
}
