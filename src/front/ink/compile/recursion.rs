//! Compiles the calls of functions that call themselves.
//!
//! A call whose arguments are constants is written out like any other, with its constants folded,
//! which mostly ends the recursion. Any other call gets a **subroutine**: one copy of the function,
//! which its inner calls enter as a tunnel is entered.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::calls::{Invocation, Outcome};
use super::compiler::{Activation, Compiler, Container, ResultVariables, Sink, Subroutine};
use super::folding::Known;
use crate::front::ink::graph::{
    Assignment, Counting, FlowId, Jump, JumpKind, Operation, Place, Role, Term, Word,
};
use crate::front::ink::syntax::MAX_NESTING;
use crate::front::ink::syntax::ast::{Expression, Statement, Tree, visit, visit_expressions};
use crate::model::program::{Builtin, Mark, Value};

/// One outer call is written out as at most this many calls.
const MAX_UNROLLED_CALLS: usize = 40;

impl<'a> Compiler<'a> {
    /// Finds the functions that are used as values, and those that can come to call themselves.
    pub(super) fn find_recursion(&mut self, trees: &[&'a Tree]) {
        for body in trees.iter().flat_map(|tree| tree.bodies()) {
            visit_expressions(body, &mut |part| {
                if let Expression::Place(name) = part {
                    let function = self.function_named(&name.text);
                    self.globals.function_values.extend(function);
                }
            });
        }
        let mut calls = DiGraphMap::<FlowId, ()>::new();
        for caller in (0..self.scopes.len()).map(FlowId) {
            for callee in self.callees(caller) {
                calls.add_edge(caller, callee, ());
            }
        }
        for members in kosaraju_scc(&calls) {
            if members.len() > 1 || calls.contains_edge(members[0], members[0]) {
                self.globals.recursive_functions.extend(members);
            }
        }
    }

    fn callees(&self, caller: FlowId) -> Vec<FlowId> {
        let Some(tree) = self.scopes[caller.0].tree.filter(|tree| tree.is_function) else {
            return Vec::new();
        };
        let mut names = Vec::new();
        visit_expressions(&tree.body, &mut |part| {
            if let Expression::Call(call) = part {
                names.push(call.name.text.as_str());
            }
        });
        let mut holders: Vec<&str> = tree.parameters.iter().map(|it| &*it.name.text).collect();
        visit(&tree.body, &mut |line| match &line.statement {
            Statement::Evaluate(call) => names.push(&call.name.text),
            Statement::Assign(assignment) => holders.push(&assignment.name.text),
            _ => {}
        });
        let mut callees = Vec::new();
        for name in names {
            callees.extend(self.function_named(name));
            if holders.contains(&name) || self.globals.variables.contains_key(name) {
                callees.extend(&self.globals.function_values);
            }
        }
        callees
    }

    pub(super) fn call_recursive(
        &mut self,
        invocation: Invocation<'a>,
        container: Container,
    ) -> Outcome {
        if let Some(subroutine) = self.open_subroutine(invocation.function) {
            return self.call_subroutine(&subroutine, invocation, container);
        }
        if !self.can_unroll(&invocation) {
            let subroutine = self.subroutine(&invocation);
            return self.call_subroutine(&subroutine, invocation, container);
        }
        if self.known.is_some() {
            self.unrolled_calls += 1;
            return self.write_out(invocation, container);
        }
        self.known = Some(Known::nothing());
        let outcome = self.write_out(invocation, container);
        self.known = None;
        self.unrolled_calls = 0;
        outcome
    }

    fn can_unroll(&self, invocation: &Invocation<'_>) -> bool {
        let values = invocation.values.iter().map(|it| it.constant().cloned());
        let arguments: Option<Vec<Value>> = values.collect();
        let is_repeated = |call: &Activation<'_>| {
            call.function == invocation.function && call.arguments == arguments
        };
        arguments.is_some()
            && !self.calls.iter().any(is_repeated)
            && self.unrolled_calls < MAX_UNROLLED_CALLS
            && self.depth < MAX_NESTING / 2
    }

    /// The subroutine of a function within which the compiler is, if it tells to the same sink.
    fn open_subroutine(&self, function: FlowId) -> Option<Subroutine> {
        let wants_text = !matches!(self.sink, Sink::Page);
        let calls = self.calls.iter().filter(|call| call.function == function);
        let mut subroutines = calls.filter_map(|call| call.subroutine.as_ref());
        subroutines
            .find(|it| it.text.is_some() == wants_text)
            .cloned()
    }

    fn subroutine(&mut self, invocation: &Invocation<'a>) -> Subroutine {
        let Invocation {
            function,
            tree,
            origin,
            ..
        } = *invocation;
        let known = self.known.take();
        let start = self.unconnected(Operation::Pass, origin);
        let container = self.container(start);
        let mut subroutine = Subroutine {
            start,
            parameters: Vec::new(),
            outputs: Vec::new(),
            result: self.result_variables(invocation),
            text: None,
        };
        let mut locals = BTreeMap::new();
        let mut handed_back = Vec::new();
        for parameter in &tree.parameters {
            let variable = self.variable_of_call(&parameter.name, invocation);
            locals.insert(parameter.name.text.as_str(), variable);
            subroutine.parameters.push(variable);
            let output = parameter.is_reference.then(|| {
                self.graph
                    .variables
                    .copy_of(variable, &invocation.key, Role::Result)
            });
            handed_back.extend(output.map(|output| Assignment::copy(output, variable)));
            subroutine.outputs.push(output);
        }
        self.set(
            container,
            self.opening_assignments(function, subroutine.result),
            origin,
        );
        self.declare_temporaries(invocation, &mut locals, container);

        let mut sink = Sink::Page;
        if !matches!(self.sink, Sink::Page) {
            let string = self.new_string(container, origin);
            let text = self.numbered_variable("text", Role::Result, origin);
            handed_back.push(Assignment::new(
                text,
                Term::apply(Builtin::Tidy, [Term::Read(string)]),
            ));
            subroutine.text = Some(text);
            sink = Sink::String(string);
        }
        let before_body = self.push(container, Operation::Pass, origin);
        let exit = self.push(container, Operation::Set(handed_back), origin);
        self.push(container, Operation::Return, origin);
        let activation = Activation {
            function,
            locals,
            result: subroutine.result,
            exit,
            known_at_exit: Known::unreachable(),
            arguments: None,
            subroutine: Some(subroutine.clone()),
        };
        let outer_sink = std::mem::replace(&mut self.sink, sink);
        let body = self.container(before_body);
        self.function_body(activation, tree, body, origin);
        self.sink = outer_sink;
        self.known = known;
        subroutine
    }

    fn call_subroutine(
        &mut self,
        subroutine: &Subroutine,
        invocation: Invocation<'a>,
        container: Container,
    ) -> Outcome {
        let origin = invocation.origin;
        self.mark(Mark::InsertStart, container, origin);
        let kind = JumpKind::Call(invocation.key.clone());
        self.push(container, jump_to(subroutine, kind, &invocation), origin);
        self.mark(Mark::InsertEnd, container, origin);

        // The caller may be the same subroutine, which has not returned anything itself yet.
        let shared = subroutine.result;
        let variables = &mut self.graph.variables;
        let result = ResultVariables {
            value: variables.copy_of(shared.value, &invocation.key, Role::Temporary),
            is_given: variables.copy_of(shared.is_given, &invocation.key, Role::Temporary),
        };
        let mut sets = vec![
            Assignment::copy(result.value, shared.value),
            Assignment::copy(result.is_given, shared.is_given),
            Assignment::new(shared.is_given, Term::FALSE),
        ];
        for (referred, output) in invocation.referred.iter().zip(&subroutine.outputs) {
            sets.extend(
                referred
                    .zip(*output)
                    .map(|(to, from)| Assignment::copy(to, from)),
            );
        }
        self.set(container, sets, origin);
        if let Some(text) = subroutine.text {
            self.tell(Word::Value(Term::Read(text)), container, origin);
        }
        self.outcome(invocation.tree, result)
    }

    /// A subroutine that returns the result of calling itself only has to start again. Tells
    /// whether `value` is such a call, and has been compiled.
    pub(super) fn try_tail_call(&mut self, value: &'a Expression, container: Container) -> bool {
        let Some(activation) = self.calls.last() else {
            return false;
        };
        let function = activation.function;
        let Some(subroutine) = activation.subroutine.clone() else {
            return false;
        };
        let Expression::Call(call) = value else {
            return false;
        };
        let is_plain = subroutine.text.is_none() && subroutine.outputs.iter().all(Option::is_none);
        if !is_plain || self.function_named(&call.name.text) != Some(function) {
            return false;
        }
        if let Some(invocation) = self.invocation(function, call, container) {
            let jump = jump_to(&subroutine, JumpKind::Divert, &invocation);
            self.push(container, jump, invocation.origin);
        }
        true
    }
}

fn jump_to(subroutine: &Subroutine, kind: JumpKind, invocation: &Invocation<'_>) -> Operation {
    let pairs = subroutine.parameters.iter().zip(&invocation.values);
    let bindings = pairs.map(|(&parameter, value)| Assignment::new(parameter, value.clone()));
    Operation::Jump(Box::new(Jump {
        kind,
        place: Place::at(subroutine.start),
        bindings: bindings.collect(),
        counting: Counting::Nothing,
        shared: Vec::new(),
    }))
}
