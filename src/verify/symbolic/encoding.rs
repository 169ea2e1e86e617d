//! Gives each bit of a state its variables in the diagrams.
//!
//! A field has the same code here as in the machine's rows, so 0 stands for a variable at its start.

use std::collections::BTreeSet;

use oxidd::{BooleanFunction, VarNo};
use rustc_hash::{FxHashMap, FxHashSet};

use super::diagrams::{Bounded, Budget, Diagrams, Set, branches};
use super::word::Word;
use crate::model::machine::{BitField, Row, StateLayout};
use crate::model::program::{Name, Variable};

/// Fields are numbered from the top of the diagrams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FieldId(usize);

/// The field that says in which region the player is. With it at the top, each door's condition stays apart.
pub(super) const REGION: FieldId = FieldId(0);

/// Each bit has three variables in a row. The middle one serves only to join two relations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Time {
    Now,
    Between,
    Next,
}

const TIMES: VarNo = 3;

struct Field {
    /// The region is no variable of the game.
    variable: Option<(Variable, BitField)>,
    first: VarNo,
    width: VarNo,
    value: Word,
}

/// One state: a region, and a row of the machine's layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub(super) region: usize,
    pub(super) row: Row,
}

pub(super) struct Encoding {
    pub(super) store: Diagrams,
    fields: Vec<Field>,
    ids: FxHashMap<Name, FieldId>,
    variables: Vec<Set>,
    empty_row: Row,
    /// The states in which no number has a code beyond its range.
    pub(super) in_range: Set,
}

impl Encoding {
    /// `order` has the variables of `layout`, from the top down.
    pub(super) fn new(
        layout: &StateLayout,
        order: Vec<Variable>,
        regions: usize,
        budget: Budget,
    ) -> Bounded<Self> {
        let widths = [regions as i64 - 1]
            .into_iter()
            .chain(order.iter().map(|variable| variable.value_count() - 1));
        let widths = Vec::from_iter(widths.map(|highest| highest.max(1).ilog2() + 1));
        let count = TIMES * widths.iter().sum::<VarNo>();
        let store = Diagrams::new(count, budget);
        let ids = order
            .iter()
            .zip(1..)
            .map(|(variable, at)| (variable.name().clone(), FieldId(at)))
            .collect();
        let (fields, variables, in_range) = store.enter(|| -> Bounded<_> {
            let variables = (0..count)
                .map(|number| store.variable(number))
                .collect::<Bounded<Vec<Set>>>()?;
            let (mut fields, mut first, mut limits) = (Vec::new(), 0, Vec::new());
            for (variable, width) in [None]
                .into_iter()
                .chain(order.into_iter().map(Some))
                .zip(widths)
            {
                let bits = (0..width)
                    .rev()
                    .map(|at| variables[(first + TIMES * at) as usize].clone());
                let mut value = Word::unsigned(&store, bits);
                if let Some(number) = variable.as_ref().and_then(Variable::number) {
                    let constant = |value: i64| Word::constant(&store, value);
                    let size = constant(number.high - number.low + 1);
                    limits.push(value.less(&store, &size)?);
                    value = value.plus(&store, &constant(number.start))?;
                    let goes_round = constant(number.high).less(&store, &value)?;
                    value = Word::select(&goes_round, &value.minus(&store, &size)?, &value)?;
                }
                let variable = variable
                    .and_then(|variable| Some((variable.clone(), layout.field(&variable)?)));
                fields.push(Field {
                    variable,
                    first,
                    width,
                    value,
                });
                first += TIMES * width;
            }
            let in_range = limits
                .iter()
                .try_rfold(store.all.clone(), |all, limit| limit.and(&all))?;
            Ok((fields, variables, in_range))
        })?;
        Ok(Self {
            store,
            fields,
            ids,
            variables,
            empty_row: layout.empty_row(),
            in_range,
        })
    }

    pub(super) fn id(&self, name: &Name) -> Option<FieldId> {
        self.ids.get(name).copied()
    }

    /// The fields of the game's variables, each with its place in a row.
    pub(super) fn fields(&self) -> impl DoubleEndedIterator<Item = (FieldId, &Variable, BitField)> {
        let all = self.fields.iter().enumerate();
        all.filter_map(|(at, field)| {
            field
                .variable
                .as_ref()
                .map(|(variable, bits)| (FieldId(at), variable, *bits))
        })
    }

    /// The place of a game's variable in a row.
    pub(super) fn in_row(&self, field: FieldId) -> BitField {
        self.fields[field.0]
            .variable
            .as_ref()
            .expect("the region is in no row")
            .1
    }

    pub(super) fn variable_count(&self) -> VarNo {
        self.variables.len() as VarNo
    }

    /// The number of variables that a set of the game's variables alone does not depend on.
    pub(super) fn unused_count(&self) -> VarNo {
        self.variable_count() - self.variable_count() / TIMES + self.fields[REGION.0].width
    }

    pub(super) fn value(&self, field: FieldId) -> &Word {
        &self.fields[field.0].value
    }

    /// A field's variables, from its lowest bit, which is at the bottom.
    pub(super) fn numbers(
        &self,
        field: FieldId,
        time: Time,
    ) -> impl Iterator<Item = VarNo> + use<> {
        let Field { first, width, .. } = self.fields[field.0];
        (0..width)
            .rev()
            .map(move |at| first + TIMES * at + time as VarNo)
    }

    pub(super) fn bits(&self, field: FieldId, time: Time) -> impl Iterator<Item = &Set> {
        self.numbers(field, time)
            .map(|number| &self.variables[number as usize])
    }

    /// All the variables of some fields, as the one set that quantifying takes.
    pub(super) fn cube(
        &self,
        fields: impl DoubleEndedIterator<Item = FieldId>,
        time: Time,
    ) -> Bounded<Set> {
        let mut bits = fields.rev().flat_map(|field| self.bits(field, time));
        Ok(bits.try_fold(self.store.all.clone(), |cube, bit| bit.and(&cube))?)
    }

    /// Narrows `set` to where a field has a code.
    pub(super) fn with_code(
        &self,
        field: FieldId,
        time: Time,
        code: u64,
        set: Set,
    ) -> Bounded<Set> {
        let narrow = |set: Set, (at, bit): (usize, &Set)| match code >> at & 1 {
            1 => bit.and(&set),
            _ => bit.imp_strict(&set),
        };
        Ok(self.bits(field, time).enumerate().try_fold(set, narrow)?)
    }

    pub(super) fn is(&self, field: FieldId, code: u64) -> Bounded<Set> {
        self.with_code(field, Time::Now, code, self.store.all.clone())
    }

    /// The pairs of states in which a field's next code is `code`.
    pub(super) fn becomes(&self, field: FieldId, code: &Word) -> Bounded<Set> {
        let mut bits = self.bits(field, Time::Next).enumerate();
        Ok(bits.try_fold(self.store.all.clone(), |all, (at, bit)| {
            bit.equiv(code.bit(at))?.and(&all)
        })?)
    }

    pub(super) fn stays(&self, field: FieldId) -> Bounded<Set> {
        self.becomes(
            field,
            &Word::unsigned(&self.store, self.bits(field, Time::Now).cloned()),
        )
    }

    /// The states, in any region, whose variables are those of a row.
    pub(super) fn of_row(&self, row: &[u64]) -> Bounded<Set> {
        let narrow = |set, (field, _, bits): (_, _, BitField)| {
            self.with_code(field, Time::Now, bits.read(row), set)
        };
        self.fields().rev().try_fold(self.store.all.clone(), narrow)
    }

    pub(super) fn of_point(&self, point: &Point) -> Bounded<Set> {
        self.with_code(
            REGION,
            Time::Now,
            point.region as u64,
            self.of_row(&point.row)?,
        )
    }

    fn field_of(&self, number: VarNo) -> FieldId {
        FieldId(self.fields.partition_point(|field| field.first <= number) - 1)
    }

    /// The field of a variable of the diagrams, and the bit that it stands for there.
    fn locate(&self, number: VarNo) -> (&Field, u64) {
        let field = &self.fields[self.field_of(number).0];
        (
            field,
            1 << (field.width - 1 - (number - field.first) / TIMES),
        )
    }

    /// The fields that a set depends on.
    pub(super) fn support(&self, set: &Set) -> BTreeSet<FieldId> {
        let (mut seen, mut waiting, mut fields) =
            (FxHashSet::default(), vec![set.clone()], BTreeSet::new());
        while let Some(next) = waiting.pop() {
            let Some((number, both)) = branches(&next) else {
                continue;
            };
            fields.insert(self.field_of(number));
            waiting.extend(
                both.into_iter()
                    .filter(|branch| seen.insert(branch.clone())),
            );
        }
        fields
    }

    /// A member of a set that has one. From the top down, it leaves as much at its start as it can.
    pub(super) fn pick(&self, set: &Set) -> Point {
        let (mut point, mut rest) = (
            Point {
                region: 0,
                row: self.empty_row.clone(),
            },
            set.clone(),
        );
        while let Some((number, [low, high])) = branches(&rest) {
            let needs_one = low == self.store.none;
            match self.locate(number) {
                _ if !needs_one => {}
                (
                    Field {
                        variable: Some((_, bits)),
                        ..
                    },
                    bit,
                ) => bits.write(bits.read(&point.row) | bit, &mut point.row),
                (_, bit) => point.region |= bit as usize,
            }
            rest = if needs_one { high } else { low };
        }
        point
    }

    pub(super) fn contains(&self, set: &Set, point: &Point) -> bool {
        let mut rest = set.clone();
        while let Some((number, [low, high])) = branches(&rest) {
            let (field, bit) = self.locate(number);
            let code = field
                .variable
                .as_ref()
                .map_or(point.region as u64, |(_, bits)| bits.read(&point.row));
            rest = if code & bit == 0 { low } else { high };
        }
        rest == self.store.all
    }

    /// The part of a set that is in one region, as a set of the game's variables alone.
    pub(super) fn in_region(&self, set: &Set, region: usize) -> Set {
        let mut rest = set.clone();
        while let Some((number, [low, high])) = branches(&rest)
            && let (Field { variable: None, .. }, bit) = self.locate(number)
        {
            rest = if region as u64 & bit == 0 { low } else { high };
        }
        rest
    }
}
