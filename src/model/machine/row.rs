//! A state's variables as bits.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A bit for each property of a state and a few for each number, in as many words as they need.
pub(crate) type Row = SmallVec<[u64; 2]>;

/// Consecutive bits within one word of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BitField {
    word: u32,
    shift: u32,
    /// The field's bits, where they stand in the word.
    mask: u64,
}

/// A field with a value, which can be looked for in a row or written into one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pattern {
    word: usize,
    mask: u64,
    bits: u64,
}

impl BitField {
    /// The first field of `width` bits that starts at `first` or later.
    pub(crate) fn new(first: usize, width: usize) -> Self {
        let first = if first % 64 + width > 64 {
            first.next_multiple_of(64)
        } else {
            first
        };
        let (word, shift) = ((first / 64) as u32, (first % 64) as u32);
        Self {
            word,
            shift,
            mask: u64::MAX >> (64 - width) << shift,
        }
    }

    /// The position in the row of the bit that follows the field.
    pub(super) fn end(self) -> usize {
        self.word as usize * 64 + 64 - self.mask.leading_zeros() as usize
    }

    pub(crate) fn read(self, row: &[u64]) -> u64 {
        (row[self.word as usize] & self.mask) >> self.shift
    }

    /// Keeps as many of the low bits of `code` as the field has.
    pub(crate) fn write(self, code: u64, row: &mut [u64]) {
        self.holding(code).write(row);
    }

    pub(super) fn holding(self, code: u64) -> Pattern {
        Pattern {
            word: self.word as usize,
            mask: self.mask,
            bits: code << self.shift & self.mask,
        }
    }

    /// The two fields as one, if `next` starts where this one ends, in the same word.
    pub(super) fn joined(self, next: Self) -> Option<Self> {
        let is_adjacent =
            self.word == next.word && self.end() == next.word as usize * 64 + next.shift as usize;
        is_adjacent.then_some(Self {
            mask: self.mask | next.mask,
            ..self
        })
    }
}

impl Pattern {
    pub(super) fn matches(self, row: &[u64]) -> bool {
        row[self.word] & self.mask == self.bits
    }

    pub(super) fn write(self, row: &mut [u64]) {
        row[self.word] = row[self.word] & !self.mask | self.bits;
    }
}

/// The positions of a row's set bits, in rising order.
pub(crate) fn set_bits(row: &[u64]) -> impl Iterator<Item = usize> {
    row.iter().enumerate().flat_map(|(word, &bits)| {
        let without_lowest = |bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        std::iter::successors(Some(bits).filter(|&bits| bits != 0), without_lowest)
            .map(move |bits| word * 64 + bits.trailing_zeros() as usize)
    })
}
