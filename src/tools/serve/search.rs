//! Looks ahead from the end of a walk, breadth first.

use super::walk::Walk;
use crate::model::machine::{Edge, NodeId, SearchTree, State};
use crate::model::program::ModifierId;
use crate::support::diagnostic::counted;

/// A search of this many states keeps nobody waiting.
pub(super) const SMALL_BUDGET: usize = 100_000;
/// A search of this many states takes some seconds.
pub(super) const LARGE_BUDGET: usize = 3_000_000;

pub(super) enum SearchFailure {
    /// Every state that lies ahead was tried.
    Unreachable,
    OverBudget,
}

/// Whether the game can still be won from the author's place.
pub(super) struct Outlook {
    pub(super) sentence: String,
    /// Whether a search with a larger budget could tell more.
    pub(super) can_look_further: bool,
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
    /// search gives up after `budget` states.
    pub(super) fn search(
        &self,
        budget: usize,
        is_goal: impl Fn(&State) -> bool,
    ) -> Result<Self, SearchFailure> {
        let mut walk = self.clone();
        for RouteClick { link, state } in self.shortest_route(budget, is_goal)? {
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

    fn shortest_route(
        &self,
        budget: usize,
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
                for state in machine.outcomes(next).into_iter().map(|it| it.state) {
                    if is_goal(&state) {
                        let mut route = clicks_to(&tree, from);
                        route.push(RouteClick { link, state });
                        return Ok(route);
                    }
                    tree.insert(self.build.pruned(&state), state, Edge { from, link });
                }
            }
            if tree.len() > budget {
                return Err(SearchFailure::OverBudget);
            }
            from = from.next();
        }
        Err(SearchFailure::Unreachable)
    }

    /// Looks for a win among the nearest `budget` states.
    pub(super) fn outlook(&self, budget: usize) -> Outlook {
        let criteria = &self.build.checker.inputs.criteria;
        let wins = criteria.endings_in(self.build.game()).wins;
        if wins.is_empty() {
            let advice =
                "To learn whether the game can be won from here, name a `win` under [endings].";
            return Outlook {
                sentence: advice.to_owned(),
                can_look_further: false,
            };
        }
        let outcome = self.search(budget, |state| wins.contains(&state.vertex));
        let sentence = match &outcome {
            Ok(won) => win_in_words(won.steps.len() - self.steps.len()),
            Err(SearchFailure::Unreachable) => "The game cannot be won from here.".to_owned(),
            Err(SearchFailure::OverBudget) => {
                let states = counted(budget as u64, "state");
                format!("No win is among the nearest {states}.")
            }
        };
        let is_over_budget = matches!(outcome, Err(SearchFailure::OverBudget));
        Outlook {
            sentence,
            can_look_further: is_over_budget && budget < LARGE_BUDGET,
        }
    }
}

fn win_in_words(clicks: usize) -> String {
    if clicks == 0 {
        return "The game is won.".to_owned();
    }
    let clicks = counted(clicks as u64, "click");
    format!("The game can be won from here, in {clicks}.")
}
