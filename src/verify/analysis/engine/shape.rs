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
/// A handful is this many states, or more if most are transient, which a listing counts too.
const HANDFUL: u64 = 15_000;
const HANDFUL_IF_TRANSIENT: u64 = 100_000;
/// The rows of a handful of states have at most this many words in all.
const HANDFUL_WORDS: u64 = 1_000_000;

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
        if mixtures > 1.0 && remembers_much(&problem.liveness) {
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
fn bits_kept<'a>(liveness: &'a Liveness, layout: &'a StateLayout) -> impl Iterator<Item = u32> {
    let kept_at = liveness.kept_in(layout);
    liveness.logic.ids().map(move |vertex| {
        let bits: u32 = kept_at(vertex).iter().map(|word| word.count_ones()).sum();
        bits.min(layout.bit_count() as u32)
    })
}

fn remembers_much(liveness: &Liveness) -> bool {
    let layout = StateLayout::covering(liveness.logic.vertexes(), []);
    bits_kept(liveness, &layout).any(|bits| bits > MAX_LISTABLE_BITS)
}

/// The number of states if each vertex had every mixture of the bits that it keeps.
pub(super) fn most_states(liveness: &Liveness) -> f64 {
    let layout = StateLayout::covering(liveness.logic.vertexes(), []);
    let mixtures = bits_kept(liveness, &layout).map(|bits| f64::from(bits).exp2());
    mixtures.sum()
}

/// How many states of a long story can be listed in about the time that it takes to read the story.
/// Gives `None` if that is not even one for each vertex.
pub(super) fn handful_of_states(logic: &GameLogic) -> Option<u64> {
    let vertex_count = logic.vertexes().count() as u64;
    let transients = logic.vertexes().filter(|vertex| vertex.is_transient);
    let is_mostly_transient = 2 * transients.count() as u64 > vertex_count;
    let wanted = if is_mostly_transient {
        HANDFUL_IF_TRANSIENT
    } else {
        HANDFUL
    };
    let width = StateLayout::covering(logic.vertexes(), []).width() as u64;
    let states = wanted.min(HANDFUL_WORDS / width);
    if states < vertex_count {
        return None;
    }
    Some(states)
}
