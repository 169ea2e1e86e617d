//! The rules that an author states for a check to prove.
//!
//! An assertion must change no page, so the game that is published is lowered without any. A check
//! lowers the game once more with its assertions, and searches that version for them.

use crate::model::program::Expr;

/// What lowering makes of assertions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum AssertionMode {
    #[default]
    Omit,
    /// An assertion that has a place gets a **marker** there: a modifier that shows nothing, and
    /// applies in the states that a check looks for. A marker has its assertion's origin.
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AssertionKind {
    /// The condition holds for every player.
    Always,
    /// The condition holds for some player.
    Possible,
}

impl AssertionKind {
    pub(crate) const ALL: [(&str, Self); 2] = [
        ("assert", Self::Always),
        ("assert-possible", Self::Possible),
    ];

    /// The states that settle an assertion of this kind, if a play comes to any of them.
    pub(crate) fn sought(self, condition: Expr) -> Expr {
        match self {
            Self::Always => !condition,
            Self::Possible => condition,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Assertion {
    pub(crate) kind: AssertionKind,
    /// The author's own words for the rule.
    pub(crate) reason: Option<String>,
    /// An assertion about every page has no markers. This has the states that they would seek.
    pub(crate) sought_everywhere: Option<Expr>,
}
