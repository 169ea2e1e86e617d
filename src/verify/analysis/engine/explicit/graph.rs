//! Every reachable state under one numbering, and the links between them.

use std::ops::Range;

use crate::model::program::{LevelId, ModifierId, VertexId};
use crate::verify::analysis::Explored;
use crate::verify::explore::{Reached, RowSet};

/// A state's number has 32 bits, since there are millions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StateId(u32);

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

/// The states of one vertex, which have consecutive numbers.
pub(super) struct Node<'a> {
    pub(super) vertex: Reached<'a>,
    first: usize,
    level: LevelId,
    rows: &'a RowSet,
}

impl<'a> Node<'a> {
    pub(super) fn range(&self) -> Range<usize> {
        self.first..self.first + self.rows.len()
    }

    pub(super) fn states(&self) -> impl Iterator<Item = StateId> + use<> {
        self.range().map(StateId::new)
    }

    pub(super) fn row(&self, state: StateId) -> &'a [u64] {
        self.rows.row(state.index() - self.first)
    }

    fn find(&self, row: &[u64]) -> Option<StateId> {
        self.rows
            .position(row)
            .map(|index| StateId::new(self.first + index))
    }
}

/// Links are worked out when they are asked for, so the graph takes memory for states alone.
pub(super) struct Graph<'a> {
    pub(super) explored: &'a Explored,
    pub(super) nodes: Vec<Node<'a>>,
    /// Each reached vertex of the game has the index of its node here.
    positions: Vec<Option<usize>>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(explored: &'a Explored) -> Self {
        let (logic, space) = (&*explored.game.program.logic, &*explored.space);
        let positions = vec![None; logic.ids().len()];
        let mut graph = Self {
            explored,
            nodes: Vec::new(),
            positions,
        };
        for vertex in space.vertexes() {
            let level = logic.level(vertex.id);
            graph.positions[vertex.id.0] = Some(graph.nodes.len());
            graph.nodes.push(Node {
                vertex,
                first: graph.state_count(),
                level,
                rows: vertex.states(),
            });
        }
        graph
    }

    pub(super) fn state_count(&self) -> usize {
        self.nodes.last().map_or(0, |node| node.range().end)
    }

    pub(super) fn start(&self) -> Option<StateId> {
        let node = self.node(self.explored.game.program.start?)?;
        node.find(&node.vertex.code.layout().empty_row())
    }

    pub(super) fn node(&self, vertex: VertexId) -> Option<&Node<'a>> {
        Some(&self.nodes[self.positions[vertex.0]?])
    }

    pub(super) fn node_of(&self, state: StateId) -> &Node<'a> {
        &self.nodes[self
            .nodes
            .partition_point(|node| node.first <= state.index())
            - 1]
    }

    /// The state that a transient one passes the player on to, unless its link leads nowhere.
    pub(super) fn passed_on(&self, state: StateId) -> Option<StateId> {
        let (node, mut next) = (
            Some(self.node_of(state)).filter(|node| node.vertex.is_transient())?,
            None,
        );
        self.steps(node, state, |step| next = Some(step.to));
        next
    }

    /// Visits the links that `state` shows, in the order written, except those that lead nowhere.
    pub(super) fn steps(&self, node: &Node<'_>, state: StateId, mut visit: impl FnMut(Step)) {
        let (code, row) = (node.vertex.code, node.row(state));
        let (targets, mut next) = (
            self.explored.game.program.logic.targets(node.vertex.id),
            code.layout().empty_row(),
        );
        for link in code.links(row) {
            let Some(target) = targets[link.target.0].and_then(|target| self.node(target)) else {
                continue;
            };
            let Ok(()) = code.step(link, row, &mut next) else {
                continue;
            };
            let to = match target.level == node.level {
                true => target.find(&next),
                false => target.find(&self.explored.space.translate(
                    &next,
                    node.vertex,
                    target.vertex,
                )),
            };
            visit(Step {
                modifier: link.modifier,
                to: to.expect("exploring followed this link"),
            });
        }
    }
}
