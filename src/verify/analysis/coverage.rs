//! Records which events happen in at least one reachable state of each vertex.

use serde::{Deserialize, Serialize};

use super::{Event, Goal};
use crate::model::program::{ModifierId, VertexId};

/// An engine's answer about some events. An event that was not asked about is never in it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Coverage {
    /// The events that happen at each vertex, sorted and without repeats.
    by_vertex: Vec<Vec<Event>>,
    /// The events that were neither seen nor ruled out, sorted.
    undecided: Vec<Goal>,
}

/// Collects one list of events for each vertex, in the order of the vertexes' ids.
impl FromIterator<Vec<Event>> for Coverage {
    fn from_iter<I: IntoIterator<Item = Vec<Event>>>(lists: I) -> Self {
        let mut by_vertex: Vec<Vec<Event>> = lists.into_iter().collect();
        for events in &mut by_vertex {
            events.sort_unstable();
            events.dedup();
        }
        Self {
            by_vertex,
            undecided: Vec::new(),
        }
    }
}

impl Coverage {
    pub(super) fn with_undecided(mut self, mut undecided: Vec<Goal>) -> Self {
        undecided.sort_unstable();
        undecided.dedup();
        self.undecided = undecided;
        self
    }

    /// Adds the events that happen in another answer about the same game.
    pub(super) fn with_events_of(self, other: &Self) -> Self {
        let lists = self.by_vertex.iter().zip(&other.by_vertex);
        let both: Self = lists.map(|(own, more)| [&own[..], more].concat()).collect();
        both.with_undecided(self.undecided)
    }

    pub(super) fn undecided(&self) -> &[Goal] {
        &self.undecided
    }

    pub(super) fn is_undecided(&self, vertex: VertexId, event: Event) -> bool {
        let goal = Goal::new(vertex, event);
        self.undecided.binary_search(&goal).is_ok()
    }

    /// The coverage if players could see all the text about which the engine is undecided. Text
    /// that even this lacks is proved to be unseen.
    pub(crate) fn optimistic(&self) -> Self {
        let mut by_vertex = self.by_vertex.clone();
        for &Goal { vertex, event } in &self.undecided {
            if matches!(
                event,
                Event::Arrival | Event::Applies(_) | Event::Offered(_)
            ) {
                by_vertex[vertex.0].push(event);
            }
        }
        by_vertex.into_iter().collect()
    }

    /// The events that happen at a vertex, sorted.
    pub(super) fn events_at(&self, vertex: VertexId) -> &[Event] {
        match self.by_vertex.get(vertex.0) {
            Some(events) => events,
            None => &[],
        }
    }

    pub(crate) fn has(&self, vertex: VertexId, event: Event) -> bool {
        self.events_at(vertex).binary_search(&event).is_ok()
    }

    /// Whether some play arrives at this vertex.
    pub(crate) fn reaches(&self, vertex: VertexId) -> bool {
        self.has(vertex, Event::Arrival)
    }

    /// Whether this modifier's condition holds for some player.
    pub(super) fn applies(&self, vertex: VertexId, modifier: ModifierId) -> bool {
        self.has(vertex, Event::Applies(modifier))
    }

    /// Whether some player is offered this link.
    pub(crate) fn offers(&self, vertex: VertexId, link: ModifierId) -> bool {
        // `Offered` is asked only about links that another link can hide. A link that is never
        // hidden is offered whenever its condition holds.
        if self.has(vertex, Event::Hidden(link)) {
            self.has(vertex, Event::Offered(link))
        } else {
            self.applies(vertex, link)
        }
    }
}
