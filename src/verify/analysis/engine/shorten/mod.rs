//! Takes the detours out of a play.
//!
//! A play is seen as a list of actions, with the shortest walk to each. Actions are dropped and
//! reordered for as long as that helps and the goal is still reached. Then every loop that can be
//! cut out is cut.

mod actions;
mod loops;
mod planner;

use std::collections::VecDeque;
use std::sync::Arc;

use super::Witness;
use crate::model::machine::{Interpreter, Move, State};
use crate::model::program::{ModifierId, VertexId};
use actions::ActionTable;
use loops::cut_loops;
use planner::improve_plan;

/// Each phase stops improving a play after this much work, which keeps a very long play affordable.
/// Looking at one state counts as one unit of work.
const MAX_WORK: u64 = 10_000_000;
const MAX_QUICK_WORK: u64 = 30_000;

pub(super) struct Shortener {
    machine: Arc<Interpreter>,
    actions: ActionTable,
    max_work: u64,
}

impl Shortener {
    pub(super) fn new(machine: &Arc<Interpreter>) -> Self {
        Self {
            machine: machine.clone(),
            actions: ActionTable::new(machine),
            max_work: MAX_WORK,
        }
    }

    pub(super) fn quick(machine: &Arc<Interpreter>) -> Self {
        Self {
            max_work: MAX_QUICK_WORK,
            ..Self::new(machine)
        }
    }

    /// Shortens a play whose `links` lead from the start to a goal, which is at one of `vertexes`.
    pub(super) fn shorten(
        &self,
        links: &[ModifierId],
        vertexes: &[VertexId],
        is_goal: &dyn Fn(&State) -> bool,
    ) -> Witness {
        let machine = &*self.machine;
        let max_work = self.max_work;
        let mut links = links.to_vec();
        // A random play may wander so long that the planner would get nowhere.
        if max_work == MAX_QUICK_WORK {
            let moves = cut_loops(machine, links, is_goal, 10 * max_work);
            links = moves.iter().map(|made| made.link).collect();
        }
        let links = improve_plan(machine, &self.actions, &links, is_goal, max_work);
        let moves = cut_loops(machine, links, is_goal, max_work);
        let logic = machine.logic();
        let clicks = moves
            .iter()
            .filter(|&&Move { vertex, .. }| !logic[vertex].is_transient)
            .count();
        let is_shortest = Some(clicks) == self.distance_ignoring_guards(vertexes);
        Witness {
            draws: Vec::new(),
            moves,
            is_shortest,
        }
    }

    /// The number of clicks to the nearest goal if every link always showed. No play is shorter.
    ///
    /// This is a 0-1 breadth-first search, since the link of a transient vertex takes no click.
    fn distance_ignoring_guards(&self, goals: &[VertexId]) -> Option<usize> {
        let logic = self.machine.logic();
        let mut visited = vec![false; logic.ids().len()];
        let mut queue = VecDeque::from([(self.machine.start().vertex, 0)]);
        while let Some((vertex, distance)) = queue.pop_front() {
            if goals.contains(&vertex) {
                return Some(distance);
            }
            if visited[vertex.0] {
                continue;
            }
            visited[vertex.0] = true;
            for &target in logic.targets(vertex).iter().flatten() {
                if logic[vertex].is_transient {
                    queue.push_front((target, distance));
                } else {
                    queue.push_back((target, distance + 1));
                }
            }
        }
        None
    }
}
