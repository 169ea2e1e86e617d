//! What lowering learns that can be judged only once all levels are known.

use std::collections::BTreeSet;

use super::{Counters, Once, counter};
use crate::front::syntax::Origin;
use crate::model::program::{Expr, VertexName};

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
}

impl Notes {
    /// Notes how far arrivals must be counted for `expr` to have its true value.
    pub(super) fn count_for(&mut self, expr: &Expr) {
        counter::count_for(expr, &mut self.counters);
    }
}
