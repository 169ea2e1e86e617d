//! A vertex that players reach, with all that decides its pages.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::naming::PageId;
use super::{Naming, PageSet};
use crate::explore::{Link, Row, StateSet, VertexPlay};
use crate::language::{Game, Message, VertexId, VertexLogic, VertexName, VertexProse};

pub(super) struct Scene<'a> {
    pub(super) logic: &'a VertexLogic,
    pub(super) prose: &'a VertexProse,
    pub(super) states: &'a StateSet,
    pub(super) play: &'a VertexPlay,
    ids: OnceLock<SmallVec<[PageId; 1]>>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(game: &'a Game, play: &'a VertexPlay) -> Self {
        let (logic, prose) = (game.logic(play.vertex), game.prose(play.vertex));
        Self { logic, prose, states: play.states(), play, ids: OnceLock::new() }
    }

    /// One for each state.
    pub(super) fn ids(&self, naming: &Naming) -> &[PageId] {
        self.ids.get_or_init(|| {
            let states = self.states.unpack(self.play.layout());
            states.rows().map(|row| naming.state(&self.logic.name, self.play.read(&row))).collect()
        })
    }

    /// For each of its targets: the scene there, if that has the same states as this one.
    pub(super) fn twins<'b>(&self, page_set: &'b PageSet<'b>) -> impl Iterator<Item = Option<&'b Scene<'b>>> {
        let scene_at = |target: &Option<VertexId>| page_set.scene((*target)?);
        let scenes = page_set.explored.game.targets(self.play.vertex).iter().map(scene_at);
        scenes.map(|scene| scene.filter(|other| other.play.has_states_of(self.play)))
    }

    pub(super) fn message(&self, link: &Link) -> Option<&'a Message> {
        self.prose.modifiers[link.modifier.0].link.as_ref()?.message.as_ref()
    }

    pub(super) fn target(&self, link: &Link) -> &'a VertexName {
        self.logic.name_of(link.target)
    }

    pub(super) fn follow(&self, link: &Link, row: &[u64]) -> Row {
        let mut next = Row::from_slice(row);
        self.play.follow(link, row, &mut next).expect("a game whose sums fail is not rendered");
        next
    }

    pub(super) fn arrival(&self, naming: &Naming, link: &Link, next: &[u64]) -> PageId {
        naming.state(self.target(link), self.play.read(next))
    }
}
