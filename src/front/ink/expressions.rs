//! Compiles expressions. A call is inlined before the expression that uses it, which then reads its result.

use std::collections::BTreeMap;

use super::ast::{Call, Expression, File, Statement, visit};
use super::compile::{Compiler, Container, Inlining};
use super::graph::{FlowId, Operation, Role, Term, VariableId};
use super::names::Meaning;
use crate::front::syntax::Origin;
use crate::model::program::Name;
use crate::model::program::Operator;
use crate::support::diagnostic::Code;

impl<'a> Compiler<'a> {
    pub(super) fn declare_globals(&mut self, files: &'a [File]) {
        self.flow = FlowId(0);
        let (constants, variables): (Vec<_>, Vec<_>) = files
            .iter()
            .flat_map(|file| &file.globals)
            .partition(|it| it.is_constant);
        self.constants.extend(
            constants
                .iter()
                .map(|constant| (constant.name.text.as_str(), &constant.value)),
        );
        for global in variables {
            let (name, origin) = (&global.name, global.name.origin);
            let start = self
                .constant(&global.value, origin)
                .unwrap_or(Term::Integer(0));
            let variable = self.variable(
                |mark| Name::new(&format!("{}{mark}", name.text)),
                Role::Global(start),
                origin,
            );
            if self.globals.insert(&name.text, variable).is_some()
                || self.constants.contains_key(name.text.as_str())
            {
                self.duplicate(name);
            }
        }
    }

    fn constant(&mut self, value: &'a Expression, origin: Origin) -> Option<Term> {
        let folded = self.fold(value, origin);
        if folded.is_none() {
            self.problems.error(
                origin,
                Code::BadForm,
                "this must be given a number, a string, true, false or a constant",
            );
        }
        folded
    }

    /// Gives the value of a literal or a constant. A string may have other constants in it.
    fn fold(&mut self, value: &'a Expression, origin: Origin) -> Option<Term> {
        self.nested(origin, |this| match value {
            Expression::Integer(value) => Some(Term::Integer(*value)),
            Expression::Boolean(value) => Some(Term::Boolean(*value)),
            Expression::Name(name) => this.fold(this.constants.get(name.text.as_str())?, origin),
            Expression::Apply(Operator::Subtract, operands) if let [only] = &operands[..] => {
                match this.fold(only, origin)? {
                    Term::Integer(value) => Some(Term::Integer(-value)),
                    _ => None,
                }
            }
            Expression::String(block, _) => {
                let part = |(statement, _): &'a (Statement, Origin)| match statement {
                    Statement::Text(text) => Some(text.clone()),
                    Statement::Print(Expression::Name(name)) => {
                        match this.constants.get(name.text.as_str())? {
                            Expression::Integer(value) => Some(value.to_string()),
                            Expression::String(block, _)
                                if let [(Statement::Text(text), _)] = &block[..] =>
                            {
                                Some(text.clone())
                            }
                            _ => None,
                        }
                    }
                    _ => None,
                };
                let text = block.iter().map(part).collect::<Option<String>>()?;
                Some(Term::String(this.graph.strings.insert_full(text).0))
            }
            Expression::Apply(..) | Expression::Call(_) => None,
        })?
    }

    pub(super) fn term(
        &mut self,
        value: &'a Expression,
        container: Container,
        origin: Origin,
    ) -> Term {
        let term = match value {
            Expression::Name(name) if let Some(variable) = self.variable_named(&name.text) => {
                Some(Term::Read(variable))
            }
            Expression::Name(name) if !self.constants.contains_key(name.text.as_str()) => {
                match self.meaning(&name.text) {
                    Some(Meaning::Flow(flow)) => Some(Term::Read(self.graph.flows[flow.0].count)),
                    Some(Meaning::Label(_, count)) => Some(Term::Read(count)),
                    None => {
                        self.unknown(name, "variable, knot or label", Code::UnknownName);
                        None
                    }
                }
            }
            Expression::Call(call) => {
                let result = self.inline(call, container);
                if result.is_none() && self.problems.is_empty() {
                    self.problems.unsupported(
                        call.name.origin,
                        "using the value of a function that returns none",
                    );
                }
                result.map(|[result, _]| Term::Read(result))
            }
            Expression::String(_, origin) => self.fold(value, *origin).or_else(|| {
                self.problems.unsupported(
                    *origin,
                    "a string that is put together while the story runs",
                );
                None
            }),
            Expression::Apply(operator, operands) => self.fold(value, origin).or_else(|| {
                self.nested(origin, |this| {
                    Term::Apply(*operator, this.operands(operands, container, origin))
                })
            }),
            _ => self.constant(value, origin),
        };
        term.unwrap_or(Term::Integer(0))
    }

    /// A later call may change what an earlier operand reads, so that one is stored first.
    pub(super) fn operands(
        &mut self,
        values: &'a [Expression],
        container: Container,
        origin: Origin,
    ) -> Vec<Term> {
        let last_call = values
            .iter()
            .rposition(Expression::has_call)
            .unwrap_or_default();
        let operand = |(at, value): (usize, &'a Expression)| {
            let term = self.term(value, container, origin);
            if at < last_call {
                self.stored(term, container, origin)
            } else {
                term
            }
        };
        values.iter().enumerate().map(operand).collect()
    }

    pub(super) fn stored(&mut self, term: Term, container: Container, origin: Origin) -> Term {
        let key = self.key("value");
        let variable = self.variable(
            |mark| Name::of_scratch("value", format!("{key}{mark}")),
            Role::Scratch,
            origin,
        );
        self.push(container, Operation::Set(vec![(variable, term)]), origin);
        Term::Read(variable)
    }

    /// Gives the variables of [`Inlining::result`], if the function can return a value.
    pub(super) fn inline(
        &mut self,
        Call { name, arguments }: &'a Call,
        container: Container,
    ) -> Option<[VariableId; 2]> {
        let (function, origin) = (
            self.scopes[0].children.get(name.text.as_str()).copied(),
            name.origin,
        );
        let Some((function, tree)) =
            function.and_then(|id| Some((id, self.scopes[id.0].tree.filter(|it| it.is_function)?)))
        else {
            match self.externals.contains(name.text.as_str()) {
                true => self
                    .problems
                    .unsupported(origin, "an `EXTERNAL` function that has no fallback in Ink"),
                false => self.unknown(name, "function", Code::UnknownName),
            }
            return None;
        };
        if self.calls.iter().any(|call| call.function == function) {
            self.problems.unsupported(
                origin,
                &format!("recursion, as when `{}` calls itself", name.text),
            );
            return None;
        }
        self.check_arity(name, tree.parameters.len(), arguments.len())?;
        let (values, key) = (
            self.operands(arguments, container, origin),
            self.key(&format!("{};", name.text)),
        );
        let scratch = |this: &mut Self, owner: &str| {
            this.variable(
                |mark| Name::of_scratch(owner, format!("{key}{mark}")),
                Role::Scratch,
                origin,
            )
        };
        let (result, count) = (
            [scratch(self, &name.text), scratch(self, &name.text)],
            self.graph.flows[function.0].count,
        );
        let (mut locals, mut sets) = (
            BTreeMap::new(),
            vec![
                (result[1], Term::Boolean(false)),
                (count, Term::Next(count)),
            ],
        );
        for (((parameter, is_reference), argument), value) in
            tree.parameters.iter().zip(arguments).zip(values)
        {
            let variable = match argument {
                _ if !is_reference => scratch(self, &parameter.text),
                Expression::Name(name) if let Some(variable) = self.variable_named(&name.text) => {
                    variable
                }
                _ => {
                    self.problems.error(
                        origin,
                        Code::BadForm,
                        format!(
                            "`{}` is a `ref`, so it must be given a variable",
                            parameter.text
                        ),
                    );
                    return None;
                }
            };
            sets.extend((!is_reference).then_some((variable, value)));
            locals.insert(parameter.text.as_str(), variable);
        }
        let mut returns_value = false;
        visit(&tree.body, &mut |statement, _| match statement {
            Statement::Assign {
                name,
                declares: true,
                ..
            } => {
                _ = locals
                    .entry(&name.text)
                    .or_insert_with(|| scratch(self, &name.text))
            }
            Statement::Return(Some(_)) => returns_value = true,
            _ => {}
        });
        self.push(container, Operation::Set(sets), origin);
        let (enter, exit) = (
            self.push(container, Operation::Enter, origin),
            self.push(container, Operation::Leave, origin),
        );
        let body = self.container(enter);
        self.calls.push(Inlining {
            function,
            locals,
            result,
            exit,
        });
        self.nested(origin, |this| this.block(&tree.body, body));
        self.calls.pop();
        returns_value.then_some(result)
    }
}
