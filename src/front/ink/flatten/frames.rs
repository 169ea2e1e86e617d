//! What a call must do about temporaries. In Ink each tunnel has its own, and a thread works on a
//! copy of its caller's. Here there is one variable for each, which a call saves and clears.

use rustc_hash::{FxHashMap, FxHashSet};

use super::liveness::Live;
use crate::front::ink::graph::{
    Assignment, Code, Jump, NodeId, Operation, Term, VariableId, Variables,
};

pub(super) struct Frames {
    pub(super) can_return: Vec<bool>,
    /// Whether several ways lead to each node, or a choice does.
    pub(super) is_join: Vec<bool>,
    live: Live,
    /// For each call, the variables that it may change although its caller still needs them.
    saved: FxHashMap<NodeId, Vec<VariableId>>,
}

impl Frames {
    pub(super) fn new(code: &Code, variables: &Variables) -> Self {
        let predecessors = code.predecessors();
        let mut is_join: Vec<bool> = predecessors.iter().map(|all| all.len() > 1).collect();
        for offer in &code.offers {
            is_join[offer.body.0] = true;
        }
        let mut calls = Vec::new();
        let mut points = Vec::new();
        for (id, node) in code.ids().zip(&code.nodes) {
            match &node.operation {
                Operation::Unset(_) => points.push(node.next),
                Operation::Jump(jump) if jump.call_key().is_some() => {
                    calls.push((id, &**jump));
                    points.extend([node.next, jump.place.node]);
                }
                _ => {}
            }
        }
        let is_in_frame = |variable| variables[variable].is_in_frame();
        let mut frames = Self {
            can_return: code.can_return(&predecessors),
            is_join,
            live: Live::find(code, &predecessors, is_in_frame, points.into_iter()),
            saved: FxHashMap::default(),
        };

        let mut written_from = FxHashMap::default();
        for (id, jump) in calls {
            let mut saved = frames.live.at(code[id].next).to_vec();
            saved.retain(|variable| !jump.shared.contains(variable));
            if saved.is_empty() {
                continue;
            }
            let written = written_from
                .entry((jump.place.node, jump.opens_frame()))
                .or_insert_with(|| frames.written_by(code, jump));
            let own = frames.on_entry(jump);
            saved.retain(|it| written.contains(it) || own.iter().any(|set| set.variable == *it));
            frames.saved.insert(id, saved);
        }
        frames
    }

    /// The variables that may be set before a call comes back.
    fn written_by(&self, code: &Code, call: &Jump) -> FxHashSet<VariableId> {
        let mut written = FxHashSet::default();
        let mut seen = FxHashSet::default();
        let mut waiting = vec![call.place.node];
        while let Some(id) = waiting.pop() {
            if !seen.insert(id) {
                continue;
            }
            let operation = &code[id].operation;
            written.extend(operation.writes());
            if let Some(jump) = operation.jump() {
                written.extend(self.on_entry(jump).iter().map(|set| set.variable));
            }
            if call.opens_frame() {
                waiting.extend(
                    code.successors(id)
                        .into_iter()
                        .filter(|it| self.can_return[it.0]),
                );
            } else {
                waiting.extend(code.within_turn(id));
            }
        }
        written
    }

    pub(super) fn saved_by(&self, call: NodeId) -> &[VariableId] {
        self.saved.get(&call).map_or(&[], Vec::as_slice)
    }

    /// Gives a jump's parameters their values, and clears what a new frame may read unset.
    pub(super) fn on_entry(&self, jump: &Jump) -> Vec<Assignment> {
        let mut sets = jump.bindings.clone();
        if jump.opens_frame() {
            let is_bound = |variable| {
                jump.shared.contains(&variable)
                    || jump.bindings.iter().any(|set| set.variable == variable)
            };
            sets.extend(self.clearing(jump.place.node, |variable| !is_bound(variable)));
        }
        sets
    }

    /// Clears those of the wanted variables that may be read from a node on.
    pub(super) fn clearing(
        &self,
        from: NodeId,
        is_wanted: impl Fn(VariableId) -> bool,
    ) -> Vec<Assignment> {
        let live = self.live.at(from).iter().filter(|&&it| is_wanted(it));
        live.map(|&it| Assignment::new(it, Term::Unset)).collect()
    }
}
