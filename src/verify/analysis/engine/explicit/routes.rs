//! Shortest plays, by a breadth-first walk of the whole game.

use super::graph::{Graph, StateId};
use crate::verify::analysis::Move;

/// Of equally short plays, each state gets the one that takes the earliest links. So a route does
/// not depend on how states are numbered, nor on pruning.
pub(super) struct Routes {
    previous: Vec<StateId>,
    /// A state's rank is the number of states that the walk met before it.
    ranks: Vec<u32>,
}

impl Routes {
    pub(super) fn new(graph: &Graph<'_>) -> Self {
        const UNMET: u32 = u32::MAX;
        let count = graph.state_count();
        let (mut previous, mut ranks) = (vec![StateId::default(); count], vec![UNMET; count]);
        let (mut queue, mut done) = (Vec::new(), 0);
        // Passing through takes no click, so all that it leads to is met at once.
        let mut meet = |queue: &mut Vec<StateId>, mut from: StateId, mut next: Option<StateId>| {
            while let Some(state) = next.filter(|state| ranks[state.index()] == UNMET) {
                (ranks[state.index()], previous[state.index()]) = (queue.len() as u32, from);
                queue.push(state);
                (from, next) = (state, graph.passed_on(state));
            }
        };
        meet(&mut queue, StateId::default(), graph.start());
        while let Some(&state) = queue.get(done) {
            graph.steps(graph.node_of(state), state, |step| {
                meet(&mut queue, state, Some(step.to))
            });
            done += 1;
        }
        Self { previous, ranks }
    }

    pub(super) fn moves(&self, graph: &Graph<'_>, mut goal: StateId) -> Vec<Move> {
        let mut moves = Vec::new();
        while self.ranks[goal.index()] > 0 {
            let (from, mut link) = (self.previous[goal.index()], None);
            let node = graph.node_of(from);
            graph.steps(node, from, |step| {
                link = link.or((step.to == goal).then_some(step.modifier))
            });
            moves.push((node.vertex.id, link.expect("the walk took this step")));
            goal = from;
        }
        moves.reverse();
        moves
    }

    /// A state that a shorter play reaches has a lower rank.
    pub(super) fn rank(&self, state: StateId) -> u32 {
        self.ranks[state.index()]
    }
}
