//! What a link does to all states at once. In each state, the result is the one that
//! `machine/effects.rs` gives.

use std::collections::{BTreeMap, BTreeSet};

use oxidd::BooleanFunction;
use rustc_hash::FxHashMap;

use super::encoding::{Encoding, FieldId};
use crate::model::program::{Effect, Expr, Name, Number};
use crate::support::digest::Digest;
use crate::verify::diagrams::{BitVector, Bounded, Diagrams, Evaluator, Outcome, Set, difference};

pub(super) struct Effects {
    /// Each field that the link decides, with the pairs of states in which it gets its next code.
    pub(super) writes: BTreeMap<FieldId, Set>,
    /// The fields that the link's message shows.
    pub(super) shown: BTreeSet<FieldId>,
    /// The states in which no effect meets a fault.
    pub(super) succeeds: Set,
    pub(super) faults: Vec<EffectFault>,
}

/// One way in which a link's effects can fail.
pub(super) struct EffectFault {
    /// The digest of the number that leaves its range, if that is the fault.
    pub(super) range: Option<Digest>,
    /// The states in which this is the first fault that the link meets.
    pub(super) states: Set,
}

impl Effects {
    /// Takes the effects in the machine's order, which decides the fault that is met first: resets,
    /// then numbers, then properties, and then the values that the message shows.
    pub(super) fn new(encoding: &Encoding, effects: &[Effect]) -> Bounded<Self> {
        let mut builder = EffectsBuilder {
            encoding,
            evaluator: Evaluator::new(encoding),
            new_values: FxHashMap::default(),
            effects: Self {
                writes: BTreeMap::new(),
                shown: BTreeSet::new(),
                succeeds: encoding.store.all.clone(),
                faults: Vec::new(),
            },
        };
        for effect in effects {
            if let Effect::KeepOnly(kept) = effect {
                builder.reset_all_but(kept)?;
            }
        }

        let sets_number = |effect: &&Effect| matches!(effect, Effect::Set(..));
        for effect in effects.iter().filter(sets_number) {
            builder.assign(effect)?;
        }
        for effect in effects.iter().filter(|effect| !sets_number(effect)) {
            builder.assign(effect)?;
        }

        // The message is told in the state after the link.
        builder.evaluator.assigned = std::mem::take(&mut builder.new_values);
        for effect in effects {
            if let Effect::Show(expr) = effect {
                builder.show(expr)?;
            }
        }
        Ok(builder.effects)
    }
}

struct EffectsBuilder<'a> {
    encoding: &'a Encoding,
    evaluator: Evaluator<'a>,
    /// The value that each written variable has after the link.
    new_values: FxHashMap<Name, BitVector>,
    effects: Effects,
}

impl EffectsBuilder<'_> {
    fn write(&mut self, name: &Name, code: &BitVector, value: BitVector) -> Bounded<()> {
        let field = self.encoding.field_named(name).expect("it has a field");
        let pairs = self.encoding.becomes(field, code)?;
        self.effects.writes.insert(field, pairs);
        self.new_values.insert(name.clone(), value);
        Ok(())
    }

    /// Puts every variable but those named in `kept` back to its start.
    fn reset_all_but(&mut self, kept: &[Name]) -> Bounded<()> {
        let store = &self.encoding.store;
        let start_code = BitVector::constant(store, 0);
        for game in self.encoding.game_variables() {
            if !kept.contains(game.variable.name()) {
                let start = BitVector::constant(store, game.variable.start());
                self.write(game.variable.name(), &start_code, start)?;
            }
        }
        Ok(())
    }

    /// Gives the subject of an effect its new value. An effect with no subject is ignored.
    fn assign(&mut self, effect: &Effect) -> Bounded<()> {
        let subject = effect.subject();
        let Some(name) = subject.filter(|name| self.encoding.field_named(name).is_some()) else {
            return Ok(());
        };
        let Some(expr) = effect.value() else {
            return Ok(());
        };
        let Outcome { value, fault } = self.evaluator.evaluate(&expr)?;
        self.fail_in(None, &fault)?;

        let store = &self.encoding.store;
        let code = if let Effect::Set(number, _) = effect {
            self.fail_in(Some(number.digest()), &out_of_range(store, number, &value)?)?;
            encode(store, number, &value)?
        } else {
            value.clone()
        };
        self.write(name, &code, value)
    }

    fn show(&mut self, expr: &Expr) -> Bounded<()> {
        for variable in expr.reads() {
            if let Some(field) = self.encoding.field_named(variable.name()) {
                self.effects.shown.insert(field);
            }
        }
        if expr.may_fail() {
            let outcome = self.evaluator.evaluate(expr)?;
            self.fail_in(None, &outcome.fault)?;
        }
        Ok(())
    }

    /// Notes a fault in those of `states` that have not met an earlier one.
    fn fail_in(&mut self, range: Option<Digest>, states: &Set) -> Bounded<()> {
        if !states.satisfiable() {
            return Ok(());
        }
        let effects = &mut self.effects;
        effects.faults.push(EffectFault {
            range,
            states: effects.succeeds.and(states)?,
        });
        effects.succeeds = difference(&effects.succeeds, states)?;
        Ok(())
    }
}

/// The states in which a value is outside a number's range.
fn out_of_range(store: &Diagrams, number: &Number, value: &BitVector) -> Bounded<Set> {
    let too_low = value.less(store, &BitVector::constant(store, number.low))?;
    let too_high = BitVector::constant(store, number.high).less(store, value)?;
    Ok(too_low.or(&too_high)?)
}

/// The code of a number's value. This mirrors `encode` in `machine/layout.rs`.
fn encode(store: &Diagrams, number: &Number, value: &BitVector) -> Bounded<BitVector> {
    let offset = value.minus(store, &BitVector::constant(store, number.start))?;
    let wrapped = offset.plus(store, &BitVector::constant(store, number.value_count()))?;
    BitVector::select(offset.is_negative(), &wrapped, &offset)
}
