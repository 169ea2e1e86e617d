//! The few operations on sets that OxiDD lacks, or has only under an obscure name.

use std::collections::BTreeSet;
use std::ops::Range;

use oxidd::{BooleanFunction, Function, HasLevel, Manager, Node, VarNo};
use rustc_hash::FxHashSet;

use super::store::{Bounded, Diagrams, Set};

/// The node at the top of a diagram.
pub(crate) struct TopNode {
    pub(crate) variable: VarNo,
    /// The branch for the states in which the variable is 0.
    pub(crate) low: Set,
    /// The branch for the states in which the variable is 1.
    pub(crate) high: Set,
}

impl TopNode {
    /// The branch for the states in which the variable has this value.
    pub(crate) fn into_branch(self, variable_value: bool) -> Set {
        if variable_value { self.high } else { self.low }
    }
}

/// Gives `None` for the empty set and for the set of all states, which test no variable.
pub(crate) fn top_node(set: &Set) -> Option<TopNode> {
    set.with_manager_shared(|manager, edge| {
        let Node::Inner(node) = manager.get_node(edge) else {
            return None;
        };
        let (high, low) = Set::cofactors_edge(manager, edge)?;
        Some(TopNode {
            // The variables are never reordered, so each has the number of its level.
            variable: node.level(),
            low: Set::from_edge_ref(manager, low),
            high: Set::from_edge_ref(manager, high),
        })
    })
}

/// Whether a set has the state in which each variable has the value that `value_of` gives.
pub(crate) fn accepts(set: &Set, value_of: impl Fn(VarNo) -> bool) -> bool {
    set.with_manager_shared(|manager, top| {
        let mut edge = top;
        while let Some((high, low)) = Set::cofactors_edge(manager, edge) {
            let variable = manager.get_node(edge).level();
            edge = if value_of(variable) { high } else { low };
        }
        edge.node_id() == Set::t(manager).as_edge(manager).node_id()
    })
}

/// The variables that a set depends on.
pub(crate) fn tested_variables(set: &Set) -> BTreeSet<VarNo> {
    let mut variables = BTreeSet::new();
    find_node(set, TERMINAL_LEVEL, |variable| {
        variables.insert(variable);
        false
    });
    variables
}

/// Whether a set depends on any of these variables.
pub(crate) fn depends_on(set: &Set, variables: Range<VarNo>) -> bool {
    find_node(set, variables.end, |variable| variables.contains(&variable))
}

/// Shows `is_wanted` the variable of each node above the level `end`, until it accepts one.
fn find_node(set: &Set, end: VarNo, mut is_wanted: impl FnMut(VarNo) -> bool) -> bool {
    set.with_manager_shared(|manager, top| {
        let mut visited = FxHashSet::default();
        let mut stack = vec![top];
        while let Some(edge) = stack.pop() {
            let variable = manager.get_node(edge).level();
            if variable >= end || !visited.insert(edge.node_id()) {
                continue;
            }
            if is_wanted(variable) {
                return true;
            }
            if let Some((high, low)) = Set::cofactors_edge(manager, edge) {
                stack.extend([high, low]);
            }
        }
        false
    })
}

/// The members of `a` that are not in `b`.
pub(crate) fn difference(a: &Set, b: &Set) -> Bounded<Set> {
    Ok(b.imp_strict(a)?)
}

/// The union of many sets. They are merged as a balanced tree, because adding them one at a time
/// would make each step cost as much as the whole result.
pub(crate) fn union(store: &Diagrams, mut sets: Vec<Set>) -> Bounded<Set> {
    while sets.len() > 1 {
        sets = sets
            .chunks(2)
            .map(|chunk| match chunk {
                [first, second] => first.or(second),
                _ => Ok(chunk[0].clone()),
            })
            .collect::<Result<_, _>>()?;
    }
    Ok(sets.pop().unwrap_or_else(|| store.none.clone()))
}

/// Whether two sets have a member in common. This makes no node, and stops at the first member.
pub(crate) fn intersects(a: &Set, b: &Set) -> bool {
    a.with_manager_shared(|manager, a_edge| {
        let mut search = IntersectionSearch {
            empty_id: Set::f(manager).as_edge(manager).node_id(),
            visited: FxHashSet::default(),
        };
        search.finds_member(manager, a_edge, b.as_edge(manager))
    })
}

type SetManager<'id> = <Set as Function>::Manager<'id>;
type EdgeRef<'a, 'id> = oxidd::util::Ref<'a, <SetManager<'id> as Manager>::Edge>;

/// The level that OxiDD gives to the two terminal nodes, which lie below every variable.
const TERMINAL_LEVEL: VarNo = VarNo::MAX;

/// A depth-first search down two diagrams at once, for a path that both accept.
struct IntersectionSearch {
    /// The id of the terminal node that stands for the empty set.
    empty_id: usize,
    /// The pairs of nodes that have been tried. Success ends the search, so none of them can
    /// succeed on a second visit.
    visited: FxHashSet<[usize; 2]>,
}

impl IntersectionSearch {
    fn finds_member<'a, 'id>(
        &mut self,
        manager: &'a SetManager<'id>,
        a: EdgeRef<'a, 'id>,
        b: EdgeRef<'a, 'id>,
    ) -> bool {
        let ids = [a.node_id(), b.node_id()];
        if ids.contains(&self.empty_id) {
            return false;
        }
        let a_level = manager.get_node(a).level();
        let b_level = manager.get_node(b).level();
        // Neither set is empty, so a terminal here is the set of all states.
        if a_level == TERMINAL_LEVEL || b_level == TERMINAL_LEVEL {
            return true;
        }
        if !self.visited.insert(ids) {
            return false;
        }
        // A diagram that starts further down does not depend on the top variable, and so is its own
        // branch for both values.
        let (a_high, a_low) = match Set::cofactors_edge(manager, a) {
            Some(branches) if a_level <= b_level => branches,
            _ => (a, a),
        };
        let (b_high, b_low) = match Set::cofactors_edge(manager, b) {
            Some(branches) if b_level <= a_level => branches,
            _ => (b, b),
        };
        self.finds_member(manager, a_high, b_high) || self.finds_member(manager, a_low, b_low)
    }
}
