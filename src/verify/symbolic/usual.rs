//! Splits off the part of a relation that is cheap to apply.
//!
//! A coin can be taken in a dark room if the lamp is carried, or if it lies in that very room. The second case ties
//! the lamp's place to the coin's, and multiplies the work by the number of rooms. Yet it seldom leads anywhere that
//! the first does not. So a search first tries only the **usual** values of such a variable, which many rooms test.

use std::collections::BTreeMap;

use oxidd::{BooleanFunction, BooleanFunctionQuant, Function};

use super::diagrams::{Bounded, Set, union};
use super::encoding::{Encoding, FieldId, Time};
use super::model::Model;
use super::relation::Relation;
use crate::model::machine::encode;
use crate::model::program::{Condition, Expr, Operator, Variable, VertexLogic};

/// A variable with fewer values than this costs too little to matter.
const FEWEST_VALUES: i64 = 16;

/// Each wide field has the states in which its value is a usual one.
pub(super) struct UsualValues(BTreeMap<FieldId, Set>);

impl UsualValues {
    pub(super) fn new(
        Model {
            logic, encoding, ..
        }: &Model,
    ) -> Bounded<Self> {
        let mut tests: BTreeMap<FieldId, BTreeMap<u64, usize>> = BTreeMap::new();
        let guards = VertexLogic::distinct_groups(logic.vertexes())
            .flat_map(|group| group.iter())
            .flat_map(|it| &it.guard);
        for part in guards
            .filter_map(Condition::test)
            .flat_map(Expr::subexpressions)
        {
            if let Expr::Apply(Operator::Equal, parts) = part
                && let [
                    Expr::Read(variable @ Variable::Number(number)),
                    Expr::Constant(value),
                ] = &parts[..]
                && variable.value_count() >= FEWEST_VALUES
                && let Some(field) = encoding.id(&number.name).filter(|_| number.allows(*value))
            {
                *tests
                    .entry(field)
                    .or_default()
                    .entry(encode(number, *value))
                    .or_default() += 1;
            }
        }
        let usual = |(field, counts): (FieldId, BTreeMap<u64, usize>)| {
            let most = counts.values().max().copied().unwrap_or_default();
            let codes = counts.into_iter().filter(|&(_, count)| 8 * count >= most);
            let sets = codes
                .map(|(code, _)| encoding.is(field, code))
                .collect::<Bounded<Vec<Set>>>()?;
            Ok((field, union(&encoding.store, sets)?))
        };
        tests
            .into_iter()
            .map(usual)
            .collect::<Bounded<_>>()
            .map(Self)
    }

    /// The pairs that hold for a usual value of each wide field that the relation only reads, or for all its values.
    pub(super) fn part_of(&self, encoding: &Encoding, relation: &Relation) -> Bounded<Set> {
        let mut pairs = relation.pairs.clone();
        for &field in encoding.support(&pairs).difference(&relation.writes) {
            let Some(usual) = self.0.get(&field) else {
                continue;
            };
            let fewer = pairs
                .and(usual)?
                .or(&pairs.forall(&encoding.cube([field].into_iter(), Time::Now)?)?)?;
            // A test for one particular value ties nothing together, and may be the key to a puzzle.
            if fewer.satisfiable() && 4 * fewer.node_count() < 3 * pairs.node_count() {
                pairs = fewer;
            }
        }
        Ok(pairs)
    }
}
