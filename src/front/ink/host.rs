//! What the code of a game does to a story that runs inside it, as `[host]` describes that.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::model::program::Value;
use crate::support::diagnostic::{Source, Span};
use crate::support::fingerprint::fingerprint;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Host {
    /// The settings, if they have a `[host]`.
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) enters: Vec<HostName>,
    /// Whether the game also enters every knot that nothing in the story leads to.
    pub(crate) enters_unused: bool,
    pub(crate) sets: Vec<Supply>,
    pub(crate) returns: Vec<Supply>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HostName {
    pub(crate) text: String,
    pub(crate) span: Span,
}

/// The values that the game may give a variable, or return from a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Supply {
    pub(crate) name: HostName,
    pub(crate) values: Supplied,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Supplied {
    Range(RangeInclusive<i64>),
    OneOf(Vec<Value>),
}

fingerprint!(Host { enters, enters_unused, sets, returns } ignoring source);
fingerprint!(HostName { text } ignoring span);
fingerprint!(Supply { name, values });
fingerprint!(Supplied => |supplied| match supplied {
    Supplied::Range(range) => (Some([*range.start(), *range.end()]), &[][..]),
    Supplied::OneOf(values) => (None, &values[..]),
});
