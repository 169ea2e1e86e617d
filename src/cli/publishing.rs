//! The commands that send a game out: `deploy` and `export`.

use std::path::Path;
use std::time::Instant;

use indicatif::DecimalBytes;
use serde_json::json;

use super::bars::Bars;
use super::printer::{Printer, diagnostics_json};
use super::{Outcome, args};
use crate::deploy::{self, Deployment, Trust};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::export::{self, Export};
use crate::pipeline::BuildOptions;
use crate::project::{Project, Target};
use crate::site::{Mode, Site};

/// The work's result and the game's warnings, or all that went wrong.
fn settle<T>(
    mut diagnostics: Vec<Diagnostic>,
    result: Option<Result<T>>,
) -> std::result::Result<(T, Vec<Diagnostic>), Vec<Diagnostic>> {
    match result {
        Some(Ok(result)) => Ok((result, diagnostics)),
        failure => {
            diagnostics.extend(failure.and_then(Result::err));
            Err(diagnostics)
        }
    }
}

pub(super) fn deploy(args: &args::Deploy, printer: &Printer) -> Outcome {
    let began = Instant::now();
    let how = (
        if args.dry_run { Mode::DryRun } else { Mode::Write },
        if args.full { Trust::Nothing } else { Trust::Record },
    );
    let run = || {
        let mut project =
            std::mem::ManuallyDrop::new(Project::find(Path::new(".")).map_err(|error| vec![error])?);
        let target = project.target(args.target.as_deref())?;
        let (report, result) = Bars::during(|progress| {
            project.build_then(&BuildOptions::default(), &progress, |_, inputs, output| {
                let site = Site { root: output.root, shape: inputs.naming.shape };
                deploy::deploy(&site, &output.cache.expect("a project has a cache"), &target, how, &*progress)
            })
        });
        settle(report.diagnostics, result).map(|(deployment, warnings)| (target, deployment, warnings))
    };
    let (target, deployment, warnings) = match run() {
        Ok(done) => done,
        Err(errors) => return printer.failure(&errors),
    };
    printer.diagnostics(&warnings);
    let Deployment { changes, pages_retired, why_full } = &deployment;
    let mut json = json!({
        "ok": true,
        "target": target.name,
        "dry_run": args.dry_run,
        "uploaded": changes.upload_count(),
        "removed": changes.removals.len(),
        "retired": pages_retired,
        "full": why_full.is_some(),
        "why_full": why_full,
        "diagnostics": diagnostics_json(&warnings),
    });
    let mut lines = Vec::new();
    if args.dry_run {
        (json["uploads"], json["removals"]) = (json!(changes.uploads.concat()), json!(changes.removals));
        lines.extend(changes.uploads.iter().flatten().map(|file| format!("upload {file}")));
        lines.extend(changes.removals.iter().map(|file| format!("remove {file}")));
    }
    lines.extend(summary(&target, &deployment, args.dry_run, began.elapsed().as_secs_f64()));
    printer.result(&lines.join("\n"), &json);
    Outcome::Done
}

fn summary(
    target: &Target,
    deployment: &Deployment,
    is_dry_run: bool,
    seconds: f64,
) -> impl Iterator<Item = String> {
    let Deployment { changes, pages_retired, why_full } = deployment;
    let fate = match target.keeps_retired {
        true => "Bookmarks to retired pages play on, because `keep-retired` is set.",
        false => {
            "Bookmarks and open tabs that lead to a retired page break; `keep-retired` would keep them playable."
        }
    };
    let (start, to_be) = if is_dry_run { ("Dry run for", "to be ") } else { ("Deployed to", "") };
    let (uploaded, removed) =
        (counted(changes.upload_count(), "file"), counted(changes.removals.len() as u64, "file"));
    let lines = [
        why_full.map(|why| format!("Compared every file by checksum, because {why}.")),
        (*pages_retired > 0)
            .then(|| format!("This deploy retires {}. {fate}", counted(*pages_retired, "page"))),
        Some(format!(
            "{start} `{}` in {seconds:.2} s: {uploaded} {to_be}uploaded, {removed} {to_be}removed.",
            target.name
        )),
    ];
    lines.into_iter().flatten()
}

fn export_block_map(name: &str, file: &Path, printer: &Printer) -> Outcome {
    let run = || {
        let (report, read) = Project::find(Path::new(".")).map_err(|error| vec![error])?.read();
        settle(report.diagnostics, read.map(|(game, _)| export::export_block_map(&game, name, file)))
    };
    let ((name, bytes), warnings) = match run() {
        Ok(done) => done,
        Err(errors) => return printer.failure(&errors),
    };
    printer.diagnostics(&warnings);
    printer.result(
        &format!("Wrote {} ({}): the block map “{name}”.", file.display(), counted(bytes, "byte")),
        &json!({ "ok": true, "files": 1, "bytes": bytes, "name": name, "diagnostics": diagnostics_json(&warnings) }),
    );
    Outcome::Done
}

pub(super) fn export(args: &args::Export, printer: &Printer) -> Outcome {
    if let Some(name) = &args.block_map {
        return export_block_map(name, &args.file, printer);
    }
    let run = || {
        let mut project = Project::find(Path::new(".")).map_err(|error| vec![error])?;
        Bars::during(|progress| {
            let (report, game) = project.compile(&BuildOptions::default(), &progress);
            let result = game.map(|game| export::export(&game, &args.file, args.max_files, &*progress));
            settle(report.diagnostics, result)
        })
    };
    let (Export { files, bytes, pages, is_packed }, warnings) = match run() {
        Ok(done) => done,
        Err(errors) => return printer.failure(&errors),
    };
    printer.diagnostics(&warnings);
    let how = if is_packed { "packed into" } else { "in" };
    printer.result(
        &format!("Wrote {} ({}): {} {how} {}.", args.file.display(), DecimalBytes(bytes), counted(pages, "page"), counted(files, "file")),
        &json!({ "ok": true, "files": files, "bytes": bytes, "pages": pages, "packed": is_packed, "diagnostics": diagnostics_json(&warnings) }),
    );
    Outcome::Done
}
