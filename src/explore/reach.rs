//! Every state that a player can reach.

use std::sync::Arc;

use super::Exploration;
use crate::language::LevelId;

/// For each level of the game: its exploration, if any play enters it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Reach(pub(crate) Vec<Option<Arc<Exploration>>>);

impl Reach {
    pub(crate) fn levels(&self) -> impl Iterator<Item = (LevelId, &Arc<Exploration>)> {
        self.0.iter().enumerate().filter_map(|(at, level)| Some((LevelId(at), level.as_ref()?)))
    }

    pub(crate) fn state_count(&self) -> u64 {
        self.levels().map(|(_, level)| level.state_count()).sum()
    }

    /// The level with the most states.
    pub(crate) fn largest(&self) -> Option<(LevelId, &Arc<Exploration>)> {
        self.levels().min_by_key(|(_, level)| std::cmp::Reverse(level.state_count()))
    }
}
