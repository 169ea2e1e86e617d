//! Compiles the lines other than choices and gathers.

use super::builtins::{has_call, has_effect};
use super::compiler::{Compiler, Container};
use crate::front::ink::graph::{Assignment, Role, Term, Word};
use crate::front::ink::syntax::ast::{self, Branch, Conditional, Line, Statement};
use crate::front::syntax::Origin;
use crate::model::program::{Builtin, Mark, Seam, Value};
use crate::support::diagnostic::{Code, Diagnostic};

impl<'a> Compiler<'a> {
    pub(super) fn statement(&mut self, line: &'a Line, container: Container) {
        let origin = line.origin;
        match &line.statement {
            Statement::Prose(id) => self.tell(Word::Prose(*id), container, origin),
            Statement::Literal(text) => {
                self.tell(Word::Literal((**text).into()), container, origin)
            }
            Statement::Glue => self.seam(Seam::Glue, container, origin),
            Statement::Newline => self.seam(Seam::Paragraph, container, origin),
            Statement::SoftSpace => self.mark(Mark::Space, container, origin),
            Statement::Tag(block) => self.tag(block, container, origin),
            Statement::Print(value) => self.print(value, container, origin),
            Statement::Divert(_)
            | Statement::Tunnel(_)
            | Statement::Thread(_)
            | Statement::Onward(_) => self.divert(line, container),
            Statement::Conditional(conditional) => self.conditional(conditional, container, origin),
            Statement::Sequence(sequence) => self.sequence(sequence, container, origin),
            Statement::Assign(assignment) => self.assignment(assignment, container, origin),
            Statement::Evaluate(call) => _ = self.call(call, container),
            Statement::Return(value) => {
                self.return_from_function(value.as_ref(), container, origin)
            }
            Statement::Assert(assertion) => self.assertion(assertion, container, origin),
            Statement::Include(_) => self.end_of_included_file(container, origin),
            Statement::Declare(_) | Statement::Todo => {}
            Statement::Choice(_) | Statement::Gather(_) => unreachable!("the weave takes these"),
        }
    }

    fn end_of_included_file(&mut self, container: Container, origin: Origin) {
        if self.home().0 == 0 {
            self.seam(Seam::Paragraph, container, origin);
            return;
        }
        let warning = Diagnostic::error(Code::Syntax, "Ink ignores an `INCLUDE` inside a knot")
            .into_warning()
            .hint("move it above the file's first knot");
        self.problems.add(origin, warning);
    }

    fn assignment(
        &mut self,
        assignment: &'a ast::Assignment,
        container: Container,
        origin: Origin,
    ) {
        let name = &assignment.name;
        let mut value = self.term(&assignment.value, container, origin);
        let Some(variable) = self.variable(name) else {
            if self.globals.constants.contains_key(name.text.as_str()) {
                let message = format!("`{}` is a `CONST`, so it cannot change", name.text);
                self.problems.error(name.origin, Code::BadForm, message);
            } else {
                self.unknown(name, "variable", Code::UnknownName);
            }
            return;
        };
        // A list that is emptied remembers what kind of items it had.
        let may_be_list = match &value {
            Term::Constant(constant) => matches!(constant, Value::List(_)),
            _ => !self.globals.lists.is_empty(),
        };
        if may_be_list && !assignment.declares {
            value = self.apply(Builtin::Replace, vec![self.read(variable), value]);
        }
        self.set(container, vec![Assignment::new(variable, value)], origin);
    }

    fn conditional(&mut self, conditional: &'a Conditional, container: Container, origin: Origin) {
        let branches = &conditional.branches;
        let Some(query) = &conditional.query else {
            self.branches(None, branches, container, origin);
            return;
        };
        let mut query = self.operand(query, container, origin);
        if branches.iter().flat_map(|it| &it.test).any(has_call) {
            query = self.stored(query, Role::Temporary, container, origin);
        }
        self.branches(Some(&query), branches, container, origin);
    }

    fn branches(
        &mut self,
        query: Option<&Term>,
        branches: &'a [Branch],
        container: Container,
        origin: Origin,
    ) {
        let mut tests = Vec::new();
        for test in branches.iter().map_while(|branch| branch.test.as_ref()) {
            // A call in a later test runs only if the earlier tests fail.
            if !tests.is_empty() && has_effect(test) {
                break;
            }
            tests.push(match query {
                Some(query) => {
                    let own = self.operand(test, container, origin);
                    self.apply(Builtin::Equal, vec![query.clone(), own])
                }
                None => self.term(test, container, origin),
            });
        }
        let (tested, rest) = branches.split_at(tests.len());
        self.branch(tests, container, origin, |this, position, arm| {
            match (tested.get(position), rest.first()) {
                (Some(branch), _) | (None, Some(branch @ Branch { test: None, .. })) => {
                    this.block(&branch.body, arm);
                }
                (None, Some(_)) => this.later_branches(query, rest, arm, origin),
                (None, None) => {}
            }
        });
    }

    /// A long row of branches stands no deeper than a short one.
    fn later_branches(
        &mut self,
        query: Option<&Term>,
        branches: &'a [Branch],
        container: Container,
        origin: Origin,
    ) {
        self.depth -= 1;
        self.within_operator(origin, |this| {
            this.branches(query, branches, container, origin);
            Some(())
        });
        self.depth += 1;
    }
}
