//! The commands that keep running: `watch` and `serve`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::bars::Bars;
use super::printer::Printer;
use super::{Outcome, args, current_project};
use crate::build::pipeline::Report;
use crate::build::project::Project;
use crate::support::diagnostic::Code;
use crate::support::progress::Progress;
use crate::tools::serve::{self, Preview};
use crate::tools::watch::{Method, Watch};

pub(super) fn watch(args: &args::Watch, printer: &Printer) -> Outcome {
    let options = args.format.into();
    let project = current_project()?;
    keep_building(
        start_watching(&project, args, printer),
        project,
        printer,
        |project, progress| project.build(&options, progress),
    )
}

pub(super) fn serve(args: &args::Serve, printer: &Printer) -> Outcome {
    let (project, options) = (current_project()?, args.watch.format.into());
    let watch = start_watching(&project, &args.watch, printer);
    let preview = Arc::new(Preview::new(watch.clone()));
    let url = serve::start(args.port, preview.clone())?;
    printer.success(&[], &format!("The game is at {url}"), json!({ "url": url }))?;
    if args.open && open::that_detached(&url).is_err() {
        printer.note("No browser could be started. Open that address yourself.");
    }
    keep_building(watch, project, printer, |project, progress| {
        preview.begin_build();
        if preview.lacks_pages() {
            project
                .read_for_preview(&options)
                .into_iter()
                .for_each(|draft| preview.show_while_building(draft));
        }
        let (report, game) = project.build_for_preview(&options, &progress);
        let errors = || report.diagnostics.iter().filter(|found| found.is_error());
        let is_too_large =
            !report.is_ok() && errors().all(|error| error.code == Code::TooManyPages);
        match is_too_large
            .then(|| project.read_for_preview(&options))
            .flatten()
        {
            Some(draft) => {
                printer
                    .note("The game is too large for pages, so the preview shows it in the player format.");
                preview.end_oversized_build(draft);
            }
            None if report.was_cancelled() => {}
            None => preview.end_build(&report, game),
        }
        report
    })
}

fn start_watching(project: &Project, args: &args::Watch, &printer: &Printer) -> Watch {
    let method = if args.poll {
        Method::Polling
    } else {
        Method::Events
    };
    Watch::start(project.root(), method, move |warning| printer.note(warning))
}

/// Ctrl-C needs no handler: a build may be killed at any moment.
fn keep_building(
    watch: Watch,
    mut project: Project,
    printer: &Printer,
    build: impl Fn(&mut Project, Arc<dyn Progress>) -> Report,
) -> ! {
    printer.note("Watching for changes. Press Ctrl-C to stop.");
    let mut changed = BTreeSet::new();
    loop {
        let began = Instant::now();
        let report = Bars::during(|bars| build(&mut project, watch.cancelling(bars)));
        if !report.was_cancelled() {
            printer.rebuild(
                &report,
                &Vec::from_iter(std::mem::take(&mut changed)),
                began.elapsed(),
            );
        }
        // Packing the cache needs twice the memory of a build, and an idle watcher should not keep it.
        mimalloc::collect(true);
        changed.extend(watch.next_change());
    }
}
