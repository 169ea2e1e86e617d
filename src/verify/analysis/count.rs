//! A number of states, which may be too large for any integer type.

use serde::{Deserialize, Serialize};

use crate::support::diagnostic::{counted, roughly};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count {
    /// The number in decimal, without separators.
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
    /// The nearest finite float.
    pub(crate) fn to_f64(&self) -> f64 {
        match self.digits.parse::<f64>() {
            Ok(count) => count.min(f64::MAX),
            Err(_) => f64::MAX,
        }
    }

    /// An integer if the count fits in 64 bits, and otherwise the nearest float.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        match self.digits.parse::<u64>() {
            Ok(count) => count.into(),
            Err(_) => self.to_f64().into(),
        }
    }

    /// Writes "1 state", "159,168 states" or "about 7.2 × 10²⁵ states".
    pub(crate) fn with_noun(&self, noun: &str) -> String {
        match self.digits.parse::<u64>() {
            Ok(count) => counted(count, noun),
            Err(_) => format!("about {} {noun}s", roughly(self.to_f64())),
        }
    }
}
