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

/// Visits `row` less each one of its properties, with that property's position in the alphabet.
pub(crate) fn without_each(row: &[u64], mut visit: impl FnMut(usize, &[u64])) {
    let mut twin = Row::from_slice(row);
    for bit in ones(row) {
        twin[bit.word()] ^= bit.mask();
        visit(bit.0, &twin);
        twin[bit.word()] ^= bit.mask();
    }
}

/// Turns rows of one alphabet into rows of another.
pub(crate) enum Translation {
    Same,
    Renumbered { bits: Box<[Option<Bit>]>, width: usize },
}

impl Translation {
    /// Properties that the other alphabet lacks are dropped.
    pub(crate) fn apply<T>(&self, row: &[u64], then: impl FnOnce(&[u64]) -> T) -> T {
        let Self::Renumbered { bits, width } = self else { return then(row) };
        let mut theirs: Row = smallvec![0; *width];
        ones(row).filter_map(|bit| bits[bit.0]).for_each(|bit| bit.set_in(&mut theirs));
        then(&theirs)
    }
}

/// Properties in the order of their names.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Alphabet(Vec<Property>);

impl Alphabet {
    pub(crate) fn new<'a>(properties: impl IntoIterator<Item = &'a Property>) -> Self {
        let distinct: std::collections::BTreeSet<&Property> = properties.into_iter().collect();
        Self(distinct.into_iter().cloned().collect())
    }

    pub(crate) fn properties(&self) -> &[Property] {
        &self.0
    }

    /// `None` for a property that no state of this alphabet holds.
    pub(super) fn bit(&self, property: &Property) -> Option<Bit> {
        self.0.binary_search(property).ok().map(Bit)
    }

    pub(crate) fn translation_to(&self, other: &Self) -> Translation {
        if self.0 == other.0 {
            return Translation::Same;
        }
        let bits = self.0.iter().map(|property| other.bit(property)).collect();
        Translation::Renumbered { bits, width: other.width() }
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
