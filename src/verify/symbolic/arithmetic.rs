//! Evaluates an expression in all states at once. This gives what `machine/eval.rs` gives in each of them.

use std::collections::BTreeMap;

use oxidd::BooleanFunction;
use rustc_hash::FxHashMap;

use super::diagrams::{Bounded, Diagrams, Halt, Set, without};
use super::encoding::{Encoding, FieldId};
use super::word::Word;
use crate::model::machine::{Start, encode, evaluate};
use crate::model::program::{Condition, Expr, Operator, Variable};

/// Each seed of a generated link or of a roll has to be tried, so there is a limit on them.
const MOST_SEEDS: usize = 20_000;

/// A result, and the states in which a fault keeps there from being one.
#[derive(Clone)]
pub(super) struct Outcome<T> {
    pub(super) value: T,
    pub(super) fault: Set,
}

pub(super) struct Evaluator<'a> {
    encoding: &'a Encoding,
    store: &'a Diagrams,
    /// These variables are read as a link has left them.
    pub(super) assigned: FxHashMap<FieldId, Word>,
    /// The states in which the part at hand is evaluated. It is empty if no part can fail.
    reached: Set,
    fault: Set,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(encoding: &'a Encoding) -> Self {
        let store = &encoding.store;
        Self {
            encoding,
            store,
            assigned: FxHashMap::default(),
            reached: store.none.clone(),
            fault: store.none.clone(),
        }
    }

    pub(super) fn evaluate(&mut self, expr: &Expr) -> Bounded<Outcome<Word>> {
        (self.reached, self.fault) = (
            self.store.constant(expr.may_fail()),
            self.store.none.clone(),
        );
        Ok(Outcome {
            value: self.word(expr, &mut Vec::new())?,
            fault: self.fault.clone(),
        })
    }

    /// As in the machine, plain properties come first, and a guard that meets a fault does not hold.
    pub(super) fn guard(&mut self, guard: &[Condition]) -> Bounded<Outcome<Set>> {
        let Outcome { value, fault } = self.evaluate(&Expr::in_order_tried(guard))?;
        Ok(Outcome {
            value: without(value.bit(0), &fault)?,
            fault,
        })
    }

    fn fail_in(&mut self, states: &Set) -> Bounded<()> {
        self.fault = self.fault.or(&self.reached.and(states)?)?;
        Ok(())
    }

    fn checked(&mut self, word: Word) -> Bounded<Word> {
        let (word, overflow) = word.cut(self.store)?;
        self.fail_in(&overflow).map(|()| word)
    }

    fn truth(&self, set: Set) -> Word {
        Word::unsigned(self.store, [set])
    }

    /// Evaluates a part that the machine gets to only in the states of `test`.
    fn word_in(&mut self, test: &Set, expr: &Expr, locals: &mut Vec<Word>) -> Bounded<Word> {
        let narrowed = self.reached.and(test)?;
        let outer = std::mem::replace(&mut self.reached, narrowed);
        let word = self.word(expr, locals);
        self.reached = outer;
        word
    }

    fn words(&mut self, exprs: &[Expr], locals: &mut Vec<Word>) -> Bounded<Vec<Word>> {
        exprs.iter().map(|expr| self.word(expr, locals)).collect()
    }

    fn word(&mut self, expr: &Expr, locals: &mut Vec<Word>) -> Bounded<Word> {
        Ok(match expr {
            Expr::Constant(value) => Word::constant(self.store, *value),
            Expr::Read(variable) => match self.encoding.id(variable.name()) {
                Some(field) => self
                    .assigned
                    .get(&field)
                    .unwrap_or(self.encoding.value(field))
                    .clone(),
                None => Word::constant(self.store, variable.start()),
            },
            Expr::Local(at) => locals[*at].clone(),
            Expr::Let(values, body) => {
                let mut inner = locals.clone();
                for value in values {
                    let word = self.word(value, &mut inner)?;
                    inner.push(word);
                }
                self.word(body, &mut inner)?
            }
            Expr::Call(function, arguments) => {
                let mut parameters = self.words(arguments, locals)?;
                self.word(&function.body, &mut parameters)?
            }
            Expr::HasLink(grammar, seed, link) => {
                // The machine evaluates a seed apart from any `let` round it.
                let parts = self.words(seed, &mut Vec::new())?;
                self.for_each_seed(&parts, |seed| Expr::HasLink(grammar.clone(), seed, *link))?
            }
            Expr::Apply(Operator::Roll, operands) => {
                let parts = self.words(operands, locals)?;
                self.for_each_seed(&parts, |operands| Expr::Apply(Operator::Roll, operands))?
            }
            // Nearly all of a world's conditions ask where an item is.
            Expr::Apply(Operator::Equal, parts)
                if let [Expr::Read(Variable::Number(number)), Expr::Constant(value)] =
                    &parts[..]
                    && let Some(field) = self.encoding.id(&number.name)
                    && number.allows(*value)
                    && self.assigned.is_empty() =>
            {
                self.truth(self.encoding.is(field, encode(number, *value))?)
            }
            Expr::Apply(operator, operands) => self.apply(*operator, operands, locals)?,
        })
    }

    fn apply(
        &mut self,
        operator: Operator,
        operands: &[Expr],
        locals: &mut Vec<Word>,
    ) -> Bounded<Word> {
        use Operator::{Abs, And, If, Not, Or, Subtract};
        let store = self.store;
        if let And | Or = operator {
            // These are the states in which no operand has decided the result yet.
            let mut open = store.all.clone();
            for operand in operands {
                let holds = self.word_in(&open, operand, locals)?;
                open = if operator == And {
                    open.and(holds.bit(0))?
                } else {
                    without(&open, holds.bit(0))?
                };
            }
            return Ok(self.truth(if operator == And { open } else { open.not()? }));
        }
        let mut left = self.word(&operands[0], locals)?;
        match (operator, &operands[1..]) {
            (If, [yes, no]) => {
                let test = left.bit(0);
                Word::select(
                    test,
                    &self.word_in(test, yes, locals)?,
                    &self.word_in(&test.not()?, no, locals)?,
                )
            }
            (Not, _) => Ok(self.truth(left.bit(0).not()?)),
            (Abs, _) => self.checked(left.abs(store)?),
            (Subtract, []) => self.checked(left.negated_in(store, &store.all)?),
            (_, rest) => {
                let mut holds: Option<Set> = None;
                for operand in rest {
                    let so_far = holds.clone().unwrap_or_else(|| store.all.clone());
                    let right = self.word_in(&so_far, operand, locals)?;
                    (holds, left) = match self.compare(operator, &left, &right)? {
                        Some(test) => (Some(so_far.and(&test)?), right),
                        None => (None, self.combine(operator, &left, &right)?),
                    };
                }
                Ok(holds.map_or(left, |holds| self.truth(holds)))
            }
        }
    }

    /// Gives `None` for an operator that is no comparison.
    fn compare(&self, operator: Operator, left: &Word, right: &Word) -> Bounded<Option<Set>> {
        Ok(Some(match operator {
            Operator::Equal => left.equal(self.store, right)?,
            Operator::Unequal => left.equal(self.store, right)?.not()?,
            Operator::Less => left.less(self.store, right)?,
            Operator::AtMost => right.less(self.store, left)?.not()?,
            Operator::Greater => right.less(self.store, left)?,
            Operator::AtLeast => left.less(self.store, right)?.not()?,
            _ => return Ok(None),
        }))
    }

    fn combine(&mut self, operator: Operator, left: &Word, right: &Word) -> Bounded<Word> {
        let store = self.store;
        match operator {
            Operator::Add => self.checked(left.plus(store, right)?),
            Operator::Subtract => self.checked(left.minus(store, right)?),
            Operator::Multiply => self.checked(left.times(store, right)?),
            Operator::Min => Word::select(&left.less(store, right)?, left, right),
            Operator::Max => Word::select(&left.less(store, right)?, right, left),
            _ => {
                self.fail_in(&right.equal(store, &Word::constant(store, 0))?)?;
                let [quotient, remainder] = left.divided(store, right)?;
                let quotient = self.checked(quotient)?;
                Ok(if operator == Operator::Divide {
                    quotient
                } else {
                    remainder.cut(store)?.0
                })
            }
        }
    }

    /// A seed is hashed, which no diagram can follow, so the machine is asked about each one.
    fn for_each_seed(
        &self,
        parts: &[Word],
        with_seed: impl Fn(Vec<Expr>) -> Expr,
    ) -> Bounded<Word> {
        let mut seeds = vec![(Vec::new(), self.encoding.in_range.clone())];
        for part in parts {
            for (seed, states) in std::mem::take(&mut seeds) {
                let cases = part
                    .cases(self.store, &states, MOST_SEEDS - seeds.len())?
                    .ok_or(Halt::TooManySeeds)?;
                for (value, set) in cases {
                    seeds.push((
                        [&seed[..], &[Expr::Constant(value)]].concat(),
                        states.and(&set)?,
                    ));
                }
            }
        }
        let mut results: BTreeMap<i64, Set> = BTreeMap::new();
        for (seed, states) in seeds {
            self.store.checkpoint()?;
            let result =
                evaluate(&with_seed(seed), &Start).expect("a seed of constants has no fault");
            let known = results.entry(result).or_insert_with(|| states.clone());
            *known = known.or(&states)?;
        }
        let constant = |value: i64| Word::constant(self.store, value);
        // Codes beyond a number's range are in none of the sets, and get one of the results that there are.
        let lowest = constant(results.pop_first().map_or(0, |(result, _)| result));
        results
            .into_iter()
            .try_fold(lowest, |rest, (result, states)| {
                Word::select(&states, &constant(result), &rest)
            })
    }
}
