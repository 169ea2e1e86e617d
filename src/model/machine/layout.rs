//! Gives each of a set of variables its bits, so that a state packs into a row of words.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use smallvec::smallvec;

use super::{BitField, Env, Row, set_bits};
use crate::model::program::{
    Effect, ModifierLogic, Name, Number, Variable, VertexLogic, VertexName,
};
use crate::support::fingerprint::fingerprint;

/// A variable at its start has the code 0, and so does one that the layout lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StateLayout {
    /// These are sorted, so the properties come first and each has the bit of its position.
    variables: Box<[Variable]>,
    fields: Box<[BitField]>,
    property_count: usize,
}

fingerprint!(StateLayout => |layout| layout.variables);

impl FromIterator<Variable> for StateLayout {
    fn from_iter<I: IntoIterator<Item = Variable>>(variables: I) -> Self {
        let variables: Box<[Variable]> = BTreeSet::from_iter(variables).into_iter().collect();
        let place = |next: &mut usize, variable: &Variable| {
            let highest_code = variable
                .number()
                .map_or(1, |number| (number.high - number.low).max(1));
            let field = BitField::new(*next, highest_code.ilog2() as usize + 1);
            *next = field.end();
            Some(field)
        };
        let property_count = variables.partition_point(|variable| variable.number().is_none());
        Self {
            fields: variables.iter().scan(0, place).collect(),
            variables,
            property_count,
        }
    }
}

impl StateLayout {
    /// The layout of all that `vertexes` write, and of all that `others` have.
    pub(crate) fn covering<'a>(
        vertexes: impl IntoIterator<Item = &'a VertexLogic>,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> Self {
        let effects = VertexLogic::distinct_groups(vertexes)
            .flat_map(|group| group.iter())
            .flat_map(ModifierLogic::effects);
        let inherited = others
            .into_iter()
            .flat_map(|other| other.variables.iter().cloned());
        effects
            .filter_map(Effect::written)
            .chain(inherited)
            .collect()
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = (&Variable, BitField)> {
        self.variables.iter().zip(self.fields.iter().copied())
    }

    pub(crate) fn field(&self, variable: &Variable) -> Option<BitField> {
        self.variables
            .binary_search(variable)
            .ok()
            .map(|at| self.fields[at])
    }

    pub(crate) fn property(&self, name: &Name) -> Option<BitField> {
        self.fields_named(name, 0..self.property_count).next()
    }

    /// There can be two numbers of one name, when one comes from an exploration of an earlier build.
    fn fields_named(
        &self,
        name: &Name,
        among: std::ops::Range<usize>,
    ) -> impl Iterator<Item = BitField> {
        let first = among.start
            + self.variables[among.clone()].partition_point(|other| other.name() < name);
        (first..among.end)
            .take_while(move |&at| self.variables[at].name() == name)
            .map(|at| self.fields[at])
    }

    pub(crate) fn bit_count(&self) -> usize {
        self.fields.last().map_or(0, |field| field.end())
    }

    /// The number of words in a row.
    pub(crate) fn width(&self) -> usize {
        self.bit_count().div_ceil(64).max(1)
    }

    /// The row in which every variable is at its start.
    pub(crate) fn empty_row(&self) -> Row {
        smallvec![0; self.width()]
    }

    /// A row with all the bits of the variables that have these names.
    pub(crate) fn mask_of<'a>(&self, names: impl IntoIterator<Item = &'a Name>) -> Row {
        let mut row = self.empty_row();
        for name in names {
            let numbers = self.fields_named(name, self.property_count..self.variables.len());
            numbers
                .chain(self.property(name))
                .for_each(|field| field.write(u64::MAX, &mut row));
        }
        row
    }

    pub(crate) fn read<'a>(&'a self, row: &'a [u64]) -> Values<'a> {
        Values { layout: self, row }
    }

    /// Writes a value that is within the variable's range.
    pub(super) fn write(&self, variable: &Variable, value: i64, row: &mut [u64]) {
        let code = variable
            .number()
            .map_or(value as u64, |number| encode(number, value));
        self.field(variable)
            .into_iter()
            .for_each(|field| field.write(code, row));
    }

    pub(crate) fn translation_to(&self, other: &Self) -> Translation {
        let mut moves: Vec<(BitField, BitField)> = Vec::new();
        for (from, to) in self
            .fields()
            .filter_map(|(variable, from)| Some((from, other.field(variable)?)))
        {
            match moves.last_mut() {
                Some(last) if let Some(both) = last.0.joined(from).zip(last.1.joined(to)) => {
                    *last = both
                }
                _ => moves.push((from, to)),
            }
        }
        Translation {
            moves,
            width: other.width(),
        }
    }
}

/// Counts a value that is within range from the number's start, going round at the top.
pub(crate) fn encode(number: &Number, value: i64) -> u64 {
    (value - number.start
        + if value < number.start {
            number.high - number.low + 1
        } else {
            0
        }) as u64
}

pub(super) fn decode(number: &Number, code: u64) -> i64 {
    let value = number.start + code as i64;
    if value > number.high {
        value - (number.high - number.low + 1)
    } else {
        value
    }
}

/// Turns rows of one layout into rows of another. A variable that the other lacks is dropped.
#[derive(Debug)]
pub(crate) struct Translation {
    moves: Vec<(BitField, BitField)>,
    width: usize,
}

impl Translation {
    #[inline]
    pub(crate) fn apply(&self, row: &[u64]) -> Row {
        let mut translated: Row = smallvec![0; self.width];
        self.moves
            .iter()
            .for_each(|(from, to)| to.write(from.read(row), &mut translated));
        translated
    }
}

/// A row, with the layout that gives it a meaning.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    layout: &'a StateLayout,
    row: &'a [u64],
}

impl<'a> Values<'a> {
    /// The properties that are held, in the order of their names.
    pub(crate) fn held(self) -> impl Iterator<Item = &'a Name> {
        let properties = &self.layout.variables[..self.layout.property_count];
        set_bits(self.row)
            .map_while(|bit| properties.get(bit))
            .map(Variable::name)
    }

    /// The numbers that are not at their start, with their values, in the order of their names.
    pub(crate) fn changed_numbers(self) -> impl Iterator<Item = (&'a Number, i64)> {
        self.layout
            .fields()
            .skip(self.layout.property_count)
            .filter_map(move |(variable, field)| {
                let code = Some(field.read(self.row)).filter(|&code| code != 0)?;
                variable
                    .number()
                    .map(|number| (&**number, decode(number, code)))
            })
    }

    /// Spells a property as `lamp`, and a number as `coins=3`.
    pub(crate) fn words(self) -> impl Iterator<Item = String> {
        let numbers = self
            .changed_numbers()
            .map(|(number, value)| format!("{}={}", number.name, number.spell(value)));
        self.held().map(Name::to_string).chain(numbers)
    }

    /// Spells a state as the original compiler does: `(cellar key lamp)`.
    pub(crate) fn spell(self, vertex: &VertexName) -> String {
        format!(
            "({})",
            std::iter::once(vertex.to_string())
                .chain(self.words())
                .collect::<Vec<_>>()
                .join(" ")
        )
    }
}

impl Env for Values<'_> {
    fn read(&self, variable: &Variable) -> i64 {
        let code = self
            .layout
            .field(variable)
            .map_or(0, |field| field.read(self.row));
        variable
            .number()
            .map_or(code as i64, |number| decode(number, code))
    }
}
