//! The expressions of the graph. A term has no effect, since its calls have been taken out of it.

use super::VariableId;
use crate::model::program::{Builtin, Value};

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Term {
    Constant(Value),
    /// What a variable holds before it is set, which counts as false.
    Unset,
    Read(VariableId),
    /// One more than a count, as far as the story tells counts apart.
    Next(VariableId),
    Apply(Builtin, Vec<Term>),
    /// `READ_COUNT` and `TURNS_SINCE`. They last only until it is known which places they can mean.
    Visits(Box<Term>),
    TurnsSince(Box<Term>),
}

#[derive(Clone)]
pub(crate) struct Assignment {
    pub(crate) variable: VariableId,
    pub(crate) value: Term,
}

impl Assignment {
    pub(crate) fn new(variable: VariableId, value: Term) -> Self {
        Self { variable, value }
    }

    pub(crate) fn copy(to: VariableId, from: VariableId) -> Self {
        Self::new(to, Term::Read(from))
    }

    pub(crate) fn increment(count: VariableId) -> Self {
        Self::new(count, Term::Next(count))
    }
}

impl Term {
    pub(crate) const TRUE: Self = Self::Constant(Value::Boolean(true));
    pub(crate) const FALSE: Self = Self::Constant(Value::Boolean(false));

    pub(crate) fn integer(number: i64) -> Self {
        Self::Constant(Value::Integer(number))
    }

    pub(crate) fn apply(builtin: Builtin, operands: impl Into<Vec<Self>>) -> Self {
        Self::Apply(builtin, operands.into())
    }

    pub(crate) fn truth(self) -> Self {
        Self::apply(Builtin::Truth, [self])
    }

    pub(crate) fn negation(self) -> Self {
        Self::apply(Builtin::Not, [self.truth()])
    }

    /// Whether the term has this very value. That never fails.
    pub(crate) fn is(self, value: Value) -> Self {
        Self::apply(Builtin::Same, [self, Self::Constant(value)])
    }

    pub(crate) fn choose(self, yes: Self, no: Self) -> Self {
        Self::apply(Builtin::If, [self, yes, no])
    }

    /// Joins terms with `And`, `Or` or `Add`, in a tree that is no deeper than it must be.
    pub(crate) fn joined(builtin: Builtin, mut terms: Vec<Self>) -> Option<Self> {
        if terms.len() < 2 {
            return terms.pop();
        }
        let later = terms.split_off(terms.len() / 2);
        let halves = [Self::joined(builtin, terms)?, Self::joined(builtin, later)?];
        Some(Self::apply(builtin, halves))
    }

    pub(crate) fn constant(&self) -> Option<&Value> {
        match self {
            Self::Constant(value) => Some(value),
            _ => None,
        }
    }

    fn operands(&self) -> &[Self] {
        match self {
            Self::Apply(_, operands) => operands,
            Self::Visits(place) | Self::TurnsSince(place) => std::slice::from_ref(place),
            _ => &[],
        }
    }

    /// Visits this term and each within it.
    pub(crate) fn visit<'a>(&'a self, each: &mut impl FnMut(&'a Self)) {
        each(self);
        for operand in self.operands() {
            operand.visit(each);
        }
    }

    pub(crate) fn visit_reads(&self, each: &mut impl FnMut(VariableId)) {
        self.visit(&mut |part| {
            if let Self::Read(variable) | Self::Next(variable) = part {
                each(*variable);
            }
        });
    }

    /// Lets `change` alter each term within this one, and then this one.
    pub(crate) fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        match self {
            Self::Apply(_, operands) => {
                for operand in operands {
                    operand.rewrite(change);
                }
            }
            Self::Visits(place) | Self::TurnsSince(place) => place.rewrite(change),
            _ => {}
        }
        change(self);
    }
}
