//! Shortens a play by local search: it drops or moves one action at a time, and takes the shortest
//! walk from each action to the next.

use rustc_hash::FxHashMap;

use super::actions::{ActionId, ActionTable};
use crate::model::machine::{Edge, Interpreter, Link, NodeId, SearchTree, State};
use crate::model::program::ModifierId;

/// Following all the walking links of a state counts as this much work.
const WORK_PER_EXPANSION: u64 = 20;

/// Gives links that lead from the start to a goal, as `links` do, and are no more in number. It
/// stops improving them after `max_work`.
pub(super) fn improve_plan(
    machine: &Interpreter,
    table: &ActionTable,
    links: &[ModifierId],
    is_goal: &dyn Fn(&State) -> bool,
    max_work: u64,
) -> Vec<ModifierId> {
    let states = machine.states_along(machine.start(), links);
    let actions: Vec<ActionId> = states
        .iter()
        .zip(links)
        .filter_map(|(state, &link)| table.action_of(state.vertex, link))
        .collect();
    let mut planner = Planner {
        machine,
        table,
        is_goal,
        best: Plan {
            actions: actions.clone(),
            links: links.to_vec(),
        },
        walk_trees: FxHashMap::default(),
        work: 0,
        max_work,
    };
    // The same actions may already make a better plan, with shortest walks between them.
    planner.try_actions(&actions);
    // There are far fewer ways to drop an action than to move one, so dropping goes first.
    while planner.try_dropping_actions() || planner.try_moving_actions() {}
    planner.best.links
}

/// A play that leads to a goal.
#[derive(Default)]
struct Plan {
    actions: Vec<ActionId>,
    /// All the links of the play: those that do its actions, and the walking links between them.
    links: Vec<ModifierId>,
}

impl Plan {
    fn is_better_than(&self, other: &Self) -> bool {
        (self.links.len(), self.actions.len()) < (other.links.len(), other.actions.len())
    }
}

/// The search for a better plan for one play.
struct Planner<'a> {
    machine: &'a Interpreter,
    table: &'a ActionTable,
    is_goal: &'a dyn Fn(&State) -> bool,
    best: Plan,
    /// The walks from each state so far. A key holds only the bits that decide where walks lead, so
    /// many states share one tree.
    walk_trees: FxHashMap<State, WalkTree>,
    work: u64,
    max_work: u64,
}

impl Planner<'_> {
    fn is_exhausted(&self) -> bool {
        self.work >= self.max_work
    }

    /// Tries the plan without each of its actions, and tells whether it improved.
    fn try_dropping_actions(&mut self) -> bool {
        let mut has_improved = false;
        for index in (0..self.best.actions.len()).rev() {
            if self.is_exhausted() {
                break;
            }
            // An improvement can lose several actions at once.
            if index >= self.best.actions.len() {
                continue;
            }
            let mut actions = self.best.actions.clone();
            actions.remove(index);
            has_improved |= self.try_actions(&actions);
        }
        has_improved
    }

    /// Tries each action at each other position, and tells whether the plan improved.
    fn try_moving_actions(&mut self) -> bool {
        let mut has_improved = false;
        let count = self.best.actions.len();
        for from in 0..count {
            for to in 0..count {
                if from.max(to) >= self.best.actions.len() || self.is_exhausted() {
                    return has_improved;
                }
                let mut actions = self.best.actions.clone();
                let action = actions.remove(from);
                actions.insert(to, action);
                if actions != self.best.actions {
                    has_improved |= self.try_actions(&actions);
                }
            }
        }
        has_improved
    }

    /// Keeps the plan that does these actions if it is the best so far, and tells whether it is.
    fn try_actions(&mut self, actions: &[ActionId]) -> bool {
        match self.carry_out(actions) {
            Some(plan) if plan.is_better_than(&self.best) => {
                self.best = plan;
                true
            }
            _ => false,
        }
    }

    /// Walks to each action in turn, and then to a goal. An action that can no longer be done is
    /// left out, so a plan that does not take an item does not try to drop it either.
    fn carry_out(&mut self, actions: &[ActionId]) -> Option<Plan> {
        let Self {
            machine,
            table,
            is_goal,
            ..
        } = *self;
        let mut state = machine.start();
        let mut plan = Plan::default();
        for &action in actions {
            let do_action = |state: &State| {
                let links = table.links_for(state.vertex, action);
                links
                    .iter()
                    .find_map(|&link| Some((link, machine.follow(state, link)?)))
            };
            if let Some((link, next)) = self.walk_until(&state, &mut plan.links, do_action) {
                plan.actions.push(action);
                plan.links.push(link);
                state = next;
            }
        }
        let reach_goal = |state: &State| if is_goal(state) { Some(()) } else { None };
        self.walk_until(&state, &mut plan.links, reach_goal)?;
        Some(plan)
    }

    /// Walks to the nearest state in which `attempt` succeeds, and gives its result. The links of
    /// the walk are added to `links`.
    fn walk_until<T>(
        &mut self,
        from: &State,
        links: &mut Vec<ModifierId>,
        attempt: impl Fn(&State) -> Option<T>,
    ) -> Option<T> {
        let walks = self
            .walk_trees
            .entry(from.masked(&self.table.walk_mask))
            .or_insert_with_key(WalkTree::new);
        let mut node = NodeId::ROOT;
        loop {
            self.work += 1;
            while walks.tree.get(node).is_none() {
                if !walks.expand_next(self.machine, self.table) {
                    return None;
                }
                self.work += WORK_PER_EXPANSION;
            }
            // The tree's states lack the bits that walks do not read, so those come from `from`.
            let state = walks.tree[node].overlaid(&self.table.ambient_mask, from);
            if let Some(result) = attempt(&state) {
                links.extend(walks.tree.route_to(node));
                return Some(result);
            }
            node = node.next();
        }
    }
}

/// The states that walks lead to from one state, nearest first. This is a breadth-first search that
/// goes only as far as it is needed.
struct WalkTree {
    tree: SearchTree,
    /// The first node whose walking links have not been followed yet.
    next_to_expand: NodeId,
}

impl WalkTree {
    fn new(root: &State) -> Self {
        Self {
            tree: SearchTree::new(root.clone(), root.clone()),
            next_to_expand: NodeId::ROOT,
        }
    }

    /// Follows the walking links of one more state. Returns false if no state is left to expand.
    fn expand_next(&mut self, machine: &Interpreter, table: &ActionTable) -> bool {
        let from = self.next_to_expand;
        let Some(state) = self.tree.get(from) else {
            return false;
        };
        let is_walking = |link: Link<'_>| table.action_of(state.vertex, link.modifier).is_none();
        for (link, next) in machine.successors_where(state, is_walking) {
            let edge = Edge {
                from,
                link: link.modifier,
            };
            self.tree.insert(next.clone(), next, edge);
        }
        self.next_to_expand = from.next();
        true
    }
}
