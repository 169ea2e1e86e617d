//! Finds where a temporary may still be read, and so must be kept or cleared.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::front::ink::graph::{Code, JumpKind, NodeId, VariableId};

/// The variables that may be read from some nodes on, before they are set again.
#[derive(Default)]
pub(super) struct Live(FxHashMap<NodeId, Vec<VariableId>>);

impl Live {
    /// Looks only at the `wanted` variables, and keeps the answer only for `points`.
    pub(super) fn find(
        code: &Code,
        predecessors: &[SmallVec<[NodeId; 2]>],
        is_wanted: impl Fn(VariableId) -> bool,
        points: impl Iterator<Item = NodeId>,
    ) -> Self {
        let mut readers = BTreeMap::<VariableId, Vec<NodeId>>::new();
        for id in code.ids() {
            code.visit_reads(id, &mut |variable| {
                if is_wanted(variable) {
                    readers.entry(variable).or_default().push(id);
                }
            });
        }
        let mut live = Self(points.map(|point| (point, Vec::new())).collect());
        let mut last_seen = vec![None; code.nodes.len()];
        for (variable, mut waiting) in readers {
            while let Some(id) = waiting.pop() {
                if last_seen[id.0].replace(variable) == Some(variable) {
                    continue;
                }
                if let Some(variables) = live.0.get_mut(&id) {
                    variables.push(variable);
                }
                let before = predecessors[id.0].iter();
                waiting.extend(before.filter(|&&from| carries(code, from, id, variable)));
            }
        }
        live
    }

    pub(super) fn at(&self, point: NodeId) -> &[VariableId] {
        self.0.get(&point).map_or(&[], Vec::as_slice)
    }
}

/// Whether a variable has the same value at one node as it had at the node before.
fn carries(code: &Code, from: NodeId, to: NodeId, variable: VariableId) -> bool {
    let node = &code[from];
    if let Some(jump) = node.operation.jump() {
        if jump.shared.contains(&variable) || (jump.call_key().is_some() && to == node.next) {
            return true;
        }
        if jump.opens_frame() || jump.kind == JumpKind::Onward {
            return false;
        }
    }
    !node.operation.writes().contains(&variable)
}
