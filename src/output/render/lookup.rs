//! Goes from a page's name back to its state, and from a state to the nearest page.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::naming::PageId;
use super::page_set::GroupKind;
use super::{PageName, PageSet, Pages};
use crate::model::program::{VertexId, VertexName};

/// How many characters of two messages are compared to tell whether one is the other, reworded.
const COMPARED_TEXT: usize = 400;

/// Where a player is, in terms that outlast an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) vertex: VertexName,
    /// The properties held, and the numbers with their values.
    pub(crate) held: BTreeSet<String>,
    /// The message that the player is reading on the way there.
    pub(crate) message: Option<String>,
}

impl PageSet<'_> {
    /// Names give nothing away, so this tries every page. A million take a tenth of a second.
    pub(crate) fn identify(&self, name: PageName) -> Option<Position> {
        let (vertex, state, message) = self.groups.par_iter().find_map_any(|group| {
            let pages = self.open(group);
            let index = (0..pages.len()).find(|&index| self.name(&pages, index) == name)?;
            match (&group.kind, &pages) {
                (GroupKind::States(vertex), _) => {
                    Some((vertex.id, self.state_ids(*vertex)[index], None))
                }
                (GroupKind::Messages(target, _), Pages::Messages(all)) => {
                    Some((*target, all.get(index).1, Some(all.get(index).0.to_owned())))
                }
                (GroupKind::Messages(..), Pages::States(_)) => None,
            }
        })?;
        let (_, held) = self.states(vertex)?.find(|(id, _)| *id == state)?;
        Some(Position {
            vertex: self.program.logic[vertex].name.clone(),
            held,
            message,
        })
    }

    /// The page of `wanted`'s vertex that differs in the fewest variables, if a player can get there.
    pub(crate) fn nearest(&self, wanted: &Position) -> Option<(PageName, Position)> {
        let logic = &self.program.logic;
        let pages = self
            .space
            .vertexes()
            .filter(|vertex| !vertex.is_transient())
            .map(|vertex| vertex.id);
        let copies = pages.filter(|&id| logic[id].name.as_written() == wanted.vertex.as_written());
        let vertex = copies.min_by_key(|&id| logic[id].name != wanted.vertex)?;
        let (state, held) = self
            .states(vertex)?
            .min_by_key(|(_, held)| held.symmetric_difference(&wanted.held).count())?;
        let message = wanted
            .message
            .as_deref()
            .and_then(|old| self.likest_message(vertex, state, old));
        let (name, message) = message.map_or((self.naming.name(state), None), |(name, text)| {
            (name, Some(text))
        });
        Some((
            name,
            Position {
                vertex: logic[vertex].name.clone(),
                held,
                message,
            },
        ))
    }

    /// The page for a state that nothing is pruned from. `live` has the part of it that every such page must hold.
    pub(crate) fn page_for(&self, whole: &Position, live: &BTreeSet<String>) -> Option<PageName> {
        let vertex = self.program.logic.id(&whole.vertex)?;
        let fits = |(_, held): &(PageId, BTreeSet<String>)| {
            live.is_subset(held) && held.is_subset(&whole.held)
        };
        let states = BTreeMap::from_iter(
            self.states(vertex)?
                .filter(fits)
                .map(|(id, held)| (id, held.len())),
        );
        let told = whole.message.as_ref().and_then(|wanted| {
            self.messages_to(vertex)
                .find(|(_, state, text)| text == wanted && states.contains_key(state))
        });
        let fullest = states
            .iter()
            .max_by_key(|&(_, size)| size)
            .map(|(&state, _)| self.naming.name(state));
        told.map(|(name, ..)| name).or(fullest)
    }

    fn states(&self, vertex: VertexId) -> Option<impl Iterator<Item = (PageId, BTreeSet<String>)>> {
        let vertex = self.space.vertex(vertex)?;
        let held = vertex
            .states()
            .rows()
            .map(move |row| vertex.code.layout().read(row).words().collect());
        Some(self.state_ids(vertex).iter().copied().zip(held))
    }

    /// Of the messages on the way to `state`, the one that reads most like `old`.
    fn likest_message(
        &self,
        vertex: VertexId,
        state: PageId,
        old: &str,
    ) -> Option<(PageName, String)> {
        let start = |text: &str| text.chars().take(COMPARED_TEXT).collect::<String>();
        let candidates = self
            .messages_to(vertex)
            .filter(|&(_, onward, _)| onward == state)
            .map(|(name, _, text)| (name, text));
        candidates.min_by_key(|(_, text)| strsim::levenshtein(&start(text), &start(old)))
    }

    /// Each page of a message on the way to a vertex, with the state that it leads to and its text.
    fn messages_to(&self, vertex: VertexId) -> impl Iterator<Item = (PageName, PageId, String)> {
        let groups = self.groups.iter().filter(
            move |group| matches!(group.kind, GroupKind::Messages(target, _) if target == vertex),
        );
        groups.map(|group| self.open(group)).flat_map(move |pages| {
            (0..pages.len()).filter_map(move |index| match &pages {
                Pages::Messages(all) => Some((
                    self.name(&pages, index),
                    all.get(index).1,
                    all.get(index).0.to_owned(),
                )),
                Pages::States(_) => None,
            })
        })
    }
}
