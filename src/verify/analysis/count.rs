//! A number of states, which may have any number of digits.

use serde::{Deserialize, Serialize};

use crate::support::diagnostic::{counted, roughly};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count {
    pub(crate) digits: String,
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self {
            digits: count.to_string(),
        }
    }
}

impl Count {
    pub(crate) fn approximately(&self) -> f64 {
        self.digits
            .parse::<f64>()
            .map_or(f64::MAX, |count| count.min(f64::MAX))
    }

    /// A whole number where one fits, and otherwise the nearest fraction.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        self.digits
            .parse::<u64>()
            .map_or_else(|_| self.approximately().into(), Into::into)
    }

    /// Writes "1 state", "159,168 states" or "about 7.2 × 10²⁵ states".
    pub(crate) fn of(&self, noun: &str) -> String {
        self.digits.parse().map_or_else(
            |_| format!("about {} {noun}s", roughly(self.approximately())),
            |count| counted(count, noun),
        )
    }
}
