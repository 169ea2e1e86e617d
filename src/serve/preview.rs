//! What the preview knows of the builds so far.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use annotate_snippets::Renderer;
use rayon::ThreadPoolBuilder;
use tokio::sync::watch;

use crate::analysis::{Criteria, Depth, Explicit, check};
use crate::diagnostic::{Diagnostic, render};
use crate::pipeline::{BuiltGame, Report, SiteFormat};
use crate::render::Position;

/// The positions of this many pages are kept, for tabs and histories that outlive their build.
const PAGES_REMEMBERED: usize = 2000;

/// A revision tells builds and checks apart, even those of two runs of the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) struct Revision(pub(super) u64);

#[derive(Clone, Default)]
pub(super) struct Status {
    pub(super) is_building: bool,
    pub(super) revision: Revision,
    pub(super) last_good_build: Revision,
    /// The last build's errors and warnings, drawn as text.
    pub(super) errors: Vec<String>,
    pub(super) warnings: Vec<String>,
    /// The findings are those of the last good build, and are `None` while it is being checked.
    pub(super) findings: Option<Vec<String>>,
    pub(super) site: Option<PathBuf>,
    pub(super) format: SiteFormat,
    /// Only a site of pages has an explored game.
    pub(super) game: Option<Arc<BuiltGame>>,
    previous_game: Option<Arc<BuiltGame>>,
}

pub(crate) struct Preview {
    status: watch::Sender<Status>,
    checker: Sender<(Arc<BuiltGame>, Criteria)>,
    visited: Mutex<VecDeque<(String, Position)>>,
}

impl Preview {
    pub(crate) fn new() -> Self {
        let now = Revision(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64));
        let status = Status { is_building: true, revision: now, last_good_build: now, ..Status::default() };
        let status = watch::Sender::new(status);
        Self { checker: start_checker(status.clone()), status, visited: Mutex::default() }
    }

    pub(crate) fn begin_build(&self) {
        self.status.send_modify(|status| status.is_building = true);
    }

    pub(crate) fn end_build(&self, report: &Report, game: Option<(BuiltGame, Criteria)>) {
        let game = game.map(|(game, criteria)| (Arc::new(game), criteria));
        let (errors, warnings): (Vec<_>, Vec<_>) =
            report.diagnostics.iter().partition(|found| found.is_error());
        self.status.send_modify(|status| {
            (status.is_building, status.errors, status.warnings) =
                (false, rendered(errors), rendered(warnings));
            status.revision.0 += 1;
            if report.is_ok() || status.site.is_none() {
                (status.site, status.format) = (report.out.clone(), report.format);
            }
            if report.is_ok() {
                (status.findings, status.last_good_build) = (None, status.revision);
                status.previous_game =
                    std::mem::replace(&mut status.game, game.as_ref().map(|(game, _)| game.clone()));
            }
        });
        game.and_then(|job| self.checker.send(job).ok());
    }

    pub(super) fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    pub(super) async fn status_when(&self, is_ready: impl FnMut(&Status) -> bool) -> Status {
        self.status.subscribe().wait_for(is_ready).await.expect("the sender is this preview's").clone()
    }

    /// Finds the position of a page, in the current build or the one before. `path` starts from the site's root.
    pub(super) fn position(&self, path: &str) -> Option<Position> {
        let visited = || self.visited.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, position)) = visited().iter().find(|(known, _)| known == path) {
            return Some(position.clone());
        }
        let Status { game, previous_game, .. } = self.status();
        let mut games = game.iter().chain(&previous_game);
        let position = games.find_map(|game| game.identify(game.naming.shape.parse(path)?))?;
        let mut visited = visited();
        visited.truncate(PAGES_REMEMBERED - 1);
        visited.push_front((path.to_owned(), position.clone()));
        Some(position)
    }
}

/// Checks each good build for the panel, without holding up the next. Of the games that arrive during a
/// check, only the last gets one.
fn start_checker(status: watch::Sender<Status>) -> Sender<(Arc<BuiltGame>, Criteria)> {
    let (sender, jobs) = channel::<(Arc<BuiltGame>, Criteria)>();
    // On the shared threads, a build would queue behind the check.
    let pool = ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    std::thread::spawn(move || {
        while let Ok(job) = jobs.recv() {
            let (game, criteria) = jobs.try_iter().last().unwrap_or(job);
            let explored = &game.explored;
            let engine = Explicit::new(explored, criteria.endings_in(&explored.game));
            let findings =
                pool.install(|| check(&explored.game, &engine, &criteria, Depth::Findings)).findings;
            status.send_if_modified(|status| {
                let is_current = status.game.as_ref().is_some_and(|current| Arc::ptr_eq(current, &game));
                if is_current {
                    status.findings = Some(rendered(&findings));
                    status.revision.0 += 1;
                }
                is_current
            });
        }
    });
    sender
}

fn rendered<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<String> {
    diagnostics.into_iter().map(|diagnostic| render(diagnostic, &Renderer::plain())).collect()
}

/// Runs slow work off the server's one thread.
pub(super) async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> Option<T> + Send + 'static,
) -> Option<T> {
    tokio::task::spawn_blocking(work).await.ok()?
}
