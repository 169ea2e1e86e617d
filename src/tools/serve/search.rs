//! Looks ahead from the end of a walk, breadth first.

use std::sync::Arc;

use super::walk::Walk;
use crate::model::machine::{Edge, NodeId, SearchTree, State};
use crate::model::program::{ModifierId, VertexId};
use crate::support::diagnostic::counted;
use crate::support::progress::Progress;

/// A search of this many states keeps nobody waiting.
const BUDGET: usize = 100_000;
pub(super) enum SearchFailure {
    /// Every state that lies ahead was tried.
    Unreachable,
    OverBudget,
}

/// A link to follow, and the state that it is to lead to.
struct RouteClick {
    link: ModifierId,
    state: State,
}

fn clicks_to(tree: &SearchTree, mut node: NodeId) -> Vec<RouteClick> {
    let mut clicks = Vec::new();
    while let Some(Edge { from, link }) = tree.parent(node) {
        let state = tree[node].clone();
        clicks.push(RouteClick { link, state });
        node = from;
    }
    clicks.reverse();
    clicks
}

impl Walk<'_> {
    /// Returns this walk, continued by the fewest clicks to a state that `is_goal` accepts. The
    /// search gives up after a while.
    pub(super) fn search(&self, is_goal: impl Fn(&State) -> bool) -> Result<Self, SearchFailure> {
        let mut walk = self.clone();
        for RouteClick { link, state } in self.shortest_route(&[], is_goal)? {
            if !walk.try_click_toward(link, &state) {
                return Err(SearchFailure::Unreachable);
            }
        }
        Ok(walk)
    }

    /// Follows a link with the luck that leads to `wanted`.
    fn try_click_toward(&mut self, link: ModifierId, wanted: &State) -> bool {
        let machine = self.build.machine();
        let (Some(index), Some(next)) =
            (self.index_of_link(link), machine.follow(&self.state, link))
        else {
            return false;
        };
        let mut outcomes = machine.outcomes(next).into_iter();
        let outcome = outcomes.find(|outcome| outcome.state == *wanted);
        outcome.is_some_and(|outcome| self.try_click(index, &outcome.script))
    }

    fn index_of_link(&self, modifier: ModifierId) -> Option<usize> {
        self.page()?
            .links
            .iter()
            .position(|shown| shown.link.modifier == modifier)
    }

    /// A goal may be on the way to a page, if it is at one of `stops`.
    fn shortest_route(
        &self,
        stops: &[VertexId],
        is_goal: impl Fn(&State) -> bool,
    ) -> Result<Vec<RouteClick>, SearchFailure> {
        if is_goal(&self.state) {
            return Ok(Vec::new());
        }
        let machine = self.build.machine();
        // States that differ only in what pruning forgets play alike. So the tree is keyed by the
        // pruned state, and the first whole state that is found stands for the others.
        let mut tree = SearchTree::new(self.build.pruned(&self.state), self.state.clone());
        let mut from = NodeId::ROOT;
        while let Some(state) = tree.get(from) {
            for (link, next) in machine.successors(state) {
                let link = link.modifier;
                for state in machine
                    .outcomes_until(next, stops)
                    .into_iter()
                    .map(|it| it.state)
                {
                    if is_goal(&state) {
                        let mut route = clicks_to(&tree, from);
                        route.push(RouteClick { link, state });
                        return Ok(route);
                    }
                    tree.insert(self.build.pruned(&state), state, Edge { from, link });
                }
            }
            if tree.len() > BUDGET {
                return Err(SearchFailure::OverBudget);
            }
            from = from.next();
        }
        Err(SearchFailure::Unreachable)
    }

    /// Says whether the game can still be won. The prover is asked if no win is near.
    pub(super) fn outlook(&self, progress: &Arc<dyn Progress>) -> String {
        let build = self.build;
        let wins = build.wins();
        if wins.is_empty() {
            return "To learn whether the game can be won from here, name a `win` under [endings]."
                .to_owned();
        }
        if self.has_passed_win {
            return win_in_words(0);
        }
        let is_win = |state: &State| wins.binary_search(&state.vertex).is_ok();
        let can_win = match self.shortest_route(wins, is_win) {
            Ok(clicks) => return win_in_words(clicks.len()),
            Err(SearchFailure::Unreachable) if !build.game().program.logic.has_decisions() => {
                Some(false)
            }
            // The search tries only some outcomes of a draw, so it cannot rule a win out.
            Err(_) => build
                .checker
                .can_win_from(build.machine(), &self.state, progress),
        };
        let sentence = match can_win {
            Some(true) => "The game can be won from here.",
            Some(false) => "The game cannot be won from here.",
            None => "The proof could not tell whether the game can be won from here.",
        };
        sentence.to_owned()
    }
}

fn win_in_words(clicks: usize) -> String {
    if clicks == 0 {
        return "The game is won.".to_owned();
    }
    let clicks = counted(clicks as u64, "click");
    format!("The game can be won from here, in {clicks}.")
}
