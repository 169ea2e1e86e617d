//! The variables of a state: properties and numbers.

use serde::{Deserialize, Serialize};

use super::Name;
use crate::support::fingerprint::{Shared, fingerprint};

/// Variables sort as page names need them: all properties by name, and then all numbers by name.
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
    /// A word for each value from 0, or none. Page names and saved games use the words, so they
    /// outlast a change of order.
    pub(crate) labels: Box<[String]>,
}

fingerprint!(Variable: Property(name) | Number(number));
fingerprint!(Number {
    name,
    low,
    high,
    start,
    labels
});

impl Variable {
    pub(crate) fn name(&self) -> &Name {
        match self {
            Self::Property(name) => name,
            Self::Number(number) => &number.name,
        }
    }

    pub(crate) fn start(&self) -> i64 {
        self.number().map_or(0, |number| number.start)
    }

    pub(crate) fn value_count(&self) -> i64 {
        self.number()
            .map_or(2, |number| number.high - number.low + 1)
    }

    pub(crate) fn number(&self) -> Option<&Shared<Number>> {
        if let Self::Number(number) = self {
            Some(number)
        } else {
            None
        }
    }
}

impl Number {
    /// How far from zero a range may reach.
    pub(crate) const LIMIT: i64 = 1_000_000_000;

    /// A number with one value for each label.
    pub(crate) fn labelled(name: Name, labels: &[impl ToString], start: usize) -> Shared<Self> {
        let (high, labels) = (
            labels.len() as i64 - 1,
            labels.iter().map(ToString::to_string).collect(),
        );
        Shared::new(Self {
            name,
            low: 0,
            high,
            start: start as i64,
            labels,
        })
    }

    pub(crate) fn allows(&self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(crate) fn label(&self, value: i64) -> Option<&str> {
        self.labels.get(value as usize).map(String::as_str)
    }

    /// A value as an author reads it.
    pub(crate) fn spell(&self, value: i64) -> String {
        self.label(value)
            .map_or_else(|| value.to_string(), str::to_owned)
    }

    /// The reverse of [`Self::spell`].
    pub(crate) fn value_spelt(&self, spelling: &str) -> Option<i64> {
        match self.labels.is_empty() {
            true => spelling.parse().ok().filter(|&value| self.allows(value)),
            false => Some(self.labels.iter().position(|label| label == spelling)? as i64),
        }
    }
}
