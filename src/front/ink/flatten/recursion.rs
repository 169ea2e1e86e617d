//! The calls that can lead to themselves before they return, and so cannot be copied for each
//! caller.
//!
//! Calls that lead to each other form a **cycle**. They share one copy of what they call, and push
//! where to return on a stack. The provers cannot follow a stack, so the latest caller is also kept
//! in a plain variable. That is enough for a story that calls a tunnel and never returns from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::front::ink::graph::{Assignment, NodeId, Role, Term, VariableId, Variables};
use crate::front::syntax::Origin;
use crate::model::program::{Builtin, Value};

/// A cycle is known by its first call.
#[derive(Default)]
pub(super) struct Cycles {
    first_calls: BTreeMap<NodeId, NodeId>,
}

impl Cycles {
    pub(super) fn of(&self, call: NodeId) -> Option<NodeId> {
        self.first_calls.get(&call).copied()
    }

    pub(super) fn calls_in(&self, cycle: NodeId) -> Vec<NodeId> {
        let members = self
            .first_calls
            .iter()
            .filter(|&(_, &first)| first == cycle);
        members.map(|(&call, _)| call).collect()
    }

    /// Makes one cycle of these calls and of the cycles that they are in.
    pub(super) fn join(&mut self, calls: &[NodeId]) {
        let mut members = calls.to_vec();
        for cycle in calls.iter().filter_map(|&call| self.of(call)) {
            members.extend(self.calls_in(cycle));
        }
        let first = *members.iter().min().expect("a cycle has a call");
        self.first_calls
            .extend(members.into_iter().map(|call| (call, first)));
    }
}

/// The variables of one cycle.
#[derive(Clone, Copy)]
pub(super) struct CallStack {
    stack: VariableId,
    /// The mark at the top of the stack, or no value once a call has returned.
    latest: VariableId,
}

fn empty_stack() -> Value {
    Value::Stack(Arc::default())
}

/// What a call leaves on the stack for its return to find.
pub(super) fn mark_of(key: &str, is_outermost: bool) -> Value {
    Value::text(&format!("{key}{}", if is_outermost { "" } else { "<" }))
}

impl CallStack {
    pub(super) fn new(variables: &mut Variables, key: &str, origin: Origin) -> Self {
        Self {
            stack: variables.made_up("calls", key, Role::Global(empty_stack()), origin),
            latest: variables.made_up("caller", key, Role::Scratch, origin),
        }
    }

    pub(super) fn push(
        self,
        saved: &[VariableId],
        mark: Value,
        is_outermost: bool,
    ) -> [Assignment; 2] {
        let mut operands = vec![Term::Read(self.stack)];
        if is_outermost {
            operands[0] = Term::Constant(empty_stack());
        }
        operands.extend(saved.iter().rev().copied().map(Term::Read));
        operands.push(Term::Constant(mark.clone()));
        [
            Assignment::new(self.stack, Term::Apply(Builtin::Push, operands)),
            Assignment::new(self.latest, Term::Constant(mark)),
        ]
    }

    pub(super) fn pop(self, saved: &[VariableId]) -> Vec<Assignment> {
        let rest = self.apply(Builtin::Pop, saved.len() + 1);
        let mut sets = vec![
            Assignment::new(self.stack, rest),
            Assignment::new(self.latest, Term::Unset),
        ];
        for (index, &variable) in saved.iter().enumerate() {
            sets.push(Assignment::new(
                variable,
                self.apply(Builtin::Peek, index + 1),
            ));
        }
        sets
    }

    /// A test that the provers can follow, but that holds only until a call has returned.
    pub(super) fn was_just_pushed(self, mark: Value) -> Term {
        Term::Read(self.latest).is(mark)
    }

    pub(super) fn has_on_top(self, mark: Value) -> Term {
        self.apply(Builtin::Peek, 0).is(mark)
    }

    fn apply(self, builtin: Builtin, count: usize) -> Term {
        Term::apply(
            builtin,
            [Term::Read(self.stack), Term::integer(count as i64)],
        )
    }
}
