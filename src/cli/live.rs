//! The commands that keep running: `watch` and `serve`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::bars::Bars;
use super::printer::Printer;
use super::{Outcome, args, current_project};
use crate::build::pipeline::{BuildOptions, Report};
use crate::build::project::Project;
use crate::support::diagnostic::Code;
use crate::support::progress::Progress;
use crate::tools::serve::{self, Preview};
use crate::tools::watch::{Method, Watch};

struct Rebuild {
    report: Report,
    /// The game has too many pages, and the preview does without them.
    is_shown_as_player: bool,
}

pub(super) fn watch(args: &args::Watch, printer: &Printer) -> Outcome {
    let options = args.format.into();
    let mut project = current_project()?;
    let watch = start_watching(&project, args, printer);
    keep_building(&watch, printer, |progress| Rebuild {
        report: project.build(&options, progress),
        is_shown_as_player: false,
    })
}

pub(super) fn serve(args: &args::Serve, printer: &Printer) -> Outcome {
    let options = args.watch.format.into();
    let mut project = current_project()?;
    let watch = start_watching(&project, &args.watch, printer);
    let preview = Arc::new(Preview::new(watch.clone()));
    let url = serve::start(args.port, preview.clone())?;
    printer.success(&[], &format!("The game is at {url}"), json!({ "url": url }))?;
    if args.open && open::that_detached(&url).is_err() {
        printer.note("No browser could be started. Open that address yourself.");
    }
    keep_building(&watch, printer, |progress| {
        build_for_preview(&mut project, &options, &preview, &progress)
    })
}

fn build_for_preview(
    project: &mut Project,
    options: &BuildOptions,
    preview: &Arc<Preview>,
    progress: &Arc<dyn Progress>,
) -> Rebuild {
    preview.begin_build();
    let mut loaded = match project.load_locked(options, &**progress) {
        Ok(loaded) => loaded,
        Err(errors) => {
            let report = Report::failure(errors);
            preview.end_build(&report, None);
            return Rebuild {
                report,
                is_shown_as_player: false,
            };
        }
    };
    if preview.lacks_pages()
        && let Some(draft) = loaded.draft()
    {
        preview.show_while_building(draft);
    }
    let report = loaded.build(options, progress);
    let mut is_shown_as_player = false;
    if report.is_ok() {
        preview.end_build(&report, loaded.built_game(&**progress));
    } else if is_only_too_large(&report)
        && let Some(draft) = loaded.draft()
    {
        is_shown_as_player = true;
        preview.end_oversized_build(draft);
    } else if !report.was_cancelled() {
        preview.end_build(&report, None);
    }
    Rebuild {
        report,
        is_shown_as_player,
    }
}

fn is_only_too_large(report: &Report) -> bool {
    let mut errors = report
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.is_error());
    errors.all(|error| error.code == Code::TooManyPages)
}

fn start_watching(project: &Project, args: &args::Watch, &printer: &Printer) -> Watch {
    let method = if args.poll {
        Method::Polling
    } else {
        Method::Events
    };
    Watch::start(project.root(), method, move |warning| printer.note(warning))
}

/// Builds at once, and again after each change. Ctrl-C needs no handler, since a build may be
/// killed at any moment.
fn keep_building(
    watch: &Watch,
    printer: &Printer,
    mut build: impl FnMut(Arc<dyn Progress>) -> Rebuild,
) -> ! {
    printer.note("Watching for changes. Press Ctrl-C to stop.");
    // The files of a cancelled build stay here, and are named with those of the next.
    let mut changed = BTreeSet::new();
    loop {
        let began = Instant::now();
        let Rebuild {
            report,
            is_shown_as_player,
        } = Bars::during(|bars| build(watch.cancelling(bars)));
        if !report.was_cancelled() {
            let files: Vec<String> = std::mem::take(&mut changed).into_iter().collect();
            if is_shown_as_player {
                printer.oversized_rebuild(&report, &files, began.elapsed());
            } else {
                printer.rebuild(&report, &files, began.elapsed());
            }
        }
        // Packing the cache needs twice the memory of a build, and an idle watcher should not keep
        // it.
        mimalloc::collect(true);
        changed.extend(watch.next_change());
    }
}
