//! The commands that keep running: `watch` and `serve`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::bars::Bars;
use super::printer::Printer;
use super::{Outcome, args, current_project};
use crate::pipeline::Report;
use crate::progress::Progress;
use crate::project::Project;
use crate::serve::{self, Preview};
use crate::watch::{Method, Watch};

pub(super) fn watch(args: &args::Watch, printer: &Printer) -> Outcome {
    let options = args.format.into();
    keep_building(current_project()?, args, printer, |project, progress| project.build(&options, progress))
}

pub(super) fn serve(args: &args::Serve, printer: &Printer) -> Outcome {
    let (project, preview) = (current_project()?, Arc::new(Preview::new()));
    let url = serve::start(args.port, preview.clone())?;
    printer.success(&[], &format!("The game is at {url}"), json!({ "url": url }))?;
    if args.open && open::that_detached(&url).is_err() {
        printer.note("No browser could be started. Open that address yourself.");
    }
    keep_building(project, &args.watch, printer, |project, progress| {
        preview.begin_build();
        let (report, game) = project.build_for_preview(&args.watch.format.into(), &progress);
        if !report.was_cancelled() {
            preview.end_build(&report, game);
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
    let (method, printer) = (if args.poll { Method::Polling } else { Method::Events }, *printer);
    let watch = Watch::start(project.root(), method, move |warning| printer.note(warning));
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
