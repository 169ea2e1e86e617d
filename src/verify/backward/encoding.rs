//! Gives each variable of a game its bits in the diagrams.
//!
//! A variable's **code** is the index of its value in its domain, so a stat that moves in fives from
//! 0 to 100 takes five bits. Below each bit lies its [shadow](Shadow).

use std::ops::Range;
use std::sync::Arc;

use oxidd::{BooleanFunction, VarNo};

use super::domain::Domain;
use super::formula::Formula;
use super::sketch::Sketch;
use super::variables::{VariableId, VariableSet};
use crate::model::program::{Expr, Name, Number};
use crate::verify::diagrams::{
    BitVector, Bounded, Budget, Diagrams, EncodedVariables, Evaluator, Outcome, Set, Shadow,
    accepts, difference, tested_variables,
};

/// A number with more values than this is likely to be a stat, which matters all through the story.
/// Such numbers are at the top of the diagrams.
const MAX_NARROW_VALUES: u64 = 8;

const LEVELS_PER_BIT: VarNo = 2;

pub(super) struct Encoding {
    pub(super) sketch: Arc<Sketch>,
    pub(super) store: Arc<Diagrams>,
    /// This has an element for each variable of the game.
    fields: Vec<Field>,
    /// The variable that each bit belongs to, from the top of the diagrams down.
    owners: Vec<VariableId>,
    in_range: Set,
}

struct Field {
    /// The levels of the field's bits and their shadows, with the highest bit at the top.
    levels: Range<VarNo>,
    /// For each bit from the lowest, the states in which it is 1.
    bits: Vec<Set>,
    value: BitVector,
}

/// The number of bits in the code of a domain. One value needs none.
fn width_of(domain: Domain) -> VarNo {
    u64::BITS - (domain.count() - 1).leading_zeros()
}

impl Encoding {
    pub(super) fn new(sketch: Arc<Sketch>, budget: Budget) -> Bounded<Self> {
        let domains = &sketch.domains;
        let mut order: Vec<VariableId> = sketch.variables().ids().collect();
        order.sort_by_key(|&id| {
            let is_narrow = domains[id].count() <= MAX_NARROW_VALUES;
            (is_narrow, sketch.first_change(id))
        });

        let mut owners = Vec::new();
        let mut levels = vec![0..0; order.len()];
        for &id in &order {
            let first = LEVELS_PER_BIT * owners.len() as VarNo;
            let width = width_of(domains[id]);
            levels[id.0] = first..first + LEVELS_PER_BIT * width;
            owners.extend(std::iter::repeat_n(id, width as usize));
        }

        let store = Diagrams::new(LEVELS_PER_BIT * owners.len() as VarNo, budget)?;
        let (fields, in_range) = store.enter(|| {
            let fields = (sketch.variables().ids().zip(levels))
                .map(|(id, levels)| Field::new(&store, domains[id], levels))
                .collect::<Bounded<Vec<Field>>>()?;
            let mut in_range = store.all.clone();
            for id in order.iter().rev() {
                let high = BitVector::constant(&store, domains[*id].high as i64);
                in_range = difference(&in_range, &high.less(&store, &fields[id.0].value)?)?;
            }
            Bounded::Ok((fields, in_range))
        })?;
        Ok(Self {
            sketch,
            store: Arc::new(store),
            fields,
            owners,
            in_range,
        })
    }

    pub(super) fn levels(&self, id: VariableId) -> Range<VarNo> {
        self.fields[id.0].levels.clone()
    }

    /// The levels of a variable's bits, from the lowest bit.
    pub(super) fn bit_levels(&self, id: VariableId) -> impl Iterator<Item = VarNo> + use<> {
        bit_levels(self.levels(id))
    }

    /// Narrows `set` to where a variable has a value. A value outside the variable's domain counts
    /// as the nearest within it.
    pub(super) fn with_value(&self, id: VariableId, value: i64, mut set: Set) -> Bounded<Set> {
        let code = self.sketch.domains[id].index_of(value.into());
        for (index, bit) in self.fields[id.0].bits.iter().enumerate() {
            set = if (code >> index) & 1 == 1 {
                bit.and(&set)?
            } else {
                difference(&set, bit)?
            };
        }
        Ok(set)
    }

    /// The conjunction of all the bits of some variables, which is how a quantifier takes them.
    pub(super) fn cube(&self, variables: &VariableSet) -> Bounded<Set> {
        let mut cube = self.store.all.clone();
        for bit in variables.iter().flat_map(|id| &self.fields[id.0].bits) {
            cube = bit.and(&cube)?;
        }
        Ok(cube)
    }

    pub(super) fn shadow(&self, mut variables: Vec<VariableId>) -> Bounded<Shadow> {
        // Building a diagram from the bottom up adds only a few nodes for each bit.
        variables.sort_by_key(|&id| std::cmp::Reverse(self.levels(id).start));
        let mut shadow = Shadow {
            is_equal: self.store.all.clone(),
            cube: self.store.all.clone(),
        };
        for id in variables {
            for (level, bit) in self.bit_levels(id).zip(&self.fields[id.0].bits) {
                let copy = self.store.variable(level + 1)?;
                shadow.is_equal = bit.equiv(&copy)?.and(&shadow.is_equal)?;
                shadow.cube = copy.and(&shadow.cube)?;
            }
        }
        Ok(shadow)
    }

    /// The bits, from the lowest, of the code that a variable gets from an expression.
    ///
    /// A value outside the domain counts as the nearest within it. No play gives such a value, and
    /// letting the code wrap round would make the sets of a search larger for nothing.
    pub(super) fn code_of(&self, id: VariableId, expr: &Expr) -> Bounded<Vec<Set>> {
        let store = &*self.store;
        let domain = self.sketch.domains[id];
        let constant = |value: i128| BitVector::constant(store, value as i64);
        let low = constant(domain.low);
        let high = constant(domain.high);

        let value = Evaluator::new(self).evaluate(expr)?.value;
        let value = BitVector::select(&value.less(store, &low)?, &low, &value)?;
        let value = BitVector::select(&high.less(store, &value)?, &high, &value)?;
        let mut code = value.minus(store, &low)?;
        if domain.stride > 1 {
            code = code.divided(store, &constant(domain.stride))?.quotient;
        }
        let indexes = 0..self.fields[id.0].bits.len();
        Ok(indexes.map(|index| code.bit(index).clone()).collect())
    }

    /// The states in which a formula is true.
    pub(super) fn states_with(&self, formula: &Formula) -> Bounded<Set> {
        match formula {
            Formula::Holds(condition) => {
                let Outcome { value, fault } = Evaluator::new(self).evaluate(condition)?;
                difference(value.is_true(), &fault)
            }
            Formula::Fails(expr) => Ok(Evaluator::new(self).evaluate(expr)?.fault),
            Formula::Not(inner) => Ok(self.states_with(inner)?.not()?),
            Formula::All(parts) => {
                let mut states = self.store.all.clone();
                for part in parts {
                    states = states.and(&self.states_with(part)?)?;
                }
                Ok(states)
            }
            Formula::Any(parts) => {
                let mut states = self.store.none.clone();
                for part in parts {
                    states = states.or(&self.states_with(part)?)?;
                }
                Ok(states)
            }
        }
    }

    fn owner(&self, level: VarNo) -> VariableId {
        self.owners[(level / LEVELS_PER_BIT) as usize]
    }

    /// The variables that a set depends on.
    pub(super) fn support(&self, set: &Set) -> VariableSet {
        let levels = tested_variables(set).into_iter();
        levels.map(|level| self.owner(level)).collect()
    }

    /// Whether a set has a row of the machine, which must be one that a play has reached.
    pub(super) fn contains(&self, set: &Set, row: &[u64]) -> bool {
        accepts(set, |level| {
            let id = self.owner(level);
            let domain = self.sketch.domains[id];
            let offset = self.sketch.variables().value_in(id, row) - domain.low as i64;
            let code = offset / domain.stride as i64;
            let index = (self.fields[id.0].levels.end - 1 - level) / LEVELS_PER_BIT;
            (code >> index) & 1 == 1
        })
    }
}

fn bit_levels(levels: Range<VarNo>) -> impl Iterator<Item = VarNo> {
    levels.step_by(LEVELS_PER_BIT as usize).rev()
}

impl Field {
    fn new(store: &Diagrams, domain: Domain, levels: Range<VarNo>) -> Bounded<Self> {
        let bits = bit_levels(levels.clone())
            .map(|level| store.variable(level))
            .collect::<Bounded<Vec<Set>>>()?;
        let mut value = BitVector::unsigned(store, bits.iter().cloned());
        if domain.stride > 1 {
            value = value.times(store, &BitVector::constant(store, domain.stride as i64))?;
        }
        if domain.low != 0 {
            value = value.plus(store, &BitVector::constant(store, domain.low as i64))?;
        }
        Ok(Self {
            levels,
            bits,
            value,
        })
    }
}

impl EncodedVariables for Encoding {
    fn store(&self) -> &Diagrams {
        &self.store
    }

    fn value_of(&self, name: &Name) -> Option<&BitVector> {
        Some(&self.fields[self.sketch.variables().id(name)?.0].value)
    }

    fn has_value(&self, number: &Number, value: i64) -> Bounded<Set> {
        match self.sketch.variables().id(&number.name) {
            Some(id) if self.sketch.domains[id].contains(value.into()) => {
                self.with_value(id, value, self.store.all.clone())
            }
            _ => Ok(self.store.constant(value == number.start)),
        }
    }

    fn in_range(&self) -> &Set {
        &self.in_range
    }
}
