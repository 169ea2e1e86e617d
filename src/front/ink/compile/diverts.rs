//! Compiles diverts, tunnels and threads.

use super::compiler::{Compiler, Container, IndirectJump, Sink};
use super::names::Meaning;
use crate::front::ink::graph::{
    Arm, Assignment, Counting, FlowId, Jump, JumpKind, Operation, Term, VariableId,
};
use crate::front::ink::syntax::ast::{Call, Line, Statement};
use crate::front::syntax::Origin;
use crate::model::program::Mark;
use crate::support::diagnostic::Code;

impl<'a> Compiler<'a> {
    pub(super) fn divert(&mut self, line: &'a Line, container: Container) {
        let origin = line.origin;
        if !self.calls.is_empty() || !matches!(self.sink, Sink::Page) {
            let message = "a divert cannot stand in a function, in a string or in a choice's words";
            self.problems.error(origin, Code::BadForm, message);
            return;
        }
        if self.is_in_tag {
            self.mark(Mark::TagEnd, container, origin);
        }
        let (call, kind) = match &line.statement {
            Statement::Divert(call) => (call, JumpKind::Divert),
            Statement::Onward(Some(call)) => (call, JumpKind::Onward),
            Statement::Tunnel(call) => (call, JumpKind::Tunnel(self.key_of_call(call))),
            Statement::Thread(call) => (call, JumpKind::Thread(self.key_of_call(call))),
            _ => {
                self.push(container, Operation::Return, origin);
                return;
            }
        };
        let operation = match call.name.text.as_str() {
            "END" => Some(Operation::End),
            "DONE" if matches!(kind, JumpKind::Thread(_)) => None,
            "DONE" => Some(Operation::Done),
            _ => self.jump(call, kind, container, origin),
        };
        if let Some(operation) = operation {
            self.push(container, operation, origin);
        }
    }

    pub(super) fn key_of_call(&mut self, call: &Call) -> String {
        self.key(&format!("{};", call.name.text))
    }

    /// Gives the operation that is still to be added, if any is.
    fn jump(
        &mut self,
        call: &'a Call,
        kind: JumpKind,
        container: Container,
        origin: Origin,
    ) -> Option<Operation> {
        let name = &call.name;
        let is_local = self.scopes[self.flow.0]
            .locals
            .contains_key(name.text.as_str());
        let destination = if is_local {
            None
        } else {
            self.destination(name, true)
        };
        let Some(destination) = destination else {
            self.indirect_jump(call, kind, container, origin);
            return None;
        };
        let Some(place) = destination.place else {
            let message = format!("`{0}` is a function, so call it as in `~ {0}()`", name.text);
            self.problems.error(name.origin, Code::BadForm, message);
            return None;
        };
        if !self.has_arity(name, destination.parameters.len(), call.arguments.len()) {
            return None;
        }
        let counting = match kind {
            JumpKind::Onward => Counting::Target,
            _ => Counting::Entered,
        };
        Some(Operation::Jump(Box::new(Jump {
            kind,
            place,
            bindings: self.bindings(&destination.parameters, call, container),
            counting,
            shared: Vec::new(),
        })))
    }

    fn bindings(
        &mut self,
        parameters: &[VariableId],
        call: &'a Call,
        container: Container,
    ) -> Vec<Assignment> {
        let values = self.arguments(&call.arguments, container, call.name.origin);
        let mut bindings = Vec::new();
        for ((&parameter, argument), value) in parameters.iter().zip(&call.arguments).zip(values) {
            if !self.references.contains_key(&parameter) {
                bindings.push(Assignment::new(parameter, value));
            } else if let Some(variable) = self.referred_variable(argument, call) {
                self.references
                    .entry(parameter)
                    .or_default()
                    .insert(variable);
                bindings.push(Assignment::copy(parameter, variable));
            }
        }
        bindings
    }

    fn indirect_jump(&mut self, call: &'a Call, kind: JumpKind, into: Container, origin: Origin) {
        let name = &call.name;
        let target = if let Some(variable) = self.variable(name) {
            Term::Read(variable)
        } else if let Some(value) = self.named_constant(name) {
            Term::Constant(value)
        } else {
            self.unknown(name, "knot, stitch or label", Code::MissingVertex);
            return;
        };
        let arguments = self.arguments(&call.arguments, into, origin);
        let message = format!("`{}` holds no place that a divert can lead to", name.text);
        let head = self.node(Operation::Fail(message.into()), Default::default(), origin);
        let fork = self.push(
            into,
            Operation::Branch(vec![Arm { test: None, head }]),
            origin,
        );
        self.push(into, Operation::Pass, origin);
        self.indirect_jumps.push(IndirectJump {
            fork,
            target,
            kind,
            arguments,
        });
    }

    /// Adds a divert that the author has not written. Any parameter gets no value.
    pub(super) fn enter_flow(&mut self, flow: FlowId, container: Container, origin: Origin) {
        let destination = self.destination_of(Meaning::Flow(flow));
        let Some(place) = destination.place else {
            return;
        };
        let parameters = destination.parameters.into_iter();
        let jump = Jump {
            kind: JumpKind::Divert,
            place,
            bindings: parameters
                .map(|it| Assignment::new(it, Term::Unset))
                .collect(),
            counting: Counting::Entered,
            shared: Vec::new(),
        };
        self.push(container, Operation::Jump(Box::new(jump)), origin);
    }
}
