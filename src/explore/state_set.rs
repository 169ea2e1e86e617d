//! The states of one vertex, in a form that depends on nothing else.

use serde::{Deserialize, Serialize};

use super::StateLayout;
use super::row::{Bit, Row, ones};

/// Equal sets have equal bytes, whichever layout they were found in: rows are sorted, and have
/// bits only for the properties that some state holds, and the numbers that some state has changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StateSet {
    layout: StateLayout,
    #[serde(with = "serde_bytes")]
    packed: Vec<u8>,
}

impl StateSet {
    /// `rows` holds distinct rows of `layout`, end to end.
    pub(crate) fn pack(layout: &StateLayout, rows: &[u64]) -> Self {
        Self::pack_with_order(layout, rows).0
    }

    /// Also gives, for each state of the set, the row that it came from.
    pub(super) fn pack_with_order(layout: &StateLayout, rows: &[u64]) -> (Self, Vec<usize>) {
        let rows = rows.chunks_exact(layout.width());
        let mut union = layout.empty_row();
        for row in rows.clone() {
            union.iter_mut().zip(row).for_each(|(all, word)| *all |= word);
        }
        let layout = layout.narrowed(&mut union);
        // A bit's new number is the count of used bits below it.
        let below_word: Vec<u32> = union
            .iter()
            .scan(0, |count, word| Some(std::mem::replace(count, *count + word.count_ones())))
            .collect();
        let size = Self::row_size(&layout);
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
        (Self { layout, packed }, order)
    }

    fn row_size(layout: &StateLayout) -> usize {
        layout.bit_count().div_ceil(8).max(1)
    }

    pub(crate) fn len(&self) -> usize {
        self.packed.len() / Self::row_size(&self.layout)
    }

    /// The least that its states can be read in.
    pub(crate) fn layout(&self) -> &StateLayout {
        &self.layout
    }

    /// Reads the states as rows of `layout`, which has all of [`Self::layout`].
    pub(crate) fn unpack(&self, layout: &StateLayout) -> Unpacked<'_> {
        let bits = self.layout.bits_in(layout).map(|bit| bit.expect("the alphabet covers the set"));
        Unpacked { set: self, bits: bits.collect(), empty: layout.empty_row() }
    }
}

pub(crate) struct Unpacked<'a> {
    set: &'a StateSet,
    bits: Vec<Bit>,
    empty: Row,
}

impl Unpacked<'_> {
    pub(crate) fn row(&self, index: usize) -> Row {
        let size = StateSet::row_size(&self.set.layout);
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
