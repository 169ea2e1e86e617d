//! What the preview knows of the builds so far. The loop that builds, the checker and the server
//! share one `Status`, through a channel on which a request can wait for a change.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::build::pipeline::{BuiltGame, SiteFormat};
use crate::support::diagnostic::Diagnostic;
use crate::support::progress::Progress;

pub(super) type SharedStatus = watch::Sender<Status>;

/// A number that grows with each build and each check. It starts from the clock, so that it also
/// tells apart the builds of two runs of the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Revision(pub(super) u64);

impl Revision {
    fn from_clock() -> Self {
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self(since_epoch.as_millis() as u64)
    }

    pub(super) fn advance(&mut self) {
        self.0 += 1;
    }
}

/// Why a game that is meant for pages is served from memory, in the player format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StandIn {
    StillBuilding,
    TooLarge,
}

#[derive(Clone, Default)]
pub(super) struct Status {
    pub(super) is_building: bool,
    pub(super) builds_begun: u64,
    pub(super) revision: Revision,
    /// The revision at which `game` was put on show.
    pub(super) last_good_build: Revision,
    /// The errors of the last build.
    pub(super) errors: Vec<Diagnostic>,
    /// The warnings of the last build.
    pub(super) warnings: Vec<Diagnostic>,
    /// The findings of the last good build, or `None` while that build is being checked.
    pub(super) findings: Option<Vec<Diagnostic>>,
    /// The site's folder.
    pub(super) site: Option<PathBuf>,
    pub(super) format: SiteFormat,
    pub(super) stand_in: Option<StandIn>,
    /// The last good build, which is the one on show.
    pub(super) game: Option<Arc<BuiltGame>>,
    /// The build that was on show before `game`. Open tabs may still be at its pages.
    pub(super) previous_game: Option<Arc<BuiltGame>>,
}

impl Status {
    /// The status of a preview whose first build is about to begin.
    pub(super) fn starting() -> Self {
        let revision = Revision::from_clock();
        Self {
            is_building: true,
            revision,
            last_good_build: revision,
            ..Self::default()
        }
    }

    pub(super) fn is_showing(&self, build: &Arc<BuiltGame>) -> bool {
        self.game
            .as_ref()
            .is_some_and(|current| Arc::ptr_eq(current, build))
    }

    /// Puts on show a good build, which has yet to be checked.
    pub(super) fn show(&mut self, game: Option<Arc<BuiltGame>>) {
        self.findings = None;
        self.last_good_build = self.revision;
        self.previous_game = std::mem::replace(&mut self.game, game);
    }
}

/// A `Progress` that cancels the work on `build` once a later build is on show.
pub(super) fn cancel_when_replaced(
    status: &SharedStatus,
    build: &Arc<BuiltGame>,
) -> Arc<dyn Progress> {
    Arc::new(CancelWhenReplaced {
        status: status.clone(),
        build: build.clone(),
    })
}

struct CancelWhenReplaced {
    status: SharedStatus,
    build: Arc<BuiltGame>,
}

impl Progress for CancelWhenReplaced {
    fn is_cancelled(&self) -> bool {
        !self.status.borrow().is_showing(&self.build)
    }
}
