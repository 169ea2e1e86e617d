//! A whole number that a game remembers.

use serde::{Deserialize, Serialize};

use super::Property;

/// It shares its namespace with properties, and so its name's type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Number {
    pub(crate) name: Property,
    pub(crate) low: i64,
    pub(crate) high: i64,
    pub(crate) start: i64,
}

impl Number {
    /// How far from zero a range may reach.
    pub(super) const LIMIT: i64 = 1_000_000_000;

    fn count(&self) -> i64 {
        self.high - self.low + 1
    }

    pub(crate) fn bits(&self) -> usize {
        (self.count() - 1).max(1).ilog2() as usize + 1
    }

    /// `None` outside the range. The start is 0, so that a forgotten number is like a property
    /// that is not held.
    pub(crate) fn encode(&self, value: i64) -> Option<u64> {
        (self.low..=self.high).contains(&value).then(|| (value - self.start).rem_euclid(self.count()) as u64)
    }

    pub(crate) fn decode(&self, code: u64) -> i64 {
        let value = self.start + code as i64;
        if value > self.high { value - self.count() } else { value }
    }
}
