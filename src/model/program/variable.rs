//! The variables of a state: properties and numbers.

use serde::{Deserialize, Serialize};

use super::Name;
use crate::support::fingerprint::{Shared, fingerprint};

/// Variables sort as page names need them: all properties by name, and then all numbers by name. So
/// the order of these variants must never change, and `name` must stay the first field of a number.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Variable {
    /// A property is 1 while the player holds it, and starts at 0.
    Property(Name),
    Number(Shared<Number>),
}

/// A whole number within a range.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Number {
    pub(crate) name: Name,
    pub(crate) low: i64,
    pub(crate) high: i64,
    pub(crate) start: i64,
    /// A word for each value from 0, or empty for a number that is shown in digits. Page names and
    /// saved games use the words, so they stay valid when the values are reordered.
    pub(crate) labels: Box<[String]>,
    pub(crate) limit: Limit,
}

/// What the ends of a number's range stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Limit {
    /// To leave the range is a fault.
    Strict,
    /// The highest value stands for all higher ones, which the game does not tell apart.
    Capped,
    /// The range is a front end's guess. A player may leave it, but a search cannot follow.
    Guessed,
}

fingerprint!(Variable: Property(name) | Number(number));
fingerprint!(Number {
    name,
    low,
    high,
    start,
    labels,
    limit
});
fingerprint!(Limit => |limit| *limit as u8);

impl Variable {
    pub(crate) fn name(&self) -> &Name {
        match self {
            Self::Property(name) => name,
            Self::Number(number) => &number.name,
        }
    }

    /// The value that the variable has at the start of the game.
    pub(crate) fn start(&self) -> i64 {
        match self {
            Self::Property(_) => 0,
            Self::Number(number) => number.start,
        }
    }

    /// How many different values the variable can have.
    pub(crate) fn value_count(&self) -> i64 {
        match self {
            Self::Property(_) => 2,
            Self::Number(number) => number.value_count(),
        }
    }

    pub(crate) fn number(&self) -> Option<&Shared<Number>> {
        match self {
            Self::Property(_) => None,
            Self::Number(number) => Some(number),
        }
    }
}

impl Number {
    /// How far from zero a range may reach.
    pub(crate) const LIMIT: i64 = 1_000_000_000;
    /// How far from zero a number may go whose range is a guess. A float holds all of those.
    pub(crate) const WIDE_LIMIT: i64 = 1 << 53;

    /// A number with one value for each label.
    pub(crate) fn labelled(name: Name, labels: &[impl ToString], start: usize) -> Shared<Self> {
        Shared::new(Self {
            name,
            low: 0,
            high: labels.len() as i64 - 1,
            start: start as i64,
            labels: labels.iter().map(ToString::to_string).collect(),
            limit: Limit::Strict,
        })
    }

    /// How many values the range holds.
    pub(crate) fn value_count(&self) -> i64 {
        self.high - self.low + 1
    }

    /// Whether this is a made-up number that counts from 0, as no edit can change. An address or a
    /// saved game leaves out only such a number while it is at its start.
    pub(crate) fn is_plain_counter(&self) -> bool {
        !self.name.is_written() && self.labels.is_empty() && self.start == 0
    }

    /// Whether a value is within the range.
    pub(crate) fn allows(&self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Whether a player can have this value, even if a search cannot.
    pub(crate) fn admits(&self, value: i64) -> bool {
        if self.limit == Limit::Guessed {
            return (-Self::WIDE_LIMIT..=Self::WIDE_LIMIT).contains(&value);
        }
        self.allows(value)
    }

    /// The word for a value of an enum. A plain number has none.
    pub(crate) fn label(&self, value: i64) -> Option<&str> {
        let index = usize::try_from(value).ok()?;
        self.labels.get(index).map(String::as_str)
    }

    /// A value as an author reads it: its label, or else its digits.
    pub(crate) fn spell(&self, value: i64) -> String {
        match self.label(value) {
            Some(label) => label.to_owned(),
            None => value.to_string(),
        }
    }

    /// The reverse of [`Self::spell`].
    pub(crate) fn parse_value(&self, spelling: &str) -> Option<i64> {
        if self.labels.is_empty() {
            let mut value: i64 = spelling.parse().ok()?;
            if self.limit == Limit::Capped {
                value = value.min(self.high);
            }
            return Some(value).filter(|&value| self.admits(value));
        }
        let index = self.labels.iter().position(|label| label == spelling)?;
        Some(index as i64)
    }
}
