//! Compiles a story's assertions.

use super::compiler::{Compiler, Container};
use crate::front::AssertionKind;
use crate::front::ink::graph::{self, FlowId, Operation, Term};
use crate::front::ink::syntax::ast::{Assertion, Line, Statement};
use crate::front::syntax::Origin;
use crate::support::diagnostic::Code;

impl<'a> Compiler<'a> {
    /// Adds a branch whose first arm is the assertion's marker. Only that arm has its origin.
    pub(super) fn assertion(
        &mut self,
        assertion: &'a Assertion,
        container: Container,
        origin: Origin,
    ) {
        let beside = assertion.beside;
        let sought = self.sought(assertion, container, beside);
        let fork = self.push(container, Operation::Pass, beside);
        let join = self.push(container, Operation::Pass, beside);
        let marker = self.node(Operation::Pass, join, origin);
        let otherwise = self.node(Operation::Pass, join, beside);
        self.graph.code[fork].operation = Operation::fork(sought, marker, otherwise);
        self.graph.assertions.push(graph::Assertion {
            origin,
            kind: assertion.kind,
            sought_everywhere: None,
        });
    }

    pub(super) fn assertion_everywhere(&mut self, line: &'a Line) {
        let Statement::Assert(assertion) = &line.statement else {
            return;
        };
        let origin = line.origin;
        self.flow = FlowId(0);
        let head = self.unconnected(Operation::Pass, origin);
        let unused = self.container(head);
        let node_count = self.graph.code.nodes.len();
        let sought = self.sought(assertion, unused, origin);
        // A call is a part of the story's flow, and this assertion has no place in that.
        if self.graph.code.nodes.len() > node_count {
            let message = "advgen does not support calling a function in a condition that is about \
                           the whole story";
            self.problems.error(origin, Code::Unsupported, message);
        }
        self.graph.assertions.push(graph::Assertion {
            origin,
            kind: assertion.kind,
            sought_everywhere: Some(sought),
        });
    }

    fn sought(&mut self, assertion: &'a Assertion, container: Container, origin: Origin) -> Term {
        let condition = self.term(&assertion.condition, container, origin);
        match assertion.kind {
            AssertionKind::Always => condition.negation(),
            AssertionKind::Possible => condition,
        }
    }
}
