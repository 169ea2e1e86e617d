//! The logic of one level, before the levels are linked.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::front::levels::core::Jump;
use crate::model::program::LevelLogic;

/// A level's logic, with its targets as they are written.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct UnlinkedLogic {
    pub(in crate::front) logic: Arc<LevelLogic>,
    /// The targets that are more than a `go`. A key is the index of a vertex in the level, and then
    /// the index of the target in that vertex.
    pub(in crate::front) jumps: BTreeMap<[usize; 2], Jump>,
}

impl UnlinkedLogic {
    pub(super) fn jump(&self, vertex: usize, target: usize) -> &Jump {
        self.jumps.get(&[vertex, target]).unwrap_or(&Jump::Go)
    }
}
