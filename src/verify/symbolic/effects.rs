//! What a link does to all states at once. This gives what `machine/effects.rs` gives in each of them.

use std::collections::{BTreeMap, BTreeSet};

use oxidd::BooleanFunction;

use super::arithmetic::{Evaluator, Outcome};
use super::diagrams::{Bounded, Set, without};
use super::encoding::{Encoding, FieldId};
use super::word::Word;
use crate::model::program::{Effect, Expr, Number};
use crate::support::fingerprint::Shared;

pub(super) struct Effects {
    /// Each field that the link decides, with the pairs of states in which it gets its next code.
    pub(super) writes: BTreeMap<FieldId, Set>,
    /// The fields that the link's message shows.
    pub(super) shown: BTreeSet<FieldId>,
    pub(super) succeeds: Set,
    /// Each way to fail, with the states in which it is the first. It has a number if that leaves its range.
    pub(super) faults: Vec<(Option<Shared<Number>>, Set)>,
}

impl Effects {
    pub(super) fn new(encoding: &Encoding, effects: &[Effect]) -> Bounded<Self> {
        let (store, mut evaluator) = (&encoding.store, Evaluator::new(encoding));
        let (writes, shown, faults) = Default::default();
        let mut this = Self {
            writes,
            shown,
            succeeds: store.all.clone(),
            faults,
        };
        let (constant, mut values) = (|value: i64| Word::constant(store, value), BTreeMap::new());
        for effect in effects {
            let Effect::KeepOnly(kept) = effect else {
                continue;
            };
            for (field, variable, _) in encoding
                .fields()
                .filter(|(_, variable, _)| !kept.contains(variable.name()))
            {
                this.writes
                    .insert(field, encoding.becomes(field, &constant(0))?);
                values.insert(field, constant(variable.start()));
            }
        }
        // The machine sets numbers before properties, which decides the fault that it meets first.
        let (sets, others): (Vec<_>, Vec<_>) = effects
            .iter()
            .partition(|effect| matches!(effect, Effect::Set(..)));
        for effect in sets.into_iter().chain(others) {
            let Some((field, expr)) = effect
                .subject()
                .and_then(|name| encoding.id(name))
                .zip(effect.value())
            else {
                continue;
            };
            let Outcome { value, fault } = evaluator.evaluate(&expr)?;
            this.fail_in(None, &fault)?;
            let mut code = value.clone();
            if let Effect::Set(number, _) = effect {
                let is_outside = value
                    .less(store, &constant(number.low))?
                    .or(&constant(number.high).less(store, &value)?)?;
                this.fail_in(Some(number), &is_outside)?;
                code = value.minus(store, &constant(number.start))?;
                let gone_round = code.plus(store, &constant(number.high - number.low + 1))?;
                code = Word::select(code.is_negative(), &gone_round, &code)?;
            }
            this.writes.insert(field, encoding.becomes(field, &code)?);
            values.insert(field, value);
        }
        evaluator.assigned.extend(values);
        for effect in effects {
            let Effect::Show(expr) = effect else { continue };
            this.shown.extend(
                expr.reads()
                    .filter_map(|variable| encoding.id(variable.name())),
            );
            if Expr::may_fail(expr) {
                this.fail_in(None, &evaluator.evaluate(expr)?.fault)?;
            }
        }
        Ok(this)
    }

    fn fail_in(&mut self, number: Option<&Shared<Number>>, states: &Set) -> Bounded<()> {
        if states.satisfiable() {
            self.faults
                .push((number.cloned(), self.succeeds.and(states)?));
            self.succeeds = without(&self.succeeds, states)?;
        }
        Ok(())
    }
}
