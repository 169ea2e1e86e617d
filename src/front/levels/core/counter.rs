//! Works out how far each vertex's arrivals must be counted, from what the game does with the
//! count. A count that stops or wraps early keeps the number of states small.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::model::program::{Expr, Limit, Name, Number, Operator, VertexName};
use crate::support::fingerprint::Shared;

/// Which values of a count the game can tell apart. From `threshold` on, it cannot tell apart two
/// values that differ by a multiple of `period`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counter {
    threshold: i64,
    period: i64,
}

pub(crate) type Counters = BTreeMap<VertexName, Counter>;

impl Counter {
    /// Tells all values apart.
    pub(super) const EXACT: Self = Self::up_to(i64::MAX);
    /// Tells no values apart.
    const UNREAD: Self = Self::up_to(i64::MIN);

    const fn up_to(threshold: i64) -> Self {
        Self {
            threshold,
            period: 1,
        }
    }

    /// A counter that tells apart all the values that either of the two does.
    pub(crate) fn merged(self, other: Self) -> Self {
        let divisor = greatest_common_divisor(self.period, other.period);
        Self {
            threshold: self.threshold.max(other.threshold),
            period: (self.period / divisor).saturating_mul(other.period),
        }
    }

    /// This counter, made to fit the range that a number can have and to have at least two values.
    fn bounded(self) -> Self {
        let min_threshold = if self.period == 1 { 1 } else { 0 };
        let threshold = self.threshold.max(min_threshold);
        if threshold.saturating_add(self.period) > Number::LIMIT {
            Self::up_to(Number::LIMIT)
        } else {
            Self { threshold, ..self }
        }
    }

    /// The variable that holds the count of arrivals at `vertex`.
    pub(crate) fn number(self, vertex: &VertexName) -> Shared<Number> {
        let Self { threshold, period } = self.bounded();
        Shared::new(Number {
            name: Name::of_visits(vertex),
            low: 0,
            high: threshold + period - 1,
            start: 0,
            labels: Box::default(),
            limit: Limit::Strict,
        })
    }

    /// The count after one more arrival.
    pub(super) fn after(self, count: Expr) -> Expr {
        let Self { threshold, period } = self.bounded();
        let highest = threshold + period - 1;
        let incremented = with_constant(Operator::Add, count.clone(), 1);
        let capped = with_constant(Operator::Min, incremented, highest);
        if period == 1 {
            return capped;
        }
        with_constant(Operator::Equal, count, highest).choose(Expr::Constant(threshold), capped)
    }
}

/// The expression `(operator left right)`, with no simplification.
pub(super) fn with_constant(operator: Operator, left: Expr, right: i64) -> Expr {
    Expr::Apply(operator, vec![left, Expr::Constant(right)])
}

fn greatest_common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}

/// Adds to `counters` what they need for `expr` to have its true value.
pub(super) fn count_for(expr: &Expr, counters: &mut Counters) {
    let reads_a_count = expr
        .reads()
        .any(|variable| variable.name().counted_vertex().is_some());
    if !reads_a_count {
        return;
    }
    let mut demands = Demands {
        counters,
        locals: Vec::new(),
    };
    demands.add(expr, Counter::EXACT);
}

/// Passes what is demanded of an expression's value down to the counts that it reads.
struct Demands<'a> {
    counters: &'a mut Counters,
    /// What has been demanded so far of each local in scope.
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
            Expr::Local(index) => {
                // The local may be missing, because a part of a seed is examined by itself first,
                // and only later with the `let` around it.
                if let Some(known) = self.locals.get_mut(*index) {
                    *known = known.merged(wanted);
                }
            }
            Expr::Let(values, body) => {
                self.locals.extend(values.iter().map(|_| Counter::UNREAD));
                self.add(body, wanted);
                for value in values.iter().rev() {
                    let wanted = self.locals.pop().expect("each value has a local");
                    self.add(value, wanted);
                }
            }
            Expr::Call(function, arguments) => {
                let unread = vec![Counter::UNREAD; arguments.len()];
                let outer = std::mem::replace(&mut self.locals, unread);
                self.add(&function.body, wanted);
                let parameters = std::mem::replace(&mut self.locals, outer);
                for (argument, wanted) in arguments.iter().zip(parameters) {
                    self.add(argument, wanted);
                }
            }
            Expr::HasLink(_, seed, _) => {
                for part in seed.iter() {
                    self.add(part, Counter::EXACT);
                }
            }
            Expr::Apply(operator, operands) => {
                for (index, operand) in operands.iter().enumerate() {
                    if !matches!(operand, Expr::Constant(_)) {
                        let demand = operand_demand(*operator, operands, index, wanted);
                        self.add(operand, demand.unwrap_or(Counter::EXACT));
                    }
                }
            }
        }
    }
}

/// Which values of the operand at `index` must be told apart, if `wanted` says so of the
/// operator's result. Gives `None` if all of them must.
fn operand_demand(
    operator: Operator,
    operands: &[Expr],
    index: usize,
    wanted: Counter,
) -> Option<Counter> {
    use Operator::{
        Add, AtLeast, AtMost, Divide, Equal, Greater, If, Less, Max, Min, Modulo, Subtract, Unequal,
    };
    let is_periodic = wanted.period != 1;
    match (operator, index, operands) {
        (If, 1.., _) => Some(wanted),
        (Less | AtLeast, 0, [_, bound]) | (Greater | AtMost, 1, [bound, _]) => {
            Some(Counter::up_to(*bound.range()?.end()))
        }
        (Equal | Unequal | Less | AtLeast | Greater | AtMost, ..) => {
            let others = other_ranges(operands, index)?;
            let highest = others.iter().map(|range| *range.end()).max()?;
            Some(Counter::up_to(highest.saturating_add(1)))
        }
        (Min, ..) => {
            let others = other_ranges(operands, index)?;
            let mut cap = others.iter().map(|range| *range.end()).min()?;
            if !is_periodic {
                cap = cap.min(wanted.threshold);
            }
            Some(Counter::up_to(cap))
        }
        (Max, ..) if !is_periodic => Some(wanted),
        (Modulo, 0, [_, Expr::Constant(divisor @ 1..)]) => Some(Counter {
            period: *divisor,
            ..Counter::UNREAD
        }),
        (Divide, 0, [_, Expr::Constant(divisor @ 1..)]) => {
            let mut demand = Counter::up_to(wanted.threshold.saturating_mul(*divisor));
            if is_periodic {
                demand.period = wanted.period.saturating_mul(*divisor);
            }
            Some(demand)
        }
        (Add, ..) | (Subtract, 0, [_, _, ..]) => {
            let offset = least_offset(operator, &other_ranges(operands, index)?);
            Some(Counter {
                threshold: wanted.threshold.saturating_sub(offset),
                period: wanted.period,
            })
        }
        _ => None,
    }
}

/// The ranges of all operands but the one at `index`, if they are all known.
fn other_ranges(operands: &[Expr], index: usize) -> Option<Vec<RangeInclusive<i64>>> {
    let others = operands[..index].iter().chain(&operands[index + 1..]);
    others.map(Expr::range).collect()
}

/// The least amount by which adding, or subtracting, operands in these ranges moves a value.
fn least_offset(operator: Operator, ranges: &[RangeInclusive<i64>]) -> i64 {
    let mut offset: i64 = 0;
    for range in ranges {
        let least = if operator == Operator::Add {
            *range.start()
        } else {
            range.end().saturating_neg()
        };
        offset = offset.saturating_add(least);
    }
    offset
}
