//! A set of states that can grow, and tell where each one is.

use std::hash::BuildHasher;

use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{StateLayout, StateSet};

/// Distinct rows, end to end in the order that they came.
pub(crate) struct RowSet {
    width: usize,
    words: SmallVec<[u64; 2]>,
    /// Of all rows but the first, so that a vertex with one state allocates nothing.
    indexes: HashTable<u32>,
}

impl RowSet {
    pub(crate) fn new(layout: &StateLayout) -> Self {
        Self { width: layout.width(), words: SmallVec::new(), indexes: HashTable::new() }
    }

    /// The states of a set, in its order.
    pub(crate) fn of(states: &StateSet, layout: &StateLayout) -> Self {
        let (width, count) = (layout.width(), states.len());
        let mut set = Self {
            width,
            words: SmallVec::with_capacity(width * count),
            indexes: HashTable::with_capacity(count.saturating_sub(1)),
        };
        states.unpack(layout).rows().for_each(|row| _ = set.insert(&row));
        set
    }

    /// The row's index: `Ok` if it is new, `Err` if it was there.
    pub(crate) fn insert(&mut self, row: &[u64]) -> Result<usize, usize> {
        let (new, words) = (self.len(), self.words.as_slice());
        let at = |&index: &u32| &words[index as usize * self.width..][..self.width];
        let hash = |row: &[u64]| FxBuildHasher.hash_one(row);
        if new > 0 {
            if at(&0).iter().eq(row) {
                return Err(0);
            }
            match self.indexes.entry(hash(row), |index| at(index).iter().eq(row), |index| hash(at(index))) {
                Entry::Occupied(known) => return Err(*known.get() as usize),
                Entry::Vacant(entry) => entry.insert(u32::try_from(new).expect("max-pages is below 2^32")),
            };
        }
        row.iter().for_each(|&word| self.words.push(word));
        Ok(new)
    }

    pub(crate) fn position(&self, row: &[u64]) -> Option<usize> {
        let is_it = |&index: &u32| self.row(index as usize).iter().eq(row);
        let later = self.indexes.find(FxBuildHasher.hash_one(row), is_it).map(|&index| index as usize);
        later.or_else(|| (!self.words.is_empty() && is_it(&0)).then_some(0))
    }

    pub(crate) fn len(&self) -> usize {
        self.indexes.len() + usize::from(!self.words.is_empty())
    }

    pub(crate) fn row(&self, index: usize) -> &[u64] {
        &self.words[index * self.width..][..self.width]
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }
}
