//! Shortest plays, by a breadth-first walk of the whole game.

use super::Explored;
use super::graph::{Graph, Node, StateId};
use crate::program::{ModifierId, VertexId};

/// The link texts of a play, without the clicks that dismiss messages.
pub(super) type Route = Vec<String>;

/// A state of a play, with the link by which the player leaves it.
pub(crate) type Move = (StateId, ModifierId);

/// Of equally short plays, each state gets the one that takes the earliest links. So a route does
/// not depend on how states are numbered, nor on pruning.
pub(crate) struct Routes<'a> {
    pub(super) graph: &'a Graph<'a>,
    previous: Vec<StateId>,
    /// A state's rank is the number of states that the walk met before it.
    ranks: Vec<u32>,
}

impl<'a> Routes<'a> {
    pub(crate) fn new(graph: &'a Graph<'a>) -> Self {
        const UNMET: u32 = u32::MAX;
        let count = graph.state_count();
        let (mut previous, mut ranks) = (vec![StateId::default(); count], vec![UNMET; count]);
        let mut queue = Vec::from_iter(graph.start());
        queue.iter().for_each(|start| ranks[start.index()] = 0);
        let mut done = 0;
        while let Some(&state) = queue.get(done) {
            graph.steps(graph.node_of(state), state, |step| {
                if ranks[step.to.index()] == UNMET {
                    (ranks[step.to.index()], previous[step.to.index()]) = (queue.len() as u32, state);
                    queue.push(step.to);
                }
            });
            done += 1;
        }
        Self { graph, previous, ranks }
    }

    /// Finds the wanted state of these vertexes that the shortest play reaches.
    pub(crate) fn nearest(
        &self,
        vertexes: impl IntoIterator<Item = VertexId>,
        is_wanted: impl Fn(&Node<'_>, StateId) -> bool,
    ) -> Option<StateId> {
        let is_wanted = &is_wanted;
        let nodes = vertexes.into_iter().filter_map(|vertex| self.graph.node(vertex));
        let wanted = nodes.flat_map(|node| node.states().filter(move |&state| is_wanted(node, state)));
        wanted.min_by_key(|&state| self.rank(state))
    }

    pub(crate) fn moves(&self, mut goal: StateId) -> Vec<Move> {
        let mut moves = Vec::new();
        while self.ranks[goal.index()] > 0 {
            let (from, mut link) = (self.previous[goal.index()], None);
            self.graph.steps(self.graph.node_of(from), from, |step| {
                link = link.or((step.to == goal).then_some(step.modifier));
            });
            moves.push((from, link.expect("the walk took this step")));
            goal = from;
        }
        moves.reverse();
        moves
    }

    pub(super) fn route(&self, goal: StateId) -> Route {
        self.moves(goal).into_iter().map(|step| self.graph.label(step)).collect()
    }

    /// A state that a shorter play reaches has a lower rank.
    pub(super) fn rank(&self, state: StateId) -> u32 {
        self.ranks[state.index()]
    }
}

/// Finds a shortest play from the start to `goal`.
pub(crate) fn route_to(explored: &Explored, goal: VertexId) -> Option<Route> {
    explored.space.vertex(goal)?;
    let graph = Graph::new(explored);
    let routes = Routes::new(&graph);
    Some(routes.route(routes.nearest([goal], |_, _| true)?))
}
