//! The commands that act on a project.

use std::path::Path;
use std::time::Instant;

use clap::CommandFactory;
use serde_json::json;

use super::Outcome;
use super::args::Args;
use super::bars::Bars;
use super::printer::{Printer, shown};
use crate::diagnostic::counted;
use crate::pipeline::{BuildOptions, Report};
use crate::project::{self, Project};

pub(super) fn init(folder: &Path, printer: &Printer) -> Outcome {
    let files = match project::init(folder) {
        Ok(files) => files,
        Err(error) => return printer.failure(&[error]),
    };
    let names: Vec<_> = files
        .iter()
        .map(|file| folder.join(file))
        .map(|file| file.strip_prefix(".").unwrap_or(&file).display().to_string())
        .collect();
    let place = if folder == Path::new(".") { String::new() } else { format!(" in {}", folder.display()) };
    let text = format!(
        "Made {}.\nRun `advgen build`{place}, then open site/index.html in a browser.",
        names.join(", ")
    );
    printer.result(&text, &json!({ "ok": true, "files": names, "diagnostics": [] }));
    Outcome::Done
}

pub(super) fn build(options: &BuildOptions, printer: &Printer) -> Outcome {
    let began = Instant::now();
    let report = match Project::find(Path::new(".")) {
        Ok(project) => {
            // The process is about to end, which frees its memos faster than we could.
            let mut project = std::mem::ManuallyDrop::new(project);
            // From outside the pool, each parallel step wakes all workers, and two may land on one core.
            Bars::during(|progress| rayon::scope(|_| project.build(options, progress)))
        }
        Err(error) => Report::failure(vec![error]),
    };
    printer.build(&report, options, began.elapsed())
}

pub(super) fn clean(out: Option<&Path>, printer: &Printer) -> Outcome {
    let project = Project::find(Path::new(".")).map_err(|error| vec![error]);
    let (site, counts) =
        match project.and_then(|project| Bars::during(|progress| project.clean(out, &*progress))) {
            Ok(cleaned) => cleaned,
            Err(errors) => return printer.failure(&errors),
        };
    let (pages, files) = (counted(counts.pages_removed, "page"), counted(counts.files_removed, "other file"));
    printer.result(
        &format!("Removed the cache, and {pages} and {files} from {}.", shown(&site)),
        &json!({ "ok": true, "removed": counts.pages_removed, "files_removed": counts.files_removed, "diagnostics": [] }),
    );
    Outcome::Done
}

pub(super) fn completions(shell: clap_complete::Shell, printer: &Printer) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "advgen", &mut script);
    let script = String::from_utf8_lossy(&script);
    printer.result(script.trim_end(), &json!({ "ok": true, "script": script, "diagnostics": [] }));
    Outcome::Done
}
