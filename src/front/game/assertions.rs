//! Finds a game's assertions and their markers.

use std::collections::BTreeMap;

use super::Game;
use crate::front::Assertion;
use crate::front::syntax::Origin;
use crate::model::program::{Expr, Name};

impl Game {
    /// Whether this game was lowered without some assertions that its files have.
    pub(crate) fn has_omitted_assertions(&self) -> bool {
        self.notes().any(|notes| notes.has_assertions)
    }

    /// Whether one of those assertions mentions a name.
    pub(crate) fn is_asserted(&self, name: &Name) -> bool {
        self.notes()
            .any(|notes| notes.asserted_names.contains(name))
    }

    /// The assertions that this game was lowered with, in the order written.
    pub(crate) fn assertions(&self) -> BTreeMap<Origin, &Assertion> {
        let all = self.notes().flat_map(|notes| &notes.assertions);
        all.map(|(&origin, assertion)| (origin, assertion))
            .collect()
    }

    /// The states that the game's last file seeks everywhere, if it is one such assertion.
    pub(crate) fn sought_by_last_file(&self) -> Option<&Expr> {
        let last_file = self.levels.last()?.file.number;
        let (origin, assertion) = self.assertions().pop_last()?;
        if origin.file != last_file {
            return None;
        }
        assertion.sought_everywhere.as_ref()
    }
}
