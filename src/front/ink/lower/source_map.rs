//! Relates each vertex of a story to the nodes of the story's own graph.

use crate::front::ink::graph::{FlowId, NodeId};

pub(crate) struct VertexSource {
    pub(crate) flow: FlowId,
    /// For each modifier, the nodes that a player passes on its link.
    pub(crate) links: Vec<Vec<NodeId>>,
    pub(crate) stop: Option<Stop>,
}

/// Why the story offers no choice on a page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Stop {
    Ended,
    /// The story has ended, and the game's own code may enter it again.
    Waiting,
    RanOut(NodeId),
    /// The node offers the first of the choices, none of which is left.
    NoChoice(NodeId),
    NoCaller(NodeId),
    /// The link to this page is an error, so no play comes here.
    Failed,
}

impl Stop {
    /// The node to blame, if this is a dead end.
    pub(crate) fn node(self) -> Option<NodeId> {
        match self {
            Self::Ended | Self::Waiting | Self::Failed => None,
            Self::RanOut(node) | Self::NoChoice(node) | Self::NoCaller(node) => Some(node),
        }
    }
}
