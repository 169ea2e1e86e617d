//! The commands that send a game out: `deploy` and `export`.

use std::path::Path;
use std::time::Instant;

use indicatif::DecimalBytes;
use serde_json::json;

use super::bars::Bars;
use super::printer::Printer;
use super::{Outcome, args, current_project};
use crate::build::pipeline::{BuildOptions, SiteFormat, review_bookmarks};
use crate::build::project::Target;
use crate::output::site::{Mode, Site};
use crate::support::diagnostic::{Code, Diagnostic, counted, listed};
use crate::tools::deploy::{Deploy, Deployment, Trust};
use crate::tools::export::{self, Export};

/// Pairs a result with the game's warnings, or gives all diagnostics. `None` means that the game had errors.
fn with_warnings<T>(
    result: Option<Result<T, Diagnostic>>,
    diagnostics: Vec<Diagnostic>,
) -> Result<(T, Vec<Diagnostic>), Vec<Diagnostic>> {
    match result {
        Some(Ok(result)) => Ok((result, diagnostics)),
        Some(Err(error)) => Err([diagnostics, vec![error]].concat()),
        None => Err(diagnostics),
    }
}

pub(super) fn deploy(args: &args::Deploy, printer: &Printer) -> Outcome {
    let began = Instant::now();
    let mode = if args.dry_run {
        Mode::DryRun
    } else {
        Mode::Write
    };
    let trust = if args.full {
        Trust::Nothing
    } else {
        Trust::Record
    };
    let mut project = std::mem::ManuallyDrop::new(current_project()?);
    let target = project.target(args.target.as_deref())?;
    let checked = Bars::during(|progress| project.check_player(&args.format.into(), &progress))?;
    let mut about_bookmarks = Vec::new();
    let mut attempt = |verify: bool| {
        Bars::during(|progress| {
            project.build_then(
                &BuildOptions {
                    verify,
                    ..args.format.into()
                },
                &progress,
                |compiler, inputs, output| {
                    let site = Site {
                        root: output.root,
                        shape: inputs.naming.shape,
                    };
                    let home = output.cache.expect("a project has a cache");
                    let deploy = Deploy {
                        site: &site,
                        home: &home,
                        target: &target,
                        mode,
                        trust,
                        progress: &*progress,
                    };
                    deploy.run(|old| {
                        (output.format == SiteFormat::Pages).then(|| {
                            review_bookmarks(compiler, &inputs, old, &mut about_bookmarks)
                        })?
                    })
                },
            )
        })
    };
    // A page that was altered in the site's folder is mended, not sent.
    let (report, result) = Some(attempt(false))
        .filter(|(_, result)| !matches!(result, Some(Ok(None))))
        .unwrap_or_else(|| attempt(true));
    let altered = || {
        Diagnostic::error(
            Code::Deploy,
            "another program keeps changing the pages in the site's folder",
        )
    };
    let result = result.map(|result| result?.ok_or_else(altered));
    let warnings = [
        checked
            .filter(|_| report.is_ok())
            .unwrap_or(report.diagnostics),
        about_bookmarks,
    ]
    .concat();
    let (deployment, warnings) = with_warnings(result, warnings)?;
    let Deployment {
        changes,
        pages_retired,
        why_full,
    } = &deployment;
    let mut json = json!({
    "target": target.name,
    "format": report.format.name(),
    "dry_run": args.dry_run,
    "uploaded": changes.upload_count(),
    "removed": changes.removals.len(),
    "retired": pages_retired,
    "full": why_full.is_some(),
    "why_full": why_full,
    });
    let mut lines = Vec::new();
    if args.dry_run {
        (json["uploads"], json["removals"]) =
            (json!(changes.uploads.concat()), json!(changes.removals));
        lines.extend(
            changes
                .uploads
                .iter()
                .flatten()
                .map(|file| format!("upload {file}")),
        );
        lines.extend(changes.removals.iter().map(|file| format!("remove {file}")));
    }
    lines.extend(summary(
        &target,
        &deployment,
        args.dry_run,
        began.elapsed().as_secs_f64(),
    ));
    printer.success(&warnings, &lines.join("\n"), json)
}

fn summary(
    target: &Target,
    deployment: &Deployment,
    is_dry_run: bool,
    seconds: f64,
) -> Vec<String> {
    let Deployment {
        changes,
        pages_retired,
        why_full,
    } = deployment;
    let fate = match target.keeps_retired {
        true => "Bookmarks to retired pages play on, because `keep-retired` is set.",
        false => {
            "Bookmarks and open tabs that lead to a retired page break; `keep-retired` would keep them playable."
        }
    };
    let (start, to_be) = if is_dry_run {
        ("Dry run for", "to be ")
    } else {
        ("Deployed to", "")
    };
    let (uploaded, removed) = (
        counted(changes.upload_count(), "file"),
        counted(changes.removals.len() as u64, "file"),
    );
    let mut lines = Vec::from_iter(
        why_full.map(|why| format!("Compared every file by checksum, because {why}.")),
    );
    if *pages_retired > 0 {
        lines.push(format!(
            "This deploy retires {}. {fate}",
            counted(*pages_retired, "page")
        ));
    }
    if changes.changed_stylesheets().next().is_some() {
        let files = listed(changes.changed_stylesheets());
        lines.push(format!("Browsers may keep their old {files}, unless the server sends the header `Cache-Control: no-cache`."));
    }
    let counts = format!("{uploaded} {to_be}uploaded, {removed} {to_be}removed");
    lines.push(format!(
        "{start} `{}` in {seconds:.2} s: {counts}.",
        target.name
    ));
    lines
}

fn export_block_map(name: &str, file: &Path, printer: &Printer) -> Outcome {
    let (game, _, warnings) = current_project()?.read()?;
    let result = export::export_block_map(&game, name, file);
    let ((name, bytes), warnings) = with_warnings(Some(result), warnings)?;
    let text = format!(
        "Wrote {} ({}): the block map “{name}”.",
        file.display(),
        counted(bytes, "byte")
    );
    printer.success(
        &warnings,
        &text,
        json!({ "files": 1, "bytes": bytes, "name": name }),
    )
}

pub(super) fn export(args: &args::Export, printer: &Printer) -> Outcome {
    if let Some(name) = &args.block_map {
        return export_block_map(name, &args.file, printer);
    }
    let mut project = current_project()?;
    let (
        Export {
            format,
            files,
            bytes,
            pages,
            is_packed,
            warnings: for_hosts,
        },
        warnings,
    ) = Bars::during(|progress| {
        let checked = project.check_player(&args.format.into(), &progress)?;
        let (game, warnings) = project.prepare(&args.format.into(), &progress)?;
        let warnings = checked.unwrap_or(warnings);
        with_warnings(
            Some(export::export(
                &game,
                &args.file,
                args.max_files,
                &*progress,
            )),
            warnings,
        )
    })?;
    let what = if format == SiteFormat::Pages {
        counted(pages, "page")
    } else {
        "the player".to_owned()
    };
    let contents = format!(
        "{what} {} {}",
        if is_packed { "packed into" } else { "in" },
        counted(files, "file")
    );
    let text = format!(
        "Wrote {} ({}): {contents}.",
        args.file.display(),
        DecimalBytes(bytes)
    );
    let json = json!({ "format": format.name(), "files": files, "bytes": bytes, "pages": pages, "packed": is_packed });
    printer.success(&[warnings, for_hosts].concat(), &text, json)
}
