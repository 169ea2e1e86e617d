//! Goes from a page's name back to its state, and from a state to the nearest page.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::group::GroupKind;
use super::messages::MessagePages;
use super::naming::PageId;
use super::navigator::Landing;
use super::{PageGroup, PageName, PageSet, Pages};
use crate::model::program::{VertexId, VertexName};

/// How many characters of two messages are compared, to tell whether one is the other reworded.
const MAX_COMPARED_CHARS: usize = 400;

/// Where a player is, in terms that outlast an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) vertex: VertexName,
    /// The properties held, and the numbers with their values.
    pub(crate) held: BTreeSet<String>,
    /// The message that the player is reading on the way there.
    pub(crate) message: Option<String>,
}

/// A state with its variables in words, as a [`Position`] has them.
struct SpeltState {
    id: PageId,
    held: BTreeSet<String>,
}

struct NamedMessage {
    name: PageName,
    /// The state that the message leads to.
    onward: PageId,
    text: String,
}

impl<'a> PageSet<'a> {
    /// Names give nothing away, so this tries every page. A million take a tenth of a second.
    pub(crate) fn identify(&self, name: PageName) -> Option<Position> {
        let landing = self
            .groups
            .par_iter()
            .find_map_any(|group| self.find_in_group(group, name))?;
        let state = self
            .states(landing.vertex)?
            .find(|state| state.id == landing.state)?;
        let words: Option<String> = landing.message.map(|told| told.html.into());
        Some(Position {
            vertex: self.navigator.program.logic[landing.vertex].name.clone(),
            held: state.held,
            message: words.filter(|html| !html.is_empty()),
        })
    }

    /// The page of `wanted`'s vertex that differs in the fewest variables, if a player can get to
    /// that vertex.
    pub(crate) fn nearest(&self, wanted: &Position) -> Option<(PageName, Position)> {
        let vertex = self.nearest_instance(&wanted.vertex)?;
        let state = self
            .states(vertex)?
            .min_by_key(|state| state.held.symmetric_difference(&wanted.held).count())?;
        let mut position = Position {
            vertex: self.navigator.program.logic[vertex].name.clone(),
            held: state.held,
            message: None,
        };
        if let Some(old_text) = &wanted.message
            && let Some(message) = self.most_similar_message(vertex, state.id, old_text)
        {
            position.message = Some(message.text);
            return Some((message.name, position));
        }
        Some((self.navigator.naming.name(state.id), position))
    }

    /// The page for a state from which nothing is pruned. `live` has the part of that state which
    /// its page must hold.
    pub(crate) fn page_for(&self, whole: &Position, live: &BTreeSet<String>) -> Option<PageName> {
        let vertex = self.navigator.program.logic.id(&whole.vertex)?;
        let fitting_sizes: BTreeMap<PageId, usize> = self
            .states(vertex)?
            .filter(|state| live.is_subset(&state.held) && state.held.is_subset(&whole.held))
            .map(|state| (state.id, state.held.len()))
            .collect();
        if let Some(text) = &whole.message {
            for message in self.messages_to(vertex) {
                if message.text == *text && fitting_sizes.contains_key(&message.onward) {
                    return Some(message.name);
                }
            }
        }
        let (&fullest, _) = fitting_sizes.iter().max_by_key(|&(_, size)| size)?;
        Some(self.navigator.naming.name(fullest))
    }

    /// The state and the message of the page with this name, if that page is in `group`.
    fn find_in_group(&self, group: &PageGroup<'a>, name: PageName) -> Option<Landing<'a>> {
        let pages = self.open(group);
        let index = (0..pages.len()).find(|&index| self.name(&pages, index) == name)?;
        Some(match pages {
            Pages::States(vertex) => Landing {
                vertex: vertex.id,
                state: self.navigator.state_ids(vertex)[index],
                message: None,
            },
            Pages::Messages(messages) => Landing {
                vertex: messages.target,
                state: messages.onward(index),
                message: Some(messages.told(index).clone()),
            },
        })
    }

    /// The vertex with this name if it has pages, or else another instance of the same written
    /// vertex.
    fn nearest_instance(&self, name: &VertexName) -> Option<VertexId> {
        let logic = &self.navigator.program.logic;
        let vertexes = self.navigator.space.vertexes();
        vertexes
            .filter(|vertex| !vertex.is_transient())
            .map(|vertex| vertex.id)
            .filter(|&id| logic[id].name.as_written() == name.as_written())
            .min_by_key(|&id| logic[id].name != *name)
    }

    fn states(&self, vertex: VertexId) -> Option<impl Iterator<Item = SpeltState>> {
        let vertex = self.navigator.space.vertex(vertex)?;
        let ids = self.navigator.state_ids(vertex).iter();
        let rows = vertex.states().rows();
        Some(ids.zip(rows).map(move |(&id, row)| SpeltState {
            id,
            held: vertex.code.layout().read(row).words().collect(),
        }))
    }

    /// Of the messages on the way to `state`, the one that reads most like `old_text`.
    fn most_similar_message(
        &self,
        vertex: VertexId,
        state: PageId,
        old_text: &str,
    ) -> Option<NamedMessage> {
        let start_of = |text: &str| text.chars().take(MAX_COMPARED_CHARS).collect::<String>();
        let old_start = start_of(old_text);
        self.messages_to(vertex)
            .filter(|message| message.onward == state)
            .min_by_key(|message| strsim::levenshtein(&start_of(&message.text), &old_start))
    }

    /// Each page of a message on the way to a vertex.
    fn messages_to(&self, vertex: VertexId) -> impl Iterator<Item = NamedMessage> {
        let naming = &self.navigator.naming;
        let message_groups = self
            .groups
            .iter()
            .filter_map(move |group| match &group.kind {
                GroupKind::Messages { target, sources } if *target == vertex => {
                    Some(MessagePages::new(&self.navigator, vertex, sources))
                }
                _ => None,
            });
        message_groups.flat_map(move |messages| {
            (0..messages.len()).map(move |index| NamedMessage {
                name: naming.name(messages.id(naming, index)),
                onward: messages.onward(index),
                text: messages.told(index).html.to_string(),
            })
        })
    }
}
