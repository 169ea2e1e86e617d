//! A [`Case`], which is one way in which a command can turn out.

use crate::front::levels::core::Action;
use crate::front::syntax::Origin;
use crate::model::program::Expr;

/// A command gets no more cases than this. Lowering refuses a command that reaches the limit.
pub(super) const MAX_CASES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Done,
    /// The player tried, and that took a turn.
    Failed,
    /// The player did not try.
    Refused,
}

pub(crate) struct Case {
    /// Exactly one case of a command holds, given that the player can name the command's nouns.
    pub(crate) when: Expr,
    /// What else must hold for a page to offer this case as a link.
    pub(crate) offered: Expr,
    pub(crate) verdict: Verdict,
    /// The action includes the actors' steps, if it takes a turn.
    pub(crate) action: Action,
    /// The author's reaction that the case comes from, if any.
    pub(super) reaction_origin: Option<Origin>,
}

/// An outcome that becomes a [`Case`] once the outcomes before it are ruled out of its condition.
pub(super) struct Branch {
    pub(super) when: Expr,
    pub(super) action: Action,
    /// The author's reaction that the branch comes from, if any.
    pub(super) reaction_origin: Option<Origin>,
}

impl Branch {
    /// A branch that comes from no reaction.
    pub(super) fn new(when: Expr, action: Action) -> Self {
        Self {
            when,
            action,
            reaction_origin: None,
        }
    }
}
