//! Checks each good build for the panel, on a thread of its own, so that no check holds up the
//! next build.

use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use rayon::ThreadPoolBuilder;

use super::status::{SharedStatus, cancel_when_replaced};
use crate::build::pipeline::BuiltGame;
use crate::support::diagnostic::Diagnostic;
use crate::support::progress::Progress;
use crate::verify::analysis::{Depth, EngineKind, Explicit, check};

/// Starts the thread, and returns the queue of builds for it to check. Of the builds that arrive
/// during one check, only the last is checked.
pub(super) fn start_checker(status: SharedStatus) -> Sender<Arc<BuiltGame>> {
    let (sender, queue) = channel::<Arc<BuiltGame>>();
    // The check has a pool to itself, since on the shared threads a build would queue behind it.
    let pool = ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .expect("a thread can be started");
    std::thread::spawn(move || {
        while let Ok(oldest) = queue.recv() {
            let build = queue.try_iter().last().unwrap_or(oldest);
            let progress = cancel_when_replaced(&status, &build);
            let findings = pool.install(|| findings_of(&build, &progress));
            publish(&status, &build, findings);
        }
    });
    sender
}

/// A build of pages has explored its states already. Any other build needs a search.
fn findings_of(build: &BuiltGame, progress: &Arc<dyn Progress>) -> Vec<Diagnostic> {
    let checker = &build.checker;
    let Some(explored) = &build.explored else {
        let report = checker
            .prepare(EngineKind::Auto, Depth::Findings)
            .run(progress);
        return report.diagnostics;
    };
    let criteria = &checker.inputs.criteria;
    let engine = Explicit::new(explored, criteria.endings_in(&explored.game));
    let mut findings = check(&explored.game, &engine, criteria, Depth::Findings).findings;
    findings.extend(checker.check_assertions(progress));
    findings
}

/// Shows the findings that the build's own warnings do not repeat, unless a later build is on show
/// by now.
fn publish(status: &SharedStatus, build: &Arc<BuiltGame>, mut findings: Vec<Diagnostic>) {
    status.send_if_modified(|status| {
        if !status.is_showing(build) {
            return false;
        }
        findings.retain(|finding| !status.warnings.contains(finding));
        status.findings = Some(findings);
        status.revision.advance();
        true
    });
}
