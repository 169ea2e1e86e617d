//! Whole numbers whose every bit is a set of states: those in which that bit is 1.

use oxidd::BooleanFunction;

use super::diagrams::{Bounded, Diagrams, Set, meet, without};

/// The bits of a number in two's complement, from the lowest to the sign. A word grows as its value needs, so
/// nothing here overflows.
#[derive(Clone)]
pub(super) struct Word(Vec<Set>);

impl Word {
    fn new(mut bits: Vec<Set>) -> Self {
        while matches!(&bits[..], [.., high, sign] if high == sign) {
            bits.pop();
        }
        Self(bits)
    }

    pub(super) fn constant(store: &Diagrams, value: i64) -> Self {
        let width = 65 - (value ^ (value >> 63)).leading_zeros();
        Self::new(
            (0..width)
                .map(|at| store.constant(value >> at & 1 == 1))
                .collect(),
        )
    }

    pub(super) fn unsigned(store: &Diagrams, bits: impl IntoIterator<Item = Set>) -> Self {
        Self::new(bits.into_iter().chain([store.none.clone()]).collect())
    }

    pub(super) fn bit(&self, at: usize) -> &Set {
        &self.0[at.min(self.0.len() - 1)]
    }

    pub(super) fn is_negative(&self) -> &Set {
        self.bit(usize::MAX)
    }

    /// `yes` in the states of `test`, and `no` in all others.
    pub(super) fn select(test: &Set, yes: &Self, no: &Self) -> Bounded<Self> {
        let bits = (0..yes.0.len().max(no.0.len())).map(|at| test.ite(yes.bit(at), no.bit(at)));
        Ok(Self::new(bits.collect::<Result<_, _>>()?))
    }

    /// Adds `other`, or subtracts it by adding its complement and 1.
    fn sum(&self, store: &Diagrams, other: &Self, subtracts: bool) -> Bounded<Self> {
        let (mut carry, mut bits) = (store.constant(subtracts), Vec::new());
        for at in 0..=self.0.len().max(other.0.len()) {
            let (a, b) = (self.bit(at), other.bit(at));
            let differ = if subtracts { a.equiv(b) } else { a.xor(b) }?;
            bits.push(differ.xor(&carry)?);
            carry = differ.ite(&carry, a)?;
        }
        Ok(Self::new(bits))
    }

    pub(super) fn plus(&self, store: &Diagrams, other: &Self) -> Bounded<Self> {
        self.sum(store, other, false)
    }

    pub(super) fn minus(&self, store: &Diagrams, other: &Self) -> Bounded<Self> {
        self.sum(store, other, true)
    }

    /// Negates the number in the states of `test`.
    pub(super) fn negated_in(&self, store: &Diagrams, test: &Set) -> Bounded<Self> {
        Self::select(test, &Self::constant(store, 0).minus(store, self)?, self)
    }

    pub(super) fn abs(&self, store: &Diagrams) -> Bounded<Self> {
        self.negated_in(store, self.is_negative())
    }

    pub(super) fn less(&self, store: &Diagrams, other: &Self) -> Bounded<Set> {
        Ok(self.minus(store, other)?.is_negative().clone())
    }

    pub(super) fn equal(&self, store: &Diagrams, other: &Self) -> Bounded<Set> {
        let mut bits = 0..self.0.len().max(other.0.len());
        Ok(bits.try_fold(store.all.clone(), |same, at| {
            same.and(&self.bit(at).equiv(other.bit(at))?)
        })?)
    }

    pub(super) fn times(&self, store: &Diagrams, other: &Self) -> Bounded<Self> {
        let (zero, mut shifted) = (Self::constant(store, 0), self.clone());
        let mut product = zero.clone();
        for (at, bit) in other.0.iter().enumerate() {
            store.checkpoint()?;
            product = product.sum(
                store,
                &Self::select(bit, &shifted, &zero)?,
                at + 1 == other.0.len(),
            )?;
            shifted.0.insert(0, store.none.clone());
        }
        Ok(product)
    }

    /// The quotient, and a remainder that is never negative. Both mean nothing where `other` is 0.
    pub(super) fn divided(&self, store: &Diagrams, other: &Self) -> Bounded<[Self; 2]> {
        let (divisor, zero) = (other.abs(store)?, Self::constant(store, 0));
        let (mut bits, mut rest) = (Vec::new(), zero.clone());
        for bit in self.abs(store)?.0.into_iter().rev() {
            store.checkpoint()?;
            rest.0.insert(0, bit);
            let less = rest.minus(store, &divisor)?;
            bits.insert(0, less.is_negative().not()?);
            rest = Self::select(&bits[0], &less, &rest)?;
        }
        let goes_further = without(self.is_negative(), &rest.equal(store, &zero)?)?;
        let size = Self::unsigned(store, bits)
            .plus(store, &Self::unsigned(store, [goes_further.clone()]))?;
        Ok([
            size.negated_in(store, &self.is_negative().xor(other.is_negative())?)?,
            Self::select(&goes_further, &divisor.minus(store, &rest)?, &rest)?,
        ])
    }

    /// The number cut to 64 bits, and the states in which that loses something.
    pub(super) fn cut(mut self, store: &Diagrams) -> Bounded<(Self, Set)> {
        let excess = self.0.split_off(self.0.len().min(64));
        let lost = excess.iter().try_fold(store.none.clone(), |lost, bit| {
            lost.or(&bit.xor(self.is_negative())?)
        })?;
        Ok((Self::new(self.0), lost))
    }

    /// Each value that the number has in some state of `within`, with where it has it. Gives `None` if there
    /// are more than `most`.
    pub(super) fn cases(
        &self,
        store: &Diagrams,
        within: &Set,
        most: usize,
    ) -> Bounded<Option<Vec<(i64, Set)>>> {
        let mut cases = vec![(0, store.all.clone())];
        for (at, bit) in self.0.iter().enumerate().rev() {
            let weight = if at + 1 == self.0.len() {
                -1 << at
            } else {
                1 << at
            };
            for (value, set) in std::mem::take(&mut cases) {
                let halves = [
                    (value, without(&set, bit)?),
                    (value + weight, set.and(bit)?),
                ];
                cases.extend(halves.into_iter().filter(|(_, half)| meet(half, within)));
            }
            if cases.len() > most {
                return Ok(None);
            }
        }
        Ok(Some(cases))
    }
}
