//! Finds a play that leads to one of a set of states, from the order in which the search found them.

use oxidd::BooleanFunction;

use super::Reachability;
use super::diagrams::{Bounded, Set, meet};
use super::encoding::{Point, REGION, Time};
use crate::model::machine::{Edge, NodeId, Row, SearchTree, State};
use crate::model::program::{ModifierId, VertexId};

impl Reachability {
    /// Each goal is a vertex with some of its states. The play is seldom short, and has the link of each step.
    pub(crate) fn witness(&self, goals: &[(VertexId, Set)]) -> Bounded<Option<Vec<ModifierId>>> {
        let (model, encoding) = (&self.model, &self.model.encoding);
        let mut whole = Vec::new();
        for (vertex, states) in goals {
            let states = encoding.with_code(
                REGION,
                Time::Now,
                model.regions.of(*vertex) as u64,
                states.clone(),
            )?;
            whole.extend(
                self.first_with(&states, self.history.len())
                    .map(|age| (age, *vertex, states)),
            );
        }
        let Some((mut age, last_vertex, states)) = whole.into_iter().min_by_key(|goal| goal.0)
        else {
            return Ok(None);
        };
        let mut waypoints = vec![encoding.pick(&states.and(&self.history[age].0)?)];
        while let Some(transition) = self.history[age].1 {
            let (walks, link) = (
                &self.transitions.walks,
                &self.transitions.all[transition].relation,
            );
            let nearby = walks.preimage(&encoding.of_point(&waypoints[waypoints.len() - 1])?)?;
            let before = walks.preimage(&link.preimage(&nearby)?)?.or(&nearby)?;
            age = self
                .first_with(&before, age)
                .expect("a state is found from an earlier one");
            waypoints.push(encoding.pick(&before.and(&self.history[age].0)?));
        }
        let (mut state, mut links) = (model.machine.start(), Vec::new());
        for (left, waypoint) in waypoints.iter().enumerate().rev() {
            state = self.walk(
                state,
                waypoint,
                (left == 0).then_some(last_vertex),
                &mut links,
            );
        }
        Ok(Some(links))
    }

    /// The first of the sets before `end` that has one of `states`.
    fn first_with(&self, states: &Set, end: usize) -> Option<usize> {
        Some(self.history[..end].partition_point(|(found, _)| !meet(states, found)))
            .filter(|&age| age < end)
    }

    /// Finds the links for one transition by playing: a walk, one link that changes something, and another walk.
    fn walk(
        &self,
        from: State,
        goal: &Point,
        vertex: Option<VertexId>,
        links: &mut Vec<ModifierId>,
    ) -> State {
        let (model, machine) = (&self.model, &self.model.machine);
        let lasting = |point: &Point| -> Row {
            let mut row = point.row.clone();
            model
                .ambient
                .iter()
                .for_each(|&field| model.encoding.in_row(field).write(0, &mut row));
            row
        };
        let allowed = [lasting(&model.point(&from)), lasting(goal)];
        let key = |state: &State| (state.vertex, model.point(state));
        let mut tree = SearchTree::new(key(&from), from);
        let mut node = NodeId::ROOT;
        loop {
            let state = tree
                .get(node)
                .expect("the machine can do what the diagrams do");
            let (here, point) = tree.key(node);
            if point == goal && vertex.is_none_or(|vertex| vertex == *here) {
                links.extend(tree.route_to(node));
                return state.clone();
            }
            for (link, next) in machine.successors(state) {
                let (there, point) = key(&next);
                if allowed.contains(&lasting(&point)) {
                    let edge = Edge {
                        from: node,
                        link: link.modifier,
                    };
                    tree.insert((there, point), next, edge);
                }
            }
            node = node.next();
        }
    }
}
