//! Bounds the value of an expression from the ranges of its numbers, which rules out most faults without a search.

use std::ops::RangeInclusive;

use super::{Effect, Expr, Number, Operator};
use crate::support::fingerprint::Shared;

/// The lowest and the highest value. They are wider than the machine's values, so that an overflow shows.
type Bounds = [i128; 2];

impl Expr {
    /// Whether it does any arithmetic, and does not just choose among values.
    pub(crate) fn computes(&self) -> bool {
        use Operator::{Abs, Add, Divide, Modulo, Multiply, Subtract};
        self.subexpressions().any(|part| {
            matches!(
                part,
                Self::Call(..) | Self::Apply(Add | Subtract | Multiply | Divide | Modulo | Abs, _)
            )
        })
    }

    /// Whether evaluating it might divide by zero or overflow.
    pub(crate) fn may_fail(&self) -> bool {
        self.computes() && self.range().is_none()
    }

    /// A range that holds every value. There is none if a fault cannot be ruled out.
    pub(crate) fn range(&self) -> Option<RangeInclusive<i64>> {
        self.bounds(&[]).map(|[low, high]| low as i64..=high as i64)
    }

    fn bounds(&self, locals: &[Bounds]) -> Option<Bounds> {
        let each = |parts: &[Self]| {
            parts
                .iter()
                .map(|part| part.bounds(locals))
                .collect::<Option<Vec<Bounds>>>()
        };
        match self {
            Self::Constant(value) => Some([i128::from(*value); 2]),
            Self::Read(variable) => Some(
                variable
                    .number()
                    .map_or([0, 1], |it| [it.low.into(), it.high.into()]),
            ),
            Self::Local(at) => locals.get(*at).copied(),
            Self::Let(values, body) => {
                let mut inner = locals.to_vec();
                values
                    .iter()
                    .try_for_each(|value| value.bounds(&inner).map(|bounds| inner.push(bounds)))?;
                body.bounds(&inner)
            }
            Self::Call(function, arguments) => function.body.bounds(&each(arguments)?),
            Self::HasLink(_, seed, _) => each(seed).map(|_| [0, 1]),
            Self::Apply(operator, operands) => match (operator, &each(operands)?[..]) {
                (Operator::If, &[_, yes, no]) => Some([yes[0].min(no[0]), yes[1].max(no[1])]),
                (Operator::Roll, &[[_, sides], ..]) => Some([1, sides]),
                (Operator::Abs, &[[low, high]]) => fitting([low.max(-high).max(0), high.max(-low)]),
                (Operator::Subtract, &[[low, high]]) => fitting([-high, -low]),
                (Operator::Not | Operator::And | Operator::Or, _) => Some([0, 1]),
                (_, all) => all[1..]
                    .iter()
                    .try_fold(all[0], |left, &right| combine(*operator, left, right)),
            },
        }
    }
}

fn fitting(bounds: Bounds) -> Option<Bounds> {
    bounds
        .iter()
        .all(|&end| i64::try_from(end).is_ok())
        .then_some(bounds)
}

fn combine(operator: Operator, left: Bounds, right: Bounds) -> Option<Bounds> {
    let at_corners = |apply: fn(i128, i128) -> i128| {
        let values = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(a, b)| apply(left[a], right[b]));
        fitting([*values.iter().min()?, *values.iter().max()?])
    };
    match operator {
        Operator::Add => at_corners(|a, b| a + b),
        Operator::Subtract => at_corners(|a, b| a - b),
        Operator::Multiply => at_corners(|a, b| a * b),
        Operator::Min => at_corners(i128::min),
        Operator::Max => at_corners(i128::max),
        Operator::Divide | Operator::Modulo if right[0] <= 0 && 0 <= right[1] => None,
        Operator::Divide => at_corners(i128::div_euclid),
        Operator::Modulo => at_corners(i128::div_euclid).map(|_| [0, right[1].max(-right[0]) - 1]),
        _ => Some([0, 1]),
    }
}

impl Effect {
    /// The number that it sets, if the value might be outside that number's range.
    pub(crate) fn number_at_risk(&self) -> Option<&Shared<Number>> {
        let Self::Set(number, value) = self else {
            return None;
        };
        let is_safe = value
            .range()
            .is_some_and(|range| number.allows(*range.start()) && number.allows(*range.end()));
        (!is_safe).then_some(number)
    }

    pub(crate) fn may_fail(&self) -> bool {
        self.number_at_risk().is_some() || self.expr().is_some_and(Expr::may_fail)
    }
}
