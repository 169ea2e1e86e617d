//! Finds a play that leads to one of a set of states, from the order in which the search found
//! them.
//!
//! The diagrams give **waypoints**, going backward from the goal with one transition between each
//! waypoint and the next. The machine then finds the links that join the waypoints.

use oxidd::BooleanFunction;

use super::encoding::{RegionState, Time};
use super::reachability::Reachability;
use crate::model::machine::{Edge, NodeId, Row, SearchTree, State};
use crate::model::program::{ModifierId, VertexId};
use crate::verify::diagrams::{Bounded, Set, intersects};

/// A goal that the search has reached.
struct ReachedGoal {
    vertex: VertexId,
    /// The goal's states, within the region of its vertex.
    states: Set,
    /// The index of the first snapshot that has one of those states.
    snapshot: usize,
}

/// What tells two states apart on the way to a waypoint. Bits that pruning forgets do not.
#[derive(PartialEq, Eq, Hash)]
struct StateKey {
    vertex: VertexId,
    state: RegionState,
}

/// The part of a play between two waypoints.
struct Leg {
    links: Vec<ModifierId>,
    end: State,
}

impl Reachability {
    /// The links of a play that leads to one of `goals`, if the search has reached any. Each goal
    /// is a vertex with some of its states. The play is seldom short.
    pub(crate) fn witness(&self, goals: &[(VertexId, Set)]) -> Bounded<Option<Vec<ModifierId>>> {
        let Some(goal) = self.earliest_goal(goals)? else {
            return Ok(None);
        };
        let mut waypoints = self.waypoints_back_from(&goal)?;
        let mut state = self.model.machine.start();
        let mut links = Vec::new();
        while let Some(waypoint) = waypoints.pop() {
            // A waypoint names only a region, but the play must end at the goal's own vertex.
            let is_last = waypoints.is_empty();
            let vertex = if is_last { Some(goal.vertex) } else { None };
            let leg = self.find_leg(state, &waypoint, vertex);
            links.extend(leg.links);
            state = leg.end;
        }
        Ok(Some(links))
    }

    /// The goal that the search reached first.
    fn earliest_goal(&self, goals: &[(VertexId, Set)]) -> Bounded<Option<ReachedGoal>> {
        let encoding = &self.model.encoding;
        let mut reached = Vec::new();
        for (vertex, states) in goals {
            let region = self.model.regions.of(*vertex);
            let states = encoding.with_region(Time::Now, region, states.clone())?;
            if let Some(snapshot) = self.first_snapshot_with(&states, self.history.len()) {
                reached.push(ReachedGoal {
                    vertex: *vertex,
                    states,
                    snapshot,
                });
            }
        }
        Ok(reached.into_iter().min_by_key(|goal| goal.snapshot))
    }

    /// The waypoints from a state of the goal back to a state that can be walked to from the start.
    fn waypoints_back_from(&self, goal: &ReachedGoal) -> Bounded<Vec<RegionState>> {
        let encoding = &self.model.encoding;
        let walks = &self.transitions.walks;
        let mut waypoints = Vec::new();
        let mut candidates = goal.states.clone();
        let mut index = goal.snapshot;
        loop {
            let snapshot = &self.history[index];
            let waypoint = encoding.pick(&candidates.and(&snapshot.found)?);
            let Some(transition) = snapshot.transition else {
                waypoints.push(waypoint);
                return Ok(waypoints);
            };
            // The previous waypoint leads to this one by a walk, or by a walk, the transition and
            // another walk.
            let relation = &self.transitions.all[transition].relation;
            let by_walk = walks.preimage(&encoding.singleton(&waypoint)?)?;
            let by_transition = walks.preimage(&relation.preimage(&by_walk)?)?;
            candidates = by_transition.or(&by_walk)?;
            index = self
                .first_snapshot_with(&candidates, index)
                .expect("a state is found from an earlier one");
            waypoints.push(waypoint);
        }
    }

    /// The index of the first snapshot before `end` that has one of `states`. Each snapshot holds
    /// all the earlier ones, so a binary search finds it.
    fn first_snapshot_with(&self, states: &Set, end: usize) -> Option<usize> {
        let index =
            self.history[..end].partition_point(|snapshot| !intersects(states, &snapshot.found));
        if index < end { Some(index) } else { None }
    }

    /// Plays breadth first from a state to the next waypoint, and to `vertex` if that is given.
    ///
    /// The way is a walk, one link that changes something, and another walk. So apart from the
    /// ambient variables, every state on it has the variables of one of its two ends.
    fn find_leg(&self, from: State, waypoint: &RegionState, vertex: Option<VertexId>) -> Leg {
        let start = self.key_of(&from);
        let allowed_rows = [
            self.row_without_ambient(&start.state),
            self.row_without_ambient(waypoint),
        ];
        let mut tree = SearchTree::new(start, from);
        let mut node = NodeId::ROOT;
        loop {
            let state = tree
                .get(node)
                .expect("the machine can do what the diagrams do");
            let key = tree.key(node);
            if key.state == *waypoint && vertex.is_none_or(|vertex| vertex == key.vertex) {
                return Leg {
                    links: tree.route_to(node),
                    end: state.clone(),
                };
            }
            for (link, next) in self.model.machine.successors(state) {
                let next_key = self.key_of(&next);
                if allowed_rows.contains(&self.row_without_ambient(&next_key.state)) {
                    let edge = Edge {
                        from: node,
                        link: link.modifier,
                    };
                    tree.insert(next_key, next, edge);
                }
            }
            node = node.next();
        }
    }

    fn key_of(&self, state: &State) -> StateKey {
        StateKey {
            vertex: state.vertex,
            state: self.model.region_state(state),
        }
    }

    fn row_without_ambient(&self, state: &RegionState) -> Row {
        let mut row = state.row.clone();
        for &field in &self.model.ambient {
            self.model.encoding.in_row(field).write(0, &mut row);
        }
        row
    }
}
