//! A state as bits.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

/// A bit for each property of a state, and a few for each number. As wide as its layout needs.
pub(crate) type Row = SmallVec<[u64; 2]>;

/// A place in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Bit(pub(super) usize);

impl Bit {
    pub(super) fn word(self) -> usize {
        self.0 / 64
    }

    pub(super) fn mask(self) -> u64 {
        1 << (self.0 % 64)
    }

    pub(super) fn set_in(self, row: &mut [u64]) {
        row[self.word()] |= self.mask();
    }

    pub(super) fn is_in(self, row: &[u64]) -> bool {
        row[self.word()] & self.mask() != 0
    }
}

/// The bits of a number. They may lie across two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Digits {
    pub(super) first: usize,
    pub(super) count: usize,
}

impl Digits {
    pub(super) fn range(self) -> Range<usize> {
        self.first..self.first + self.count
    }

    fn pair(self, row: &[u64]) -> u128 {
        u128::from(row[self.first / 64])
            | u128::from(row.get(self.first / 64 + 1).copied().unwrap_or(0)) << 64
    }

    pub(super) fn read(self, row: &[u64]) -> u64 {
        (self.pair(row) >> (self.first % 64)) as u64 & ((1 << self.count) - 1)
    }

    pub(crate) fn write(self, code: u64, row: &mut [u64]) {
        let pair = self.pair(row) ^ u128::from(self.read(row) ^ code) << (self.first % 64);
        row[self.first / 64..]
            .iter_mut()
            .zip([pair as u64, (pair >> 64) as u64])
            .for_each(|(word, new)| *word = new);
    }
}

/// The set bits of a row, in rising order.
pub(super) fn ones(row: &[u64]) -> impl Iterator<Item = Bit> {
    row.iter().enumerate().flat_map(|(word, &bits)| {
        let without_lowest = |bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        std::iter::successors(Some(bits).filter(|&bits| bits != 0), without_lowest)
            .map(move |bits| Bit(word * 64 + bits.trailing_zeros() as usize))
    })
}

/// Visits `row` less each one of its bits, with that bit's position.
pub(crate) fn without_each(row: &[u64], mut visit: impl FnMut(usize, &[u64])) {
    let mut twin = Row::from_slice(row);
    for bit in ones(row) {
        twin[bit.word()] ^= bit.mask();
        visit(bit.0, &twin);
        twin[bit.word()] ^= bit.mask();
    }
}

/// Turns rows of one layout into rows of another.
pub(crate) enum Translation {
    Same,
    Renumbered { bits: Box<[Option<Bit>]>, width: usize },
}

impl Translation {
    /// What the other layout lacks is dropped.
    pub(crate) fn apply<T>(&self, row: &[u64], then: impl FnOnce(&[u64]) -> T) -> T {
        let Self::Renumbered { bits, width } = self else { return then(row) };
        let mut theirs: Row = smallvec![0; *width];
        ones(row).filter_map(|bit| bits[bit.0]).for_each(|bit| bit.set_in(&mut theirs));
        then(&theirs)
    }
}
