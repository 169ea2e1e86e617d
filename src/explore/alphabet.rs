//! Numbers a set of properties, so that a state packs into a row of words.

use serde::Serialize;
use smallvec::{SmallVec, smallvec};

use crate::language::{Property, VertexName};

/// The properties that a state holds, a bit each. As wide as its alphabet needs.
pub(crate) type Row = SmallVec<[u64; 2]>;

/// A property's place in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

/// The set bits of a row, in rising order.
pub(super) fn ones(row: &[u64]) -> impl Iterator<Item = Bit> {
    row.iter().enumerate().flat_map(|(word, &bits)| {
        let without_lowest = |bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        std::iter::successors(Some(bits).filter(|&bits| bits != 0), without_lowest)
            .map(move |bits| Bit(word * 64 + bits.trailing_zeros() as usize))
    })
}

/// Properties in the order of their names.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Alphabet(Vec<Property>);

impl Alphabet {
    pub(crate) fn new<'a>(properties: impl IntoIterator<Item = &'a Property>) -> Self {
        let distinct: std::collections::BTreeSet<&Property> = properties.into_iter().collect();
        Self(distinct.into_iter().cloned().collect())
    }

    pub(super) fn properties(&self) -> &[Property] {
        &self.0
    }

    /// `None` for a property that no state of this alphabet holds.
    pub(super) fn bit(&self, property: &Property) -> Option<Bit> {
        self.0.binary_search(property).ok().map(Bit)
    }

    /// Words in a row.
    pub(crate) fn width(&self) -> usize {
        self.0.len().div_ceil(64).max(1)
    }

    pub(crate) fn empty_row(&self) -> Row {
        smallvec![0; self.width()]
    }

    pub(super) fn row_of<'a>(&self, properties: impl IntoIterator<Item = &'a Property>) -> Row {
        let mut row = self.empty_row();
        for bit in properties.into_iter().filter_map(|property| self.bit(property)) {
            bit.set_in(&mut row);
        }
        row
    }

    /// The properties that `row` holds, in the order of their names.
    pub(crate) fn held<'a>(&'a self, row: &'a [u64]) -> impl Iterator<Item = &'a Property> {
        ones(row).map(|bit| &self.0[bit.0])
    }

    /// A state as the original compiler prints it: `(cellar key lamp)`.
    pub(crate) fn spell(&self, vertex: &VertexName, row: &[u64]) -> String {
        let names: Vec<&str> =
            std::iter::once(vertex.as_str()).chain(self.held(row).map(Property::as_str)).collect();
        format!("({})", names.join(" "))
    }
}
