//! The states of one vertex, in a form that depends on nothing else.

use serde::{Deserialize, Serialize};

use crate::model::machine::{Row, StateLayout};
use crate::support::digest::Digest;
use crate::support::fingerprint::fingerprint;

/// Equal sets have equal bytes, whichever layout they were found in: the rows are sorted, and have bits
/// only for the variables that some state has changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct StateSet {
    layout: StateLayout,
    #[serde(with = "serde_bytes")]
    packed: Vec<u8>,
}

fingerprint!(StateSet => |set| (&set.layout, Digest::of_bytes(&set.packed)));

/// The number of bytes in a packed row.
fn row_size(layout: &StateLayout) -> usize {
    layout.bit_count().div_ceil(8).max(1)
}

impl StateSet {
    /// `rows` holds distinct rows of `layout`, end to end. Also gives the index that each state had there.
    pub(super) fn pack(
        layout: &StateLayout,
        rows: &[u64],
    ) -> (Self, impl Iterator<Item = usize> + use<>) {
        let (rows, mut changed) = (rows.chunks_exact(layout.width()), layout.empty_row());
        rows.clone().for_each(|row| {
            changed
                .iter_mut()
                .zip(row)
                .for_each(|(all, word)| *all |= word)
        });
        let used = layout
            .fields()
            .filter(|(_, field)| field.read(&changed) != 0);
        let own: StateLayout = used.map(|(variable, _)| variable.clone()).collect();
        let (to_own, width, size) = (layout.translation_to(&own), own.width(), row_size(&own));
        // With their bytes swapped, words sort as the packed rows do.
        let mut words = Vec::with_capacity(rows.len() * width);
        rows.for_each(|row| words.extend(to_own.apply(row).iter().map(|word| word.swap_bytes())));
        let row = |index: usize| &words[index * width..][..width];
        let mut order = Vec::from_iter(words.iter().step_by(width).copied().zip(0..));
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| row(a.1).cmp(row(b.1))));
        let mut packed = Vec::with_capacity(order.len() * size);
        for &(first, index) in &order {
            let rest = (1..width).map(|at| words[index * width + at]);
            packed.extend(
                [first]
                    .into_iter()
                    .chain(rest)
                    .flat_map(u64::to_be_bytes)
                    .take(size),
            );
        }
        (
            Self {
                layout: own,
                packed,
            },
            order.into_iter().map(|(_, index)| index),
        )
    }

    pub(super) fn len(&self) -> usize {
        self.packed.len() / row_size(&self.layout)
    }

    /// The least layout that the states can be read in.
    pub(super) fn layout(&self) -> &StateLayout {
        &self.layout
    }

    /// Reads the states as rows of `layout`, which has all the variables of [`Self::layout`].
    pub(super) fn rows(
        &self,
        layout: &StateLayout,
    ) -> impl ExactSizeIterator<Item = Row> + use<'_> {
        let (translation, mut own) = (self.layout.translation_to(layout), self.layout.empty_row());
        self.packed
            .chunks_exact(row_size(&self.layout))
            .map(move |bytes| {
                for (word, bytes) in own.iter_mut().zip(bytes.chunks(8)) {
                    *word = bytes
                        .iter()
                        .rfold(0, |word, &byte| word << 8 | u64::from(byte));
                }
                translation.apply(&own)
            })
    }
}
