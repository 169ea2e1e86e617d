//! A state with everything under its name. Unlike a page's, it forgets nothing.

use std::collections::{BTreeMap, BTreeSet};

use crate::language::{Effect, Expr, Fault, Name, Number, Outcome, State, VertexId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Situation {
    pub(super) vertex: VertexId,
    pub(super) held: BTreeSet<Name>,
    /// Those that are not at their start.
    pub(super) numbers: BTreeMap<Name, i64>,
}

impl Situation {
    pub(super) fn at(vertex: VertexId) -> Self {
        Self { vertex, held: BTreeSet::new(), numbers: BTreeMap::new() }
    }

    /// False where the test has no answer.
    pub(super) fn passes(&self, test: &Expr) -> bool {
        test.value(self).is_ok_and(|value| value != 0)
    }

    pub(super) fn set(&mut self, number: &Number, value: i64) {
        match value == number.start {
            true => self.numbers.remove(&number.name),
            false => self.numbers.insert(number.name.clone(), value),
        };
    }

    pub(super) fn after(&self, effects: &[Effect], vertex: VertexId) -> Outcome<Self> {
        let mut next = Self { vertex, ..self.clone() };
        for effect in effects {
            if let Effect::KeepOnly(kept) = effect {
                next.held.retain(|name| kept.contains(name));
                next.numbers.retain(|name, _| kept.contains(name));
            }
        }
        for effect in effects {
            match effect {
                Effect::Add(name) => _ = next.held.insert(name.clone()),
                Effect::Decide(name, test) if test.value(self)? != 0 => _ = next.held.insert(name.clone()),
                Effect::Remove(name) | Effect::Decide(name, _) => _ = next.held.remove(name),
                Effect::Set(number, sum) => {
                    let value = sum.value(self)?;
                    number.encode(value).ok_or_else(|| Fault::OutOfRange(number.clone(), value))?;
                    next.set(number, value);
                }
                Effect::KeepOnly(_) | Effect::Tell(_) => {}
            }
        }
        for effect in effects {
            if let Effect::Tell(sum) = effect {
                sum.value(&next)?;
            }
        }
        Ok(next)
    }
}

impl State for Situation {
    fn holds(&self, property: &Name) -> bool {
        self.held.contains(property)
    }

    fn value(&self, number: &Number) -> i64 {
        self.numbers.get(&number.name).copied().unwrap_or(number.start)
    }
}
