//! Random numbers, expressions and comparisons, with the values that the manual gives them.

use std::collections::BTreeMap;
use std::fmt;

use fastrand::Rng;

pub(crate) const NUMBERS: [&str; 2] = ["fuel", "mood"];

pub(super) type Values = BTreeMap<&'static str, i64>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DivisionByZero;

#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub(crate) name: &'static str,
    pub(super) low: i64,
    pub(super) high: i64,
    declared_start: Option<i64>,
}

#[derive(Clone)]
pub(super) enum Expression {
    Constant(i64),
    Number(&'static str),
    Apply(&'static str, Vec<Expression>),
    If(Comparison, Box<[Expression; 2]>),
}

#[derive(Clone)]
pub(super) struct Comparison(pub(super) &'static str, pub(super) Vec<Expression>);

impl Number {
    /// The range is short, to keep games small. It may lie on either side of zero or across it.
    pub(crate) fn random(rng: &mut Rng, name: &'static str) -> Self {
        let low = rng.i64(-3..=1);
        let high = low + rng.i64(1..=2);
        Self {
            name,
            low,
            high,
            declared_start: rng.bool().then(|| rng.i64(low..=high)),
        }
    }

    pub(super) fn start(&self) -> i64 {
        self.declared_start.unwrap_or(0.clamp(self.low, self.high))
    }
}

impl Expression {
    pub(super) fn random(rng: &mut Rng, numbers: &[Number], depth: u8) -> Self {
        let operand = |rng: &mut Rng| Self::random(rng, numbers, depth - 1);
        match rng.u8(..if depth == 0 { 3 } else { 12 }) {
            0 => Self::Constant(rng.i64(-3..=3)),
            1 | 2 => Self::Number(rng.choice(numbers).unwrap().name),
            3 => Self::If(
                Comparison::random(rng, numbers, depth - 1),
                [operand(rng), operand(rng)].into(),
            ),
            kind => {
                let (operator, count) = match kind {
                    4 => (rng.choice(["-", "abs"]).unwrap(), 1),
                    5..8 => (rng.choice(["div", "mod"]).unwrap(), 2),
                    _ => (
                        rng.choice(["+", "-", "*", "min", "max"]).unwrap(),
                        rng.u8(2..=3),
                    ),
                };
                Self::Apply(operator, (0..count).map(|_| operand(rng)).collect())
            }
        }
    }

    /// Wraps the value round so that it stays in the number's present range.
    pub(super) fn wrapped_into(self, number: &Number) -> Self {
        let offset = Self::Apply(
            "mod",
            vec![self, Self::Constant(number.high - number.low + 1)],
        );
        Self::Apply("+", vec![Self::Constant(number.low), offset])
    }

    pub(super) fn value(&self, values: &Values) -> Result<i64, DivisionByZero> {
        let (operator, operands) = match self {
            Self::Constant(value) => return Ok(*value),
            Self::Number(name) => return Ok(values[name]),
            Self::If(test, branches) => {
                return branches[usize::from(!test.holds(values)?)].value(values);
            }
            Self::Apply(operator, operands) => (*operator, operands),
        };
        let operands: Vec<i64> = operands
            .iter()
            .map(|each| each.value(values))
            .collect::<Result<_, _>>()?;
        let remainder = |a: i64, b: i64| {
            (0..b.abs())
                .find(|rest| (a - rest) % b == 0)
                .ok_or(DivisionByZero)
        };
        Ok(match (operator, &operands[..]) {
            ("+", all) => all.iter().sum(),
            ("*", all) => all.iter().product(),
            ("-", [only]) => -only,
            ("-", [first, rest @ ..]) => first - rest.iter().sum::<i64>(),
            ("min", all) => *all.iter().min().unwrap(),
            ("max", all) => *all.iter().max().unwrap(),
            ("abs", [only]) => only.abs(),
            ("mod", &[a, b]) => remainder(a, b)?,
            ("div", &[a, b]) => (a - remainder(a, b)?) / b,
            _ => unreachable!("{self}"),
        })
    }

    pub(super) fn reads(&self, name: &str) -> bool {
        match self {
            Self::Constant(_) => false,
            Self::Number(own) => *own == name,
            Self::Apply(_, operands) => operands.iter().any(|operand| operand.reads(name)),
            Self::If(test, branches) => {
                test.reads(name) || branches.iter().any(|branch| branch.reads(name))
            }
        }
    }
}

impl Comparison {
    /// One side is a bare number, so that most comparisons depend on the state.
    pub(super) fn random(rng: &mut Rng, numbers: &[Number], depth: u8) -> Self {
        let (operator, number) = (
            rng.choice(["=", "!=", "<", "<=", ">", ">="]).unwrap(),
            rng.choice(numbers).unwrap(),
        );
        let constant = |rng: &mut Rng| Expression::Constant(rng.i64(number.low..=number.high));
        let other = if rng.bool() {
            constant(rng)
        } else {
            Expression::random(rng, numbers, depth)
        };
        let mut operands = vec![Expression::Number(number.name), other];
        if operator != "!=" && rng.u8(..6) == 0 {
            operands.push(constant(rng));
        }
        rng.shuffle(&mut operands);
        Self(operator, operands)
    }

    /// Stops at the first pair that fails, so an operand after that cannot divide by zero.
    pub(super) fn holds(&self, values: &Values) -> Result<bool, DivisionByZero> {
        for pair in self.1.windows(2) {
            let (left, right) = (pair[0].value(values)?, pair[1].value(values)?);
            let holds = match self.0 {
                "=" => left == right,
                "!=" => left != right,
                "<" => left < right,
                "<=" => left <= right,
                ">" => left > right,
                _ => left >= right,
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn reads(&self, name: &str) -> bool {
        self.1.iter().any(|operand| operand.reads(name))
    }
}

fn write_call(f: &mut fmt::Formatter<'_>, operator: &str, operands: &[Expression]) -> fmt::Result {
    write!(
        f,
        "({operator} {})",
        Vec::from_iter(operands.iter().map(Expression::to_string)).join(" ")
    )
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = self
            .declared_start
            .map(|value| format!(" (start {value})"))
            .unwrap_or_default();
        write!(
            f,
            "(number {} {} {}{start})",
            self.name, self.low, self.high
        )
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(f, "{value}"),
            Self::Number(name) => f.write_str(name),
            Self::Apply(operator, operands) => write_call(f, operator, operands),
            Self::If(test, branches) => write!(f, "(if {test} {} {})", branches[0], branches[1]),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_call(f, self.0, &self.1)
    }
}
