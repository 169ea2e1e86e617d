//! Relations between a state and the next state. A relation names only the fields that it may
//! change, and all other fields stay as they are.

use std::collections::BTreeSet;

use oxidd::{BooleanFunction, BooleanFunctionQuant, BooleanOperator, FunctionSubst, Subst};

use super::encoding::{Encoding, FieldId, Time};
use crate::verify::diagrams::{Bounded, Set};

pub(super) type Fields = BTreeSet<FieldId>;

pub(super) struct Relation {
    /// The pairs of a state and a next state that the relation holds for.
    pub(super) pairs: Set,
    /// The fields that the relation may change.
    pub(super) writes: Fields,
    /// The variables of `writes` at [`Time::Now`].
    now_cube: Set,
    /// The variables of `writes` at [`Time::Next`].
    next_cube: Set,
    next_to_now: Subst<Set>,
    now_to_next: Subst<Set>,
}

/// The substitution that replaces the variables of `fields` at one time by those at another.
fn renaming(encoding: &Encoding, fields: &Fields, from: Time, to: Time) -> Subst<Set> {
    let mut variables = Vec::new();
    let mut replacements = Vec::new();
    for &field in fields {
        variables.extend(encoding.variable_numbers(field, from));
        replacements.extend(encoding.bits(field, to).cloned());
    }
    Subst::new(variables, replacements)
}

/// The conjunction of two sets, with the variables of `cube` quantified away.
fn relational_product(a: &Set, b: &Set, cube: &Set) -> Bounded<Set> {
    Ok(a.apply_exists(BooleanOperator::And, b, cube)?)
}

impl Relation {
    pub(super) fn new(encoding: &Encoding, pairs: Set, writes: Fields) -> Bounded<Self> {
        Ok(Self {
            pairs,
            now_cube: encoding.cube(writes.iter().copied(), Time::Now)?,
            next_cube: encoding.cube(writes.iter().copied(), Time::Next)?,
            next_to_now: renaming(encoding, &writes, Time::Next, Time::Now),
            now_to_next: renaming(encoding, &writes, Time::Now, Time::Next),
            writes,
        })
    }

    /// The states that `states` lead to.
    pub(super) fn image(&self, states: &Set) -> Bounded<Set> {
        self.image_by(&self.pairs, states)
    }

    /// As [`Self::image`], through only some of the relation's pairs.
    pub(super) fn image_by(&self, pairs: &Set, states: &Set) -> Bounded<Set> {
        let next_states = relational_product(states, pairs, &self.now_cube)?;
        Ok(next_states.substitute(&self.next_to_now)?)
    }

    /// The states that lead to `states`.
    pub(super) fn preimage(&self, states: &Set) -> Bounded<Set> {
        self.preimage_by(&self.pairs, states)
    }

    /// As [`Self::preimage`], through only some of the relation's pairs.
    pub(super) fn preimage_by(&self, pairs: &Set, states: &Set) -> Bounded<Set> {
        relational_product(&self.as_next(states)?, pairs, &self.next_cube)
    }

    /// The pairs whose second state is one of `states`.
    fn as_next(&self, states: &Set) -> Bounded<Set> {
        Ok(states.substitute(&self.now_to_next)?)
    }

    /// The pairs that lead from a state of `from` to a state of `to`, for some values of the fields
    /// that the relation ignores.
    ///
    /// The ignored fields are dropped before the relation is consulted, which makes this far
    /// cheaper than an image.
    pub(super) fn pairs_between(&self, encoding: &Encoding, from: &Set, to: &Set) -> Bounded<Set> {
        let game_fields = || encoding.game_variables().map(|variable| variable.field);
        let used_fields = &encoding.support(&self.pairs) | &self.writes;
        let ignored_fields = game_fields().filter(|field| !used_fields.contains(field));
        let ignored_cube = encoding.cube(ignored_fields, Time::Now)?;
        let game_cube = encoding
            .cube(game_fields(), Time::Now)?
            .and(&encoding.cube(game_fields(), Time::Next)?)?;

        // With all the game's variables quantified away, the relation is a set of pairs of regions.
        let region_pairs = self.pairs.exists(&game_cube)?;
        let departures = from.and(&region_pairs)?;
        let candidates = relational_product(&departures, &self.as_next(to)?, &ignored_cube)?;
        Ok(candidates.and(&self.pairs)?)
    }

    /// The relation that takes two steps of this one.
    pub(super) fn squared(&self, encoding: &Encoding) -> Bounded<Self> {
        let next_to_between = renaming(encoding, &self.writes, Time::Next, Time::Between);
        let now_to_between = renaming(encoding, &self.writes, Time::Now, Time::Between);
        let between_cube = encoding.cube(self.writes.iter().copied(), Time::Between)?;
        let first_step = self.pairs.substitute(&next_to_between)?;
        let second_step = self.pairs.substitute(&now_to_between)?;
        let pairs = relational_product(&first_step, &second_step, &between_cube)?;
        Self::new(encoding, pairs, self.writes.clone())
    }
}
