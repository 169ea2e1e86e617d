//! The commands that keep running: `watch` and `serve`.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::bars::Bars;
use super::printer::Printer;
use super::{Outcome, args};
use crate::diagnostic::Result;
use crate::pipeline::{BuildOptions, Report};
use crate::progress::Progress;
use crate::project::Project;
use crate::serve::{self, Preview};
use crate::watch::{Method, Watch};

pub(super) fn watch(args: &args::Watch, printer: &Printer) -> Outcome {
    match Project::find(Path::new(".")) {
        Ok(project) => keep_building(project, args, printer, |project, progress| {
            project.build(&BuildOptions::default(), progress)
        }),
        Err(error) => printer.failure(&[error]),
    }
}

pub(super) fn serve(args: &args::Serve, printer: &Printer) -> Outcome {
    let preview = Arc::new(Preview::new());
    let start = || -> Result<(Project, String)> {
        Ok((Project::find(Path::new("."))?, serve::start(args.port, preview.clone())?))
    };
    let (project, url) = match start() {
        Ok(started) => started,
        Err(error) => return printer.failure(&[error]),
    };
    printer.result(&format!("The game is at {url}"), &json!({ "ok": true, "url": url, "diagnostics": [] }));
    if args.open && open::that_detached(&url).is_err() {
        printer.note("No browser could be started. Open that address yourself.");
    }
    keep_building(project, &args.watch, printer, |project, progress| {
        preview.begin_build();
        let (report, built) = project.build_for_preview(&BuildOptions::default(), &progress);
        if !report.was_cancelled() {
            preview.end_build(&report, built);
        }
        report
    })
}

/// Ctrl-C needs no handler: a build may be killed at any moment.
fn keep_building(
    mut project: Project,
    args: &args::Watch,
    printer: &Printer,
    build: impl Fn(&mut Project, Arc<dyn Progress>) -> Report,
) -> ! {
    let (method, voice) = (if args.poll { Method::Polling } else { Method::Events }, *printer);
    let watch = Watch::start(project.root(), method, move |warning| voice.note(warning));
    printer.note("Watching for changes. Press Ctrl-C to stop.");
    let mut changed = BTreeSet::new();
    loop {
        let began = Instant::now();
        let report = Bars::during(|bars| build(&mut project, watch.cancelling(bars)));
        if !report.was_cancelled() {
            printer.rebuild(&report, &Vec::from_iter(std::mem::take(&mut changed)), began.elapsed());
        }
        // Packing the cache needs twice the memory of a build, and an idle watcher should not keep it.
        mimalloc::collect(true);
        changed.extend(watch.next_change());
    }
}
