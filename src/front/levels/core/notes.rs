//! What lowering learns that can be judged only once all levels are known.

use std::collections::{BTreeMap, BTreeSet};

use super::{Assertion, Counters, Once, counter};
use crate::front::names::NameKind;
use crate::front::syntax::Origin;
use crate::model::program::{Expr, Name, Number, OpenVariable, VertexName};
use crate::support::fingerprint::Shared;

#[derive(Default)]
pub(crate) struct Notes {
    /// How far the expressions here need arrivals to be counted.
    pub(crate) counters: Counters,
    /// The names in `visits`, which must be those of vertexes.
    pub(crate) visited: BTreeSet<(Origin, VertexName)>,
    /// The `once` links that remember by a property of the author's.
    pub(crate) onces: Vec<Once>,
    /// The conditions in messages and in the words of links, and the texts under them. They have
    /// no modifier, so nothing tells whether they ever hold.
    pub(crate) unmarked_conditions: BTreeSet<Origin>,
    /// The numbers that hold what each die has shown.
    pub(crate) dice: BTreeSet<Shared<Number>>,
    /// The variables for typed text that are asked for or shown.
    pub(crate) typed: BTreeMap<Name, Shared<OpenVariable>>,
    /// Whether this lowering has left out any assertion.
    pub(crate) has_assertions: bool,
    /// Every name that stands in those assertions, or in the conditions round them.
    pub(crate) asserted_names: BTreeSet<Name>,
    /// The assertions that this lowering has kept.
    pub(crate) assertions: BTreeMap<Origin, Assertion>,
    pub(crate) references: Vec<Reference>,
    /// The vertexes whose names are the seed of some generated text.
    pub(crate) seeding_vertexes: BTreeSet<VertexName>,
}

/// A symbol that lowering has taken for the name of something.
pub(crate) struct Reference {
    pub(crate) origin: Origin,
    /// `Number` stands for an enum and a `define` too, since they share one table of names.
    pub(crate) kind: NameKind,
    pub(crate) adds_property: bool,
}

impl Notes {
    /// Notes how far arrivals must be counted for `expr` to have its true value.
    pub(super) fn count_for(&mut self, expr: &Expr) {
        counter::count_for(expr, &mut self.counters);
    }
}
