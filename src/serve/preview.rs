//! What the preview knows of the builds so far.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use annotate_snippets::Renderer;
use tokio::sync::watch;

use super::checker::{self, Job};
use crate::analysis::Criteria;
use crate::diagnostic::{Diagnostic, render};
use crate::pipeline::BuiltGame;
use crate::pipeline::Report;
use crate::render::Position;

/// Pages whose position is kept, for tabs and histories that outlive their built game.
const PAGES_REMEMBERED: usize = 2000;

/// Tells builds and checks apart, even those of two runs of the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) struct NewsId(pub(super) u64);

#[derive(Clone)]
pub(super) struct Status {
    pub(super) is_building: bool,
    pub(super) last_news: NewsId,
    pub(super) last_good_build: NewsId,
    /// The last build's errors and warnings, drawn as text.
    pub(super) errors: Vec<String>,
    pub(super) warnings: Vec<String>,
    /// Those of the last good build. `None` while it is being checked.
    pub(super) findings: Option<Vec<String>>,
    pub(super) site: Option<PathBuf>,
    pub(super) built: Option<Arc<BuiltGame>>,
    earlier_built: Option<Arc<BuiltGame>>,
}

pub(crate) struct Preview {
    status: watch::Sender<Status>,
    checker: Sender<Job>,
    visited: Mutex<VecDeque<(String, Position)>>,
}

impl Preview {
    pub(crate) fn new() -> Self {
        let now = NewsId(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64));
        let status = Status {
            is_building: true,
            last_news: now,
            last_good_build: now,
            errors: Vec::new(),
            warnings: Vec::new(),
            findings: None,
            site: None,
            built: None,
            earlier_built: None,
        };
        let status = watch::Sender::new(status);
        let shared = status.clone();
        let checker = checker::start(move |built, findings| {
            shared.send_if_modified(|status| {
                let is_current = status.built.as_ref().is_some_and(|current| Arc::ptr_eq(current, built));
                if is_current {
                    status.findings = Some(drawn(&findings));
                    status.last_news.0 += 1;
                }
                is_current
            });
        });
        Self { status, checker, visited: Mutex::default() }
    }

    pub(crate) fn begin_build(&self) {
        self.status.send_modify(|status| status.is_building = true);
    }

    pub(crate) fn end_build(&self, report: &Report, built: Option<(BuiltGame, Criteria)>) {
        let built = built.map(|(built, criteria)| (Arc::new(built), criteria));
        let (errors, warnings): (Vec<_>, Vec<_>) =
            report.diagnostics.iter().partition(|found| found.is_error());
        self.status.send_modify(|status| {
            (status.is_building, status.errors, status.warnings) = (false, drawn(errors), drawn(warnings));
            status.last_news.0 += 1;
            if built.is_some() || status.site.is_none() {
                status.site.clone_from(&report.out);
            }
            if let Some((built, _)) = &built {
                status.findings = None;
                status.last_good_build = status.last_news;
                status.earlier_built = status.built.replace(built.clone());
            }
        });
        built.and_then(|job| self.checker.send(job).ok());
    }

    pub(super) fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    pub(super) async fn status_when(&self, is_ready: impl FnMut(&Status) -> bool) -> Status {
        self.status.subscribe().wait_for(is_ready).await.expect("the sender is this preview's").clone()
    }

    /// The position of a page, now or in an earlier built game. `path` starts from the site's root.
    pub(super) fn position(&self, path: &str) -> Option<Position> {
        let visited = || self.visited.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, position)) = visited().iter().find(|(known, _)| known == path) {
            return Some(position.clone());
        }
        let Status { built, earlier_built, .. } = self.status();
        let position = built
            .iter()
            .chain(&earlier_built)
            .find_map(|game| game.identify(game.naming.shape.parse(path)?))?;
        let mut visited = visited();
        visited.truncate(PAGES_REMEMBERED - 1);
        visited.push_front((path.to_owned(), position.clone()));
        Some(position)
    }
}

fn drawn<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<String> {
    diagnostics.into_iter().map(|diagnostic| render(diagnostic, &Renderer::plain())).collect()
}

/// Runs slow work off the server's one thread.
pub(super) async fn aside<T: Send + 'static>(work: impl FnOnce() -> Option<T> + Send + 'static) -> Option<T> {
    tokio::task::spawn_blocking(work).await.ok()?
}
