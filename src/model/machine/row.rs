//! A state's variables as a row of bits, and the fields and patterns that read and write a row.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A bit for each property of a state and a few for each number, in as many words as they need.
pub(crate) type Row = SmallVec<[u64; 2]>;

pub(super) const WORD_BITS: usize = 64;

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
    /// The first field of `width` bits that starts at bit `first` or later. A field never straddles
    /// two words, so it may have to start at the next word.
    pub(crate) fn new(first: usize, width: usize) -> Self {
        let fits_in_word = first % WORD_BITS + width <= WORD_BITS;
        let start = if fits_in_word {
            first
        } else {
            first.next_multiple_of(WORD_BITS)
        };
        let shift = (start % WORD_BITS) as u32;
        let low_bits = u64::MAX >> (WORD_BITS - width);
        Self {
            word: (start / WORD_BITS) as u32,
            shift,
            mask: low_bits << shift,
        }
    }

    /// The position in the row of the field's lowest bit.
    pub(crate) fn start(self) -> usize {
        self.word as usize * WORD_BITS + self.shift as usize
    }

    /// The position in the row of the bit that follows the field.
    pub(super) fn end(self) -> usize {
        let end_of_word = (self.word as usize + 1) * WORD_BITS;
        end_of_word - self.mask.leading_zeros() as usize
    }

    pub(super) fn is_whole_word(self) -> bool {
        self.mask == u64::MAX
    }

    pub(crate) fn read(self, row: &[u64]) -> u64 {
        (row[self.word as usize] & self.mask) >> self.shift
    }

    /// Writes as many of the low bits of `code` as the field has room for.
    pub(crate) fn write(self, code: u64, row: &mut [u64]) {
        self.holding(code).write(row);
    }

    /// The pattern in which this field has `code`.
    pub(super) fn holding(self, code: u64) -> Pattern {
        Pattern {
            word: self.word as usize,
            mask: self.mask,
            bits: (code << self.shift) & self.mask,
        }
    }

    /// The two fields as one, if `next` starts where this one ends, in the same word.
    pub(super) fn joined(self, next: Self) -> Option<Self> {
        if self.word != next.word || self.end() != next.start() {
            return None;
        }
        Some(Self {
            mask: self.mask | next.mask,
            ..self
        })
    }
}

impl Pattern {
    pub(super) fn matches(self, row: &[u64]) -> bool {
        (row[self.word] & self.mask) == self.bits
    }

    pub(super) fn write(self, row: &mut [u64]) {
        row[self.word] = (row[self.word] & !self.mask) | self.bits;
    }
}

/// The positions of a row's set bits, in rising order.
pub(crate) fn set_bits(row: &[u64]) -> impl Iterator<Item = usize> {
    row.iter().enumerate().flat_map(|(index, &word)| {
        let mut remaining = word;
        std::iter::from_fn(move || {
            if remaining == 0 {
                return None;
            }
            let lowest = remaining.trailing_zeros() as usize;
            // This clears the lowest set bit.
            remaining &= remaining - 1;
            Some(index * WORD_BITS + lowest)
        })
    })
}
