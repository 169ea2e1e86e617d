//! The meeting point of the builds and the server. The loop that builds tells the `Preview` of each
//! build, and the server's routes ask it what is on show.

use std::collections::VecDeque;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::checker::start_checker;
use super::status::{SharedStatus, StandIn, Status, cancel_when_replaced};
use crate::build::pipeline::{BuiltGame, Report, SiteFormat};
use crate::build::project::Draft;
use crate::output::render::Position;
use crate::support::diagnostic::Diagnostic;
use crate::support::progress::Progress;
use crate::tools::watch::Watch;

/// If the first pages take longer than this to build, the player format stands in for them.
const STAND_IN_DELAY: Duration = Duration::from_secs(1);
/// The positions of this many pages are kept, for tabs and histories that outlive their build.
const MAX_VISITED_PAGES: usize = 2000;

struct VisitedPage {
    path: String,
    position: Position,
}

pub(crate) struct Preview {
    status: SharedStatus,
    check_queue: Sender<Arc<BuiltGame>>,
    watch: Watch,
    /// The page that was identified last is at the front.
    visited: Mutex<VecDeque<VisitedPage>>,
}

impl Preview {
    pub(crate) fn new(watch: Watch) -> Self {
        let status = SharedStatus::new(Status::starting());
        Self {
            check_queue: start_checker(status.clone()),
            status,
            watch,
            visited: Mutex::default(),
        }
    }

    pub(crate) fn begin_build(&self) {
        self.status.send_modify(|status| {
            status.is_building = true;
            status.builds_begun += 1;
        });
    }

    /// Shows the outcome of a build. After a build with errors, the last good build stays on show.
    pub(crate) fn end_build(&self, report: &Report, game: Option<BuiltGame>) {
        let game = game.map(Arc::new);
        let diagnostics = report.diagnostics.iter().cloned();
        let (errors, warnings) = diagnostics.partition(Diagnostic::is_error);
        self.status.send_modify(|status| {
            status.errors = errors;
            status.warnings = warnings;
            status.is_building = false;
            status.revision.advance();
            if report.is_ok() || status.site.is_none() {
                status.site = report.out.clone();
                status.format = report.format;
            }
            if report.is_ok() {
                status.stand_in = None;
                status.show(game.clone());
            }
        });
        if let Some(game) = game {
            self.check_queue.send(game).ok();
        }
    }

    /// Whether there is no site to show until the next build has ended.
    pub(crate) fn lacks_pages(&self) -> bool {
        let status = self.status.borrow();
        status.game.is_none() || status.stand_in.is_some()
    }

    /// Shows a draft in the player format. That happens at once if a draft is on show already, as
    /// for a game that is too large, and otherwise only if the build proves slow.
    pub(crate) fn show_while_building(self: &Arc<Self>, draft: Draft) {
        let status = self.status();
        if let Some(reason) = status.stand_in {
            self.show_draft_if(draft, reason, |_| true);
            return;
        }
        let this_build = status.builds_begun;
        let preview = self.clone();
        std::thread::spawn(move || {
            std::thread::sleep(STAND_IN_DELAY);
            preview.show_draft_if(draft, StandIn::StillBuilding, |status| {
                status.is_building && status.builds_begun == this_build
            });
        });
    }

    /// Ends a build that failed only because the game has too many pages, and shows its draft.
    pub(crate) fn end_oversized_build(&self, draft: Draft) {
        let status = self.status();
        // A new `max-pages` leaves the game as it was, so its pages may be on show in place of a draft.
        let is_same_game = status
            .game
            .is_some_and(|shown| Arc::ptr_eq(&shown.checker.game, &draft.game.checker.game));
        let is_on_show = is_same_game && status.stand_in.is_some();
        if !is_on_show {
            self.show_draft_if(draft, StandIn::TooLarge, |_| true);
        }
        self.status.send_modify(|status| {
            status.is_building = false;
            status.stand_in = Some(StandIn::TooLarge);
            status.revision.advance();
        });
    }

    /// `is_wanted` is asked while the status is locked, so no build can end in between.
    fn show_draft_if(&self, draft: Draft, reason: StandIn, is_wanted: impl Fn(&Status) -> bool) {
        let Draft { game, warnings } = draft;
        let game = Arc::new(game);
        let was_shown = self.status.send_if_modified(|status| {
            if !is_wanted(status) {
                return false;
            }
            status.errors = Vec::new();
            status.warnings = warnings;
            status.format = SiteFormat::Player;
            status.stand_in = Some(reason);
            status.revision.advance();
            status.show(Some(game.clone()));
            true
        });
        if was_shown {
            self.check_queue.send(game).ok();
        }
    }

    /// Asks for a new build of a site that something else has removed files from, and waits for it.
    pub(super) async fn restore_site(&self, earlier: &Status) -> Status {
        if let Some(site) = &earlier.site {
            self.watch.report(site);
        }
        self.status_when(|status| status.builds_begun > earlier.builds_begun && !status.is_building)
            .await
    }

    /// A `Progress` that cancels the work on `build` once a later build is on show.
    pub(super) fn cancel_when_replaced(&self, build: &Arc<BuiltGame>) -> Arc<dyn Progress> {
        cancel_when_replaced(&self.status, build)
    }

    pub(super) fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    /// Waits until the status satisfies `is_ready`, and returns it.
    pub(super) async fn status_when(&self, is_ready: impl FnMut(&Status) -> bool) -> Status {
        self.status
            .subscribe()
            .wait_for(is_ready)
            .await
            .expect("the sender is this preview's")
            .clone()
    }

    /// Finds the position of a page that was visited earlier, or that is in the current build or
    /// the one before. `path` starts from the site's root.
    pub(super) fn position(&self, path: &str) -> Option<Position> {
        if let Some(page) = self.visited().iter().find(|page| page.path == path) {
            return Some(page.position.clone());
        }
        let status = self.status();
        let mut builds = status.game.iter().chain(&status.previous_game);
        let position = builds.find_map(|build| identify_page(build, path))?;

        let mut visited = self.visited();
        visited.truncate(MAX_VISITED_PAGES - 1);
        visited.push_front(VisitedPage {
            path: path.to_owned(),
            position: position.clone(),
        });
        Some(position)
    }

    fn visited(&self) -> MutexGuard<'_, VecDeque<VisitedPage>> {
        self.visited.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The position of the page that `build` has at `path`. This may try every page, and so be slow.
pub(super) fn identify_page(build: &BuiltGame, path: &str) -> Option<Position> {
    let name = build.checker.inputs.naming.shape.parse(path)?;
    build.page_set()?.identify(name)
}

/// Runs slow work off the server's one thread. Work that unwinds, as cancelled work does, yields
/// `None`.
pub(super) async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> Option<T> + Send + 'static,
) -> Option<T> {
    tokio::task::spawn_blocking(work).await.ok()?
}
