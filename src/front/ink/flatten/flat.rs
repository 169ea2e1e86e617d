//! A story once it has been flattened.

use crate::front::ink::graph::{Code, NodeId};

/// A graph with no jump, no `Unset` and no `CountChoices`.
#[derive(Default)]
pub(crate) struct Flat {
    pub(crate) code: Code,
    /// The start of each knot and stitch, with no tunnel open. The first is that of the story.
    pub(crate) entries: Vec<NodeId>,
    pub(crate) host: Option<NodeId>,
}
