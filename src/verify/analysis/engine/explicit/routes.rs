//! Finds a shortest play to every state, by one breadth-first search of the whole game.

use std::collections::VecDeque;

use super::graph::{Graph, StateId};
use crate::model::machine::Move;
use crate::model::program::ModifierId;

/// The rank of a state that the search has not come to.
const UNVISITED: u32 = u32::MAX;

/// Of equally short plays, each state gets the one that takes the earliest links. So a route does
/// not depend on how states are numbered, nor on pruning.
pub(super) struct Routes {
    /// For each state, the state from which the search first came to it.
    parents: Vec<StateId>,
    /// For each state, the number of states that the search visited before it.
    ranks: Vec<u32>,
}

impl Routes {
    pub(super) fn new(graph: &Graph<'_>) -> Self {
        let mut routes = Self {
            parents: vec![StateId::default(); graph.state_count()],
            ranks: vec![UNVISITED; graph.state_count()],
        };
        // States stay in the queue after they are expanded, so its length is the next rank.
        let mut queue = Vec::new();
        if let Some(start) = graph.start() {
            routes.enqueue(&mut queue, StateId::default(), start);
            if graph.node_of(start).vertex.is_transient() {
                routes.enqueue_onward(graph, &mut queue, start);
            }
        }
        let mut expanded = 0;
        while let Some(&state) = queue.get(expanded) {
            graph.steps(graph.node_of(state), state, |step| {
                if routes.enqueue(&mut queue, state, step.to) && step.is_transient {
                    routes.enqueue_onward(graph, &mut queue, step.to);
                }
            });
            expanded += 1;
        }
        routes
    }

    /// Queues a state if it is new, and tells whether it was.
    #[inline]
    fn enqueue(&mut self, queue: &mut Vec<StateId>, parent: StateId, state: StateId) -> bool {
        if self.ranks[state.index()] != UNVISITED {
            return false;
        }
        self.ranks[state.index()] = queue.len() as u32;
        self.parents[state.index()] = parent;
        queue.push(state);
        true
    }

    /// A transient state passes the player on without a click, so the states that it leads to are
    /// just as near, and are queued with it.
    fn enqueue_onward(&mut self, graph: &Graph<'_>, queue: &mut Vec<StateId>, first: StateId) {
        let mut transients = VecDeque::from([first]);
        while let Some(state) = transients.pop_front() {
            graph.steps(graph.node_of(state), state, |step| {
                if self.enqueue(queue, state, step.to) && step.is_transient {
                    transients.push_back(step.to);
                }
            });
        }
    }

    /// The moves of a shortest play from the start to a state.
    pub(super) fn moves(&self, graph: &Graph<'_>, goal: StateId) -> Vec<Move> {
        let mut moves = Vec::new();
        let mut state = goal;
        while self.rank(state) > 0 {
            let parent = self.parents[state.index()];
            let link = first_link_between(graph, parent, state).expect("the walk took this step");
            let vertex = graph.node_of(parent).vertex.id;
            moves.push(Move { vertex, link });
            state = parent;
        }
        moves.reverse();
        moves
    }

    /// A state that a shorter play reaches has a lower rank.
    pub(super) fn rank(&self, state: StateId) -> u32 {
        self.ranks[state.index()]
    }
}

fn first_link_between(graph: &Graph<'_>, from: StateId, to: StateId) -> Option<ModifierId> {
    let mut link = None;
    graph.steps(graph.node_of(from), from, |step| {
        if link.is_none() && step.to == to {
            link = Some(step.modifier);
        }
    });
    link
}
