//! Compiles a call by writing out the function's body in its place.

use std::collections::BTreeMap;

use super::compiler::{Activation, Compiler, Container, ResultVariables, Sink};
use super::folding::Known;
use super::names::Meaning;
use crate::front::ink::graph::{Assignment, FlowId, Operation, Role, Term, VariableId, Word};
use crate::front::ink::syntax::ast::{self, Block, Call, Expression, Statement, contains, visit};
use crate::front::syntax::Origin;
use crate::model::program::{Builtin, Mark, Value};
use crate::support::diagnostic::{Code, Diagnostic};

/// What a call gives.
pub(super) enum Outcome {
    Nothing,
    Value(Term),
    Returned {
        value: Term,
        /// Whether the function has come to a `return` with a value.
        is_given: Term,
        /// Whether its text shows that it always does.
        is_certain: bool,
    },
}

/// A call of one of the author's functions, with its arguments worked out.
pub(super) struct Invocation<'a> {
    pub(super) function: FlowId,
    pub(super) tree: &'a ast::Flow,
    pub(super) values: Vec<Term>,
    /// The variable that each `ref` parameter is given.
    pub(super) referred: Vec<Option<VariableId>>,
    pub(super) key: String,
    pub(super) origin: Origin,
}

impl Outcome {
    pub(super) fn into_term(self) -> Term {
        let nothing = Term::Constant(Value::Void);
        match self {
            Self::Nothing => nothing,
            Self::Returned { is_given, .. } if is_given == Term::FALSE => nothing,
            Self::Returned {
                value,
                is_given,
                is_certain: false,
            } => is_given.choose(value, nothing),
            Self::Value(value) | Self::Returned { value, .. } => value,
        }
    }
}

/// Whether every way through a block comes to a `return`.
fn always_returns(block: &Block) -> bool {
    block.iter().any(|line| match &line.statement {
        Statement::Return(_) => true,
        Statement::Conditional(conditional) => {
            let branches = &conditional.branches;
            branches.last().is_some_and(|last| last.test.is_none())
                && branches.iter().all(|branch| always_returns(&branch.body))
        }
        _ => false,
    })
}

impl<'a> Compiler<'a> {
    /// A call whose result is used.
    pub(super) fn used_call(&mut self, call: &'a Call, container: Container) -> Outcome {
        let name = call.name.text.as_str();
        if self.globals.externals.contains_key(name)
            && self.function_named(name).is_none()
            && self.returned_by_host(name).is_none()
        {
            let message = format!("`{name}` has no fallback, so it always gives 0 here");
            let hint = format!(
                "write a function `{name}`, or list its results under [host], as in \
                 `returns = {{ {name} = [false, true] }}`"
            );
            let warning = Diagnostic::error(Code::Unsupported, message).into_warning();
            self.problems.add(call.name.origin, warning.hint(hint));
        }
        self.call(call, container)
    }

    pub(super) fn call(&mut self, call: &'a Call, container: Container) -> Outcome {
        if let Some(outcome) = self.builtin_call(call, container) {
            return outcome;
        }
        let name = &call.name;
        let function = self.function_named(&name.text);
        if let Some(&arity) = self.globals.externals.get(name.text.as_str())
            && (function.is_none() || self.returned_by_host(&name.text).is_some())
        {
            self.has_arity(name, arity, call.arguments.len());
            self.arguments(&call.arguments, container, name.origin);
            return Outcome::Value(self.result_from_host(name, container));
        }
        if let Some(function) = function {
            self.mention(name, self.graph.flows[function.0].origin);
            return self.call_function(function, call, container);
        }
        if let Some(variable) = self.variable(name) {
            return self.call_held_function(variable, call, container);
        }
        if self.meaning_from(self.home(), &name.text).is_some() {
            let message = format!(
                "`{0}` is no function, so go there as in `-> {0}`",
                name.text
            );
            self.problems.error(name.origin, Code::BadForm, message);
        } else {
            self.unknown(name, "function", Code::UnknownName);
        }
        Outcome::Value(Term::Unset)
    }

    pub(super) fn function_named(&self, name: &str) -> Option<FlowId> {
        let id = *self.scopes[0].children.get(name)?;
        self.scopes[id.0].tree?.is_function.then_some(id)
    }

    /// A variable may hold any function that the story uses as a value.
    fn call_held_function(
        &mut self,
        holder: VariableId,
        call: &'a Call,
        into: Container,
    ) -> Outcome {
        let origin = call.name.origin;
        let mut functions: Vec<FlowId> = self.globals.function_values.iter().copied().collect();
        functions.retain(|function| {
            let tree = self.scopes[function.0].tree;
            tree.is_some_and(|tree| tree.parameters.len() == call.arguments.len())
        });
        let mut tests = Vec::new();
        for &function in &functions {
            let value = self.place_value(self.destination_of(Meaning::Flow(function)));
            tests.push(Term::Read(holder).is(value));
        }
        let result = self.numbered_variable("result", Role::Temporary, origin);
        self.branch(tests, into, origin, |this, position, arm| {
            let Some(&function) = functions.get(position) else {
                let message = format!("`{}` holds no function that fits this call", call.name.text);
                this.push(arm, Operation::Fail(message.into()), origin);
                return;
            };
            let value = this.call_function(function, call, arm).into_term();
            this.set(arm, vec![Assignment::new(result, value)], origin);
        });
        Outcome::Value(Term::Read(result))
    }

    fn call_function(&mut self, function: FlowId, call: &'a Call, container: Container) -> Outcome {
        let Some(invocation) = self.invocation(function, call, container) else {
            return Outcome::Value(Term::Unset);
        };
        if self.globals.recursive_functions.contains(&function) {
            return self.call_recursive(invocation, container);
        }
        self.write_out(invocation, container)
    }

    /// Gives `None` if the call has an error.
    pub(super) fn invocation(
        &mut self,
        function: FlowId,
        call: &'a Call,
        container: Container,
    ) -> Option<Invocation<'a>> {
        let tree = self.scopes[function.0].tree?;
        let origin = call.name.origin;
        if !self.has_arity(&call.name, tree.parameters.len(), call.arguments.len()) {
            return None;
        }
        let values = self.within_operator(origin, |this| {
            Some(this.arguments(&call.arguments, container, origin))
        })?;
        let mut referred = Vec::new();
        for (parameter, argument) in tree.parameters.iter().zip(&call.arguments) {
            if parameter.is_reference {
                referred.push(Some(self.referred_variable(argument, call)?));
            } else {
                referred.push(None);
            }
        }
        Some(Invocation {
            function,
            tree,
            values,
            referred,
            key: self.key_of_call(call),
            origin,
        })
    }

    /// The variable that an argument names, as that of a `ref` parameter must.
    pub(super) fn referred_variable(
        &mut self,
        argument: &Expression,
        call: &Call,
    ) -> Option<VariableId> {
        if let Expression::Name(name) = argument
            && let Some(variable) = self.variable_named(&name.text)
        {
            return Some(variable);
        }
        let message = format!(
            "`{}` has a `ref`, which must be given a variable",
            call.name.text
        );
        self.problems
            .error(call.name.origin, Code::BadForm, message);
        None
    }

    pub(super) fn write_out(
        &mut self,
        invocation: Invocation<'a>,
        container: Container,
    ) -> Outcome {
        let Invocation {
            function,
            tree,
            origin,
            ..
        } = invocation;
        let result = self.result_variables(&invocation);
        let mut sets = self.opening_assignments(function, result);
        let mut locals = BTreeMap::new();
        for (position, parameter) in tree.parameters.iter().enumerate() {
            let variable = invocation.referred[position].unwrap_or_else(|| {
                let variable = self.variable_of_call(&parameter.name, &invocation);
                sets.push(Assignment::new(
                    variable,
                    invocation.values[position].clone(),
                ));
                variable
            });
            locals.insert(parameter.name.text.as_str(), variable);
        }
        self.set(container, sets, origin);
        self.declare_temporaries(&invocation, &mut locals, container);

        // In a string, the function's own text is gathered apart, so that its ends can be trimmed.
        let outer_string = self.own_string_for_call(container, origin);
        self.mark(Mark::InsertStart, container, origin);
        let start = self.push(container, Operation::Pass, origin);
        let exit = self.push(container, Operation::Pass, origin);
        let activation = Activation {
            function,
            locals,
            result,
            exit,
            known_at_exit: Known::unreachable(),
            arguments: invocation
                .values
                .iter()
                .map(|it| it.constant().cloned())
                .collect(),
            subroutine: None,
        };
        let body = self.container(start);
        self.function_body(activation, tree, body, origin);
        self.mark(Mark::InsertEnd, container, origin);
        if let Some(outer) = outer_string
            && let Sink::String(own) = std::mem::replace(&mut self.sink, Sink::String(outer))
        {
            let text = self.apply(Builtin::Tidy, vec![self.read(own)]);
            self.tell(Word::Value(text), container, origin);
        }
        self.outcome(tree, result)
    }

    /// Makes a new string the sink if a string is, and gives the old one.
    fn own_string_for_call(&mut self, container: Container, origin: Origin) -> Option<VariableId> {
        let Sink::String(outer) = self.sink else {
            return None;
        };
        self.sink = Sink::String(self.new_string(container, origin));
        Some(outer)
    }

    pub(super) fn result_variables(&mut self, invocation: &Invocation<'_>) -> ResultVariables {
        let Invocation {
            tree, key, origin, ..
        } = invocation;
        let variables = &mut self.graph.variables;
        ResultVariables {
            value: variables.instance_of(&tree.name.text, key, Role::Result, *origin),
            is_given: variables.instance_of(&tree.name.text, key, Role::Result, *origin),
        }
    }

    pub(super) fn opening_assignments(
        &self,
        function: FlowId,
        result: ResultVariables,
    ) -> Vec<Assignment> {
        vec![
            Assignment::new(result.is_given, Term::FALSE),
            Assignment::increment(self.graph.flows[function.0].count),
        ]
    }

    pub(super) fn variable_of_call(
        &mut self,
        name: &ast::Identifier,
        invocation: &Invocation<'_>,
    ) -> VariableId {
        let variables = &mut self.graph.variables;
        variables.instance_of(&name.text, &invocation.key, Role::Temporary, name.origin)
    }

    pub(super) fn declare_temporaries(
        &mut self,
        invocation: &Invocation<'a>,
        locals: &mut BTreeMap<&'a str, VariableId>,
        container: Container,
    ) {
        let mut temporaries = Vec::new();
        visit(&invocation.tree.body, &mut |line| {
            if let Statement::Assign(assignment) = &line.statement
                && assignment.declares
                && !locals.contains_key(assignment.name.text.as_str())
            {
                let variable = self.variable_of_call(&assignment.name, invocation);
                locals.insert(&assignment.name.text, variable);
                temporaries.push(variable);
            }
        });
        if !temporaries.is_empty() {
            self.push(container, Operation::Unset(temporaries), invocation.origin);
        }
    }

    pub(super) fn function_body(
        &mut self,
        activation: Activation<'a>,
        tree: &'a ast::Flow,
        body: Container,
        origin: Origin,
    ) {
        self.calls.push(activation);
        self.nested(origin, |this| this.block(&tree.body, body));
        let activation = self.calls.pop().expect("it was pushed");
        if let Some(known) = &mut self.known {
            known.merge(&activation.known_at_exit);
        }
    }

    pub(super) fn outcome(&self, tree: &ast::Flow, result: ResultVariables) -> Outcome {
        if !contains(&tree.body, |it| matches!(it, Statement::Return(Some(_)))) {
            return Outcome::Nothing;
        }
        let is_given = self.read(result.is_given);
        let has_bare_return = contains(&tree.body, |it| matches!(it, Statement::Return(None)));
        Outcome::Returned {
            value: self.read(result.value),
            is_certain: is_given == Term::TRUE || (!has_bare_return && always_returns(&tree.body)),
            is_given,
        }
    }

    pub(super) fn return_from_function(
        &mut self,
        value: Option<&'a Expression>,
        container: Container,
        origin: Origin,
    ) {
        let Some(&Activation { result, exit, .. }) = self.calls.last() else {
            let message = "`return` belongs inside a function; a tunnel ends with `->->`";
            self.problems.error(origin, Code::BadForm, message);
            return;
        };
        if let Some(value) = value {
            if self.try_tail_call(value, container) {
                return;
            }
            let value = self.term(value, container, origin);
            let is_given = Assignment::new(result.is_given, Term::TRUE);
            self.set(
                container,
                vec![Assignment::new(result.value, value), is_given],
                origin,
            );
        }
        self.push(container, Operation::go_to(exit), origin);
        if let Some(known) = &mut self.known
            && let Some(activation) = self.calls.last_mut()
        {
            activation.known_at_exit.merge(known);
            *known = Known::unreachable();
        }
    }
}
