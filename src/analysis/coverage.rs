//! What happens in at least one state of a vertex, and what never does.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Explored;
use crate::explore::Reached;
use crate::program::{Direction, ModifierId, VertexId, VertexLogic};

/// Something that is so, or not, in each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Event {
    /// The player is at the vertex, as in every one of its states.
    Arrival,
    /// The modifier's condition holds.
    Applies(ModifierId),
    /// The modifier's link is on the page.
    Offered(ModifierId),
    /// The modifier's condition holds, but a later link has its place in the compass.
    Hidden(ModifierId),
    NoLink,
}

impl Event {
    pub(super) fn happens(self, vertex: Reached<'_>, row: &[u64]) -> bool {
        let code = vertex.code;
        let is_shown = |modifier: ModifierId| code.links(row).iter().any(|link| link.modifier == modifier);
        match self {
            Self::Arrival => true,
            Self::Applies(modifier) => code.applies(modifier, row),
            Self::Offered(modifier) => code.applies(modifier, row) && is_shown(modifier),
            Self::Hidden(modifier) => code.applies(modifier, row) && !is_shown(modifier),
            Self::NoLink => code.links(row).is_empty(),
        }
    }

    /// Finds the events of `open` that happen in some state. It stops looking once all have.
    pub(super) fn witnessed(vertex: Reached<'_>, mut open: Vec<Self>) -> BTreeSet<Self> {
        let mut seen = BTreeSet::new();
        for row in vertex.states().rows() {
            seen.extend(open.extract_if(.., |event| event.happens(vertex, row)));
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
            let reached = explored.space.vertex(vertex)?;
            Some(Event::witnessed(reached, possible_events(explored.game.logic(vertex))))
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
    events.extend(logic.modifiers().map(|(modifier, _)| Event::Applies(modifier)));
    let mut earlier = [None; Direction::COUNT];
    for (modifier, link, _) in logic.links() {
        if let Some(rival) = link.direction.and_then(|way| earlier[way as usize].replace(modifier)) {
            events.extend([Event::Hidden(rival), Event::Offered(rival)]);
        }
    }
    if logic.links().all(|(modifier, ..)| !logic[modifier].guard.is_empty()) {
        events.push(Event::NoLink);
    }
    events
}
