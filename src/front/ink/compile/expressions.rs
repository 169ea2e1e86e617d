//! Compiles expressions. A call is written out before the expression that uses it, which then reads
//! its result.

use super::builtins::has_call;
use super::calls::Outcome;
use super::compiler::{Compiler, Container};
use crate::front::ink::graph::{Assignment, Operation, Role, Term, VariableId};
use crate::front::ink::syntax::ast::{Expression, Identifier, Statement};
use crate::front::syntax::Origin;
use crate::model::machine::apply_builtin;
use crate::model::program::{Builtin, Value};
use crate::support::diagnostic::{Code, Diagnostic};

impl<'a> Compiler<'a> {
    pub(super) fn required_constant(&mut self, value: &'a Expression, origin: Origin) -> Value {
        let errors_before = self.problems.error_count;
        self.constant(value).unwrap_or_else(|| {
            // An error within the value has said more than this would.
            if self.problems.error_count > errors_before {
                return Value::Integer(0);
            }
            let message =
                "this must be given a number, a string, true, false, a list, a divert or a constant";
            self.problems.error(origin, Code::BadForm, message);
            Value::Integer(0)
        })
    }

    pub(super) fn named_constant(&mut self, name: &Identifier) -> Option<Value> {
        let &(value, definition) = self.globals.constants.get(name.text.as_str())?;
        self.mention(name, definition);
        self.nested(name.origin, |this| this.constant(value))?
    }

    /// Gives the value of a literal or a constant. A string may have other constants in it.
    fn constant(&mut self, value: &'a Expression) -> Option<Value> {
        match value {
            Expression::Constant(value) => Some(value.clone()),
            Expression::Name(name) => self.named_constant(name).or_else(|| {
                let item = self.item(name)?;
                Some(Value::list(vec![item], Vec::new()))
            }),
            Expression::Place(name) => Some(self.place_named(name)),
            Expression::List(names) => Some(self.list(names)),
            Expression::Apply(builtin @ (Builtin::Negate | Builtin::Not), operands) => {
                apply_builtin(*builtin, &[self.constant(&operands[0])?]).ok()
            }
            Expression::String(block) => {
                let mut parts = Vec::new();
                for line in block {
                    parts.push(match &line.statement {
                        Statement::Literal(text) => Value::text(text),
                        Statement::Print(value) => self.constant(value)?,
                        _ => return None,
                    });
                }
                apply_builtin(Builtin::Join, &parts).ok()
            }
            Expression::Apply(..) | Expression::Call(_) => None,
        }
    }

    fn place_named(&mut self, name: &Identifier) -> Value {
        if let Some(destination) = self.destination(name, true) {
            return self.place_value(destination);
        }
        if self.variable_named(&name.text).is_some() {
            let message = format!("`{}` is a variable, so it needs no `->` here", name.text);
            self.problems.error(name.origin, Code::BadForm, message);
        } else {
            self.unknown(name, "knot, stitch or label", Code::MissingVertex);
        }
        Value::Integer(0)
    }

    fn list(&mut self, names: &[Identifier]) -> Value {
        let mut items = Vec::new();
        for name in names {
            match self.item(name) {
                Some(item) if items.contains(&item) => {
                    let message = format!("this list has `{}` twice", name.text);
                    let warning = Diagnostic::error(Code::Syntax, message).into_warning();
                    self.problems.add(name.origin, warning);
                }
                Some(item) => items.push(item),
                None => self.unknown(name, "list item", Code::UnknownName),
            }
        }
        Value::list(items, Vec::new())
    }

    /// The value may be nothing, if it comes of a call.
    pub(super) fn term(
        &mut self,
        value: &'a Expression,
        container: Container,
        origin: Origin,
    ) -> Term {
        match value {
            Expression::Constant(value) => Term::Constant(value.clone()),
            Expression::String(block) => self.string(block, container, origin),
            Expression::Name(name) => self.named(name),
            Expression::Place(name) => Term::Constant(self.place_named(name)),
            // One name in parentheses need not be an item.
            Expression::List(names) if let [name] = &names[..] => self.named(name),
            Expression::List(names) => Term::Constant(self.list(names)),
            Expression::Call(call) => self.used_call(call, container).into_term(),
            Expression::Apply(builtin, operands) => {
                let term = self.within_operator(origin, |this| {
                    let operands = this.operands(operands, container, origin);
                    Some(match builtin {
                        Builtin::Negate => this.folded(*builtin, operands),
                        _ => this.apply(*builtin, operands),
                    })
                });
                term.unwrap_or(Term::Unset)
            }
        }
    }

    fn named(&mut self, name: &Identifier) -> Term {
        if let Some(variable) = self.variable(name) {
            return self.read(variable);
        }
        if self.globals.constants.contains_key(name.text.as_str()) {
            return self
                .named_constant(name)
                .map_or(Term::Unset, Term::Constant);
        }
        if let Some(item) = self.item(name) {
            return Term::Constant(Value::list(vec![item], Vec::new()));
        }
        if let Some(destination) = self.destination(name, false) {
            return Term::Read(destination.count);
        }
        self.unknown(name, "variable, knot or label", Code::UnknownName);
        Term::Unset
    }

    /// A value that something is computed from. The story fails if a call gives nothing for it.
    pub(super) fn operand(
        &mut self,
        value: &'a Expression,
        container: Container,
        origin: Origin,
    ) -> Term {
        let Expression::Call(call) = value else {
            return self.term(value, container, origin);
        };
        let name = &call.name;
        let message = || {
            format!(
                "`{}` has returned nothing, but its result is used here",
                name.text
            )
        };
        match self.used_call(call, container) {
            Outcome::Nothing => {
                self.push(container, Operation::Fail(message().into()), name.origin);
                Term::Unset
            }
            Outcome::Returned {
                value,
                is_given,
                is_certain: false,
            } => {
                let is_missing = self.apply(Builtin::Not, vec![is_given]);
                self.fail_if(is_missing, &message(), container, name.origin);
                value
            }
            outcome => outcome.into_term(),
        }
    }

    pub(super) fn operands(
        &mut self,
        values: &'a [Expression],
        container: Container,
        origin: Origin,
    ) -> Vec<Term> {
        self.in_turn(values, container, origin, Self::operand)
    }

    /// Unlike an operand, an argument may be nothing.
    pub(super) fn arguments(
        &mut self,
        values: &'a [Expression],
        container: Container,
        origin: Origin,
    ) -> Vec<Term> {
        self.in_turn(values, container, origin, Self::term)
    }

    /// A later call may change what an earlier value reads, so that value is stored first.
    fn in_turn(
        &mut self,
        values: &'a [Expression],
        container: Container,
        origin: Origin,
        compile: fn(&mut Self, &'a Expression, Container, Origin) -> Term,
    ) -> Vec<Term> {
        let last_call = values
            .iter()
            .skip(1)
            .rposition(has_call)
            .map_or(0, |at| at + 1);
        let mut terms = Vec::new();
        for (position, value) in values.iter().enumerate() {
            let mut term = compile(self, value, container, origin);
            if position < last_call {
                term = self.stored(term, Role::Temporary, container, origin);
            }
            terms.push(term);
        }
        terms
    }

    pub(super) fn stored(
        &mut self,
        term: Term,
        role: Role,
        container: Container,
        origin: Origin,
    ) -> Term {
        let variable = self.numbered_variable("value", role, origin);
        self.set(container, vec![Assignment::new(variable, term)], origin);
        self.read(variable)
    }

    pub(super) fn read(&self, variable: VariableId) -> Term {
        match self
            .known
            .as_ref()
            .and_then(|known| known.value_of(variable))
        {
            Some(value) => Term::Constant(value.clone()),
            None => Term::Read(variable),
        }
    }

    /// Page names depend on which variables a story reads. So constants are folded only in a
    /// recursive function, and where they could hide no variable.
    pub(super) fn apply(&self, builtin: Builtin, operands: Vec<Term>) -> Term {
        if self.known.is_some() {
            return self.folded(builtin, operands);
        }
        Term::Apply(builtin, operands)
    }

    pub(super) fn folded(&self, builtin: Builtin, operands: Vec<Term>) -> Term {
        let values: Option<Vec<Value>> = operands.iter().map(|it| it.constant().cloned()).collect();
        match values.map(|values| apply_builtin(builtin, &values)) {
            Some(Ok(value)) => Term::Constant(value),
            _ => Term::Apply(builtin, operands),
        }
    }
}
