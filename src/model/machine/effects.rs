//! What a link does to a state's variables.

use smallvec::SmallVec;

use super::eval::evaluate;
use super::fault::{Fallible, Fault};
use super::layout::{StateLayout, encode};
use super::row::{BitField, Pattern, Row};
use super::slot::{Slot, compile_expr};
use crate::model::program::{Effect, Expr, Number, Variable};
use crate::support::fingerprint::Shared;

/// A link's effects, compiled for one layout. Every new value is computed from the state before the
/// link, so no effect sees what another has written.
#[derive(Debug, Default)]
pub(super) struct Effects {
    /// The writes whose values are the same in every state.
    constants: SmallVec<[Pattern; 1]>,
    /// Most links have only constant writes, and boxing the rest keeps those links small.
    complex: Option<Box<ComplexEffects>>,
}

/// All the effects that are more than the write of a constant.
#[derive(Debug, Default)]
struct ComplexEffects {
    /// The bits that are not put back to their start.
    keep_only: Option<Row>,
    number_writes: Vec<NumberWrite>,
    property_writes: Vec<PropertyWrite>,
    shown_values: Vec<ShownValue>,
}

#[derive(Debug)]
struct NumberWrite {
    number: Shared<Number>,
    /// The layout may lack the number. The value is still computed then, because that can fail.
    field: Option<BitField>,
    value: Expr<Slot>,
}

/// Adds a property if a test holds, and otherwise removes it.
#[derive(Debug)]
struct PropertyWrite {
    bit: BitField,
    test: Expr<Slot>,
}

/// A value that the link's message shows.
#[derive(Debug)]
struct ShownValue {
    value: Expr<Slot>,
    /// The bits of the variables that the value reads.
    read_mask: Row,
}

impl Effects {
    pub(super) fn compile(effects: &[Effect], layout: &StateLayout) -> Self {
        let mut compiled = Self::default();
        for effect in effects {
            compiled.add(effect, layout);
        }
        compiled
    }

    fn add(&mut self, effect: &Effect, layout: &StateLayout) {
        match effect {
            Effect::Add(name) => {
                if let Some(bit) = layout.property(name) {
                    self.constants.push(bit.holding(1));
                }
            }
            Effect::Remove(name) => {
                if let Some(bit) = layout.property(name) {
                    self.constants.push(bit.holding(0));
                }
            }
            Effect::KeepOnly(names) => self.complex_mut().keep_only = Some(layout.mask_of(names)),
            Effect::Set(number, value) => self.add_number_write(number, value, layout),
            Effect::AddIf(name, test) => {
                let complex = self.complex_mut();
                if let Some(bit) = layout.property(name) {
                    let test = compile_expr(test, layout);
                    complex.property_writes.push(PropertyWrite { bit, test });
                }
            }
            Effect::Show(value) => self.complex_mut().shown_values.push(ShownValue {
                value: compile_expr(value, layout),
                read_mask: layout.mask_of(value.reads().map(Variable::name)),
            }),
            // A row has no open variable. The interpreter sets those.
            Effect::Assign(..) => {}
        }
    }

    fn add_number_write(&mut self, number: &Shared<Number>, value: &Expr, layout: &StateLayout) {
        let field = layout.field(&Variable::Number(number.clone()));
        if let Some(field) = field
            && let Expr::Constant(constant) = *value
            && number.allows(constant)
        {
            self.constants.push(field.holding(encode(number, constant)));
            return;
        }
        self.complex_mut().number_writes.push(NumberWrite {
            number: number.clone(),
            field,
            value: compile_expr(value, layout),
        });
    }

    fn complex_mut(&mut self) -> &mut ComplexEffects {
        self.complex.get_or_insert_default()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.constants.is_empty() && self.complex.is_none()
    }

    /// Writes the state after the link into `next`. Only the bits in `kept` carry over from `row`.
    ///
    /// Forgetting comes before writing, so what a link sets or its message shows lasts for one page
    /// even if nothing reads it. Authors count on that to give a quiz's wrong answers addresses of
    /// their own.
    #[inline]
    pub(super) fn apply(&self, kept: &[u64], row: &[u64], next: &mut [u64]) -> Fallible<()> {
        for ((next_word, old_word), kept_bits) in next.iter_mut().zip(row).zip(kept) {
            *next_word = old_word & kept_bits;
        }
        if let Some(complex) = &self.complex {
            return complex.apply(&self.constants, row, next);
        }
        for pattern in &self.constants {
            pattern.write(next);
        }
        Ok(())
    }
}

impl ComplexEffects {
    /// Applies these effects and the link's `constants` to `next`, which already holds the bits
    /// that are kept from `row`.
    fn apply(&self, constants: &[Pattern], row: &[u64], next: &mut [u64]) -> Fallible<()> {
        // The variables that the message shows carry over, even if the target does not keep them.
        for shown in &self.shown_values {
            for ((next_word, old_word), read_bits) in next.iter_mut().zip(row).zip(&shown.read_mask)
            {
                *next_word |= old_word & read_bits;
            }
        }
        if let Some(keep_only) = &self.keep_only {
            for (next_word, kept_bits) in next.iter_mut().zip(keep_only) {
                *next_word &= kept_bits;
            }
        }

        for pattern in constants {
            pattern.write(next);
        }
        for write in &self.number_writes {
            let value = evaluate(&write.value, row)?;
            let is_wide = write.field.is_some_and(BitField::is_whole_word);
            let fits = write.number.allows(value) || (is_wide && write.number.admits(value));
            if !fits {
                return Err(Fault::OutOfRange(write.number.clone(), value).into());
            }
            if let Some(field) = write.field {
                field.write(encode(&write.number, value), next);
            }
        }
        for write in &self.property_writes {
            let is_held = evaluate(&write.test, row)? != 0;
            write.bit.write(u64::from(is_held), next);
        }

        // The message is told in the new state, and a fault in it is a fault of the link.
        for shown in &self.shown_values {
            evaluate(&shown.value, &*next)?;
        }
        Ok(())
    }
}
