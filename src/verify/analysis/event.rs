//! The things that can be true of a state, about which findings ask an engine.

use serde::{Deserialize, Serialize};

use crate::model::machine::{CompiledVertex, FaultKind, FaultSite, RuntimeFault};
use crate::model::program::{ModifierId, VertexId};

/// Something that is true or false in each state of a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Event {
    /// The player is at the vertex. This is true in every one of its states.
    Arrival,
    /// The modifier's condition holds.
    Applies(ModifierId),
    /// The modifier's link is on the page.
    Offered(ModifierId),
    /// The modifier's condition holds, but a later link has its place in the compass.
    Hidden(ModifierId),
    /// The page has no link.
    NoLink,
    /// An expression fails, on the page or in one of its links.
    Fault(FaultKind),
    /// The game can be won, but the modifier's link would strand the player.
    Trap(ModifierId),
    /// The player is passed from one transient vertex to another for ever, and never comes to a
    /// page. A question about this event must include no other event.
    Endless,
}

/// What a route is to lead to: a state of `vertex` in which `event` happens.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub(crate) vertex: VertexId,
    pub(crate) event: Event,
}

impl Goal {
    pub(crate) fn new(vertex: VertexId, event: Event) -> Self {
        Self { vertex, event }
    }
}

impl Event {
    /// Whether the event happens in one state. This is always false for a trap and for an endless
    /// loop: they depend on later states, so only an engine can find them.
    pub(super) fn happens(self, code: &CompiledVertex, row: &[u64]) -> bool {
        match self {
            Self::Arrival => true,
            Self::Applies(modifier) => code.applies(modifier, row),
            Self::Offered(link) => code.applies(link, row) && is_on_page(code, row, link),
            Self::Hidden(link) => code.applies(link, row) && !is_on_page(code, row, link),
            Self::NoLink => code.links(row).is_empty(),
            Self::Fault(kind) => fault_of_kind(code, row, kind).is_some(),
            Self::Trap(_) | Self::Endless => false,
        }
    }

    /// Finds the events of `pending` that happen in at least one of `rows`. It stops reading rows
    /// once it has seen them all.
    pub(super) fn find_in_rows<'r>(
        code: &CompiledVertex,
        rows: impl Iterator<Item = &'r [u64]>,
        mut pending: Vec<Self>,
    ) -> Vec<Self> {
        let mut seen = Vec::new();
        for row in rows {
            if pending.is_empty() {
                break;
            }
            seen.extend(pending.extract_if(.., |event| event.happens(code, row)));
        }
        seen
    }
}

fn is_on_page(code: &CompiledVertex, row: &[u64], modifier: ModifierId) -> bool {
    code.links(row).iter().any(|link| link.modifier == modifier)
}

/// The fault of this kind that occurs in a state, if one does.
pub(super) fn fault_of_kind(
    code: &CompiledVertex,
    row: &[u64],
    kind: FaultKind,
) -> Option<RuntimeFault> {
    let fault = if kind.site == FaultSite::Link {
        fault_in_link(code, row, kind.modifier)
    } else {
        code.fault_on_page(row)
    };
    fault.filter(|fault| fault.kind() == kind)
}

/// The fault that a player meets by following a link, if the state shows that link.
fn fault_in_link(code: &CompiledVertex, row: &[u64], modifier: ModifierId) -> Option<RuntimeFault> {
    let link = code.link(modifier)?;
    if !code.shows(link, row) {
        return None;
    }
    let mut next_row = code.layout().empty_row();
    code.step(link, row, &mut next_row).err()
}
