//! How a check asks for a game's states, without knowing where earlier explorations are kept.

use std::sync::Arc;

use super::{Liveness, StateSpace};
use crate::model::program::VertexId;
use crate::support::progress::Progress;

pub(crate) trait Explorer {
    /// Lists all states of the logic in `liveness`, and searches only the levels that no earlier
    /// exploration answers for. Gives `None` if there are more than `limit`, or if it is cancelled.
    fn explore(
        &self,
        liveness: &Arc<Liveness>,
        start: Option<VertexId>,
        limit: u64,
        progress: &Arc<dyn Progress>,
    ) -> Option<StateSpace>;

    /// The number of states that the game had when it was last explored to its end.
    fn earlier_state_count(&self) -> Option<u64>;
}
