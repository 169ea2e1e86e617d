//! Where a link leads as the author wrote it, before calls and arrivals are resolved.

use crate::model::program::VertexName;

/// The target of a link. Linking the levels turns it into one plain vertex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Destination {
    pub(crate) vertex: VertexName,
    pub(crate) jump: Jump,
}

/// How the player gets to a destination.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Jump {
    /// The player arrives at the vertex, so the vertex's own actions happen.
    Go,
    /// The player comes to exactly that vertex, with no arrival.
    Resume,
    /// The player arrives as with `Go`. A `return` then leads to the destination that is given
    /// here or, if none is, back to the link's own vertex.
    Call(Option<Box<Destination>>),
    Return,
}

impl Destination {
    pub(crate) fn go(vertex: VertexName) -> Self {
        Self {
            vertex,
            jump: Jump::Go,
        }
    }

    pub(super) fn resume(vertex: VertexName) -> Self {
        Self {
            vertex,
            jump: Jump::Resume,
        }
    }

    pub(super) fn call(scene: VertexName, return_to: Option<Self>) -> Self {
        Self {
            vertex: scene,
            jump: Jump::Call(return_to.map(Box::new)),
        }
    }
}
