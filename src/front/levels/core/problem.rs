//! The errors and warnings of lowering, before they are given a line in a file.

use crate::front::syntax::Origin;
use crate::model::program::Name;
use crate::support::diagnostic::{Code, Diagnostic};

/// A diagnostic whose line is not known yet, because lowering does not see the text of other files.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) diagnostic: Diagnostic,
    pub(crate) origin: Origin,
    /// If the problem is that something is written twice, this is where it is written first.
    pub(crate) first: Option<Origin>,
}

impl AsMut<Diagnostic> for Problem {
    fn as_mut(&mut self) -> &mut Diagnostic {
        &mut self.diagnostic
    }
}

pub(crate) fn declared_twice(name: &Name, origin: Origin, first: Origin) -> Problem {
    Problem {
        diagnostic: Diagnostic::error(Code::DuplicateName, format!("`{name}` is declared twice")),
        origin,
        first: Some(first),
    }
}
