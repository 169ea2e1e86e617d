//! Compiles a story's assertions.

use super::ast::{Assertion, Expression};
use super::compile::{Compiler, Container};
use super::graph::{CompiledAssertion, FlowId, Operation, Term};
use crate::front::AssertionKind;
use crate::front::syntax::Origin;
use crate::model::program::Operator;

impl<'a> Compiler<'a> {
    /// Adds a branch whose first arm is the assertion's marker. Only that arm has its origin.
    pub(super) fn assertion(
        &mut self,
        assertion: &'a Assertion,
        container: Container,
        origin: Origin,
    ) {
        let line_start = origin.span.start();
        let beside = Origin {
            span: (line_start..line_start + 1).into(),
            ..origin
        };
        let sought = self.sought(assertion, container, beside);
        let fork = self.push(container, Operation::Pass, beside);
        let join = self.push(container, Operation::Pass, beside);
        let (marker, _) = self.leading_to(join, origin);
        let (otherwise, _) = self.leading_to(join, beside);
        let arms = vec![(Some(sought), marker), (None, otherwise)];
        self.graph.nodes[fork.0].operation = Operation::Branch(arms);
        self.graph.assertions.push(CompiledAssertion {
            origin,
            kind: assertion.kind,
            sought_everywhere: None,
        });
    }

    pub(super) fn assertion_everywhere(&mut self, assertion: &'a Assertion, origin: Origin) {
        // A call is a part of the story's flow, and this assertion has no place in that.
        if Expression::has_call(&assertion.condition) {
            let what = "calling a function in a condition that is about the whole story";
            return self.problems.unsupported(origin, what);
        }
        self.flow = FlowId(0);
        let head = self.unconnected(Operation::Pass, origin);
        let unused = self.container(head);
        let sought = self.sought(assertion, unused, origin);
        self.graph.assertions.push(CompiledAssertion {
            origin,
            kind: assertion.kind,
            sought_everywhere: Some(sought),
        });
    }

    fn sought(&mut self, assertion: &'a Assertion, container: Container, origin: Origin) -> Term {
        let condition = self.term(&assertion.condition, container, origin);
        match assertion.kind {
            AssertionKind::Always => Term::Apply(Operator::Not, vec![condition]),
            AssertionKind::Possible => condition,
        }
    }
}
