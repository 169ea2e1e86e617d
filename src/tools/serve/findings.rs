//! Checks each good build for the panel, without holding up the next.

use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use rayon::ThreadPoolBuilder;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::preview::Status;
use crate::build::pipeline::BuiltGame;
use crate::support::diagnostic::Diagnostic;
use crate::support::progress::Progress;
use crate::verify::analysis::{Depth, EngineKind, Explicit, check};

/// Ends the work on a build once there is a later one.
pub(super) struct WhileCurrent(pub(super) watch::Sender<Status>, pub(super) Arc<BuiltGame>);

impl Progress for WhileCurrent {
    fn is_cancelled(&self) -> bool {
        !self.0.borrow().is_showing(&self.1)
    }
}

/// Of the games that arrive during a check, only the last gets one.
pub(super) fn start_checker(status: watch::Sender<Status>) -> Sender<Arc<BuiltGame>> {
    let (sender, jobs) = channel::<Arc<BuiltGame>>();
    // On the shared threads, a build would queue behind the check.
    let pool = ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .expect("a thread can be started");
    std::thread::spawn(move || {
        while let Ok(job) = jobs.recv() {
            let build = jobs.try_iter().last().unwrap_or(job);
            let progress: Arc<dyn Progress> = Arc::new(WhileCurrent(status.clone(), build.clone()));
            let criteria = &build.checker.inputs.criteria;
            let mut findings = pool.install(|| match &build.explored {
                Some(explored) => {
                    let engine = Explicit::new(explored, criteria.endings_in(&explored.game));
                    check(&explored.game, &engine, criteria, Depth::Findings).findings
                }
                None => {
                    build
                        .checker
                        .check(EngineKind::Auto, Depth::Findings, None, &progress)
                        .diagnostics
                }
            });
            status.send_if_modified(|status| {
                let is_current = status.is_showing(&build);
                if is_current {
                    findings.retain(|finding| !status.warnings.contains(finding));
                    (status.findings, status.revision.0) = (Some(findings), status.revision.0 + 1);
                }
                is_current
            });
        }
    });
    sender
}

/// A diagnostic in parts, so that the panel can mark its words however its line wraps.
pub(super) fn in_parts(diagnostic: &Diagnostic) -> Value {
    let line = diagnostic.excerpt().map(|at| {
        [
            &at.text[..at.marked.start],
            &at.text[at.marked.clone()],
            &at.text[at.marked.end..],
        ]
    });
    let place = diagnostic.file().map(|file| {
        diagnostic
            .line()
            .map_or(file.to_owned(), |line| format!("{file}:{line}"))
    });
    json!({
        "isError": diagnostic.is_error(),
        "code": diagnostic.shown_code(),
        "message": diagnostic.message,
        "place": place,
        "line": line,
        "hints": diagnostic.hints,
        "route": diagnostic.route.as_ref().map(|route| &route.names),
    })
}
