//! A set of evenly spaced whole numbers, and arithmetic on such sets.

use crate::model::program::{Expr, Operator, Variable};

/// The numbers from `low` to `high` in steps of `stride`. A stat that moves in fives from 0 to 100
/// has 21 of them. The type is wider than the machine's values, so that an overflow shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Domain {
    pub(super) low: i128,
    pub(super) high: i128,
    /// This is 0 for a domain of one value.
    pub(super) stride: i128,
}

/// Gives the values that each variable can have.
pub(super) type DomainOf<'a> = &'a dyn Fn(&Variable) -> Domain;

fn greatest_common_divisor(a: i128, b: i128) -> i128 {
    if b == 0 {
        a.abs()
    } else {
        greatest_common_divisor(b, a % b)
    }
}

impl Domain {
    pub(super) const FALSE: Self = Self::only(0);
    pub(super) const TRUE: Self = Self::only(1);
    pub(super) const EITHER: Self = Self::new(0, 1, 1);

    const fn new(low: i128, high: i128, stride: i128) -> Self {
        Self {
            low,
            high,
            stride: if low == high { 0 } else { stride },
        }
    }

    pub(super) const fn only(value: i64) -> Self {
        Self::new(value as i128, value as i128, 0)
    }

    /// Every value that a variable's declaration allows.
    pub(super) fn declared(variable: &Variable) -> Self {
        match variable {
            Variable::Property(_) => Self::EITHER,
            Variable::Number(number) => Self::new(number.low.into(), number.high.into(), 1),
        }
    }

    pub(super) fn count(self) -> u64 {
        self.index_of(self.high) + 1
    }

    /// The position among the domain's values of the greatest one that is not above `value`. A value
    /// below them all gives 0.
    pub(super) fn index_of(self, value: i128) -> u64 {
        ((value.clamp(self.low, self.high) - self.low) / self.stride.max(1)) as u64
    }

    pub(super) fn contains(self, value: i128) -> bool {
        self.within(value, value).is_some()
    }

    /// The least domain that has the values of both.
    pub(super) fn join(self, other: Self) -> Self {
        let stride = greatest_common_divisor(self.stride, other.stride);
        Self::new(
            self.low.min(other.low),
            self.high.max(other.high),
            greatest_common_divisor(stride, self.low - other.low),
        )
    }

    /// The values from `low` to `high`, if there are any.
    pub(super) fn within(self, low: i128, high: i128) -> Option<Self> {
        self.continued(low.max(self.low), high.min(self.high))
    }

    /// The values from `low` to `high` that are a whole number of strides from this domain's.
    pub(super) fn continued(self, low: i128, high: i128) -> Option<Self> {
        let stride = self.stride.max(1);
        let low = low + (self.low - low).rem_euclid(stride);
        let high = high - (high - self.low).rem_euclid(stride);
        if low > high {
            return None;
        }
        Some(Self::new(low, high, stride))
    }

    pub(super) fn negated(self) -> Self {
        Self::new(-self.high, -self.low, self.stride)
    }

    /// For a condition, the values of its opposite.
    pub(super) fn opposite(self) -> Self {
        Self::new(1 - self.high, 1 - self.low, self.stride)
    }

    /// For two conditions, the values of their conjunction.
    pub(super) fn and(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.min(other.high), 1)
    }

    pub(super) fn or(self, other: Self) -> Self {
        self.opposite().and(other.opposite()).opposite()
    }

    /// A domain that has every value of an expression, or `None` if the expression might fail.
    pub(super) fn of(expr: &Expr, domain_of: DomainOf<'_>) -> Option<Self> {
        Evaluation { domain_of }.of(expr, &[])
    }

    /// Gives `None` if some value does not fit in 64 bits.
    fn checked(self) -> Option<Self> {
        i64::try_from(self.low).ok()?;
        i64::try_from(self.high).ok()?;
        Some(self)
    }

    fn plus(self, other: Self) -> Self {
        let stride = greatest_common_divisor(self.stride, other.stride);
        Self::new(self.low + other.low, self.high + other.high, stride)
    }

    fn times(self, other: Self) -> Self {
        let steps = [
            self.low * other.stride,
            self.stride * other.low,
            self.stride.saturating_mul(other.stride),
        ];
        let stride = steps.into_iter().fold(0, greatest_common_divisor);
        self.between_corners(other, stride, |a, b| a * b)
    }

    fn min(self, other: Self) -> Self {
        if self.high <= other.low {
            return self;
        }
        if other.high <= self.low {
            return other;
        }
        let both = self.join(other);
        Self::new(both.low, self.high.min(other.high), both.stride)
    }

    /// The results of an operation whose extremes lie at the extremes of its operands.
    fn between_corners(self, other: Self, stride: i128, apply: fn(i128, i128) -> i128) -> Self {
        let mut corners = [
            apply(self.low, other.low),
            apply(self.low, other.high),
            apply(self.high, other.low),
            apply(self.high, other.high),
        ];
        corners.sort_unstable();
        Self::new(corners[0], corners[3], stride)
    }

    /// Combines two operands of any operator that is no comparison and takes numbers.
    fn combine(self, operator: Operator, other: Self) -> Option<Self> {
        let result = match operator {
            Operator::Add => self.plus(other),
            Operator::Subtract => self.plus(other.negated()),
            Operator::Multiply => self.times(other),
            Operator::Min => self.min(other),
            Operator::Max => self.negated().min(other.negated()).negated(),
            _ if other.low <= 0 && 0 <= other.high => return None,
            Operator::Divide => self.between_corners(other, 1, i128::div_euclid),
            _ => {
                // Taking a remainder fails wherever the quotient overflows.
                self.combine(Operator::Divide, other)?;
                Self::new(0, other.high.max(-other.low) - 1, 1)
            }
        };
        result.checked()
    }

    fn compare(self, operator: Operator, other: Self) -> Self {
        match operator {
            Operator::Less if self.high < other.low => Self::TRUE,
            Operator::Less if self.low >= other.high => Self::FALSE,
            Operator::Greater => other.compare(Operator::Less, self),
            Operator::AtLeast => self.compare(Operator::Less, other).opposite(),
            Operator::AtMost => other.compare(Operator::Less, self).opposite(),
            Operator::Equal if self.stride == 0 && self == other => Self::TRUE,
            Operator::Equal if !self.plus(other.negated()).contains(0) => Self::FALSE,
            Operator::Unequal => self.compare(Operator::Equal, other).opposite(),
            _ => Self::EITHER,
        }
    }
}

/// Each method gives `None` if a fault cannot be ruled out.
struct Evaluation<'a> {
    domain_of: DomainOf<'a>,
}

impl Evaluation<'_> {
    fn of(&self, expr: &Expr, locals: &[Domain]) -> Option<Domain> {
        match expr {
            Expr::Constant(value) => Some(Domain::only(*value)),
            Expr::Read(variable) => Some((self.domain_of)(variable)),
            Expr::Local(index) => locals.get(*index).copied(),
            Expr::Let(values, body) => {
                let mut inner_locals = locals.to_vec();
                for value in values {
                    inner_locals.push(self.of(value, &inner_locals)?);
                }
                self.of(body, &inner_locals)
            }
            Expr::Call(function, arguments) => {
                self.of(&function.body, &self.of_each(arguments, locals)?)
            }
            Expr::HasLink(_, seed, _) => self.of_each(seed, &[]).and(Some(Domain::EITHER)),
            Expr::Apply(operator, operands) => apply(*operator, &self.of_each(operands, locals)?),
        }
    }

    fn of_each(&self, exprs: &[Expr], locals: &[Domain]) -> Option<Vec<Domain>> {
        exprs.iter().map(|expr| self.of(expr, locals)).collect()
    }
}

fn apply(operator: Operator, operands: &[Domain]) -> Option<Domain> {
    let each = operands.iter().copied();
    match (operator, operands) {
        (Operator::And, _) => Some(each.fold(Domain::TRUE, Domain::and)),
        (Operator::Or, _) => Some(each.fold(Domain::FALSE, Domain::or)),
        (Operator::Not, [test, ..]) => Some(test.opposite()),
        (Operator::If, &[Domain::TRUE, yes, _]) => Some(yes),
        (Operator::If, &[Domain::FALSE, _, no]) => Some(no),
        (Operator::If, &[_, yes, no]) => Some(yes.join(no)),
        (Operator::Roll, [sides, ..]) => Some(Domain::new(1, sides.high, 1)),
        (Operator::Subtract, [only]) => only.negated().checked(),
        (Operator::Abs, &[value]) => value.join(value.negated()).within(0, i128::MAX)?.checked(),
        _ if operator.is_comparison() => {
            let pairs = operands.windows(2);
            let results = pairs.map(|pair| pair[0].compare(operator, pair[1]));
            Some(results.fold(Domain::TRUE, Domain::and))
        }
        _ => each
            .skip(1)
            .try_fold(operands[0], |left, right| left.combine(operator, right)),
    }
}
