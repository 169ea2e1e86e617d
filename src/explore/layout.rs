//! Gives bits to a set of properties and numbers, so that a state packs into a row of words.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::smallvec;

use super::row::{Bit, Digits, Row, Translation, ones};
use crate::language::{Effect, Name, Number, State, VertexLogic, VertexName};

/// Properties in the order of their names, and then numbers in the order of theirs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StateLayout {
    properties: Box<[Name]>,
    numbers: Box<[(Number, Digits)]>,
}

impl StateLayout {
    pub(super) fn of_properties<'a>(properties: impl IntoIterator<Item = &'a Name>) -> Self {
        Self::in_order(BTreeSet::from_iter(properties), [])
    }

    /// Has all that `vertexes` add or set, and all of `others`.
    pub(super) fn covering<'a>(
        vertexes: impl IntoIterator<Item = &'a VertexLogic>,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> Self {
        let (mut properties, mut numbers) = (Vec::new(), Vec::new());
        for effect in VertexLogic::patterns(vertexes).flat_map(VertexLogic::effects) {
            match effect {
                Effect::Add(property) | Effect::Decide(property, _) => properties.push(property),
                Effect::Set(number, _) => numbers.push(number),
                Effect::Remove(_) | Effect::KeepOnly(_) | Effect::Tell(_) => {}
            }
        }
        for other in others {
            properties.extend(&other.properties);
            numbers.extend(other.numbers.iter().map(|(number, _)| number));
        }
        Self::in_order(BTreeSet::from_iter(properties), BTreeSet::from_iter(numbers))
    }

    fn in_order<'a>(
        properties: impl IntoIterator<Item = &'a Name>,
        numbers: impl IntoIterator<Item = &'a Number>,
    ) -> Self {
        let properties: Box<[Name]> = properties.into_iter().cloned().collect();
        let place = |next: &mut usize, number: &Number| {
            let digits = Digits { first: *next, count: number.bits() };
            *next += digits.count;
            Some((number.clone(), digits))
        };
        Self { numbers: numbers.into_iter().scan(properties.len(), place).collect(), properties }
    }

    /// The part of it that `used` has a bit of. Fills `used` up to that part's bits.
    pub(super) fn narrowed(&self, used: &mut [u64]) -> Self {
        let numbers: Vec<&(Number, Digits)> =
            self.numbers.iter().filter(|(_, digits)| digits.read(used) != 0).collect();
        numbers.iter().flat_map(|(_, digits)| digits.range()).for_each(|at| Bit(at).set_in(used));
        Self::in_order(self.held(used), numbers.into_iter().map(|(number, _)| number))
    }

    pub(crate) fn properties(&self) -> &[Name] {
        &self.properties
    }

    pub(crate) fn numbers(&self) -> &[(Number, Digits)] {
        &self.numbers
    }

    /// Each property and number, with its bits.
    pub(super) fn fields(&self) -> impl Iterator<Item = (&Name, Range<usize>)> {
        let properties = self.properties.iter().enumerate().map(|(at, property)| (property, at..at + 1));
        properties.chain(self.numbers.iter().map(|(number, digits)| (&number.name, digits.range())))
    }

    /// `None` for a property that no state of this layout holds.
    pub(super) fn bit(&self, property: &Name) -> Option<Bit> {
        self.properties.binary_search(property).ok().map(Bit)
    }

    /// `None` for a number that is at its start in every state of this layout.
    pub(super) fn digits(&self, number: &Number) -> Option<Digits> {
        self.numbers.binary_search_by(|(known, _)| known.cmp(number)).ok().map(|at| self.numbers[at].1)
    }

    /// Where each of its bits is in `other`.
    pub(super) fn bits_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Option<Bit>> + 'a {
        let of_number = |(number, own): &(Number, Digits)| {
            let theirs = other.digits(number);
            (0..own.count).map(move |at| Some(Bit(theirs?.first + at)))
        };
        self.properties
            .iter()
            .map(|property| other.bit(property))
            .chain(self.numbers.iter().flat_map(of_number))
    }

    pub(crate) fn translation_to(&self, other: &Self) -> Translation {
        if self == other {
            return Translation::Same;
        }
        Translation::Renumbered { bits: self.bits_in(other).collect(), width: other.width() }
    }

    pub(super) fn bit_count(&self) -> usize {
        self.numbers.last().map_or(self.properties.len(), |(_, digits)| digits.range().end)
    }

    /// Words in a row.
    pub(crate) fn width(&self) -> usize {
        self.bit_count().div_ceil(64).max(1)
    }

    pub(crate) fn empty_row(&self) -> Row {
        smallvec![0; self.width()]
    }

    /// All the bits of the properties and numbers with these names.
    pub(super) fn row_of<'a>(&self, names: impl IntoIterator<Item = &'a Name>) -> Row {
        let mut row = self.empty_row();
        for name in names {
            let numbers = &self.numbers[self.numbers.partition_point(|(number, _)| number.name < *name)..];
            let digits = numbers
                .iter()
                .take_while(|(number, _)| number.name == *name)
                .flat_map(|(_, digits)| digits.range());
            digits.map(Bit).chain(self.bit(name)).for_each(|bit| bit.set_in(&mut row));
        }
        row
    }

    /// The properties that `row` holds, in the order of their names.
    fn held<'a>(&'a self, row: &'a [u64]) -> impl Iterator<Item = &'a Name> {
        ones(row).map_while(|bit| self.properties.get(bit.0))
    }

    pub(crate) fn read<'a>(&'a self, row: &'a [u64]) -> Reading<'a> {
        Reading { layout: self, row }
    }
}

/// A row, with the layout that gives it a meaning.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    layout: &'a StateLayout,
    row: &'a [u64],
}

impl<'a> Reading<'a> {
    /// In the order of their names.
    pub(crate) fn held(self) -> impl Iterator<Item = &'a Name> {
        self.layout.held(self.row)
    }

    /// The numbers that are not at their start, with their values, in the order of their names.
    pub(crate) fn counted(self) -> impl Iterator<Item = (&'a Number, i64)> {
        let codes = self.layout.numbers.iter().map(move |(number, digits)| (number, digits.read(self.row)));
        codes.filter(|&(_, code)| code != 0).map(|(number, code)| (number, number.decode(code)))
    }

    /// `lamp` for a property, and `coins=3` for a number.
    pub(crate) fn words(self) -> impl Iterator<Item = String> {
        self.held()
            .map(Name::to_string)
            .chain(self.counted().map(|(number, value)| format!("{}={}", number.name, number.spell(value))))
    }

    /// As the original compiler prints a state: `(cellar key lamp)`.
    pub(crate) fn spell(self, vertex: &VertexName) -> String {
        format!("({})", std::iter::once(vertex.to_string()).chain(self.words()).collect::<Vec<_>>().join(" "))
    }
}

impl State for Reading<'_> {
    fn holds(&self, property: &Name) -> bool {
        self.layout.bit(property).is_some_and(|bit| bit.is_in(self.row))
    }

    fn value(&self, number: &Number) -> i64 {
        number.decode(self.layout.digits(number).map_or(0, |digits| digits.read(self.row)))
    }
}
