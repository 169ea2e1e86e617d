//! The things that can be so in a state, about which findings ask an engine.

use serde::{Deserialize, Serialize};

use crate::model::machine::{CompiledVertex, FaultKind, FaultSite, RuntimeFault};
use crate::model::program::ModifierId;

/// Something that is so, or not, in each state of a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Event {
    /// The player is at the vertex, as in every one of its states.
    Arrival,
    /// The modifier's condition holds.
    Applies(ModifierId),
    /// The modifier's link is on the page.
    Offered(ModifierId),
    /// The modifier's condition holds, but a later link has its place in the compass.
    Hidden(ModifierId),
    NoLink,
    Fault(FaultKind),
    /// The game can be won, but the modifier's link would strand the player.
    Trap(ModifierId),
    /// The player is passed on for ever, and never comes to a page. It is asked about with no other event.
    Endless,
}

impl Event {
    /// One state cannot show a trap or an endless loop, so only an engine can tell of those.
    pub(super) fn happens(self, code: &CompiledVertex, row: &[u64]) -> bool {
        let is_shown =
            |modifier: ModifierId| code.links(row).iter().any(|link| link.modifier == modifier);
        match self {
            Self::Arrival => true,
            Self::Applies(modifier) => code.applies(modifier, row),
            Self::Offered(modifier) => code.applies(modifier, row) && is_shown(modifier),
            Self::Hidden(modifier) => code.applies(modifier, row) && !is_shown(modifier),
            Self::NoLink => code.links(row).is_empty(),
            Self::Fault(kind) => fault_of_kind(code, row, kind).is_some(),
            Self::Trap(_) | Self::Endless => false,
        }
    }

    /// Finds those of `open` that happen in one of `rows`. It stops looking once all have.
    pub(super) fn witnessed<'r>(
        code: &CompiledVertex,
        mut rows: impl Iterator<Item = &'r [u64]>,
        mut open: Vec<Self>,
    ) -> Vec<Self> {
        let mut seen = Vec::new();
        while let Some(row) = rows.next().filter(|_| !open.is_empty()) {
            seen.extend(open.extract_if(.., |event| event.happens(code, row)));
        }
        seen
    }
}

pub(super) fn fault_of_kind(
    code: &CompiledVertex,
    row: &[u64],
    kind: FaultKind,
) -> Option<RuntimeFault> {
    let in_link = || {
        let link = code
            .link(kind.modifier)
            .filter(|&link| code.shows(link, row))?;
        code.step(link, row, &mut code.layout().empty_row()).err()
    };
    let fault = if kind.site == FaultSite::Link {
        in_link()
    } else {
        code.fault_on_page(row)
    };
    fault.filter(|fault| fault.kind() == kind)
}
