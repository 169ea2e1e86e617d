//! Whole numbers that depend on the state. Each bit of such a number is the set of states in which
//! that bit is 1, and arithmetic is done as a circuit would do it.

use oxidd::BooleanFunction;

use super::operations::{difference, intersects};
use super::store::{Bounded, Diagrams, Set};

/// A number in two's complement. It grows as its value needs, so nothing here overflows.
#[derive(Clone)]
pub(crate) struct BitVector {
    /// The bits from the lowest to the sign. There is always at least one.
    bits: Vec<Set>,
}

/// The result of a Euclidean division, in which the remainder is never negative.
pub(crate) struct Division {
    pub(crate) quotient: BitVector,
    pub(crate) remainder: BitVector,
}

/// A number that has been cut to 64 bits.
pub(crate) struct Truncated {
    pub(crate) value: BitVector,
    /// The states in which the number did not fit.
    pub(crate) overflow: Set,
}

/// One value of a number, with the states in which the number has that value.
pub(crate) struct Case {
    pub(crate) value: i64,
    pub(crate) states: Set,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Plus,
    Minus,
}

impl BitVector {
    /// Drops the high bits that only repeat the sign.
    fn new(mut bits: Vec<Set>) -> Self {
        while matches!(&bits[..], [.., high, sign] if high == sign) {
            bits.pop();
        }
        Self { bits }
    }

    pub(crate) fn constant(store: &Diagrams, value: i64) -> Self {
        let magnitude_bits = if value < 0 { !value } else { value };
        let width_with_sign = i64::BITS - magnitude_bits.leading_zeros() + 1;
        let bits = (0..width_with_sign).map(|index| store.constant((value >> index) & 1 == 1));
        Self::new(bits.collect())
    }

    /// The number that has these bits, from the lowest, and is never negative.
    pub(crate) fn unsigned(store: &Diagrams, bits: impl IntoIterator<Item = Set>) -> Self {
        let sign = store.none.clone();
        Self::new(bits.into_iter().chain([sign]).collect())
    }

    fn width(&self) -> usize {
        self.bits.len()
    }

    /// Any bit beyond the number's width is a copy of its sign.
    pub(crate) fn bit(&self, index: usize) -> &Set {
        &self.bits[index.min(self.width() - 1)]
    }

    /// The states in which a condition, whose value is 1 or 0, holds.
    pub(crate) fn is_true(&self) -> &Set {
        self.bit(0)
    }

    /// The states in which the number is negative.
    pub(crate) fn is_negative(&self) -> &Set {
        self.bit(self.width() - 1)
    }

    /// `yes` in the states of `test`, and `no` in all other states.
    pub(crate) fn select(test: &Set, yes: &Self, no: &Self) -> Bounded<Self> {
        let width = yes.width().max(no.width());
        let bits = (0..width).map(|index| test.ite(yes.bit(index), no.bit(index)));
        Ok(Self::new(bits.collect::<Result<_, _>>()?))
    }

    /// A ripple-carry adder. It subtracts `other` by adding its complement and 1.
    fn add_with_sign(&self, store: &Diagrams, sign: Sign, other: &Self) -> Bounded<Self> {
        let width = self.width().max(other.width()) + 1;
        let mut bits = Vec::with_capacity(width);
        let mut carry = store.constant(sign == Sign::Minus);
        for index in 0..width {
            let own_bit = self.bit(index);
            let addends_differ = match sign {
                Sign::Plus => own_bit.xor(other.bit(index))?,
                Sign::Minus => own_bit.equiv(other.bit(index))?,
            };
            bits.push(addends_differ.xor(&carry)?);
            carry = addends_differ.ite(&carry, own_bit)?;
        }
        Ok(Self::new(bits))
    }

    pub(crate) fn plus(&self, store: &Diagrams, other: &Self) -> Bounded<Self> {
        self.add_with_sign(store, Sign::Plus, other)
    }

    pub(crate) fn minus(&self, store: &Diagrams, other: &Self) -> Bounded<Self> {
        self.add_with_sign(store, Sign::Minus, other)
    }

    /// Negates the number in the states of `test`.
    pub(crate) fn negated_in(&self, store: &Diagrams, test: &Set) -> Bounded<Self> {
        let negated = Self::constant(store, 0).minus(store, self)?;
        Self::select(test, &negated, self)
    }

    pub(crate) fn abs(&self, store: &Diagrams) -> Bounded<Self> {
        self.negated_in(store, self.is_negative())
    }

    /// The states in which this number is less than `other`.
    pub(crate) fn less(&self, store: &Diagrams, other: &Self) -> Bounded<Set> {
        Ok(self.minus(store, other)?.is_negative().clone())
    }

    /// The states in which this number equals `other`.
    pub(crate) fn equal(&self, store: &Diagrams, other: &Self) -> Bounded<Set> {
        let mut all_equal = store.all.clone();
        for index in 0..self.width().max(other.width()) {
            let bits_equal = self.bit(index).equiv(other.bit(index))?;
            all_equal = all_equal.and(&bits_equal)?;
        }
        Ok(all_equal)
    }

    /// Multiplies by shifting and adding.
    pub(crate) fn times(&self, store: &Diagrams, other: &Self) -> Bounded<Self> {
        let zero = Self::constant(store, 0);
        let mut shifted = self.clone();
        let mut product = zero.clone();
        for (index, bit) in other.bits.iter().enumerate() {
            store.checkpoint()?;
            // In two's complement, the sign bit has a negative weight.
            let is_sign_bit = index + 1 == other.width();
            let sign = if is_sign_bit { Sign::Minus } else { Sign::Plus };
            let partial_product = Self::select(bit, &shifted, &zero)?;
            product = product.add_with_sign(store, sign, &partial_product)?;
            shifted.bits.insert(0, store.none.clone());
        }
        Ok(product)
    }

    /// Euclidean division. The result means nothing in the states where `other` is 0.
    pub(crate) fn divided(&self, store: &Diagrams, other: &Self) -> Bounded<Division> {
        let divisor = other.abs(store)?;
        let zero = Self::constant(store, 0);

        // Long division of the absolute values, from the highest bit down.
        let mut quotient_bits = Vec::new();
        let mut remainder = zero.clone();
        for bit in self.abs(store)?.bits.into_iter().rev() {
            store.checkpoint()?;
            remainder.bits.insert(0, bit);
            let reduced = remainder.minus(store, &divisor)?;
            let divisor_fits = reduced.is_negative().not()?;
            remainder = Self::select(&divisor_fits, &reduced, &remainder)?;
            quotient_bits.insert(0, divisor_fits);
        }

        // For a negative dividend that leaves a remainder, the quotient is rounded away from zero.
        // That makes the remainder positive.
        let rounds_away = difference(self.is_negative(), &remainder.equal(store, &zero)?)?;
        let rounding = Self::unsigned(store, [rounds_away.clone()]);
        let magnitude = Self::unsigned(store, quotient_bits).plus(store, &rounding)?;
        let signs_differ = self.is_negative().xor(other.is_negative())?;
        Ok(Division {
            quotient: magnitude.negated_in(store, &signs_differ)?,
            remainder: Self::select(&rounds_away, &divisor.minus(store, &remainder)?, &remainder)?,
        })
    }

    /// Cuts the number to the 64 bits that the machine computes with.
    pub(crate) fn truncate(mut self, store: &Diagrams) -> Bounded<Truncated> {
        let excess = self.bits.split_off(self.width().min(i64::BITS as usize));
        let mut overflow = store.none.clone();
        for bit in &excess {
            overflow = overflow.or(&bit.xor(self.is_negative())?)?;
        }
        Ok(Truncated {
            value: Self::new(self.bits),
            overflow,
        })
    }

    /// The highest value that the number has in the states of `within`, unless that set is empty.
    pub(crate) fn highest(&self, within: &Set) -> Bounded<Option<i64>> {
        if !within.satisfiable() {
            return Ok(None);
        }
        let mut candidates = within.clone();
        let mut value = 0;
        // Each bit, from the sign down, takes whichever value makes the number greater, if it can.
        for (index, bit) in self.bits.iter().enumerate().rev() {
            let is_sign_bit = index + 1 == self.width();
            let preferred = if is_sign_bit {
                difference(&candidates, bit)?
            } else {
                candidates.and(bit)?
            };
            if preferred.satisfiable() {
                candidates = preferred;
                value += if is_sign_bit { 0 } else { 1 << index };
            } else if is_sign_bit {
                value += -1 << index;
            }
        }
        Ok(Some(value))
    }

    /// Each value that the number has in some state of `within`. The states of a case are not
    /// narrowed to `within`. Gives `None` if there are more than `max_cases` values.
    pub(crate) fn cases(
        &self,
        store: &Diagrams,
        within: &Set,
        max_cases: usize,
    ) -> Bounded<Option<Vec<Case>>> {
        let mut cases = vec![Case {
            value: 0,
            states: store.all.clone(),
        }];
        // Each bit, from the sign down, splits every case in two.
        for (index, bit) in self.bits.iter().enumerate().rev() {
            let is_sign_bit = index + 1 == self.width();
            let weight = if is_sign_bit { -1 << index } else { 1 << index };
            for case in std::mem::take(&mut cases) {
                let bit_clear = Case {
                    value: case.value,
                    states: difference(&case.states, bit)?,
                };
                let bit_set = Case {
                    value: case.value + weight,
                    states: case.states.and(bit)?,
                };
                for half in [bit_clear, bit_set] {
                    if intersects(&half.states, within) {
                        cases.push(half);
                    }
                }
            }
            if cases.len() > max_cases {
                return Ok(None);
            }
        }
        Ok(Some(cases))
    }
}
