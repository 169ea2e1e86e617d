//! What the passes of this module work on.

use std::collections::BTreeSet;

use crate::front::ink::flatten::Flat;
use crate::front::ink::graph::{Term, VariableId, Variables};
use crate::front::syntax::Origin;

/// A flattened story, with all else that looks at its variables.
pub(crate) struct Subject {
    pub(crate) flat: Flat,
    pub(crate) variables: Variables,
    /// The states that each assertion about every page seeks.
    pub(crate) sought_everywhere: Vec<Term>,
    /// The origins of the nodes that mark the other assertions.
    pub(crate) markers: BTreeSet<Origin>,
    /// These stay in the state even if they make no difference.
    pub(crate) kept: Vec<VariableId>,
}
