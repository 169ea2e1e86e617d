//! The states of one vertex, in a form that depends on nothing else.

use serde::{Deserialize, Serialize};

use super::liveness::merge;
use crate::model::machine::{Row, StateLayout};
use crate::support::digest::Digest;
use crate::support::fingerprint::fingerprint;

/// Equal sets have equal bytes, whichever layout they were found in: the rows are sorted, and have
/// bits only for the variables that some state has changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct StateSet {
    layout: StateLayout,
    /// Each row takes the fewest whole bytes, with its lowest byte first.
    #[serde(with = "serde_bytes")]
    packed: Vec<u8>,
}

fingerprint!(StateSet => |set| (&set.layout, Digest::of_bytes(&set.packed)));

/// A row's place in the order of packing.
struct SortKey {
    /// The row's first word is kept beside its index, since it nearly always decides.
    first_word: u64,
    index: usize,
}

/// The number of bytes in a packed row.
fn row_size(layout: &StateLayout) -> usize {
    layout.bit_count().div_ceil(8).max(1)
}

/// The layout of the variables that are away from their start in at least one of `rows`.
fn layout_in_use(layout: &StateLayout, rows: &[u64]) -> StateLayout {
    let mut changed = layout.empty_row();
    for row in rows.chunks_exact(layout.width()) {
        merge(&mut changed, row);
    }
    let used = layout
        .fields()
        .filter(|(_, field)| field.read(&changed) != 0);
    used.map(|(variable, _)| variable.clone()).collect()
}

impl StateSet {
    /// `rows` holds distinct rows of `layout`, end to end. Also gives the index that each packed
    /// state had among them.
    pub(super) fn pack(
        layout: &StateLayout,
        rows: &[u64],
    ) -> (Self, impl Iterator<Item = usize> + use<>) {
        let own_layout = layout_in_use(layout, rows);
        let translation = layout.translation_to(&own_layout);
        let width = own_layout.width();

        // With their bytes swapped, words sort as the packed rows do.
        let mut words = Vec::with_capacity(rows.len() / layout.width() * width);
        for row in rows.chunks_exact(layout.width()) {
            words.extend(translation.apply(row).iter().map(|word| word.swap_bytes()));
        }
        let row = |key: &SortKey| &words[key.index * width..][..width];
        let first_words = words.iter().step_by(width).enumerate();
        let mut order: Vec<SortKey> = first_words
            .map(|(index, &first_word)| SortKey { first_word, index })
            .collect();
        order.sort_unstable_by(|a, b| {
            a.first_word
                .cmp(&b.first_word)
                .then_with(|| row(a).cmp(row(b)))
        });

        let size = row_size(&own_layout);
        let mut packed = Vec::with_capacity(order.len() * size);
        for key in &order {
            let words = std::iter::once(key.first_word).chain(row(key)[1..].iter().copied());
            packed.extend(words.flat_map(u64::to_be_bytes).take(size));
        }
        let set = Self {
            layout: own_layout,
            packed,
        };
        (set, order.into_iter().map(|key| key.index))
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
        let translation = self.layout.translation_to(layout);
        let mut own_row = self.layout.empty_row();
        self.packed
            .chunks_exact(row_size(&self.layout))
            .map(move |bytes| {
                for (word, bytes) in own_row.iter_mut().zip(bytes.chunks(8)) {
                    *word = bytes
                        .iter()
                        .rfold(0, |word, &byte| word << 8 | u64::from(byte));
                }
                translation.apply(&own_row)
            })
    }
}
