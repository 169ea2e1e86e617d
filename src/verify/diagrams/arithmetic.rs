//! Evaluates an expression in all states at once. In each state, the result is the one that
//! `machine/eval.rs` gives.

use std::collections::BTreeMap;

use oxidd::BooleanFunction;
use rustc_hash::FxHashMap;

use super::bit_vector::BitVector;
use super::operations::difference;
use super::store::{Bounded, Diagrams, Halt, Set};
use crate::model::machine::{Start, evaluate};
use crate::model::program::{Condition, Expr, Name, Number, Operator, Variable};

/// Each seed of a generated link or of a roll has to be tried in turn, so their number is limited.
const MAX_SEEDS: usize = 20_000;

/// The result of an evaluation in all states.
#[derive(Clone)]
pub(crate) struct Outcome<T> {
    pub(crate) value: T,
    /// The states in which the evaluation meets a fault.
    pub(crate) fault: Set,
}

/// How an engine has laid out the variables of a game in its diagrams.
pub(crate) trait EncodedVariables {
    fn store(&self) -> &Diagrams;

    /// The value of a variable, or `None` if it is always at its start.
    fn value_of(&self, name: &Name) -> Option<&BitVector>;

    /// The states in which a number has one value.
    fn has_value(&self, number: &Number, value: i64) -> Bounded<Set>;

    /// The states in which the bits of every number stand for one of its values.
    fn in_range(&self) -> &Set;
}

pub(crate) struct Evaluator<'a> {
    encoding: &'a dyn EncodedVariables,
    store: &'a Diagrams,
    /// The values that a link has given to some variables, which are read in place of the old
    /// values.
    pub(crate) assigned: FxHashMap<Name, BitVector>,
    /// The states in which the machine gets as far as the current subexpression. Only faults need
    /// this, so it is left empty for an expression that cannot fail.
    path_condition: Set,
    /// The states in which the expression has met a fault so far.
    fault: Set,
}

/// One combination of values for the parts of a seed, with the states that have it.
struct SeedCase {
    parts: Vec<Expr>,
    states: Set,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(encoding: &'a dyn EncodedVariables) -> Self {
        let store = encoding.store();
        Self {
            encoding,
            store,
            assigned: FxHashMap::default(),
            path_condition: store.none.clone(),
            fault: store.none.clone(),
        }
    }

    pub(crate) fn evaluate(&mut self, expr: &Expr) -> Bounded<Outcome<BitVector>> {
        self.path_condition = self.store.constant(expr.may_fail());
        self.fault = self.store.none.clone();
        let value = self.value_of(expr, &[])?;
        Ok(Outcome {
            value,
            fault: self.fault.clone(),
        })
    }

    /// The states in which a guard holds. As in the machine, plain properties are tried first, and
    /// a guard that meets a fault does not hold.
    pub(crate) fn guard(&mut self, guard: &[Condition]) -> Bounded<Outcome<Set>> {
        let Outcome { value, fault } = self.evaluate(&Expr::in_order_tried(guard))?;
        Ok(Outcome {
            value: difference(value.is_true(), &fault)?,
            fault,
        })
    }

    /// Notes a fault in those of `states` that get as far as the current subexpression.
    fn fail_in(&mut self, states: &Set) -> Bounded<()> {
        let failing = self.path_condition.and(states)?;
        self.fault = self.fault.or(&failing)?;
        Ok(())
    }

    /// Cuts a result to 64 bits, and notes a fault where it does not fit.
    fn check_overflow(&mut self, result: BitVector) -> Bounded<BitVector> {
        let truncated = result.truncate(self.store)?;
        self.fail_in(&truncated.overflow)?;
        Ok(truncated.value)
    }

    fn constant(&self, value: i64) -> BitVector {
        BitVector::constant(self.store, value)
    }

    /// The number that is 1 in `states`, and 0 elsewhere.
    fn boolean(&self, states: Set) -> BitVector {
        BitVector::unsigned(self.store, [states])
    }

    fn value_of(&mut self, expr: &Expr, locals: &[BitVector]) -> Bounded<BitVector> {
        match expr {
            Expr::Constant(value) => Ok(self.constant(*value)),
            Expr::Read(variable) => Ok(self.read(variable)),
            Expr::Local(index) => Ok(locals[*index].clone()),
            Expr::Let(values, body) => {
                let mut inner_locals = locals.to_vec();
                for expr in values {
                    let value = self.value_of(expr, &inner_locals)?;
                    inner_locals.push(value);
                }
                self.value_of(body, &inner_locals)
            }
            Expr::Call(function, arguments) => {
                let parameters = self.values_of(arguments, locals)?;
                self.value_of(&function.body, &parameters)
            }
            Expr::HasLink(grammar, seed, position) => {
                // As in the machine, this seed sees no locals.
                let parts = self.values_of(seed, &[])?;
                self.evaluate_per_seed(&parts, |seed| {
                    Expr::HasLink(grammar.clone(), seed, *position)
                })
            }
            Expr::Apply(operator, operands) => self.apply(*operator, operands, locals),
        }
    }

    fn values_of(&mut self, exprs: &[Expr], locals: &[BitVector]) -> Bounded<Vec<BitVector>> {
        exprs
            .iter()
            .map(|expr| self.value_of(expr, locals))
            .collect()
    }

    /// Evaluates a subexpression that the machine gets to only in the states of `condition`.
    fn value_under(
        &mut self,
        condition: &Set,
        expr: &Expr,
        locals: &[BitVector],
    ) -> Bounded<BitVector> {
        let narrowed = self.path_condition.and(condition)?;
        let outer = std::mem::replace(&mut self.path_condition, narrowed);
        let value = self.value_of(expr, locals);
        self.path_condition = outer;
        value
    }

    fn read(&self, variable: &Variable) -> BitVector {
        let name = variable.name();
        let assigned = self.assigned.get(name);
        match assigned.or_else(|| self.encoding.value_of(name)) {
            Some(value) => value.clone(),
            None => self.constant(variable.start()),
        }
    }

    fn apply(
        &mut self,
        operator: Operator,
        operands: &[Expr],
        locals: &[BitVector],
    ) -> Bounded<BitVector> {
        let store = self.store;
        match (operator, operands) {
            (Operator::And, _) => self.all_hold(operands, locals),
            (Operator::Or, _) => self.any_holds(operands, locals),
            (Operator::Roll, _) => {
                let parts = self.values_of(operands, locals)?;
                self.evaluate_per_seed(&parts, |operands| Expr::Apply(Operator::Roll, operands))
            }
            // Nearly all of a world's conditions ask where an item is, so those skip the arithmetic
            // and compare the number's code directly.
            (Operator::Equal, [Expr::Read(Variable::Number(number)), Expr::Constant(value)])
                if self.assigned.is_empty() =>
            {
                let states = self.encoding.has_value(number, *value)?;
                Ok(self.boolean(states))
            }
            (Operator::If, [test, yes, no]) => {
                let test = self.value_of(test, locals)?;
                let yes = self.value_under(test.is_true(), yes, locals)?;
                let no = self.value_under(&test.is_true().not()?, no, locals)?;
                BitVector::select(test.is_true(), &yes, &no)
            }
            (Operator::Not, [operand, ..]) => {
                let value = self.value_of(operand, locals)?;
                Ok(self.boolean(value.is_true().not()?))
            }
            (Operator::Abs, [operand, ..]) => {
                let value = self.value_of(operand, locals)?;
                self.check_overflow(value.abs(store)?)
            }
            (Operator::Subtract, [operand]) => {
                let value = self.value_of(operand, locals)?;
                self.check_overflow(value.negated_in(store, &store.all)?)
            }
            (_, [_, _, ..]) if operator.is_comparison() => {
                self.compare_chain(operator, operands, locals)
            }
            _ => self.fold_arithmetic(operator, operands, locals),
        }
    }

    /// `And`, which stops at the first operand that is false.
    fn all_hold(&mut self, operands: &[Expr], locals: &[BitVector]) -> Bounded<BitVector> {
        let mut all_true = self.store.all.clone();
        for operand in operands {
            let value = self.value_under(&all_true, operand, locals)?;
            all_true = all_true.and(value.is_true())?;
        }
        Ok(self.boolean(all_true))
    }

    /// `Or`, which stops at the first operand that is true.
    fn any_holds(&mut self, operands: &[Expr], locals: &[BitVector]) -> Bounded<BitVector> {
        let mut all_false = self.store.all.clone();
        for operand in operands {
            let value = self.value_under(&all_false, operand, locals)?;
            all_false = difference(&all_false, value.is_true())?;
        }
        Ok(self.boolean(all_false.not()?))
    }

    /// Compares each operand with the next, and stops at the first comparison that is false.
    fn compare_chain(
        &mut self,
        operator: Operator,
        operands: &[Expr],
        locals: &[BitVector],
    ) -> Bounded<BitVector> {
        let mut left = self.value_of(&operands[0], locals)?;
        let mut all_true = self.store.all.clone();
        for operand in &operands[1..] {
            let right = self.value_under(&all_true, operand, locals)?;
            all_true = all_true.and(&self.compare(operator, &left, &right)?)?;
            left = right;
        }
        Ok(self.boolean(all_true))
    }

    fn compare(&self, operator: Operator, left: &BitVector, right: &BitVector) -> Bounded<Set> {
        let store = self.store;
        let states = match operator {
            Operator::Equal => left.equal(store, right)?,
            Operator::Unequal => left.equal(store, right)?.not()?,
            Operator::Less => left.less(store, right)?,
            Operator::AtMost => right.less(store, left)?.not()?,
            Operator::Greater => right.less(store, left)?,
            Operator::AtLeast => left.less(store, right)?.not()?,
            _ => unreachable!("{operator:?} is not a comparison"),
        };
        Ok(states)
    }

    /// Combines the operands from left to right.
    fn fold_arithmetic(
        &mut self,
        operator: Operator,
        operands: &[Expr],
        locals: &[BitVector],
    ) -> Bounded<BitVector> {
        let mut left = self.value_of(&operands[0], locals)?;
        for operand in &operands[1..] {
            let right = self.value_of(operand, locals)?;
            left = self.apply_binary(operator, &left, &right)?;
        }
        Ok(left)
    }

    fn apply_binary(
        &mut self,
        operator: Operator,
        left: &BitVector,
        right: &BitVector,
    ) -> Bounded<BitVector> {
        let store = self.store;
        match operator {
            Operator::Add => self.check_overflow(left.plus(store, right)?),
            Operator::Subtract => self.check_overflow(left.minus(store, right)?),
            Operator::Multiply => self.check_overflow(left.times(store, right)?),
            Operator::Min => BitVector::select(&left.less(store, right)?, left, right),
            Operator::Max => BitVector::select(&left.less(store, right)?, right, left),
            // The remaining operators are `Divide` and `Modulo`.
            _ => {
                self.fail_in(&right.equal(store, &self.constant(0))?)?;
                let division = left.divided(store, right)?;
                // As in the machine, taking a remainder fails wherever the quotient overflows.
                let quotient = self.check_overflow(division.quotient)?;
                if operator == Operator::Divide {
                    return Ok(quotient);
                }
                Ok(division.remainder.truncate(store)?.value)
            }
        }
    }

    /// Evaluates an expression that hashes a seed. No diagram can follow a hash, so the machine is
    /// asked about each possible seed. `with_seed` makes the expression for one seed of constants.
    fn evaluate_per_seed(
        &self,
        parts: &[BitVector],
        with_seed: impl Fn(Vec<Expr>) -> Expr,
    ) -> Bounded<BitVector> {
        let mut states_by_result: BTreeMap<i64, Set> = BTreeMap::new();
        for seed in self.possible_seeds(parts)? {
            self.store.checkpoint()?;
            let result =
                evaluate(&with_seed(seed.parts), &Start).expect("a seed of constants has no fault");
            let states = states_by_result
                .entry(result)
                .or_insert_with(|| self.store.none.clone());
            *states = states.or(&seed.states)?;
        }

        // States with a code beyond a number's range may be in none of the sets. The lowest result is
        // the default, so that even those states get a result that can really occur.
        let lowest = states_by_result.pop_first().map_or(0, |(result, _)| result);
        let mut value = self.constant(lowest);
        for (result, states) in states_by_result {
            value = BitVector::select(&states, &self.constant(result), &value)?;
        }
        Ok(value)
    }

    /// Every combination of values that the parts of a seed have in some state.
    fn possible_seeds(&self, parts: &[BitVector]) -> Bounded<Vec<SeedCase>> {
        let mut seeds = vec![SeedCase {
            parts: Vec::new(),
            states: self.store.all.clone(),
        }];
        for part in parts {
            for prefix in std::mem::take(&mut seeds) {
                let max_cases = MAX_SEEDS - seeds.len();
                let possible = prefix.states.and(self.encoding.in_range())?;
                let Some(cases) = part.cases(self.store, &possible, max_cases)? else {
                    return Err(Halt::TooManySeeds);
                };
                for case in cases {
                    seeds.push(SeedCase {
                        parts: [&prefix.parts[..], &[Expr::Constant(case.value)]].concat(),
                        states: prefix.states.and(&case.states)?,
                    });
                }
            }
        }
        Ok(seeds)
    }
}
