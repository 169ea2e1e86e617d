//! Looks ahead from the author's place, breadth first.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::trail::Walk;
use crate::model::machine::{Narration, State};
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
        let (build, machine) = (self.build, self.build.machine());
        // Each pruned state has the first whole one that was found for it, and the way there.
        let mut found =
            IndexMap::<State, (State, Option<(usize, ModifierId)>), FxBuildHasher>::default();
        found.insert(build.pruned(&self.state), (self.state.clone(), None));
        let (mut at, mut last) = (0, is_wanted(&self.state).then_some(None));
        while last.is_none() {
            let state = found.get_index(at).ok_or(Miss::Impossible)?.1.0.clone();
            for (link, next) in machine.successors(&state) {
                let Ok(next) = machine.settle(next, &mut Narration::default()) else {
                    continue;
                };
                last = last.or(is_wanted(&next).then_some(Some((at, link.modifier))));
                found
                    .entry(build.pruned(&next))
                    .or_insert((next, Some((at, link.modifier))));
            }
            if found.len() > limit && last.is_none() {
                return Err(Miss::TooFar);
            }
            at += 1;
        }
        let backward = std::iter::successors(last.flatten(), |&(from, _)| found[from].1);
        let mut walk = self.clone();
        for (_, link) in Vec::from_iter(backward).into_iter().rev() {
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
