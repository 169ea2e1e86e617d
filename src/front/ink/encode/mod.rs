//! Turns a story's variables and terms into those of a program.

mod formulas;
mod lists;
mod operations;
mod slots;
mod value;

use std::sync::Arc;

use super::graph::{Assignment, Role, Term, VariableId};
use super::kinds::Class;
use super::typing::Typed;
use crate::model::program::{
    Builtin, Content, Effect, Expr, Number, OpenVariable, Operator, Value, Variable,
};
use crate::support::fingerprint::Shared;
use slots::{Slots, Words};
use value::{Encoded, Plain};

/// How the program holds one variable.
enum Storage {
    /// The variable never changes, or it makes no difference.
    Constant(Option<Value>),
    Open(Shared<OpenVariable>),
    Closed(Box<Slots>),
}

pub(crate) struct Encoder<'a> {
    typed: &'a Typed,
    words: Words,
    storage: Vec<Storage>,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(typed: &'a Typed) -> Self {
        let words = Words::of(&typed.subject);
        let variables = &typed.subject.variables;
        let facts = &typed.facts;
        let storage = |id: VariableId| {
            let variable = &variables[id];
            let is_count = matches!(variable.role, Role::Count(_));
            if !facts.uses.matters(id) || !(facts.uses.is_changed(id) || is_count) {
                return Storage::Constant(variable.start());
            }
            if !facts.openness.is_open(id) {
                return Storage::Closed(Box::new(Slots::new(id, typed, &words)));
            }
            Storage::Open(Shared::new(OpenVariable {
                name: variable.name.clone(),
                start: variable.start().unwrap_or(Value::Integer(0)),
                is_fleeting: variable.is_fleeting(),
            }))
        };
        Self {
            storage: variables.ids().map(storage).collect(),
            typed,
            words,
        }
    }

    pub(crate) fn is_closed(&self, term: &Term) -> bool {
        self.typed.facts.is_closed(term)
    }

    pub(crate) fn is_dropped(&self, variable: VariableId) -> bool {
        matches!(self.storage[variable.0], Storage::Constant(_))
    }

    pub(crate) fn open_variable(&self, variable: VariableId) -> Option<&Shared<OpenVariable>> {
        match &self.storage[variable.0] {
            Storage::Open(open) => Some(open),
            _ => None,
        }
    }

    /// The variables of the program that hold a closed variable.
    pub(crate) fn slots(&self, variable: VariableId) -> Vec<&Variable> {
        match &self.storage[variable.0] {
            Storage::Closed(slots) => slots.variables().collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn numbers(&self) -> Vec<Shared<Number>> {
        let slots = self
            .typed
            .subject
            .variables
            .ids()
            .flat_map(|id| self.slots(id));
        slots.filter_map(Variable::number).cloned().collect()
    }

    /// `term` must be closed.
    fn encode(&self, term: &Term) -> Encoded {
        match term {
            Term::Constant(value) => self.words.encode(value),
            Term::Read(variable) => match &self.storage[variable.0] {
                Storage::Closed(slots) => slots.read(),
                Storage::Constant(Some(value)) => self.words.encode(value),
                Storage::Constant(None) | Storage::Open(_) => Encoded::default(),
            },
            Term::Next(count) => Plain::Integer(self.next(*count)).into(),
            Term::Apply(Builtin::Fails, tried)
                if let [Term::Apply(builtin, operands)] = &tried[..] =>
            {
                Plain::Boolean(self.failure(*builtin, self.encode_all(operands))).into()
            }
            Term::Apply(builtin, operands) => self.apply(*builtin, self.encode_all(operands)),
            Term::Unset | Term::Visits(_) | Term::TurnsSince(_) => Encoded::default(),
        }
    }

    fn encode_all(&self, terms: &[Term]) -> Vec<Encoded> {
        terms.iter().map(|term| self.encode(term)).collect()
    }

    fn next(&self, count: VariableId) -> Expr {
        let now = self.encode(&Term::Read(count)).number_or(0);
        let next = Expr::Apply(Operator::Add, vec![now, Expr::Constant(1)]);
        match self.typed.facts.uses.cap(count) {
            Some(1) => Expr::Constant(1),
            Some(cap) => Expr::Apply(Operator::Min, vec![next, Expr::Constant(cap)]),
            None => next,
        }
    }

    /// `term` must be closed.
    pub(crate) fn truth(&self, term: &Term) -> Expr {
        self.encode(term).truth()
    }

    pub(crate) fn effects(&self, set: &Assignment) -> Vec<Effect> {
        match &self.storage[set.variable.0] {
            Storage::Constant(_) => Vec::new(),
            Storage::Closed(slots) => slots.write(&self.encode(&set.value)),
            Storage::Open(variable) => {
                vec![Effect::Assign(
                    variable.clone(),
                    Arc::new(self.formula(&set.value)),
                )]
            }
        }
    }

    /// The piece of text that shows a value.
    pub(crate) fn content(&self, term: &Term) -> Content {
        let is_number = self.typed.facts.kinds.of(term).classes == Class::Integer.into();
        if is_number && self.is_closed(term) {
            return Content::Number(Arc::new(self.encode(term).number_or(0)));
        }
        let formula = self.formula(term);
        let inputs = formula.inputs().into_iter().cloned().collect();
        Content::Value(Arc::new(formula), inputs)
    }
}
