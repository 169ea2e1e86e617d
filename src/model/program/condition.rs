//! The conditions that guards are made of. A guard is a list of conditions that must all hold.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Expr, Name, Operator, Variable};
use crate::support::fingerprint::fingerprint;

/// `Held` and `NotHeld` are the **plain** conditions, which the machine tries before any `Test`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Condition {
    Held(Name),
    NotHeld(Name),
    Test(Arc<Expr>),
}

fingerprint!(Condition: Held(name) | NotHeld(name) | Test(test));

impl Condition {
    /// The condition that `test` holds. A test of a single property becomes a plain condition.
    pub(crate) fn of(test: Expr) -> Self {
        match &test {
            Expr::Read(Variable::Property(name)) => Self::Held(name.clone()),
            Expr::Apply(Operator::Not, operands)
                if let [Expr::Read(Variable::Property(name))] = &operands[..] =>
            {
                Self::NotHeld(name.clone())
            }
            _ => Self::Test(Arc::new(test)),
        }
    }

    /// The condition that holds where `guard` does not.
    pub(crate) fn against(guard: &[Self]) -> Self {
        Self::of(!Expr::of_guard(guard))
    }

    /// The expression of a condition that is not plain.
    pub(crate) fn test(&self) -> Option<&Expr> {
        match self {
            Self::Test(test) => Some(test),
            Self::Held(_) | Self::NotHeld(_) => None,
        }
    }

    /// The property that a plain condition asks about.
    pub(crate) fn plain_property(&self) -> Option<&Name> {
        match self {
            Self::Held(name) | Self::NotHeld(name) => Some(name),
            Self::Test(_) => None,
        }
    }

    /// The names of the variables that the condition depends on, with repeats.
    pub(crate) fn reads(&self) -> impl Iterator<Item = &Name> {
        let read_by_test = self.test().into_iter().flat_map(Expr::reads);
        self.plain_property()
            .into_iter()
            .chain(read_by_test.map(Variable::name))
    }

    pub(crate) fn to_expr(&self) -> Expr {
        match self {
            Self::Held(property) => Expr::property(property),
            Self::NotHeld(property) => !Expr::property(property),
            Self::Test(test) => Expr::clone(test),
        }
    }
}

impl Expr {
    /// A guard as one expression, with its conditions in the order written.
    pub(crate) fn of_guard(guard: &[Condition]) -> Self {
        Self::all_of(guard.iter().map(Condition::to_expr))
    }

    /// A guard as one expression, in the order in which the machine tries it: plain conditions
    /// first. The order decides which faults happen.
    pub(crate) fn in_order_tried(guard: &[Condition]) -> Self {
        let mut ordered: Vec<&Condition> = guard.iter().collect();
        ordered.sort_by_key(|condition| condition.test().is_some());
        let tests = ordered
            .into_iter()
            .map(|condition| Self::of_guard(std::slice::from_ref(condition)));
        Self::Apply(Operator::And, tests.collect())
    }

    /// The guard that holds where this expression does.
    pub(crate) fn into_guard(self) -> Vec<Condition> {
        match self {
            Self::Constant(1) => Vec::new(),
            Self::Apply(Operator::And, tests) => tests.into_iter().map(Condition::of).collect(),
            test => vec![Condition::of(test)],
        }
    }
}
