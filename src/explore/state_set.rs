//! The states of one vertex, in a form that depends on nothing else.

use serde::{Deserialize, Serialize};

use super::Alphabet;
use super::row::{Bit, Row, ones};

/// Equal sets have equal bytes, whichever alphabet they were found in: rows are sorted, and have
/// bits only for the properties that some state holds, and the numbers that some state has changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StateSet {
    alphabet: Alphabet,
    #[serde(with = "serde_bytes")]
    packed: Vec<u8>,
}

impl StateSet {
    /// `rows` holds distinct rows of `alphabet`, end to end.
    pub(crate) fn pack(alphabet: &Alphabet, rows: &[u64]) -> Self {
        Self::pack_with_order(alphabet, rows).0
    }

    /// Also gives, for each state of the set, the row that it came from.
    pub(super) fn pack_with_order(alphabet: &Alphabet, rows: &[u64]) -> (Self, Vec<usize>) {
        let rows = rows.chunks_exact(alphabet.width());
        let mut union = alphabet.empty_row();
        for row in rows.clone() {
            union.iter_mut().zip(row).for_each(|(all, word)| *all |= word);
        }
        let alphabet = alphabet.narrowed(&mut union);
        // A bit's new number is the count of used bits below it.
        let below_word: Vec<u32> = union
            .iter()
            .scan(0, |count, word| Some(std::mem::replace(count, *count + word.count_ones())))
            .collect();
        let size = Self::row_size(&alphabet);
        let mut unsorted = vec![0_u8; rows.len() * size];
        for (row, packed) in rows.clone().zip(unsorted.chunks_exact_mut(size)) {
            for bit in ones(row) {
                let new = below_word[bit.word()] + (union[bit.word()] & (bit.mask() - 1)).count_ones();
                packed[new as usize / 8] |= 1 << (new % 8);
            }
        }
        let packed_row = |index: usize| &unsorted[index * size..][..size];
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_unstable_by(|&a, &b| packed_row(a).iter().cmp(packed_row(b)));
        let packed = order.iter().flat_map(|&index| packed_row(index)).copied().collect();
        (Self { alphabet, packed }, order)
    }

    fn row_size(alphabet: &Alphabet) -> usize {
        alphabet.bit_count().div_ceil(8).max(1)
    }

    pub(crate) fn len(&self) -> usize {
        self.packed.len() / Self::row_size(&self.alphabet)
    }

    /// The least that its states can be read in.
    pub(crate) fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// Reads the states as rows of `alphabet`, which has all of [`Self::alphabet`].
    pub(crate) fn unpack(&self, alphabet: &Alphabet) -> Unpacked<'_> {
        let bits = self.alphabet.bits_in(alphabet).map(|bit| bit.expect("the alphabet covers the set"));
        Unpacked { set: self, bits: bits.collect(), empty: alphabet.empty_row() }
    }
}

pub(crate) struct Unpacked<'a> {
    set: &'a StateSet,
    bits: Vec<Bit>,
    empty: Row,
}

impl Unpacked<'_> {
    pub(crate) fn row(&self, index: usize) -> Row {
        let size = StateSet::row_size(&self.set.alphabet);
        let mut row = self.empty.clone();
        for (at, &byte) in self.set.packed[index * size..][..size].iter().enumerate() {
            for bit in ones(&[u64::from(byte)]) {
                self.bits[at * 8 + bit.0].set_in(&mut row);
            }
        }
        row
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row> {
        (0..self.set.len()).map(|index| self.row(index))
    }
}
