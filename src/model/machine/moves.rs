//! The moves that a play is made of.

use serde::{Deserialize, Serialize};

use crate::model::program::{ModifierId, VertexId};

/// One move of a play. Moves sort by vertex and then by link, and are stored in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Move {
    pub(crate) vertex: VertexId,
    /// The link by which the player leaves the vertex's page.
    pub(crate) link: ModifierId,
}
