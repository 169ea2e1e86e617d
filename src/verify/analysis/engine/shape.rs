//! Tells from a game's logic alone which kind of search is likely to suit it.

use std::collections::BTreeSet;

use super::Problem;
use crate::model::machine::StateLayout;
use crate::model::program::{Condition, Effect, Expr, GameLogic, ModifierLogic, VertexLogic};
use crate::verify::explore::Liveness;

/// Numbers that move together give sets of states no pattern, once they have more mixtures of
/// values than this.
const MAX_REGULAR_MIXTURES: f64 = 1000.0;
/// A game that remembers more bits than this at some vertex is seldom small enough to list.
const MAX_LISTABLE_BITS: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Flags, and perhaps a small number or two. Its sets of states mostly have a pattern.
    Puzzle,
    /// Rooms and items. Its sets have a pattern, but most questions depend on most variables.
    World,
    /// A world with stats, or a game whose links are generated. Only listing its states suits it.
    Irregular,
    /// Stats that move with the player's choices. Each question depends on few variables.
    Story,
    /// A story that remembers a great deal at once.
    LongStory,
}

impl Shape {
    pub(super) fn of(problem: &Problem) -> Self {
        let logic = &problem.liveness.logic;
        let mixtures = mixtures_of_stats(logic);
        let has_many_stats = mixtures > MAX_REGULAR_MIXTURES;
        if has_generated_links(logic) {
            return Self::Irregular;
        }
        if problem.game.has_items() && has_many_stats {
            return Self::Irregular;
        }
        if problem.game.has_items() {
            return Self::World;
        }
        if mixtures > 1.0 && bits_kept(&problem.liveness).any(|bits| bits > MAX_LISTABLE_BITS) {
            return Self::LongStory;
        }
        if has_many_stats {
            return Self::Story;
        }
        Self::Puzzle
    }
}

/// How many mixtures of values the numbers have that links compute, and do not merely set.
fn mixtures_of_stats(logic: &GameLogic) -> f64 {
    let stats: BTreeSet<_> = VertexLogic::distinct_modifiers(logic.vertexes())
        .flat_map(ModifierLogic::effects)
        .filter(|effect| effect.expr().is_some_and(Expr::computes))
        .filter_map(Effect::written)
        .collect();
    stats.iter().map(|stat| stat.value_count() as f64).product()
}

fn has_generated_links(logic: &GameLogic) -> bool {
    VertexLogic::distinct_modifiers(logic.vertexes())
        .flat_map(|modifier| &modifier.guard)
        .filter_map(Condition::test)
        .flat_map(Expr::subexpressions)
        .any(|test| matches!(test, Expr::HasLink(..)))
}

/// For each vertex, how many bits a state keeps there.
fn bits_kept(liveness: &Liveness) -> impl Iterator<Item = u32> {
    let layout = StateLayout::covering(liveness.logic.vertexes(), []);
    let kept_at = liveness.kept_in(&layout);
    let count = |vertex| {
        let bits: u32 = kept_at(vertex).iter().map(|word| word.count_ones()).sum();
        bits.min(layout.bit_count() as u32)
    };
    let counts: Vec<u32> = liveness.logic.ids().map(count).collect();
    counts.into_iter()
}

/// The number of states if each vertex had every mixture of the bits that it keeps.
pub(super) fn most_states(liveness: &Liveness) -> f64 {
    bits_kept(liveness).map(|bits| f64::from(bits).exp2()).sum()
}
