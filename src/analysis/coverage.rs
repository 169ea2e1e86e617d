//! What happens in at least one state of a vertex, and what never does.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Explored;
use crate::explore::VertexPlay;
use crate::language::{Direction, ModifierId, VertexId, VertexLogic};

/// Something that is so, or not, in each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Event {
    /// So in every state.
    Arrival,
    /// The modifier's condition holds.
    Applies(ModifierId),
    /// Its link is on the page.
    Offered(ModifierId),
    /// Its condition holds, but a later link has its place in the compass.
    Hidden(ModifierId),
    NoLink,
}

impl Event {
    pub(super) fn happens(self, play: &VertexPlay, row: &[u64]) -> bool {
        let shown = || play.shown(row);
        let is_shown = |modifier: ModifierId| shown().any(|link| link.modifier == modifier);
        match self {
            Self::Arrival => true,
            Self::Applies(modifier) => play.applies(modifier, row),
            Self::Offered(modifier) => play.applies(modifier, row) && is_shown(modifier),
            Self::Hidden(modifier) => play.applies(modifier, row) && !is_shown(modifier),
            Self::NoLink => shown().next().is_none(),
        }
    }

    /// Those of `open` that happen in some state. Stops looking once all have.
    pub(super) fn witnessed(play: &VertexPlay, mut open: Vec<Self>) -> BTreeSet<Self> {
        let mut seen = BTreeSet::new();
        for row in play.states().unpack(play.layout()).rows() {
            seen.extend(open.extract_if(.., |event| event.happens(play, &row)));
            if open.is_empty() {
                break;
            }
        }
        seen
    }
}

/// The events that happen at each vertex.
pub(crate) struct Coverage(Vec<BTreeSet<Event>>);

impl Coverage {
    pub(crate) fn new(explored: &Explored) -> Self {
        let cover = |vertex: VertexId| {
            Some(Event::witnessed(explored.play(vertex)?, possible_events(explored.game.logic(vertex))))
        };
        let vertexes: Vec<VertexId> = explored.game.ids().collect();
        Self(vertexes.into_par_iter().map(|vertex| cover(vertex).unwrap_or_default()).collect())
    }

    pub(super) fn has(&self, vertex: VertexId, event: Event) -> bool {
        self.0[vertex.0].contains(&event)
    }

    /// Whether some player is offered this link.
    pub(crate) fn is_followed(&self, vertex: VertexId, link: ModifierId) -> bool {
        let is_contested = self.has(vertex, Event::Hidden(link));
        self.has(vertex, if is_contested { Event::Offered(link) } else { Event::Applies(link) })
    }
}

/// Leaves out what the text alone rules out, so that most vertexes need only a few states read.
fn possible_events(logic: &VertexLogic) -> Vec<Event> {
    let mut events = vec![Event::Arrival];
    events.extend((0..logic.modifiers.len()).map(|at| Event::Applies(ModifierId(at))));
    let mut earlier = [None; Direction::COUNT];
    for (modifier, link) in logic.links() {
        if let Some(rival) = link.direction.and_then(|way| earlier[way as usize].replace(modifier)) {
            events.extend([Event::Hidden(rival), Event::Offered(rival)]);
        }
    }
    if logic.links().all(|(modifier, _)| !logic.modifiers[modifier.0].guard.is_empty()) {
        events.push(Event::NoLink);
    }
    events
}
