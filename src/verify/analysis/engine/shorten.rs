//! Takes the detours out of a play.
//!
//! A play is seen as a list of actions, with the shortest walk to each. Actions are dropped and moved about for as
//! long as that helps and the goal is still reached. Then any loop that can be cut out is cut.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Move;
use crate::model::machine::{Edge, Interpreter, Link, NodeId, Row, SearchTree, State};
use crate::model::program::{Effect, ModifierId, VertexId};
use crate::support::fingerprint::Fingerprint;
use crate::verify::analysis::Event;
use crate::verify::symbolic::ambient_variables;

/// Each of the two phases stops improving a play after this many steps, which keeps a very long one affordable.
const MOST_WORK: u64 = 10_000_000;

/// Links with the same effects and the same target are one action, in whichever room they are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Action(usize);

pub(super) struct Shortener<'a> {
    machine: &'a Interpreter,
    /// A link that is not in here is a step of a walk: it changes only the place and the ambient variables.
    actions: FxHashMap<Move, Action>,
    links_for: FxHashMap<(VertexId, Action), Vec<ModifierId>>,
    ambient: Row,
    /// The bits that decide where walks lead.
    walks_read: Row,
}

/// The states that walks lead to from one state, nearest first.
struct WalkTree {
    tree: SearchTree,
    /// The first node whose walks have not been followed yet.
    expanded: NodeId,
}

/// One run of shortening.
struct Planner<'a> {
    shortener: &'a Shortener<'a>,
    is_goal: &'a dyn Fn(&State) -> bool,
    trees: FxHashMap<State, WalkTree>,
    work: u64,
}

struct Plan {
    actions: Vec<Action>,
    links: Vec<ModifierId>,
}

impl<'a> Shortener<'a> {
    pub(super) fn new(machine: &'a Interpreter) -> Self {
        let (logic, layout) = (machine.logic(), machine.layout());
        let ambient = ambient_variables(logic);
        let (mut kinds, mut read) = (
            IndexSet::<_, FxBuildHasher>::default(),
            ambient.iter().collect::<Vec<_>>(),
        );
        let (mut actions, mut links_for) =
            (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for vertex in logic.ids() {
            for (id, link, target) in logic[vertex].links() {
                let changes = || {
                    link.effects
                        .iter()
                        .filter(|effect| !matches!(effect, Effect::Show(_)))
                };
                let is_walk = changes()
                    .all(|effect| effect.subject().is_some_and(|name| ambient.contains(name)));
                if link.direction.is_some()
                    || (is_walk && (link.target.is_some() || !link.effects.is_empty()))
                {
                    read.extend(logic[vertex][id].reads());
                }
                if !is_walk {
                    let kind = (
                        link.target.map(|_| logic[vertex].name_of(target)),
                        Vec::from_iter(changes()),
                    );
                    let action = Action(kinds.insert_full(kind.fingerprint()).0);
                    actions.insert((vertex, id), action);
                    links_for.entry((vertex, action)).or_default().push(id);
                }
            }
        }
        let read = IndexSet::<_, FxBuildHasher>::from_iter(read);
        Self {
            machine,
            actions,
            links_for,
            ambient: layout.mask_of(&ambient),
            walks_read: layout.mask_of(read),
        }
    }

    /// `links` lead from the start to a goal. Also tells whether the result is sure to be a shortest play.
    pub(super) fn shorten(
        &self,
        links: &[ModifierId],
        goals: &[(VertexId, Event)],
        is_goal: &dyn Fn(&State) -> bool,
    ) -> (Vec<Move>, bool) {
        let states = self.machine.states_along(self.machine.start(), links);
        let actions = states
            .iter()
            .zip(links)
            .filter_map(|(state, &link)| self.actions.get(&(state.vertex, link)));
        let mut planner = Planner {
            shortener: self,
            is_goal,
            trees: FxHashMap::default(),
            work: 0,
        };
        let plan = planner.improve(Plan {
            actions: actions.copied().collect(),
            links: links.to_vec(),
        });
        let moves = self.cut_loops(plan.links, is_goal);
        let clicks = moves
            .iter()
            .filter(|&&(vertex, _)| !self.machine.logic()[vertex].is_transient)
            .count();
        let is_shortest = Some(clicks) == self.distance_without_conditions(goals);
        (moves, is_shortest)
    }

    /// Cuts out each stretch that comes back to its vertex, if the rest still leads to a goal.
    fn cut_loops(&self, mut links: Vec<ModifierId>, is_goal: &dyn Fn(&State) -> bool) -> Vec<Move> {
        let (mut states, mut work) = (self.machine.states_along(self.machine.start(), &links), 0);
        links.truncate(
            states
                .iter()
                .position(is_goal)
                .expect("the play leads to a goal"),
        );
        let (mut start, mut has_cut) = (0, false);
        while start < links.len() && work < MOST_WORK {
            let returns = (start + 1..=links.len())
                .rev()
                .filter(|&end| states[end].vertex == states[start].vertex);
            let mut tries = returns.map(|end| {
                (
                    end,
                    self.machine
                        .states_along(states[start].clone(), &links[end..]),
                )
            });
            let cut = tries.find_map(|(end, rest)| {
                work += rest.len() as u64 + 1;
                let goal = rest
                    .iter()
                    .position(is_goal)
                    .map(|goal| Some((end, goal, rest)));
                goal.or((work >= MOST_WORK).then_some(None))
            });
            if let Some((end, goal, rest)) = cut.flatten() {
                links = [&links[..start], &links[end..end + goal]].concat();
                states.splice(start.., rest);
                has_cut = true;
            } else {
                start += 1;
            }
            // A cut can make an earlier stretch needless.
            if start >= links.len() && std::mem::take(&mut has_cut) {
                start = 0;
            }
        }
        states.iter().map(|state| state.vertex).zip(links).collect()
    }

    /// No play can be shorter than the way that there would be if every link always showed.
    fn distance_without_conditions(&self, goals: &[(VertexId, Event)]) -> Option<usize> {
        let logic = self.machine.logic();
        let (mut is_met, mut queue) = (
            vec![false; logic.ids().len()],
            VecDeque::from([(self.machine.start().vertex, 0)]),
        );
        while let Some((vertex, distance)) = queue.pop_front() {
            if goals.iter().any(|&(goal, _)| goal == vertex) {
                return Some(distance);
            }
            if std::mem::replace(&mut is_met[vertex.0], true) {
                continue;
            }
            for &to in logic.targets(vertex).iter().flatten() {
                match logic[vertex].is_transient {
                    true => queue.push_front((to, distance)),
                    false => queue.push_back((to, distance + 1)),
                }
            }
        }
        None
    }
}

impl Planner<'_> {
    fn improve(&mut self, mut best: Plan) -> Plan {
        let mut has_improved = true;
        let consider = |this: &mut Self, best: &mut Plan, actions: &[Action]| {
            let plan = (this.work < MOST_WORK)
                .then(|| this.carry_out(actions))
                .flatten();
            let better = plan.filter(|plan| {
                (plan.links.len(), plan.actions.len()) < (best.links.len(), best.actions.len())
            });
            better.map(|plan| *best = plan).is_some()
        };
        let all = best.actions.clone();
        consider(self, &mut best, &all);
        while std::mem::take(&mut has_improved) {
            for at in (0..best.actions.len()).rev() {
                if at < best.actions.len() && self.work < MOST_WORK {
                    let fewer = [&best.actions[..at], &best.actions[at + 1..]].concat();
                    has_improved |= consider(self, &mut best, &fewer);
                }
            }
            let count = if has_improved { 0 } else { best.actions.len() };
            for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
                if from.max(to) >= best.actions.len() || self.work >= MOST_WORK {
                    break;
                }
                let mut moved = best.actions.clone();
                let action = moved.remove(from);
                moved.insert(to, action);
                has_improved |= moved != best.actions && consider(self, &mut best, &moved);
            }
        }
        best
    }

    /// Walks to each action in turn and then to a goal. An action that cannot be done any more is left out, so
    /// leaving out the taking of a thing leaves out its dropping too.
    fn carry_out(&mut self, actions: &[Action]) -> Option<Plan> {
        let Shortener {
            machine, links_for, ..
        } = self.shortener;
        let (mut state, mut plan) = (
            machine.start(),
            Plan {
                actions: Vec::new(),
                links: Vec::new(),
            },
        );
        for &action in actions {
            let act = |there: &State| {
                links_for
                    .get(&(there.vertex, action))?
                    .iter()
                    .find_map(|&link| Some((link, machine.follow(there, link)?)))
            };
            if let Some((link, next)) = self.walk_until(&state, &mut plan.links, act) {
                plan.actions.push(action);
                plan.links.push(link);
                state = next;
            }
        }
        let is_goal = self.is_goal;
        self.walk_until(&state, &mut plan.links, |there| {
            is_goal(there).then_some(())
        })
        .map(|()| plan)
    }

    /// Finds the nearest state in which `attempt` succeeds, and adds the links of the walk there.
    fn walk_until<T>(
        &mut self,
        from: &State,
        links: &mut Vec<ModifierId>,
        attempt: impl Fn(&State) -> Option<T>,
    ) -> Option<T> {
        let Shortener {
            machine,
            actions,
            ambient,
            walks_read,
            ..
        } = self.shortener;
        let root = from.masked(walks_read);
        let WalkTree { tree, expanded } =
            self.trees.entry(root).or_insert_with_key(|root| WalkTree {
                tree: SearchTree::new(root.clone(), root.clone()),
                expanded: NodeId::ROOT,
            });
        let mut node = NodeId::ROOT;
        loop {
            self.work += 1;
            while tree.get(node).is_none() {
                let state = tree.get(*expanded)?;
                let is_walk =
                    |link: Link<'_>| !actions.contains_key(&(state.vertex, link.modifier));
                for (link, next) in machine.successors_where(state, is_walk) {
                    let edge = Edge {
                        from: *expanded,
                        link: link.modifier,
                    };
                    tree.insert(next.clone(), next, edge);
                }
                *expanded = expanded.next();
                self.work += 20;
            }
            if let Some(found) = attempt(&tree[node].overlaid(ambient, from)) {
                links.extend(tree.route_to(node));
                return Some(found);
            }
            node = node.next();
        }
    }
}
