//! Gives each bit of a state its variables in the diagrams.
//!
//! A state is a list of **fields**: the player's region, and then one field for each variable of
//! the game. A field has the same code here as in the machine's rows, so 0 stands for a variable at
//! its start.

use std::collections::BTreeSet;

use oxidd::{BooleanFunction, VarNo};
use rustc_hash::FxHashMap;

use crate::model::machine::{BitField, Row, StateLayout, encode};
use crate::model::program::{Name, Number, Variable};
use crate::verify::diagrams::{
    BitVector, Bounded, Budget, Diagrams, EncodedVariables, Set, accepts, difference,
    tested_variables, top_node,
};

/// Fields are numbered from the top of the diagrams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FieldId(usize);

/// The field that says in which region the player is. It is at the top, so that the conditions of
/// different regions' doors stay in separate branches.
pub(super) const REGION: FieldId = FieldId(0);

/// Each bit of a state has three consecutive variables in the diagrams, one for each time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Time {
    /// The state before a link. A plain set of states uses only these variables.
    Now,
    /// The state between two steps, which serves to compose two relations. It also serves as a
    /// [shadow](crate::verify::diagrams::Shadow).
    Between,
    /// The state after a link.
    Next,
}

const VARIABLES_PER_BIT: VarNo = 3;

struct Field {
    /// The region's field has `None`, since the region is not a variable of the game.
    game_variable: Option<GameVariable>,
    /// The field's topmost variable in the diagrams, which belongs to its highest bit.
    first_variable: VarNo,
    /// The number of bits in the field's code.
    width: VarNo,
    /// The value that the code stands for, at [`Time::Now`].
    value: BitVector,
}

/// A variable of the game, with its field here and its bits in the machine's rows.
pub(super) struct GameVariable {
    pub(super) variable: Variable,
    pub(super) field: FieldId,
    pub(super) in_row: BitField,
}

/// The bit of a state that one variable of the diagrams stands for.
struct StateBit {
    /// The place of the bit's field in a row, or `None` for a bit of the region.
    in_row: Option<BitField>,
    /// Picks the bit out of its field's code.
    mask: u64,
}

/// One state as the diagrams know it: a region, and a row of the machine's layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RegionState {
    pub(super) region: usize,
    pub(super) row: Row,
}

pub(super) struct Encoding {
    pub(super) store: Diagrams,
    fields: Vec<Field>,
    fields_by_name: FxHashMap<Name, FieldId>,
    /// For each variable of the diagrams, the states in which it is 1.
    variables: Vec<Set>,
    empty_row: Row,
    /// The states in which no number has a code beyond its range.
    in_range: Set,
}

/// The number of bits in a field with this many codes. Every field has at least one bit.
fn width_for(code_count: i64) -> VarNo {
    (code_count - 1).max(1).ilog2() + 1
}

/// The value that a number's code stands for. This mirrors `decode` in `machine/layout.rs`.
fn decode(store: &Diagrams, number: &Number, code: &BitVector) -> Bounded<BitVector> {
    let constant = |value: i64| BitVector::constant(store, value);
    let value = code.plus(store, &constant(number.start))?;
    let wraps = constant(number.high).less(store, &value)?;
    let wrapped = value.minus(store, &constant(number.value_count()))?;
    BitVector::select(&wraps, &wrapped, &value)
}

/// Lays out the fields from the top of the diagrams down.
struct FieldsBuilder<'a> {
    store: &'a Diagrams,
    /// The start of [`Encoding::variables`], for the fields so far.
    variables: Vec<Set>,
    fields: Vec<Field>,
    /// For each number, the states in which its code is within its range.
    range_limits: Vec<Set>,
}

impl FieldsBuilder<'_> {
    fn add(&mut self, width: VarNo, game_variable: Option<GameVariable>) -> Bounded<()> {
        let store = self.store;
        let first_variable = self.variables.len() as VarNo;
        for offset in 0..VARIABLES_PER_BIT * width {
            self.variables
                .push(store.variable(first_variable + offset)?);
        }
        let bits = variable_numbers(first_variable, width, Time::Now)
            .map(|number| self.variables[number as usize].clone());
        let code = BitVector::unsigned(store, bits);

        let value = match game_variable.as_ref().map(|game| &game.variable) {
            Some(Variable::Number(number)) => {
                let code_count = BitVector::constant(store, number.value_count());
                self.range_limits.push(code.less(store, &code_count)?);
                decode(store, number, &code)?
            }
            Some(Variable::Property(_)) | None => code,
        };
        self.fields.push(Field {
            game_variable,
            first_variable,
            width,
            value,
        });
        Ok(())
    }

    /// The states in which every number's code is within its range.
    fn in_range(&self) -> Bounded<Set> {
        let mut in_range = self.store.all.clone();
        for limit in self.range_limits.iter().rev() {
            in_range = limit.and(&in_range)?;
        }
        Ok(in_range)
    }
}

/// The variables of a field at one time, from its lowest bit, which is at the bottom.
fn variable_numbers(first: VarNo, width: VarNo, time: Time) -> impl Iterator<Item = VarNo> {
    (0..width)
        .rev()
        .map(move |depth| first + VARIABLES_PER_BIT * depth + time as VarNo)
}

impl Encoding {
    /// `order` has the variables of `layout`, from the top of the diagrams down.
    pub(super) fn new(
        layout: &StateLayout,
        order: Vec<Variable>,
        region_count: usize,
        budget: Budget,
    ) -> Bounded<Self> {
        let region_width = width_for(region_count as i64);
        let width_of = |variable: &Variable| width_for(variable.value_count());
        let bit_count = region_width + order.iter().map(width_of).sum::<VarNo>();
        let store = Diagrams::new(VARIABLES_PER_BIT * bit_count, budget)?;

        let mut fields_by_name = FxHashMap::default();
        let mut builder = FieldsBuilder {
            store: &store,
            variables: Vec::new(),
            fields: Vec::new(),
            range_limits: Vec::new(),
        };
        let in_range = store.enter(|| {
            builder.add(region_width, None)?;
            for variable in order {
                let field = FieldId(builder.fields.len());
                fields_by_name.insert(variable.name().clone(), field);
                let width = width_of(&variable);
                let game_variable = layout.field(&variable).map(|in_row| GameVariable {
                    variable,
                    field,
                    in_row,
                });
                builder.add(width, game_variable)?;
            }
            builder.in_range()
        })?;
        Ok(Self {
            fields: builder.fields,
            fields_by_name,
            variables: builder.variables,
            empty_row: layout.empty_row(),
            in_range,
            store,
        })
    }

    pub(super) fn field_named(&self, name: &Name) -> Option<FieldId> {
        self.fields_by_name.get(name).copied()
    }

    /// The game's variables, from the top of the diagrams down.
    pub(super) fn game_variables(&self) -> impl DoubleEndedIterator<Item = &GameVariable> {
        self.fields
            .iter()
            .filter_map(|field| field.game_variable.as_ref())
    }

    /// The place in a row of any field but the region.
    pub(super) fn in_row(&self, field: FieldId) -> BitField {
        let game_variable = self.fields[field.0].game_variable.as_ref();
        game_variable.expect("the region is in no row").in_row
    }

    /// The number of variables in the diagrams.
    pub(super) fn variable_count(&self) -> VarNo {
        self.variables.len() as VarNo
    }

    /// The number of the diagrams' variables that a set of one region's states does not depend on:
    /// those of the region, and those of any time but [`Time::Now`].
    pub(super) fn unused_variable_count(&self) -> VarNo {
        let now_count = self.variable_count() / VARIABLES_PER_BIT;
        self.variable_count() - now_count + self.fields[REGION.0].width
    }

    /// The numbers of a field's variables at one time, from its lowest bit.
    pub(super) fn variable_numbers(
        &self,
        field: FieldId,
        time: Time,
    ) -> impl Iterator<Item = VarNo> + use<> {
        let field = &self.fields[field.0];
        variable_numbers(field.first_variable, field.width, time)
    }

    /// The bits of a field's code at one time, from the lowest.
    pub(super) fn bits(&self, field: FieldId, time: Time) -> impl Iterator<Item = &Set> {
        self.variable_numbers(field, time)
            .map(|number| &self.variables[number as usize])
    }

    /// The conjunction of all the variables of some fields, which is how a quantifier takes them.
    pub(super) fn cube(
        &self,
        fields: impl DoubleEndedIterator<Item = FieldId>,
        time: Time,
    ) -> Bounded<Set> {
        // Building a diagram from the bottom up adds just one node for each bit.
        let mut cube = self.store.all.clone();
        for field in fields.rev() {
            for bit in self.bits(field, time) {
                cube = bit.and(&cube)?;
            }
        }
        Ok(cube)
    }

    /// Narrows `set` to where a field has `code`.
    pub(super) fn with_code(
        &self,
        field: FieldId,
        time: Time,
        code: u64,
        mut set: Set,
    ) -> Bounded<Set> {
        for (index, bit) in self.bits(field, time).enumerate() {
            set = if (code >> index) & 1 == 1 {
                bit.and(&set)?
            } else {
                difference(&set, bit)?
            };
        }
        Ok(set)
    }

    /// Narrows `set` to where the player is in `region`.
    pub(super) fn with_region(&self, time: Time, region: usize, set: Set) -> Bounded<Set> {
        self.with_code(REGION, time, region as u64, set)
    }

    /// The states in which a field has `code`.
    pub(super) fn has_code(&self, field: FieldId, code: u64) -> Bounded<Set> {
        self.with_code(field, Time::Now, code, self.store.all.clone())
    }

    /// The pairs of states in which a field's next code is `code`.
    pub(super) fn becomes(&self, field: FieldId, code: &BitVector) -> Bounded<Set> {
        let mut pairs = self.store.all.clone();
        for (index, next_bit) in self.bits(field, Time::Next).enumerate() {
            pairs = next_bit.equiv(code.bit(index))?.and(&pairs)?;
        }
        Ok(pairs)
    }

    /// The pairs of states in which a field does not change.
    pub(super) fn stays(&self, field: FieldId) -> Bounded<Set> {
        let code = BitVector::unsigned(&self.store, self.bits(field, Time::Now).cloned());
        self.becomes(field, &code)
    }

    /// The states, in any region, whose variables are those of a row.
    pub(super) fn states_with_row(&self, row: &[u64]) -> Bounded<Set> {
        let mut states = self.store.all.clone();
        for variable in self.game_variables().rev() {
            let code = variable.in_row.read(row);
            states = self.with_code(variable.field, Time::Now, code, states)?;
        }
        Ok(states)
    }

    /// The set that has just one state.
    pub(super) fn singleton(&self, state: &RegionState) -> Bounded<Set> {
        self.with_region(Time::Now, state.region, self.states_with_row(&state.row)?)
    }

    /// The field that a variable of the diagrams belongs to.
    fn field_of(&self, variable: VarNo) -> FieldId {
        let next_field = self
            .fields
            .partition_point(|field| field.first_variable <= variable);
        FieldId(next_field - 1)
    }

    fn state_bit(&self, variable: VarNo) -> StateBit {
        let field = &self.fields[self.field_of(variable).0];
        let depth = (variable - field.first_variable) / VARIABLES_PER_BIT;
        StateBit {
            in_row: field.game_variable.as_ref().map(|game| game.in_row),
            mask: 1 << (field.width - 1 - depth),
        }
    }

    /// The fields that a set depends on.
    pub(super) fn support(&self, set: &Set) -> BTreeSet<FieldId> {
        let variables = tested_variables(set).into_iter();
        variables.map(|variable| self.field_of(variable)).collect()
    }

    /// A member of a set that is not empty. From the top down, each bit is left at 0 if it can be,
    /// so that as much as possible is at its start.
    pub(super) fn pick(&self, set: &Set) -> RegionState {
        let mut region = 0;
        let mut row = self.empty_row.clone();
        let mut rest = set.clone();
        while let Some(node) = top_node(&rest) {
            if node.low != self.store.none {
                rest = node.low;
                continue;
            }
            let bit = self.state_bit(node.variable);
            match bit.in_row {
                Some(in_row) => in_row.write(in_row.read(&row) | bit.mask, &mut row),
                None => region |= bit.mask as usize,
            }
            rest = node.high;
        }
        RegionState { region, row }
    }

    pub(super) fn contains(&self, set: &Set, state: &RegionState) -> bool {
        accepts(set, |variable| {
            let bit = self.state_bit(variable);
            let code = match bit.in_row {
                Some(in_row) => in_row.read(&state.row),
                None => state.region as u64,
            };
            code & bit.mask != 0
        })
    }

    /// The part of a set that is in one region, as a set of the game's variables alone. The region
    /// is at the top, so this only walks down the diagram and makes no node.
    pub(super) fn restrict_to_region(&self, set: &Set, region: usize) -> Set {
        let mut rest = set.clone();
        while let Some(node) = top_node(&rest) {
            let bit = self.state_bit(node.variable);
            if bit.in_row.is_some() {
                break;
            }
            rest = node.into_branch(region as u64 & bit.mask != 0);
        }
        rest
    }
}

impl EncodedVariables for Encoding {
    fn store(&self) -> &Diagrams {
        &self.store
    }

    fn value_of(&self, name: &Name) -> Option<&BitVector> {
        Some(&self.fields[self.field_named(name)?.0].value)
    }

    fn has_value(&self, number: &Number, value: i64) -> Bounded<Set> {
        match self.field_named(&number.name) {
            Some(field) if number.allows(value) => self.has_code(field, encode(number, value)),
            _ => Ok(self.store.constant(value == number.start)),
        }
    }

    fn in_range(&self) -> &Set {
        &self.in_range
    }
}
