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
    /// The indexes of all rows but the first, so that a set of one state allocates nothing. The
    /// table is made when it is first needed, since most readers of a finished set only walk it.
    indexes: OnceLock<HashTable<u32>>,
}

/// The index of a row that was offered to a set.
pub(crate) enum Insertion {
    New(usize),
    Known(usize),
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
        let width = layout.width();
        let len = rows.len();
        let mut words = SmallVec::with_capacity(width * len);
        for row in rows {
            words.extend_from_slice(&row);
        }
        Self {
            width,
            len,
            words,
            indexes: OnceLock::new(),
        }
    }

    #[inline]
    pub(crate) fn insert(&mut self, row: &[u64]) -> Insertion {
        let words = self.words.as_slice();
        let row_at = |&index: &u32| &words[index as usize * self.width..][..self.width];
        // Rows are a word or two long, so comparing them in a loop beats a call of `memcmp`.
        let is_same = |index: &u32| row_at(index).iter().eq(row);
        if self.len > 0 {
            if is_same(&0) {
                return Insertion::Known(0);
            }
            let indexes = self.indexes.get_mut().expect("the set is not finished");
            match indexes.entry(hash(row), is_same, |index| hash(row_at(index))) {
                Entry::Occupied(known) => return Insertion::Known(*known.get() as usize),
                Entry::Vacant(entry) => {
                    entry.insert(u32::try_from(self.len).expect("max-pages is below 2^32"));
                }
            }
        }
        for &word in row {
            self.words.push(word);
        }
        self.len += 1;
        Insertion::New(self.len - 1)
    }

    #[inline]
    pub(crate) fn position(&self, row: &[u64]) -> Option<usize> {
        let is_same = |&index: &u32| self.row(index as usize).iter().eq(row);
        let indexes = self.indexes.get_or_init(|| self.index_rows());
        if let Some(&index) = indexes.find(hash(row), is_same) {
            return Some(index as usize);
        }
        if self.len > 0 && is_same(&0) {
            return Some(0);
        }
        None
    }

    fn index_rows(&self) -> HashTable<u32> {
        let hash_at = |&index: &u32| hash(self.row(index as usize));
        let mut table = HashTable::with_capacity(self.len.saturating_sub(1));
        for index in 1..self.len as u32 {
            table.insert_unique(hash_at(&index), index, hash_at);
        }
        table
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
