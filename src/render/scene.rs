//! A vertex that players reach, with all that decides its pages.

use std::sync::OnceLock;

use super::Naming;
use super::naming::PageId;
use crate::explore::{Link, Row, Rules, StateSet, VertexPlay};
use crate::language::{Message, VertexName, VertexProse};

pub(super) struct Scene<'a> {
    pub(super) name: &'a VertexName,
    pub(super) prose: &'a VertexProse,
    pub(super) states: &'a StateSet,
    pub(super) rules: &'a Rules,
    pub(super) play: &'a VertexPlay,
    ids: OnceLock<Vec<PageId>>,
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
