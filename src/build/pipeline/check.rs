//! One whole check: first of the game, and then of its assertions.

use std::path::Path;
use std::sync::Arc;

use super::inquiry::{Inquiry, Topic};
use super::{Checked, Checker};
use crate::support::diagnostic::Diagnostic;
use crate::support::progress::{Deadline, Progress};
use crate::verify::analysis::{Depth, EngineKind};

/// If a game has assertions, the search for its other findings gets this share of the time.
const SHARE_FOR_FINDINGS: f64 = 0.7;

/// The cache or a search may answer either part.
pub(crate) struct Check<'c> {
    checker: &'c Checker,
    engine: EngineKind,
    of_game: Inquiry<'c>,
    assertions: Option<Checker>,
}

impl Checker {
    pub(crate) fn prepare(&self, engine: EngineKind, depth: Depth) -> Check<'_> {
        Check {
            checker: self,
            engine,
            of_game: Inquiry::new(self, engine, Topic::Game(depth)),
            assertions: match depth {
                Depth::Errors => None,
                Depth::Findings => self.of_assertions(),
            },
        }
    }

    /// The findings about the assertions alone, for a game that is known to have no error.
    pub(crate) fn check_assertions(&self, progress: &Arc<dyn Progress>) -> Vec<Diagnostic> {
        let Some(checker) = self.of_assertions() else {
            return Vec::new();
        };
        let inquiry = Inquiry::new(&checker, EngineKind::Auto, Topic::Assertions);
        inquiry.run(None, &self.deadline(progress)).diagnostics
    }
}

impl Check<'_> {
    /// Answers the first part without a search, if the cache in `home` can.
    pub(crate) fn recall_game(&self, home: &Path) -> Option<Checked> {
        self.of_game.recall(home)
    }

    /// Searches for the answers to the first part, and leaves them in `home`.
    pub(crate) fn search_game(&self, home: Option<&Path>, deadline: &Arc<Deadline>) -> Checked {
        let share = if self.assertions.is_some() {
            SHARE_FOR_FINDINGS
        } else {
            1.0
        };
        deadline.with_share(share, || self.of_game.run(home, deadline))
    }

    /// Adds the second part to the result of the first, unless that has found an error in the game.
    pub(crate) fn finish(
        &self,
        mut checked: Checked,
        home: Option<&Path>,
        deadline: &Arc<Deadline>,
    ) -> Checked {
        let (Some(checker), Some(verdict)) = (&self.assertions, &mut checked.verdict) else {
            return checked;
        };
        let inquiry = Inquiry::new(checker, self.engine, Topic::Assertions);
        let recalled = home.and_then(|home| inquiry.recall(home));
        let more = recalled.unwrap_or_else(|| inquiry.run(home, deadline));

        verdict.add(more.verdict.unwrap_or_default());
        checked.is_proved &= more.is_proved;
        checked.has_searched |= more.has_searched;
        checked.diagnostics.extend(more.diagnostics);
        self.checker.inputs.sort(&mut checked.diagnostics);
        checked
    }

    /// Runs both parts with no cache.
    pub(crate) fn run(&self, progress: &Arc<dyn Progress>) -> Checked {
        let deadline = self.checker.deadline(progress);
        self.finish(self.search_game(None, &deadline), None, &deadline)
    }
}
