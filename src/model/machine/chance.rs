//! Decides which link a chance step takes.
//!
//! A state holds a **seed**, which picks the link and then moves on. So a state, and with it an
//! address or a saved game, always leads to the same pages. The provers leave the seed out, and
//! take every link.

use serde::{Deserialize, Serialize};

use super::expand;
use crate::model::program::{Limit, Name, Number};
use crate::support::fingerprint::Shared;

/// Seeds go round the numbers below this prime, by Lehmer's method. Saved games and addresses hold
/// seeds, and `script/machine.js` has these numbers too.
pub(super) const SEED_MODULUS: u64 = 999_999_937;
const SEED_MULTIPLIER: u64 = 48_271;

/// How the chance steps of one click fall.
#[derive(Clone, Copy, Default)]
pub(crate) struct Luck<'a> {
    /// The outcomes of the first steps, each as the index of its link.
    pub(crate) script: &'a [usize],
    /// This decides each step that the script has no outcome for.
    pub(crate) otherwise: Chance,
    /// A route says nothing of the luck that changes only what is told. So while a route is being
    /// followed, all such luck takes its first outcome.
    pub(crate) follows_route: bool,
}

/// How one chance step fell. Saved games hold these fields by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Roll {
    /// An index, from 0.
    pub(crate) outcome: usize,
    /// How many outcomes there were to choose from.
    pub(crate) sides: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Chance {
    /// The state's seed picks the outcome.
    #[default]
    Seeded,
    First,
}

/// The variable that holds the seed. It is 0 until a seed has been drawn.
pub(crate) fn seed_number() -> Shared<Number> {
    Shared::new(Number {
        name: Name::of_scratch("luck", "seed".to_owned()),
        low: 0,
        high: SEED_MODULUS as i64 - 1,
        start: 0,
        labels: Box::default(),
        limit: Limit::Strict,
    })
}

/// Turns any number into a seed. Numbers that are close give seeds that are not.
pub(super) fn seed_from(number: u64) -> u64 {
    1 + expand::mix(number, 0) % (SEED_MODULUS - 1)
}

pub(super) fn next_seed(seed: u64) -> u64 {
    seed.max(1) * SEED_MULTIPLIER % SEED_MODULUS
}

/// The index of the outcome that a seed picks.
pub(super) fn outcome(seed: u64, outcome_count: usize) -> usize {
    expand::roll(seed, outcome_count as i64) as usize - 1
}
