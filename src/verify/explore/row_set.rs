//! A set of states that can grow, and can tell where each one is.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::model::machine::{Row, StateLayout};

/// Distinct rows, end to end in the order that they came.
#[derive(Debug)]
pub(crate) struct RowSet {
    width: usize,
    len: usize,
    words: SmallVec<[u64; 2]>,
    /// The indexes of all rows but the first, so that a set of one state allocates nothing. The table is
    /// made when it is first needed, since most readers of a finished set only walk through it.
    indexes: OnceLock<HashTable<u32>>,
}

fn hash(row: &[u64]) -> u64 {
    FxBuildHasher.hash_one(row)
}

impl RowSet {
    pub(crate) fn new(layout: &StateLayout) -> Self {
        Self {
            width: layout.width(),
            len: 0,
            words: SmallVec::new(),
            indexes: HashTable::new().into(),
        }
    }

    /// A finished set, which takes no further rows.
    pub(super) fn of_distinct(
        layout: &StateLayout,
        rows: impl ExactSizeIterator<Item = Row>,
    ) -> Self {
        let (width, len) = (layout.width(), rows.len());
        let mut words = SmallVec::with_capacity(width * len);
        rows.for_each(|row| words.extend_from_slice(&row));
        Self {
            width,
            len,
            words,
            indexes: OnceLock::new(),
        }
    }

    /// Gives the row's index: `Ok` if it is new, and `Err` if it was there.
    #[inline]
    pub(crate) fn insert(&mut self, row: &[u64]) -> Result<usize, usize> {
        let (words, indexes) = (
            self.words.as_slice(),
            self.indexes.get_mut().expect("the set is not finished"),
        );
        let at = |&index: &u32| &words[index as usize * self.width..][..self.width];
        if self.len > 0 {
            if at(&0).iter().eq(row) {
                return Err(0);
            }
            match indexes.entry(
                hash(row),
                |index| at(index).iter().eq(row),
                |index| hash(at(index)),
            ) {
                Entry::Occupied(known) => return Err(*known.get() as usize),
                Entry::Vacant(entry) => {
                    entry.insert(u32::try_from(self.len).expect("max-pages is below 2^32"))
                }
            };
        }
        row.iter().for_each(|&word| self.words.push(word));
        self.len += 1;
        Ok(self.len - 1)
    }

    #[inline]
    pub(crate) fn position(&self, row: &[u64]) -> Option<usize> {
        let indexes = self.indexes.get_or_init(|| {
            let (mut table, hash_at) = (
                HashTable::with_capacity(self.len.saturating_sub(1)),
                |&at: &u32| hash(self.row(at as usize)),
            );
            (1..self.len as u32)
                .for_each(|index| _ = table.insert_unique(hash_at(&index), index, hash_at));
            table
        });
        let is_it = |&index: &u32| self.row(index as usize).iter().eq(row);
        indexes
            .find(hash(row), is_it)
            .map(|&index| index as usize)
            .or_else(|| (self.len > 0 && is_it(&0)).then_some(0))
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn row(&self, index: usize) -> &[u64] {
        &self.words[index * self.width..][..self.width]
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, u64> {
        self.words.chunks_exact(self.width)
    }

    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }
}
