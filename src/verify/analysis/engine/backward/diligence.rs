//! How hard the backward engine tries to decide a question.

use crate::verify::analysis::engine::Need;

/// A question's first round may take this much effort, and so much more for each link of the game.
const BASE_EFFORT: u64 = 100_000;
const EFFORT_PER_LINK: u64 = 300;
/// Each round allows this many times the effort of the one before.
const EFFORT_GROWTH: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Persistence {
    /// Only plays are tried, so nothing is ruled out that takes a search.
    PlaysOnly,
    /// Searches get little effort, and stop altogether after a few have failed.
    Quick,
    /// Searches go on until the limits are reached.
    Thorough,
}

#[derive(Clone, Copy)]
pub(crate) struct Diligence {
    /// This is for coverage and traps, on which findings rest.
    pub(super) findings: Persistence,
    /// This is for routes and values. In a check they only add hints to the findings.
    pub(super) requests: Persistence,
}

impl Diligence {
    pub(crate) const PLAYS_ONLY: Self = Self {
        findings: Persistence::PlaysOnly,
        requests: Persistence::PlaysOnly,
    };

    pub(crate) fn for_need(need: Need) -> Self {
        let (findings, requests) = match need {
            Need::Findings => (Persistence::Thorough, Persistence::Quick),
            Need::Answers => (Persistence::Thorough, Persistence::Thorough),
            Need::Route(_) => (Persistence::Quick, Persistence::Thorough),
            Need::Counts(_) | Need::Size(_) => (Persistence::Quick, Persistence::Quick),
        };
        Self { findings, requests }
    }
}

impl Persistence {
    /// The effort that each round allows to one question. Easy questions so go first, and what they
    /// rule out makes the hard ones easier.
    pub(super) fn efforts(self, link_count: usize) -> Vec<u64> {
        let first = BASE_EFFORT + EFFORT_PER_LINK * link_count as u64;
        match self {
            Self::PlaysOnly => Vec::new(),
            Self::Quick => vec![first, first * EFFORT_GROWTH],
            Self::Thorough => vec![first, first * EFFORT_GROWTH, u64::MAX],
        }
    }

    /// A round ends once this many searches have failed.
    pub(super) fn max_failures(self) -> usize {
        match self {
            Self::Thorough => usize::MAX,
            _ => 2,
        }
    }
}
