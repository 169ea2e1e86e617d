//! What a link does to a state's variables.

use smallvec::SmallVec;

use super::guard::{Slot, compile};
use super::layout::encode;
use super::row::Pattern;
use super::{BitField, Fallible, Fault, Row, StateLayout, evaluate};
use crate::model::program::{Effect, Expr, Number, Variable};
use crate::support::fingerprint::Shared;

/// A link's effects, compiled for one layout. They all work from the state before the link.
#[derive(Debug, Default)]
pub(super) struct Effects {
    constants: SmallVec<[Pattern; 1]>,
    /// Most links have none of these, and so stay small.
    others: Option<Box<OtherEffects>>,
}

#[derive(Debug, Default)]
struct OtherEffects {
    keeps_only: Option<Row>,
    sets: Vec<(Shared<Number>, Option<BitField>, Expr<Slot>)>,
    adds_if: Vec<(BitField, Expr<Slot>)>,
    /// The values that the message shows, each with the bits that it reads.
    shows: Vec<(Expr<Slot>, Row)>,
}

impl Effects {
    pub(super) fn compile(effects: &[Effect], layout: &StateLayout) -> Self {
        let Self {
            mut constants,
            mut others,
        } = Self::default();
        for effect in effects {
            match effect {
                Effect::Add(name) => {
                    constants.extend(layout.property(name).map(|bit| bit.holding(1)))
                }
                Effect::Remove(name) => {
                    constants.extend(layout.property(name).map(|bit| bit.holding(0)))
                }
                Effect::KeepOnly(names) => {
                    others.get_or_insert_default().keeps_only = Some(layout.mask_of(names))
                }
                Effect::Set(number, value) => {
                    match (layout.field(&Variable::Number(number.clone())), &**value) {
                        (Some(field), &Expr::Constant(value)) if number.allows(value) => {
                            constants.push(field.holding(encode(number, value)));
                        }
                        (field, _) => {
                            let set = (number.clone(), field, compile(value, layout));
                            others.get_or_insert_default().sets.push(set);
                        }
                    }
                }
                Effect::AddIf(name, test) => {
                    let add = layout
                        .property(name)
                        .map(|bit| (bit, compile(test, layout)));
                    others.get_or_insert_default().adds_if.extend(add);
                }
                Effect::Show(value) => {
                    let read = layout.mask_of(value.reads().map(Variable::name));
                    others
                        .get_or_insert_default()
                        .shows
                        .push((compile(value, layout), read));
                }
            }
        }
        Self { constants, others }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.constants.is_empty() && self.others.is_none()
    }

    /// Writes the state after the link into `next`. Only the bits in `kept` carry over from `row`.
    ///
    /// Forgetting comes before writing, so what a link sets or its message shows lasts for one page even
    /// if nothing reads it. Authors count on that to give a quiz's wrong answers addresses of their own.
    #[inline]
    pub(super) fn apply(&self, kept: &[u64], row: &[u64], next: &mut [u64]) -> Fallible<()> {
        for ((next, old), kept) in next.iter_mut().zip(row).zip(kept) {
            *next = old & kept;
        }
        match &self.others {
            None => self
                .constants
                .iter()
                .for_each(|pattern| pattern.write(next)),
            Some(others) => others.apply(&self.constants, row, next)?,
        }
        Ok(())
    }
}

impl OtherEffects {
    fn apply(&self, constants: &[Pattern], row: &[u64], next: &mut [u64]) -> Fallible<()> {
        for (_, read) in &self.shows {
            next.iter_mut()
                .zip(row.iter().zip(read))
                .for_each(|(next, (old, read))| *next |= old & read);
        }
        if let Some(only) = &self.keeps_only {
            next.iter_mut()
                .zip(only)
                .for_each(|(next, only)| *next &= only);
        }
        constants.iter().for_each(|pattern| pattern.write(next));
        for (number, field, value) in &self.sets {
            match evaluate(value, row)? {
                value if number.allows(value) => field
                    .iter()
                    .for_each(|field| field.write(encode(number, value), next)),
                value => return Err(Fault::OutOfRange(number.clone(), value).into()),
            }
        }
        for (bit, test) in &self.adds_if {
            bit.write(u64::from(evaluate(test, row)? != 0), next);
        }
        self.shows
            .iter()
            .try_for_each(|(value, _)| evaluate(value, &*next).map(drop))
    }
}
