//! The calls that cannot be resolved by copying their scene.

use crate::model::program::VertexName;

/// A call that cannot be followed, and counts as a `go`.
pub(in crate::front) struct CallFault {
    pub(in crate::front) vertex: VertexName,
    /// The call's index among the vertex's targets.
    pub(in crate::front) target: usize,
    pub(in crate::front) kind: CallFaultKind,
}

pub(in crate::front) enum CallFaultKind {
    /// These scenes call each other. If there is just one, it calls itself.
    Recursion(Vec<VertexName>),
    TooManyCopies,
}
