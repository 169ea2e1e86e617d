//! Bounds the value of an expression from the ranges of its numbers. This interval arithmetic
//! rules out most faults without a search.

use std::ops::RangeInclusive;

use super::{Expr, Operator, Variable};

/// The lowest and the highest value that an expression can have. The type is wider than the
/// machine's values, so that an overflow shows.
#[derive(Clone, Copy)]
struct Bounds {
    low: i128,
    high: i128,
}

impl Expr {
    /// Whether the expression does any arithmetic, and does not just choose among values.
    pub(crate) fn computes(&self) -> bool {
        use Operator::{Abs, Add, Divide, Modulo, Multiply, Subtract};
        self.subexpressions().any(|part| {
            matches!(
                part,
                Self::Call(..) | Self::Apply(Add | Subtract | Multiply | Divide | Modulo | Abs, _)
            )
        })
    }

    /// Whether evaluating the expression might divide by zero or overflow.
    pub(crate) fn may_fail(&self) -> bool {
        self.computes() && self.range().is_none()
    }

    /// A range that holds every value of the expression, or `None` if a fault cannot be ruled out.
    pub(crate) fn range(&self) -> Option<RangeInclusive<i64>> {
        let bounds = Bounds::of(self, &[])?;
        Some(bounds.low as i64..=bounds.high as i64)
    }
}

/// Each function here that returns an `Option` gives `None` if a fault cannot be ruled out.
impl Bounds {
    const BOOLEAN: Self = Self { low: 0, high: 1 };

    fn new(low: i64, high: i64) -> Self {
        Self {
            low: low.into(),
            high: high.into(),
        }
    }

    /// The bounds of a result that overflows unless it fits in 64 bits.
    fn checked(low: i128, high: i128) -> Option<Self> {
        let low = i64::try_from(low).ok()?;
        let high = i64::try_from(high).ok()?;
        Some(Self::new(low, high))
    }

    fn of(expr: &Expr, locals: &[Self]) -> Option<Self> {
        match expr {
            Expr::Constant(value) => Some(Self::new(*value, *value)),
            Expr::Read(Variable::Property(_)) => Some(Self::BOOLEAN),
            Expr::Read(Variable::Number(number)) => Some(Self::new(number.low, number.high)),
            Expr::Local(index) => locals.get(*index).copied(),
            Expr::Let(values, body) => {
                let mut inner_locals = locals.to_vec();
                for value in values {
                    let bounds = Self::of(value, &inner_locals)?;
                    inner_locals.push(bounds);
                }
                Self::of(body, &inner_locals)
            }
            Expr::Call(function, arguments) => {
                let parameters = Self::of_each(arguments, locals)?;
                Self::of(&function.body, &parameters)
            }
            Expr::HasLink(_, seed, _) => {
                // The seed's value does not matter here, but the seed can fail.
                Self::of_each(seed, locals)?;
                Some(Self::BOOLEAN)
            }
            Expr::Apply(operator, operands) => {
                let operands = Self::of_each(operands, locals)?;
                Self::apply(*operator, &operands)
            }
        }
    }

    fn of_each(exprs: &[Expr], locals: &[Self]) -> Option<Vec<Self>> {
        exprs.iter().map(|expr| Self::of(expr, locals)).collect()
    }

    fn apply(operator: Operator, operands: &[Self]) -> Option<Self> {
        match (operator, operands) {
            (Operator::If, [_, yes, no]) => Some(Self {
                low: yes.low.min(no.low),
                high: yes.high.max(no.high),
            }),
            (Operator::Roll, [sides, ..]) => Some(Self {
                low: 1,
                high: sides.high,
            }),
            (Operator::Abs, &[Self { low, high }]) => {
                Self::checked(low.max(-high).max(0), high.max(-low))
            }
            (Operator::Subtract, &[Self { low, high }]) => Self::checked(-high, -low),
            (Operator::Not | Operator::And | Operator::Or, _) => Some(Self::BOOLEAN),
            _ => {
                let mut result = operands[0];
                for &operand in &operands[1..] {
                    result = Self::apply_binary(operator, result, operand)?;
                }
                Some(result)
            }
        }
    }

    fn apply_binary(operator: Operator, left: Self, right: Self) -> Option<Self> {
        match operator {
            Operator::Add => Self::from_corners(left, right, |a, b| a + b),
            Operator::Subtract => Self::from_corners(left, right, |a, b| a - b),
            Operator::Multiply => Self::from_corners(left, right, |a, b| a * b),
            Operator::Min => Self::from_corners(left, right, i128::min),
            Operator::Max => Self::from_corners(left, right, i128::max),
            Operator::Divide | Operator::Modulo if right.contains_zero() => None,
            Operator::Divide => Self::from_corners(left, right, i128::div_euclid),
            Operator::Modulo => {
                // Taking a remainder fails wherever the quotient overflows.
                Self::from_corners(left, right, i128::div_euclid)?;
                Some(Self {
                    low: 0,
                    high: right.high.max(-right.low) - 1,
                })
            }
            // The remaining operators are comparisons.
            _ => Some(Self::BOOLEAN),
        }
    }

    /// The bounds of an operation whose extremes lie at the extremes of its operands.
    fn from_corners(left: Self, right: Self, operation: fn(i128, i128) -> i128) -> Option<Self> {
        let corners = [
            operation(left.low, right.low),
            operation(left.low, right.high),
            operation(left.high, right.low),
            operation(left.high, right.high),
        ];
        Self::checked(corners.into_iter().min()?, corners.into_iter().max()?)
    }

    fn contains_zero(self) -> bool {
        self.low <= 0 && 0 <= self.high
    }
}
