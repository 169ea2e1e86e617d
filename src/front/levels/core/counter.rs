//! Works out how far each vertex's arrivals must be counted, from what the game does with the count.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::model::program::{Expr, Name, Number, Operator, VertexName};
use crate::support::fingerprint::Shared;

/// From `threshold` on, the game cannot tell apart two values that differ by a multiple of `period`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counter {
    threshold: i64,
    period: i64,
}

pub(crate) type Counters = BTreeMap<VertexName, Counter>;

impl Counter {
    pub(super) const EXACT: Self = Self::up_to(i64::MAX);
    const UNREAD: Self = Self::up_to(i64::MIN);

    const fn up_to(threshold: i64) -> Self {
        Self {
            threshold,
            period: 1,
        }
    }

    /// Tells apart all that either one does.
    pub(crate) fn merged(self, other: Self) -> Self {
        let (mut divisor, mut rest) = (self.period, other.period);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self {
            threshold: self.threshold.max(other.threshold),
            period: (self.period / divisor).saturating_mul(other.period),
        }
    }

    /// The same, within the range that a number can have, and with at least two values.
    fn bounded(self) -> Self {
        let threshold = self.threshold.max(i64::from(self.period == 1));
        if threshold.saturating_add(self.period) > Number::LIMIT {
            Self::up_to(Number::LIMIT)
        } else {
            Self { threshold, ..self }
        }
    }

    pub(crate) fn number(self, vertex: &VertexName) -> Shared<Number> {
        let (Self { threshold, period }, name) = (self.bounded(), Name::of_visits(vertex));
        Shared::new(Number {
            name,
            low: 0,
            high: threshold + period - 1,
            start: 0,
            labels: Box::default(),
        })
    }

    /// The count after one more arrival.
    pub(super) fn after(self, count: Expr) -> Expr {
        let Self { threshold, period } = self.bounded();
        let apply = |operator: Operator, left: Expr, right: i64| {
            Expr::Apply(operator, vec![left, Expr::Constant(right)])
        };
        let next = apply(
            Operator::Min,
            apply(Operator::Add, count.clone(), 1),
            threshold + period - 1,
        );
        if period == 1 {
            next
        } else {
            apply(Operator::Equal, count, threshold + period - 1)
                .choose(Expr::Constant(threshold), next)
        }
    }
}

/// Adds to `counters` what they need for `expr` to have its true value.
pub(super) fn count_for(expr: &Expr, counters: &mut Counters) {
    if expr
        .reads()
        .any(|variable| variable.name().counted_vertex().is_some())
    {
        Demands {
            counters,
            locals: Vec::new(),
        }
        .add(expr, Counter::EXACT);
    }
}

struct Demands<'a> {
    counters: &'a mut Counters,
    locals: Vec<Counter>,
}

impl Demands<'_> {
    /// `wanted` says which of the expression's values must be told apart.
    fn add(&mut self, expr: &Expr, wanted: Counter) {
        match expr {
            Expr::Constant(_) => {}
            Expr::Read(variable) => {
                if let Some(vertex) = variable.name().counted_vertex() {
                    let known = self.counters.entry(vertex.clone()).or_insert(wanted);
                    *known = known.merged(wanted);
                }
            }
            // A part of a seed is looked at before the `let` round it, and again with that.
            Expr::Local(at) => self
                .locals
                .get_mut(*at)
                .into_iter()
                .for_each(|known| *known = known.merged(wanted)),
            Expr::Let(values, body) => {
                self.locals.extend(values.iter().map(|_| Counter::UNREAD));
                self.add(body, wanted);
                for value in values.iter().rev() {
                    let wanted = self.locals.pop().expect("each value has a local");
                    self.add(value, wanted);
                }
            }
            Expr::Call(function, arguments) => {
                let outer =
                    std::mem::replace(&mut self.locals, vec![Counter::UNREAD; arguments.len()]);
                self.add(&function.body, wanted);
                let parameters = std::mem::replace(&mut self.locals, outer);
                arguments
                    .iter()
                    .zip(parameters)
                    .for_each(|(argument, wanted)| self.add(argument, wanted));
            }
            Expr::HasLink(_, seed, _) => {
                seed.iter().for_each(|part| self.add(part, Counter::EXACT))
            }
            Expr::Apply(operator, operands) => {
                for (at, operand) in operands
                    .iter()
                    .enumerate()
                    .filter(|(_, it)| !matches!(it, Expr::Constant(_)))
                {
                    self.add(
                        operand,
                        of_operand(*operator, operands, at, wanted).unwrap_or(Counter::EXACT),
                    );
                }
            }
        }
    }
}

/// Which values of one operand must be told apart. Gives `None` if all of them must.
fn of_operand(
    operator: Operator,
    operands: &[Expr],
    at: usize,
    wanted: Counter,
) -> Option<Counter> {
    use Operator::{
        Add, AtLeast, AtMost, Divide, Equal, Greater, If, Less, Max, Min, Modulo, Subtract, Unequal,
    };
    let others = || {
        operands
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != at)
            .map(|(_, it)| it.range())
    };
    let highs = || {
        others()
            .map(|other| Some(*other?.end()))
            .collect::<Option<Vec<i64>>>()
    };
    let Counter { threshold, period } = wanted;
    Some(match (operator, at, operands) {
        (If, 1.., _) => wanted,
        (Less | AtLeast, 0, [_, _]) | (Greater | AtMost, 1, [_, _]) => Counter::up_to(highs()?[0]),
        (Equal | Unequal | Less | AtLeast | Greater | AtMost, ..) => {
            Counter::up_to(highs()?.into_iter().max()?.saturating_add(1))
        }
        (Min, ..) => Counter::up_to(highs()?.into_iter().min()?.min(if period == 1 {
            threshold
        } else {
            i64::MAX
        })),
        (Max, ..) if period == 1 => wanted,
        (Modulo, 0, [_, Expr::Constant(divisor @ 1..)]) => Counter {
            period: *divisor,
            ..Counter::UNREAD
        },
        (Divide, 0, [_, Expr::Constant(divisor @ 1..)]) => Counter {
            threshold: threshold.saturating_mul(*divisor),
            period: if period == 1 {
                1
            } else {
                period.saturating_mul(*divisor)
            },
        },
        (Add, ..) | (Subtract, 0, [_, _, ..]) => {
            let least = |range: RangeInclusive<i64>| {
                if operator == Add {
                    *range.start()
                } else {
                    range.end().saturating_neg()
                }
            };
            let offset =
                others().try_fold(0_i64, |sum, other| Some(sum.saturating_add(least(other?))))?;
            Counter {
                threshold: threshold.saturating_sub(offset),
                period,
            }
        }
        _ => return None,
    })
}
