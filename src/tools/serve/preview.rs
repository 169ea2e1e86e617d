//! What the preview knows of the builds so far.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use tokio::sync::watch;

use super::findings::{WhileCurrent, start_checker};
use crate::build::pipeline::{BuiltGame, Report, SiteFormat};
use crate::output::render::Position;
use crate::support::diagnostic::Diagnostic;
use crate::tools::watch::Watch;

/// If the first pages take longer than this, the player stands in for them.
const PATIENCE: Duration = Duration::from_secs(1);
/// The positions of this many pages are kept, for tabs and histories that outlive their build.
const PAGES_REMEMBERED: usize = 2000;

/// A revision tells builds and checks apart, even those of two runs of the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) struct Revision(pub(super) u64);

/// Why a game that is meant for pages is served from memory, in the player format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StandIn {
    StillBuilding,
    TooLarge,
}

/// A game that has been read but not explored, with its warnings.
type Draft = (BuiltGame, Vec<Diagnostic>);

#[derive(Clone, Default)]
pub(super) struct Status {
    pub(super) is_building: bool,
    pub(super) revision: Revision,
    pub(super) last_good_build: Revision,
    /// These two are the last build's.
    pub(super) errors: Vec<Diagnostic>,
    pub(super) warnings: Vec<Diagnostic>,
    /// The findings are those of the last good build, and are `None` while it is being checked.
    pub(super) findings: Option<Vec<Diagnostic>>,
    pub(super) site: Option<PathBuf>,
    pub(super) format: SiteFormat,
    pub(super) stand_in: Option<StandIn>,
    pub(super) game: Option<Arc<BuiltGame>>,
    previous_game: Option<Arc<BuiltGame>>,
    builds_begun: u64,
}

impl Status {
    pub(super) fn is_showing(&self, build: &Arc<BuiltGame>) -> bool {
        self.game
            .as_ref()
            .is_some_and(|current| Arc::ptr_eq(current, build))
    }

    fn show(&mut self, game: Option<Arc<BuiltGame>>) {
        (self.findings, self.last_good_build) = (None, self.revision);
        self.previous_game = std::mem::replace(&mut self.game, game);
    }
}

pub(crate) struct Preview {
    status: watch::Sender<Status>,
    checker: Sender<Arc<BuiltGame>>,
    watch: Watch,
    visited: Mutex<VecDeque<(String, Position)>>,
}

impl Preview {
    pub(crate) fn new(watch: Watch) -> Self {
        let now = Revision(
            SystemTime::UNIX_EPOCH
                .elapsed()
                .map_or(0, |time| time.as_millis() as u64),
        );
        let status = Status {
            is_building: true,
            revision: now,
            last_good_build: now,
            ..Status::default()
        };
        let status = watch::Sender::new(status);
        Self {
            checker: start_checker(status.clone()),
            status,
            watch,
            visited: Mutex::default(),
        }
    }

    pub(crate) fn begin_build(&self) {
        self.status.send_modify(|status| {
            (status.is_building, status.builds_begun) = (true, status.builds_begun + 1)
        });
    }

    pub(crate) fn end_build(&self, report: &Report, game: Option<BuiltGame>) {
        let game = game.map(Arc::new);
        self.status.send_modify(|status| {
            (status.errors, status.warnings) = report
                .diagnostics
                .iter()
                .cloned()
                .partition(Diagnostic::is_error);
            (status.is_building, status.revision.0) = (false, status.revision.0 + 1);
            if report.is_ok() || status.site.is_none() {
                (status.site, status.format) = (report.out.clone(), report.format);
            }
            if report.is_ok() {
                status.stand_in = None;
                status.show(game.clone());
            }
        });
        game.and_then(|game| self.checker.send(game).ok());
    }

    /// Whether there is no site to show until the next build has ended.
    pub(crate) fn lacks_pages(&self) -> bool {
        let status = self.status.borrow();
        status.game.is_none() || status.stand_in.is_some()
    }

    /// Shows a draft: at once if the game was too large before, and otherwise if the build proves slow.
    pub(crate) fn show_while_building(self: &Arc<Self>, draft: Draft) {
        let Status {
            stand_in,
            builds_begun,
            ..
        } = self.status();
        if let Some(reason) = stand_in {
            return self.show_draft(draft, reason, |_| true);
        }
        let preview = self.clone();
        std::thread::spawn(move || {
            std::thread::sleep(PATIENCE);
            preview.show_draft(draft, StandIn::StillBuilding, |now| {
                now.is_building && now.builds_begun == builds_begun
            });
        });
    }

    pub(crate) fn end_oversized_build(&self, draft: Draft) {
        let is_shown =
            |game: &Arc<BuiltGame>| Arc::ptr_eq(&game.checker.game, &draft.0.checker.game);
        let is_new = !self.status().game.as_ref().is_some_and(is_shown);
        self.show_draft(draft, StandIn::TooLarge, |_| is_new);
        self.status.send_modify(|status| {
            (status.is_building, status.stand_in, status.revision.0) =
                (false, Some(StandIn::TooLarge), status.revision.0 + 1);
        });
    }

    fn show_draft(
        &self,
        (game, warnings): Draft,
        reason: StandIn,
        is_due: impl Fn(&Status) -> bool,
    ) {
        let game = Arc::new(game);
        let is_shown = self.status.send_if_modified(|status| {
            let is_due = is_due(status);
            if is_due {
                (status.errors, status.warnings, status.revision.0) =
                    (Vec::new(), warnings, status.revision.0 + 1);
                (status.format, status.stand_in) = (SiteFormat::Player, Some(reason));
                status.show(Some(game.clone()));
            }
            is_due
        });
        is_shown.then(|| self.checker.send(game));
    }

    /// Builds again a site that something else has removed files from, and waits for that.
    pub(super) async fn restore_site(&self, earlier: &Status) -> Status {
        earlier.site.iter().for_each(|site| self.watch.report(site));
        self.status_when(|status| status.builds_begun > earlier.builds_begun && !status.is_building)
            .await
    }

    pub(super) fn while_current(&self, game: &Arc<BuiltGame>) -> WhileCurrent {
        WhileCurrent(self.status.clone(), game.clone())
    }

    pub(super) fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    pub(super) async fn status_when(&self, is_ready: impl FnMut(&Status) -> bool) -> Status {
        self.status
            .subscribe()
            .wait_for(is_ready)
            .await
            .expect("the sender is this preview's")
            .clone()
    }

    /// Finds the position of a page, in the current build or the one before. `path` starts from the site's root.
    pub(super) fn position(&self, path: &str) -> Option<Position> {
        let visited = || self.visited.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, position)) = visited().iter().find(|(known, _)| known == path) {
            return Some(position.clone());
        }
        let Status {
            game,
            previous_game,
            ..
        } = self.status();
        let mut games = game.iter().chain(&previous_game);
        let position = games.find_map(|game| {
            let name = game.checker.inputs.naming.shape.parse(path)?;
            game.page_set()?.identify(name)
        })?;
        let mut visited = visited();
        visited.truncate(PAGES_REMEMBERED - 1);
        visited.push_front((path.to_owned(), position.clone()));
        Some(position)
    }
}

/// Runs slow work off the server's one thread.
pub(super) async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> Option<T> + Send + 'static,
) -> Option<T> {
    tokio::task::spawn_blocking(work).await.ok()?
}
