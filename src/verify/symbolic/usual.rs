//! Splits off the part of a relation that is cheap to apply.
//!
//! A coin can be taken in a dark room if the lamp is carried, or if it lies in that very room. The
//! second case ties the lamp's place to the coin's, and multiplies the work by the number of rooms.
//! Yet it seldom leads anywhere that the first does not. So a search first tries only the **usual**
//! values of such a variable, which many rooms test.

use std::collections::BTreeMap;

use oxidd::{BooleanFunction, BooleanFunctionQuant, Function};

use super::encoding::{Encoding, FieldId, Time};
use super::relation::Relation;
use crate::model::machine::encode;
use crate::model::program::{Condition, Expr, GameLogic, Operator, Variable, VertexLogic};
use crate::verify::diagrams::{Bounded, Set, union};

/// A number with at least this many values is **wide**. Any other costs too little to matter.
const MIN_WIDE_VALUES: i64 = 16;
/// A value is usual unless another value of its number is tested over this many times as often.
const MAX_RARITY: usize = 8;

pub(super) struct UsualValues {
    /// For each wide field, the states in which it has a usual value.
    states_by_field: BTreeMap<FieldId, Set>,
}

impl UsualValues {
    pub(super) fn new(logic: &GameLogic, encoding: &Encoding) -> Bounded<Self> {
        let mut states_by_field = BTreeMap::new();
        for (field, counts_by_code) in count_equality_tests(logic, encoding) {
            let highest_count = counts_by_code.values().max().copied().unwrap_or_default();
            let mut usual = Vec::new();
            for (code, count) in counts_by_code {
                if MAX_RARITY * count >= highest_count {
                    usual.push(encoding.has_code(field, code)?);
                }
            }
            states_by_field.insert(field, union(&encoding.store, usual)?);
        }
        Ok(Self { states_by_field })
    }

    /// The usual pairs of a relation. For each wide field that the relation only reads, these are
    /// the pairs that hold for a usual value of the field, or for all its values.
    pub(super) fn part_of(&self, encoding: &Encoding, relation: &Relation) -> Bounded<Set> {
        let mut pairs = relation.pairs.clone();
        for &field in encoding.support(&pairs).difference(&relation.writes) {
            let Some(usual) = self.states_by_field.get(&field) else {
                continue;
            };
            let for_usual_value = pairs.and(usual)?;
            let for_all_values = pairs.forall(&encoding.cube([field].into_iter(), Time::Now)?)?;
            let narrowed = for_usual_value.or(&for_all_values)?;
            // Narrowing must save over a quarter of the nodes. A test for one particular value ties
            // nothing together, and may be the key to a puzzle.
            if narrowed.satisfiable() && 4 * narrowed.node_count() < 3 * pairs.node_count() {
                pairs = narrowed;
            }
        }
        Ok(pairs)
    }
}

/// For each wide field and each of its codes, how often the guards test for that code.
fn count_equality_tests(
    logic: &GameLogic,
    encoding: &Encoding,
) -> BTreeMap<FieldId, BTreeMap<u64, usize>> {
    let exprs = VertexLogic::distinct_modifiers(logic.vertexes())
        .flat_map(|modifier| &modifier.guard)
        .filter_map(Condition::test)
        .flat_map(Expr::subexpressions);
    let mut counts: BTreeMap<FieldId, BTreeMap<u64, usize>> = BTreeMap::new();
    for expr in exprs {
        if let Expr::Apply(Operator::Equal, operands) = expr
            && let [Expr::Read(Variable::Number(number)), Expr::Constant(value)] = &operands[..]
            && number.value_count() >= MIN_WIDE_VALUES
            && number.allows(*value)
            && let Some(field) = encoding.field_named(&number.name)
        {
            let counts_by_code = counts.entry(field).or_default();
            *counts_by_code.entry(encode(number, *value)).or_default() += 1;
        }
    }
    counts
}
