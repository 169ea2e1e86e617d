//! What a build tells its caller.

use std::path::PathBuf;

use super::SiteFormat;
use crate::support::diagnostic::{Code, Diagnostic};
use crate::support::digest::Digest;

/// What a build did. After a dry run, what it would have done.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The site's folder, once it is known.
    pub out: Option<PathBuf>,
    /// The site's format. The player has no pages, and nothing is explored for it.
    pub format: SiteFormat,
    /// Level files in the game.
    pub levels: u64,
    /// Levels that were searched, because no memo or cache had their states.
    pub levels_explored: u64,
    /// States that a player can reach.
    pub states: u64,
    /// Pages of states and of messages.
    pub pages: u64,
    /// Pages that were rendered, because they might have changed.
    pub rendered: u64,
    /// Pages that were written, because they had changed.
    pub written: u64,
    /// Pages that were removed.
    pub removed: u64,
    /// Other files that were written: `index.html`, the theme, assets, and the player's script and
    /// data.
    pub files_written: u64,
    /// Other files that were removed.
    pub files_removed: u64,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// A sentence for each level on why it was explored or rendered, if that was asked for.
    pub explanation: Vec<String>,
    /// Stands for the logic of a game that was built as pages.
    pub(crate) logic: Option<Digest>,
}

impl Report {
    /// Whether the build had no error.
    pub fn is_ok(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub(crate) fn was_cancelled(&self) -> bool {
        self.diagnostics
            .iter()
            .any(|diagnostic| diagnostic.code == Code::Cancelled)
    }

    pub(crate) fn failure(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics,
            ..Self::default()
        }
    }
}
