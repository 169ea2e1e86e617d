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
    pub(crate) onces: Vec<Once>,
    /// These conditions, and texts under them, stand in a message or in a link's words, where no modifier tells whether they ever hold.
    pub(crate) unmarked_conditions: BTreeSet<Origin>,
}

impl Notes {
    pub(super) fn count_for(&mut self, expr: &Expr) {
        counter::count_for(expr, &mut self.counters);
    }
}
