//! Every reachable state under one numbering, and the links between them.

use std::ops::Range;

use crate::model::program::{LevelId, ModifierId, VertexId};
use crate::verify::analysis::Explored;
use crate::verify::explore::{ExploredLevel, Reached};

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
pub(super) struct Successor {
    pub(super) modifier: ModifierId,
    pub(super) to: StateId,
    /// Whether the state that the link leads to is transient.
    pub(super) is_transient: bool,
}

/// The states of one vertex, which have consecutive numbers.
pub(super) struct Node<'a> {
    pub(super) vertex: Reached<'a>,
    range: Range<usize>,
    level: LevelId,
}

impl<'a> Node<'a> {
    pub(super) fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    pub(super) fn states(&self) -> impl Iterator<Item = StateId> + use<> {
        self.range().map(StateId::new)
    }

    pub(super) fn row(&self, state: StateId) -> &'a [u64] {
        self.vertex.states().row(state.index() - self.range.start)
    }

    pub(super) fn find(&self, row: &[u64]) -> Option<StateId> {
        let index = self.vertex.states().position(row)?;
        Some(StateId::new(self.range.start + index))
    }
}

/// Levels that lead into each other, or one level. Their nodes and states have consecutive numbers.
pub(super) struct Subgraph<'a> {
    pub(super) levels: Vec<&'a ExploredLevel>,
    pub(super) nodes: Range<usize>,
    pub(super) states: Range<usize>,
}

/// Links are worked out when they are asked for, so the graph takes memory for states alone.
pub(super) struct Graph<'a> {
    pub(super) explored: &'a Explored,
    pub(super) nodes: Vec<Node<'a>>,
    /// No link leads from a subgraph to an earlier one.
    pub(super) subgraphs: Vec<Subgraph<'a>>,
    /// For each vertex of the game, the index of its node if it is reached.
    node_indexes: Vec<Option<usize>>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(explored: &'a Explored) -> Self {
        let mut graph = Self {
            explored,
            nodes: Vec::new(),
            subgraphs: Vec::new(),
            node_indexes: vec![None; explored.game.ids().len()],
        };
        for component in &explored.space.components {
            graph.add_subgraph(component);
        }
        graph
    }

    fn add_subgraph(&mut self, component: &[LevelId]) {
        let first_node = self.nodes.len();
        let first_state = self.state_count();
        let mut levels = Vec::new();
        for &id in component {
            let Some(level) = &self.explored.space.levels[id.0] else {
                continue;
            };
            levels.push(level);
            for vertex in level.vertexes() {
                let first = self.state_count();
                self.node_indexes[vertex.id.0] = Some(self.nodes.len());
                self.nodes.push(Node {
                    vertex,
                    range: first..first + vertex.state_count(),
                    level: id,
                });
            }
        }
        self.subgraphs.push(Subgraph {
            levels,
            nodes: first_node..self.nodes.len(),
            states: first_state..self.state_count(),
        });
    }

    pub(super) fn state_count(&self) -> usize {
        self.nodes.last().map_or(0, |node| node.range.end)
    }

    pub(super) fn start(&self) -> Option<StateId> {
        let node = self.node(self.explored.game.program.start?)?;
        node.find(&node.vertex.code.layout().empty_row())
    }

    pub(super) fn node(&self, vertex: VertexId) -> Option<&Node<'a>> {
        let index = self.node_indexes[vertex.0]?;
        Some(&self.nodes[index])
    }

    pub(super) fn node_of(&self, state: StateId) -> &Node<'a> {
        &self.nodes[self
            .nodes
            .partition_point(|node| node.range.end <= state.index())]
    }

    /// The state that a transient one passes the player on to, unless its link leads nowhere. This is
    /// for a game without chance.
    pub(super) fn passed_on(&self, state: StateId) -> Option<StateId> {
        let node = self.node_of(state);
        if !node.vertex.is_transient() {
            return None;
        }
        let mut next = None;
        self.steps(node, state, |successor| next = Some(successor.to));
        next
    }

    /// Visits the links that `state` shows, in the order written, except those that lead nowhere.
    pub(super) fn steps(&self, node: &Node<'_>, state: StateId, mut visit: impl FnMut(Successor)) {
        let code = node.vertex.code;
        let row = node.row(state);
        let targets = self.explored.game.program.logic.targets(node.vertex.id);
        let mut next = code.layout().empty_row();
        for link in code.links(row) {
            let Some(target) = targets[link.target.0].and_then(|target| self.node(target)) else {
                continue;
            };
            if code.step(link, row, &mut next).is_err() {
                continue;
            }
            let to = if target.level == node.level {
                target.find(&next)
            } else {
                target.find(
                    &self
                        .explored
                        .space
                        .translate(&next, node.vertex, target.vertex),
                )
            };
            visit(Successor {
                modifier: link.modifier,
                to: to.expect("exploring followed this link"),
                is_transient: target.vertex.is_transient(),
            });
        }
    }
}
