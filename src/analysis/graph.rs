//! Every reachable state under one numbering, and the links between them.

use std::ops::Range;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::Explored;
use crate::explore::{Link, RowSet, Translation, VertexPlay};
use crate::language::{ModifierId, VertexId};

/// Narrow, since there are millions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StateId(u32);

impl StateId {
    pub(super) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A link that a state shows.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) modifier: ModifierId,
    pub(super) to: StateId,
}

/// The states of one vertex, which are numbered in a row.
pub(crate) struct Node<'a> {
    pub(crate) vertex: VertexId,
    pub(crate) play: &'a VertexPlay,
    first: usize,
    rows: RowSet,
    /// For each of its targets: the node there, and how that one numbers its properties.
    doors: Vec<Option<(usize, Translation)>>,
}

impl Node<'_> {
    pub(super) fn range(&self) -> Range<usize> {
        self.first..self.first + self.rows.len()
    }

    pub(super) fn states(&self) -> impl Iterator<Item = StateId> + use<> {
        self.range().map(StateId::new)
    }

    pub(crate) fn row(&self, state: StateId) -> &[u64] {
        self.rows.row(state.index() - self.first)
    }

    pub(super) fn find(&self, row: &[u64]) -> Option<StateId> {
        self.rows.position(row).map(|index| StateId::new(self.first + index))
    }
}

/// Links are worked out when asked for, so this takes memory for states alone.
pub(crate) struct Graph<'a> {
    pub(super) explored: &'a Explored,
    pub(super) nodes: Vec<Node<'a>>,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(explored: &'a Explored) -> Self {
        let plays = &explored.plays;
        let firsts =
            plays.iter().scan(0, |count, play| Some(std::mem::replace(count, *count + play.states().len())));
        let node = |(play, first): (&'a VertexPlay, usize)| {
            let layout = play.layout();
            let door = |&target: &Option<VertexId>| {
                let position = explored.position(target?)?;
                Some((position, layout.translation_to(plays[position].layout())))
            };
            let doors = explored.game.targets(play.vertex).iter().map(door).collect();
            Node { vertex: play.vertex, play, first, rows: RowSet::of(play.states(), layout), doors }
        };
        Self { explored, nodes: plays.par_iter().zip(Vec::from_iter(firsts)).map(node).collect() }
    }

    pub(super) fn state_count(&self) -> usize {
        self.nodes.last().map_or(0, |node| node.range().end)
    }

    pub(super) fn start(&self) -> Option<StateId> {
        let game = &self.explored.game;
        let node = self.node(game.id(game.start.as_ref()?)?)?;
        node.find(&node.play.layout().empty_row())
    }

    pub(super) fn node(&self, vertex: VertexId) -> Option<&Node<'a>> {
        Some(&self.nodes[self.explored.position(vertex)?])
    }

    pub(crate) fn node_of(&self, state: StateId) -> &Node<'a> {
        &self.nodes[self.nodes.partition_point(|node| node.first <= state.index()) - 1]
    }

    /// A link's words, as they read in the state that shows it.
    pub(super) fn label(&self, (state, link): (StateId, ModifierId)) -> String {
        let node = self.node_of(state);
        self.explored.game.prose(node.vertex).label(link, &node.play.read(node.row(state)))
    }

    /// Visits the links that `state` shows, in the author's order, except those that lead nowhere.
    pub(super) fn steps(&self, node: &Node<'_>, state: StateId, mut visit: impl FnMut(Step)) {
        let (play, row) = (node.play, node.row(state));
        let mut shown: SmallVec<[&Link; 16]> = SmallVec::new();
        play.shown(row).for_each(|link| shown.push(link));
        let mut next = play.layout().empty_row();
        for link in shown.iter().rev() {
            let Some((position, translation)) = &node.doors[link.target.0] else { continue };
            let Ok(()) = play.follow(link, row, &mut next) else { continue };
            let to = translation.apply(&next, |row| self.nodes[*position].find(row));
            visit(Step { modifier: link.modifier, to: to.expect("exploring followed this link") });
        }
    }
}
