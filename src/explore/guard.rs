//! Conditions compiled for one layout.

use serde::Serialize;
use smallvec::SmallVec;

use super::StateLayout;
use super::predicate::Predicate;
use super::row::Bit;
use crate::language::{Condition, Outcome};

/// Some bits of one word of a row, with a value for them.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Field {
    word: usize,
    mask: u64,
    value: u64,
}

impl Field {
    pub(super) fn flag(bit: Bit, is_set: bool) -> Self {
        Self { word: bit.word(), mask: bit.mask(), value: if is_set { bit.mask() } else { 0 } }
    }

    pub(super) fn write(self, row: &mut [u64]) {
        row[self.word] = row[self.word] & !self.mask | self.value;
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Guard {
    fields: SmallVec<[Field; 1]>,
    /// Those that no mask can stand for, in the order written.
    tests: Box<[Predicate]>,
}

impl Guard {
    /// `None` if it needs a property that no state of `layout` holds.
    pub(crate) fn compile(conditions: &[Condition], layout: &StateLayout) -> Option<Self> {
        let (mut fields, mut tests) = (SmallVec::new(), Vec::new());
        for condition in conditions {
            match condition {
                Condition::Held(property) => fields.push(Field::flag(layout.bit(property)?, true)),
                Condition::NotHeld(property) => {
                    fields.extend(layout.bit(property).map(|bit| Field::flag(bit, false)))
                }
                Condition::Test(test) => tests.push(Predicate::compile(test, layout)),
            }
        }
        Some(Self { fields, tests: tests.into() })
    }

    /// False where a test fails to give an answer.
    #[inline]
    pub(crate) fn holds(&self, layout: &StateLayout, row: &[u64]) -> bool {
        self.fits(row) && (self.tests.is_empty() || self.verdict(layout, row) == Ok(true))
    }

    fn fits(&self, row: &[u64]) -> bool {
        self.fields.iter().all(|field| row[field.word] & field.mask == field.value)
    }

    pub(super) fn verdict(&self, layout: &StateLayout, row: &[u64]) -> Outcome<bool> {
        Ok(self.fits(row) && !Predicate::any_gives(false, &self.tests, layout, row)?)
    }
}
