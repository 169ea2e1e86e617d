//! Gives each of a set of variables its bits, so that a state packs into a row of words.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::smallvec;

use super::eval::Env;
use super::open::OpenValues;
use super::row::{BitField, Row, WORD_BITS, set_bits};
use crate::model::program::{
    Effect, Limit, ModifierLogic, Name, Number, OpenVariable, Value, Variable, VertexLogic,
    VertexName,
};
use crate::support::fingerprint::{Shared, fingerprint};

/// Says which field of a row holds each variable.
///
/// A field holds a **code** for its variable's value. The code of the starting value is 0, and a
/// variable that the layout lacks counts as being at its start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StateLayout {
    /// The variables are sorted, so the properties come first, and a property's index is also the
    /// position of its bit.
    variables: Box<[Variable]>,
    /// The field of each variable.
    fields: Box<[BitField]>,
    property_count: usize,
}

fingerprint!(StateLayout => |layout| layout.variables);

impl FromIterator<Variable> for StateLayout {
    fn from_iter<I: IntoIterator<Item = Variable>>(variables: I) -> Self {
        Self::with_widths(variables, width_of)
    }
}

/// Even a number with only one value gets a bit.
fn width_of(variable: &Variable) -> usize {
    let highest_code = (variable.value_count() - 1).max(1);
    highest_code.ilog2() as usize + 1
}

impl StateLayout {
    /// A layout in which each number whose range is a guess has room to leave that range.
    pub(super) fn wide(variables: impl IntoIterator<Item = Variable>) -> Self {
        Self::with_widths(variables, |variable| match variable.number() {
            Some(number) if number.limit == Limit::Guessed => WORD_BITS,
            _ => width_of(variable),
        })
    }

    fn with_widths(
        variables: impl IntoIterator<Item = Variable>,
        width: impl Fn(&Variable) -> usize,
    ) -> Self {
        let sorted: BTreeSet<Variable> = variables.into_iter().collect();
        let variables: Box<[Variable]> = sorted.into_iter().collect();
        let mut fields = Vec::with_capacity(variables.len());
        let mut next_bit = 0;
        for variable in &variables {
            let field = BitField::new(next_bit, width(variable));
            next_bit = field.end();
            fields.push(field);
        }
        let property_count = variables.partition_point(|variable| variable.number().is_none());
        Self {
            variables,
            fields: fields.into(),
            property_count,
        }
    }

    /// The layout of the variables that `vertexes` write, and of the variables that `others` have.
    pub(crate) fn covering<'a>(
        vertexes: impl IntoIterator<Item = &'a VertexLogic>,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> Self {
        let written = VertexLogic::distinct_modifiers(vertexes)
            .flat_map(ModifierLogic::effects)
            .filter_map(Effect::written);
        let inherited = others
            .into_iter()
            .flat_map(|other| other.variables.iter().cloned());
        written.chain(inherited).collect()
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = (&Variable, BitField)> {
        self.variables.iter().zip(self.fields.iter().copied())
    }

    pub(crate) fn field(&self, variable: &Variable) -> Option<BitField> {
        let index = self.variables.binary_search(variable).ok()?;
        Some(self.fields[index])
    }

    /// The bit of the property with this name.
    pub(crate) fn property(&self, name: &Name) -> Option<BitField> {
        self.fields_named(name, 0..self.property_count).next()
    }

    /// The fields of the variables with this name. `indexes` covers either the properties or the
    /// numbers, since each kind is sorted by name.
    ///
    /// Two numbers can have one name, when one of them comes from an exploration of an earlier
    /// build.
    fn fields_named(&self, name: &Name, indexes: Range<usize>) -> impl Iterator<Item = BitField> {
        let candidates = &self.variables[indexes.clone()];
        let first = indexes.start + candidates.partition_point(|other| other.name() < name);
        (first..indexes.end)
            .take_while(move |&index| self.variables[index].name() == name)
            .map(|index| self.fields[index])
    }

    pub(crate) fn bit_count(&self) -> usize {
        self.fields.last().map_or(0, |field| field.end())
    }

    /// The number of words in a row.
    pub(crate) fn width(&self) -> usize {
        self.bit_count().div_ceil(WORD_BITS).max(1)
    }

    /// The row in which every variable is at its start.
    pub(crate) fn empty_row(&self) -> Row {
        smallvec![0; self.width()]
    }

    /// A row in which all the bits of the variables with these names are set.
    pub(crate) fn mask_of<'a>(&self, names: impl IntoIterator<Item = &'a Name>) -> Row {
        let mut mask = self.empty_row();
        for name in names {
            for field in self.fields_named(name, self.property_count..self.variables.len()) {
                field.write(u64::MAX, &mut mask);
            }
            if let Some(bit) = self.property(name) {
                bit.write(1, &mut mask);
            }
        }
        mask
    }

    pub(crate) fn read<'a>(&'a self, row: &'a [u64]) -> Values<'a> {
        Values {
            layout: self,
            row,
            open: &OpenValues::NONE,
        }
    }

    /// Writes a value that is within the variable's range. A variable that the layout lacks is
    /// ignored.
    pub(super) fn write(&self, variable: &Variable, value: i64, row: &mut [u64]) {
        let code = match variable {
            Variable::Property(_) => value as u64,
            Variable::Number(number) => encode(number, value),
        };
        if let Some(field) = self.field(variable) {
            field.write(code, row);
        }
    }

    pub(crate) fn translation_to(&self, other: &Self) -> Translation {
        let mut copies: Vec<FieldCopy> = Vec::new();
        for (variable, from) in self.fields() {
            let Some(to) = other.field(variable) else {
                continue;
            };
            let copy = FieldCopy { from, to };
            if let Some(last) = copies.last_mut()
                && let Some(joined) = last.joined(copy)
            {
                *last = joined;
            } else {
                copies.push(copy);
            }
        }
        Translation {
            copies,
            width: other.width(),
        }
    }
}

/// The code of a value. Codes count up from the number's start, and wrap round from its highest
/// value to its lowest. In a [wide](StateLayout::wide) layout, the values above and below the range
/// take turns at the codes that follow.
pub(crate) fn encode(number: &Number, value: i64) -> u64 {
    if value > number.high {
        return (number.value_count() + 2 * (value - number.high - 1)) as u64;
    }
    if value < number.low {
        return (number.value_count() + 2 * (number.low - value - 1) + 1) as u64;
    }
    let mut code = value - number.start;
    if value < number.start {
        code += number.value_count();
    }
    code as u64
}

/// The reverse of [`encode`].
pub(crate) fn decode(number: &Number, code: u64) -> i64 {
    let excess = code as i64 - number.value_count();
    if excess >= 0 && excess % 2 == 0 {
        return number.high + 1 + excess / 2;
    }
    if excess >= 0 {
        return number.low - 1 - excess / 2;
    }
    let value = number.start + code as i64;
    if value > number.high {
        value - number.value_count()
    } else {
        value
    }
}

/// Turns rows of one layout into rows of another. A variable that the other lacks is dropped.
#[derive(Debug)]
pub(crate) struct Translation {
    copies: Vec<FieldCopy>,
    /// The number of words in a translated row.
    width: usize,
}

/// Copies some bits of the old row into the new row.
#[derive(Clone, Copy, Debug)]
struct FieldCopy {
    from: BitField,
    to: BitField,
}

impl FieldCopy {
    /// One copy that does the work of both, if their fields are neighbours in both rows.
    fn joined(self, next: Self) -> Option<Self> {
        Some(Self {
            from: self.from.joined(next.from)?,
            to: self.to.joined(next.to)?,
        })
    }
}

impl Translation {
    #[inline]
    pub(crate) fn apply(&self, row: &[u64]) -> Row {
        let mut translated: Row = smallvec![0; self.width];
        for copy in &self.copies {
            copy.to.write(copy.from.read(row), &mut translated);
        }
        translated
    }
}

/// A row, with the layout that gives it a meaning.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    layout: &'a StateLayout,
    pub(super) row: &'a [u64],
    pub(super) open: &'a OpenValues,
}

impl<'a> Values<'a> {
    /// Each number and each open variable that is not at its start, with its value spelt out.
    ///
    /// A capped number may have an open variable of the same name, which holds its exact value.
    /// Then only that is given, since it tells the value of both.
    pub(crate) fn spellings(self) -> impl Iterator<Item = (&'a Name, String)> {
        let numbers = self
            .changed_numbers()
            .filter(move |(number, _)| self.open.get(&number.name).is_none())
            .map(|(number, value)| (&number.name, number.spell(value)));
        numbers.chain(self.open.iter().map(|(name, value)| (name, value.spell())))
    }

    /// A number's value as [`Self::spellings`] gives it, even if it is at its start.
    pub(crate) fn spelling_of(self, number: &Shared<Number>) -> String {
        match self.open.get(&number.name) {
            Some(exact) => exact.spell(),
            None => number.spell(self.read(&Variable::Number(number.clone()))),
        }
    }

    /// An open variable's value.
    pub(crate) fn value_of(self, variable: &'a OpenVariable) -> &'a Value {
        self.open.get(&variable.name).unwrap_or(&variable.start)
    }

    /// The properties that are held, in the order of their names.
    pub(crate) fn held(self) -> impl Iterator<Item = &'a Name> {
        let properties = &self.layout.variables[..self.layout.property_count];
        set_bits(self.row)
            .map_while(|bit| properties.get(bit))
            .map(Variable::name)
    }

    /// The numbers that are not at their start, with their values, in the order of their names.
    pub(crate) fn changed_numbers(self) -> impl Iterator<Item = (&'a Number, i64)> {
        let number_fields = self.layout.fields().skip(self.layout.property_count);
        number_fields.filter_map(move |(variable, field)| {
            let code = field.read(self.row);
            if code == 0 {
                return None;
            }
            let number: &Number = variable.number()?;
            Some((number, decode(number, code)))
        })
    }

    /// A word for each variable that is not at its start: `lamp` for a property, and `coins=3` for
    /// a number.
    pub(crate) fn words(self) -> impl Iterator<Item = String> {
        let numbers = self
            .changed_numbers()
            .map(|(number, value)| format!("{}={}", number.name, number.spell(value)));
        self.held().map(Name::to_string).chain(numbers)
    }

    /// Spells a state as the original compiler does: `(cellar key lamp)`.
    pub(crate) fn spell(self, vertex: &VertexName) -> String {
        let mut words = vec![vertex.to_string()];
        words.extend(self.words());
        format!("({})", words.join(" "))
    }
}

impl Env for Values<'_> {
    fn read(&self, variable: &Variable) -> i64 {
        let code = match self.layout.field(variable) {
            Some(field) => field.read(self.row),
            None => 0,
        };
        match variable {
            Variable::Property(_) => code as i64,
            Variable::Number(number) => decode(number, code),
        }
    }

    fn open(&self, name: &Name) -> Option<&Value> {
        self.open.get(name)
    }
}
