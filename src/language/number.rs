//! A whole number that a game remembers.

use std::borrow::Borrow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Name;

/// It shares its namespace with properties, and so its name's type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Number {
    pub(crate) name: Name,
    pub(crate) low: i64,
    pub(crate) high: i64,
    pub(crate) start: i64,
    /// For an item's number: a line for each value. Pages are named by these, and not by their order.
    pub(super) labels: Option<Arc<str>>,
}

impl Number {
    /// How far from zero a range may reach.
    pub(super) const LIMIT: i64 = 1_000_000_000;

    /// Its name has parentheses, which no author's can.
    pub(super) fn of_item(item: &Name, aspect: &str, labels: &[impl Borrow<str>], start: usize) -> Self {
        let (name, high) = (Name::new(&format!("{item}({aspect})")), labels.len() as i64 - 1);
        Self { name, low: 0, high, start: start as i64, labels: Some(labels.join("\n").into()) }
    }

    pub(crate) fn label(&self, value: i64) -> Option<&str> {
        self.labels.as_ref()?.split('\n').nth(value as usize)
    }

    /// A value as an author reads it.
    pub(crate) fn spell(&self, value: i64) -> String {
        self.label(value).map_or_else(|| value.to_string(), str::to_owned)
    }

    pub(crate) fn value_spelt(&self, spelling: &str) -> Option<i64> {
        (self.labels.as_ref())
            .map_or(spelling.parse().ok(), |labels| {
                Some(labels.split('\n').position(|label| label == spelling)? as i64)
            })
            .filter(|value| (self.low..=self.high).contains(value))
    }

    /// For a digest of an expression, whose value no label can change.
    pub(super) fn without_labels<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.name, self.low, self.high, self.start).serialize(serializer)
    }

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
