//! The forms of a vertex, as far as they matter while a player arrives there.

use super::{Action, Clause, Die, Jump, Words};

pub(super) enum Statement {
    Text(Vec<Words>),
    /// An action that stands in the vertex by itself, in no link.
    Action(Action),
    Throw(Die),
    Conditional(Vec<Clause<Vec<Statement>>>),
}

impl Statement {
    /// Whether a player who comes to these statements never sees the vertex's page.
    pub(super) fn always_leave(statements: &[Self]) -> bool {
        statements.iter().any(|statement| match statement {
            Self::Text(_) | Self::Throw(_) => false,
            Self::Action(action) => action.is_exit(),
            Self::Conditional(clauses) => clauses
                .iter()
                .all(|clause| Self::always_leave(&clause.body)),
        })
    }

    pub(super) fn any_action(statements: &[Self]) -> bool {
        statements.iter().any(|statement| match statement {
            Self::Text(_) => false,
            Self::Action(_) | Self::Throw(_) => true,
            Self::Conditional(clauses) => {
                clauses.iter().any(|clause| Self::any_action(&clause.body))
            }
        })
    }
}

impl Action {
    /// Whether the action calls a scene that comes back to the same vertex.
    pub(super) fn is_detour(&self) -> bool {
        let target = self.target.as_ref();
        target.is_some_and(|target| target.jump == Jump::Call(None))
    }

    /// Whether the action leaves its vertex, and does not come back as a detour does.
    pub(super) fn is_exit(&self) -> bool {
        self.target.is_some() && !self.is_detour()
    }
}
