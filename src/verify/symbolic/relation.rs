//! Relations between a state and the next. Each names only the fields that it may change.

use std::collections::BTreeSet;

use oxidd::{BooleanFunction, BooleanFunctionQuant, BooleanOperator, FunctionSubst, Subst};

use super::diagrams::{Bounded, Set};
use super::encoding::{Encoding, FieldId, Time};

pub(super) type Fields = BTreeSet<FieldId>;

pub(super) struct Relation {
    pub(super) pairs: Set,
    pub(super) writes: Fields,
    /// These are the variables of `writes`, now and next.
    now: Set,
    next: Set,
    to_now: Subst<Set>,
    to_next: Subst<Set>,
}

/// Replaces the variables of each field at one time by those at another.
fn renaming(encoding: &Encoding, fields: &Fields, from: Time, to: Time) -> Subst<Set> {
    let old = fields
        .iter()
        .flat_map(|&field| encoding.numbers(field, from));
    Subst::new(
        old.collect(),
        fields
            .iter()
            .flat_map(|&field| encoding.bits(field, to))
            .cloned()
            .collect(),
    )
}

impl Relation {
    pub(super) fn new(encoding: &Encoding, pairs: Set, writes: Fields) -> Bounded<Self> {
        let fields = || writes.iter().copied();
        let (now, next) = (
            encoding.cube(fields(), Time::Now)?,
            encoding.cube(fields(), Time::Next)?,
        );
        let to_now = renaming(encoding, &writes, Time::Next, Time::Now);
        let to_next = renaming(encoding, &writes, Time::Now, Time::Next);
        Ok(Self {
            pairs,
            writes,
            now,
            next,
            to_now,
            to_next,
        })
    }

    /// The states that `states` lead to.
    pub(super) fn image(&self, states: &Set) -> Bounded<Set> {
        self.image_by(&self.pairs, states)
    }

    /// As [`Self::image`], through only some of the pairs.
    pub(super) fn image_by(&self, pairs: &Set, states: &Set) -> Bounded<Set> {
        Ok(states
            .apply_exists(BooleanOperator::And, pairs, &self.now)?
            .substitute(&self.to_now)?)
    }

    /// The states that lead to `states`.
    pub(super) fn preimage(&self, states: &Set) -> Bounded<Set> {
        self.preimage_by(&self.pairs, states)
    }

    /// As [`Self::preimage`], through only some of the pairs.
    pub(super) fn preimage_by(&self, pairs: &Set, states: &Set) -> Bounded<Set> {
        Ok(self
            .as_next(states)?
            .apply_exists(BooleanOperator::And, pairs, &self.next)?)
    }

    /// The pairs whose second state is one of `states`.
    fn as_next(&self, states: &Set) -> Bounded<Set> {
        Ok(states.substitute(&self.to_next)?)
    }

    /// The pairs that lead from one of `from` to one of `to`, for some values of the fields that the relation ignores.
    ///
    /// Those fields are dropped before the relation is consulted, which makes this far cheaper than an image.
    pub(super) fn bridges(&self, encoding: &Encoding, from: &Set, to: &Set) -> Bounded<Set> {
        let (used, variables) = (&encoding.support(&self.pairs) | &self.writes, || {
            encoding.fields().map(|(field, ..)| field)
        });
        let ignored =
            encoding.cube(variables().filter(|field| !used.contains(field)), Time::Now)?;
        let all = encoding
            .cube(variables(), Time::Now)?
            .and(&encoding.cube(variables(), Time::Next)?)?;
        let leaving = from.and(&self.pairs.exists(&all)?)?;
        Ok(leaving
            .apply_exists(BooleanOperator::And, &self.as_next(to)?, &ignored)?
            .and(&self.pairs)?)
    }

    /// Two steps of this relation.
    pub(super) fn twice(&self, encoding: &Encoding) -> Bounded<Self> {
        let joined = |time: Time| {
            self.pairs
                .substitute(&renaming(encoding, &self.writes, time, Time::Between))
        };
        let between = encoding.cube(self.writes.iter().copied(), Time::Between)?;
        let pairs = joined(Time::Next)?.apply_exists(
            BooleanOperator::And,
            &joined(Time::Now)?,
            &between,
        )?;
        Self::new(encoding, pairs, self.writes.clone())
    }
}
