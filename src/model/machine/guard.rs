//! Compiles expressions and guards for one layout, so that evaluating them looks up no name.

use smallvec::SmallVec;

use super::layout::{decode, encode};
use super::row::Pattern;
use super::{BitField, Env, Fallible, StateLayout, evaluate};
use crate::model::program::{Condition, Expr, Number, Operator, Variable};
use crate::support::fingerprint::Shared;

/// What a compiled expression reads from a row.
#[derive(Debug)]
pub(super) enum Slot {
    /// Whether a property is held, or whether a number has one particular value.
    Matches(Pattern),
    Number(BitField, Shared<Number>),
}

impl Env<Slot> for [u64] {
    #[inline]
    fn read(&self, slot: &Slot) -> i64 {
        match slot {
            Slot::Matches(pattern) => pattern.matches(self).into(),
            Slot::Number(field, number) => decode(number, field.read(self)),
        }
    }
}

pub(super) fn compile(expr: &Expr, layout: &StateLayout) -> Expr<Slot> {
    let each = |parts: &[Expr]| Vec::from_iter(parts.iter().map(|part| compile(part, layout)));
    match expr {
        Expr::Read(variable) => match (layout.field(variable), variable.number()) {
            (None, _) => Expr::Constant(variable.start()),
            (Some(field), None) => Expr::Read(Slot::Matches(field.holding(1))),
            (Some(field), Some(number)) => Expr::Read(Slot::Number(field, number.clone())),
        },
        Expr::Apply(Operator::Equal, parts)
            if let [
                Expr::Read(variable @ Variable::Number(number)),
                Expr::Constant(value),
            ] = &parts[..] =>
        {
            match layout.field(variable).filter(|_| number.allows(*value)) {
                Some(field) => Expr::Read(Slot::Matches(field.holding(encode(number, *value)))),
                None => Expr::Constant((*value == number.start).into()),
            }
        }
        Expr::Apply(operator, parts) => Expr::Apply(*operator, each(parts)),
        Expr::Constant(value) => Expr::Constant(*value),
        Expr::Local(at) => Expr::Local(*at),
        Expr::Let(values, body) => Expr::Let(each(values), Box::new(compile(body, layout))),
        Expr::Call(function, arguments) => Expr::Call(function.clone(), each(arguments)),
        Expr::HasLink(grammar, seed, link) => Expr::HasLink(grammar.clone(), each(seed), *link),
    }
}

/// A guard tries its plain properties first, and then its other conditions in the order written. It
/// stops at the first that is false, so an earlier condition can shield a later one from a fault.
#[derive(Debug)]
pub(super) struct Guard {
    patterns: SmallVec<[Pattern; 1]>,
    tests: Box<[Expr<Slot>]>,
}

impl Guard {
    /// Gives `None` for a guard that is false in every state of `layout`, with no fault on the way.
    pub(super) fn compile(conditions: &[Condition], layout: &StateLayout) -> Option<Self> {
        let (mut patterns, mut tests, mut may_have_failed) = (SmallVec::new(), Vec::new(), false);
        for condition in conditions {
            match condition {
                Condition::Held(name) => patterns.push(layout.property(name)?.holding(1)),
                Condition::NotHeld(name) => {
                    patterns.extend(layout.property(name).map(|bit| bit.holding(0)))
                }
                // A test may run early only if no fault that it would then hide comes before it.
                Condition::Test(test) => match compile(test, layout) {
                    Expr::Constant(0) if !may_have_failed => return None,
                    Expr::Read(Slot::Matches(pattern)) if !may_have_failed => {
                        patterns.push(pattern)
                    }
                    compiled => {
                        may_have_failed |= test.may_fail();
                        tests.push(compiled);
                    }
                },
            }
        }
        Some(Self {
            patterns,
            tests: tests.into(),
        })
    }

    /// A guard that meets a fault does not hold.
    #[inline]
    pub(super) fn holds(&self, row: &[u64]) -> bool {
        matches!(self.evaluate(row), Ok(true))
    }

    #[inline]
    pub(super) fn evaluate(&self, row: &[u64]) -> Fallible<bool> {
        if !self.patterns.iter().all(|pattern| pattern.matches(row)) {
            return Ok(false);
        }
        self.tests
            .iter()
            .try_fold(true, |so_far, test| Ok(so_far && evaluate(test, row)? != 0))
    }
}
