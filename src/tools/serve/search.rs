//! Looks ahead from the author's place, breadth first.

use super::trail::Walk;
use crate::model::machine::{Edge, Narration, NodeId, SearchTree, State};
use crate::model::program::ModifierId;
use crate::support::diagnostic::counted;

/// A search of this many states keeps nobody waiting.
pub(super) const NEAR: usize = 100_000;
/// A search of this many takes some seconds.
pub(super) const FAR: usize = 3_000_000;

pub(super) enum Miss {
    /// Every state that lies ahead was tried.
    Impossible,
    TooFar,
}

impl Walk<'_> {
    /// Goes on by the fewest clicks to a state that is wanted. At most `limit` states are tried.
    pub(super) fn search(
        &self,
        limit: usize,
        is_wanted: impl Fn(&State) -> bool,
    ) -> Result<Self, Miss> {
        let mut walk = self.clone();
        for link in self.links_to_wanted(limit, is_wanted)? {
            let position = walk.page().and_then(|page| {
                page.links
                    .iter()
                    .position(|shown| shown.link.modifier == link)
            });
            position
                .and_then(|position| walk.click(position))
                .ok_or(Miss::Impossible)?;
        }
        Ok(walk)
    }

    fn links_to_wanted(
        &self,
        limit: usize,
        is_wanted: impl Fn(&State) -> bool,
    ) -> Result<Vec<ModifierId>, Miss> {
        if is_wanted(&self.state) {
            return Ok(Vec::new());
        }
        let machine = self.build.machine();
        // States that differ only in what pruning forgets play alike, so the first of them stands for all.
        let mut tree = SearchTree::new(self.build.pruned(&self.state), self.state.clone());
        let mut from = NodeId::ROOT;
        while let Some(state) = tree.get(from) {
            for (link, next) in machine.successors(state) {
                let Ok(next) = machine.settle(next, &mut Narration::default()) else {
                    continue;
                };
                let link = link.modifier;
                if is_wanted(&next) {
                    return Ok([tree.route_to(from), vec![link]].concat());
                }
                tree.insert(self.build.pruned(&next), next, Edge { from, link });
            }
            if tree.len() > limit {
                return Err(Miss::TooFar);
            }
            from = from.next();
        }
        Err(Miss::Impossible)
    }

    /// Whether the game can still be won from here, as a sentence, and whether a longer search could tell more.
    pub(super) fn outlook(&self, limit: usize) -> (String, bool) {
        let wins = self
            .build
            .checker
            .inputs
            .criteria
            .endings_in(self.build.game())
            .wins;
        if wins.is_empty() {
            return (
                "To learn whether the game can be won from here, name a `win` under [endings]."
                    .to_owned(),
                false,
            );
        }
        let search = self.search(limit, |state| wins.contains(&state.vertex));
        let words = match &search {
            Ok(walk) => match walk.steps.len() - self.steps.len() {
                0 => "The game is won.".to_owned(),
                clicks => format!(
                    "The game can be won from here, in {}.",
                    counted(clicks as u64, "click")
                ),
            },
            Err(Miss::Impossible) => "The game cannot be won from here.".to_owned(),
            Err(Miss::TooFar) => format!(
                "No win is among the nearest {}.",
                counted(limit as u64, "state")
            ),
        };
        (words, matches!(search, Err(Miss::TooFar)) && limit < FAR)
    }
}
