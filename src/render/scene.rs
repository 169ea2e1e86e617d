//! A vertex that players reach, with all that decides its pages.

use std::sync::OnceLock;

use super::naming::PageId;
use super::{Book, Naming};
use crate::explore::{Link, Row, Rules, StateSet, VertexPlay};
use crate::language::{Message, VertexId, VertexName, VertexProse};

pub(super) struct Scene<'a> {
    pub(super) name: &'a VertexName,
    pub(super) prose: &'a VertexProse,
    pub(super) states: &'a StateSet,
    pub(super) rules: &'a Rules,
    pub(super) play: &'a VertexPlay,
    ids: OnceLock<Vec<PageId>>,
    twins: OnceLock<Vec<Option<VertexId>>>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(play: &'a VertexPlay, prose: &'a VertexProse) -> Self {
        Self {
            name: play.name(),
            prose,
            states: play.states(),
            rules: &play.rules,
            play,
            ids: OnceLock::new(),
            twins: OnceLock::new(),
        }
    }

    /// One for each state.
    pub(super) fn ids(&self, naming: &Naming) -> &[PageId] {
        self.ids.get_or_init(|| {
            let alphabet = &self.rules.alphabet;
            self.states
                .unpack(alphabet)
                .rows()
                .map(|row| naming.state(self.name, alphabet.read(&row)))
                .collect()
        })
    }

    /// For each place that a link leads to: its vertex, if that has the same states as this one.
    /// Comparing reads every state, and each batch of pages asks.
    pub(super) fn twins(&self, book: &Book<'_>) -> &[Option<VertexId>] {
        let is_twin =
            |&vertex: &VertexId| book.scene(vertex).is_some_and(|other| other.states == self.states);
        self.twins.get_or_init(|| self.rules.ids().iter().map(|target| target.filter(is_twin)).collect())
    }

    pub(super) fn message(&self, link: &Link) -> Option<&'a Message> {
        self.prose.modifiers[link.modifier.0].link.as_ref()?.message.as_ref()
    }

    pub(super) fn follow(&self, link: &Link, row: &[u64]) -> Row {
        let mut next = self.rules.alphabet.empty_row();
        self.rules.follow(link, row, &mut next).expect("a game whose sums fail is not rendered");
        next
    }

    pub(super) fn arrival(&self, naming: &Naming, link: &Link, next: &[u64]) -> PageId {
        naming.state(&self.rules.names()[link.target.0], self.play.read(next))
    }
}
