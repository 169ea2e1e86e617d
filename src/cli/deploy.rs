//! The `deploy` command.

use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

use super::bars::Bars;
use super::outcome::after_warnings;
use super::printer::Printer;
use super::{Outcome, args, current_project};
use crate::build::pipeline::{BuildOptions, Report, SiteFormat};
use crate::build::project::{LoadedProject, Target};
use crate::output::site::{Mode, Site};
use crate::support::diagnostic::{Code, Diagnostic, counted, listed};
use crate::support::progress::Progress;
use crate::tools::deploy::{Deploy, Deployment, Trust};

/// A deploy that has run to its end.
struct Deployed {
    target: Target,
    format: SiteFormat,
    deployment: Deployment,
    warnings: Vec<Diagnostic>,
}

pub(super) fn deploy(args: &args::Deploy, printer: &Printer) -> Outcome {
    let began = Instant::now();
    let deployed = Bars::during(|progress| build_and_send(args, &progress))?;
    let mut lines = Vec::new();
    if args.dry_run {
        let changes = &deployed.deployment.changes;
        lines.extend(
            changes
                .uploads
                .iter()
                .flatten()
                .map(|file| format!("upload {file}")),
        );
        lines.extend(changes.removals.iter().map(|file| format!("remove {file}")));
    }
    lines.extend(deployed.notes());
    lines.push(deployed.last_line(args, began.elapsed().as_secs_f64()));
    printer.success(
        &deployed.warnings,
        &lines.join("\n"),
        deployed.to_json(args),
    )
}

fn build_and_send(
    args: &args::Deploy,
    progress: &Arc<dyn Progress>,
) -> Result<Deployed, Vec<Diagnostic>> {
    // The process is about to end, which frees the project's memos faster than we could.
    let mut project = ManuallyDrop::new(current_project()?);
    let options: BuildOptions = args.format.into();
    let (mut loaded, target) =
        project.load_for_deploy(args.target.as_deref(), &options, &**progress)?;
    let checked = match loaded.output.format {
        SiteFormat::Player => Some(loaded.find_errors(progress)?),
        SiteFormat::Pages => None,
    };

    // A page that was altered in the site's folder is never sent. A second build mends it.
    let mut warnings = Vec::new();
    for verify in [false, true] {
        let report = loaded.build(
            &BuildOptions {
                verify,
                ..options.clone()
            },
            progress,
        );
        if !report.is_ok() {
            return Err(report.diagnostics);
        }
        warnings = checked
            .clone()
            .unwrap_or_else(|| report.diagnostics.clone());
        match send(
            &mut loaded,
            &report,
            &target,
            args,
            &**progress,
            &mut warnings,
        ) {
            Ok(Some(deployment)) => {
                return Ok(Deployed {
                    target,
                    format: report.format,
                    deployment,
                    warnings,
                });
            }
            Ok(None) => {}
            Err(error) => return Err(after_warnings(&warnings, error)),
        }
    }
    let message = "another program keeps changing the pages in the site's folder";
    Err(after_warnings(
        &warnings,
        Diagnostic::error(Code::Deploy, message),
    ))
}

/// Sends the site that the build in `report` has made. Gives `None` if a page has been altered
/// since. Warnings about old bookmarks go into `warnings`.
fn send(
    loaded: &mut LoadedProject<'_>,
    report: &Report,
    target: &Target,
    args: &args::Deploy,
    progress: &dyn Progress,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Deployment>, Diagnostic> {
    let deploy = Deploy {
        site: &Site {
            root: loaded.output.root.clone(),
            shape: loaded.inputs.naming.shape,
        },
        home: &loaded.cache.folder(),
        target,
        mode: if args.dry_run {
            Mode::DryRun
        } else {
            Mode::Write
        },
        trust: if args.full {
            Trust::Nothing
        } else {
            Trust::Record
        },
        progress,
    };
    deploy.run(|old| {
        let review = loaded.review_bookmarks(report, old)?;
        warnings.extend(review.warnings);
        Some(review.addresses)
    })
}

impl Deployed {
    fn to_json(&self, args: &args::Deploy) -> Value {
        let Deployment {
            changes,
            pages_retired,
            why_full,
        } = &self.deployment;
        let mut json = json!({
            "target": self.target.name,
            "format": self.format.name(),
            "dry_run": args.dry_run,
            "uploaded": changes.upload_count(),
            "removed": changes.removals.len(),
            "retired": pages_retired,
            "full": why_full.is_some(),
            "why_full": why_full,
        });
        if args.dry_run {
            json["uploads"] = json!(changes.uploads.concat());
            json["removals"] = json!(changes.removals);
        }
        json
    }

    /// What an author should know of this deploy besides its counts.
    fn notes(&self) -> Vec<String> {
        let Deployment {
            changes,
            pages_retired,
            why_full,
        } = &self.deployment;
        let mut notes = Vec::new();
        if let Some(why) = why_full {
            notes.push(format!("Compared every file by checksum, because {why}."));
        }
        if *pages_retired > 0 {
            let fate = if self.target.keeps_retired {
                "Bookmarks to retired pages play on, because `keep-retired` is set."
            } else {
                "Bookmarks and open tabs that lead to a retired page break; `keep-retired` would \
                 keep them playable."
            };
            notes.push(format!(
                "This deploy retires {}. {fate}",
                counted(*pages_retired, "page")
            ));
        }
        if changes.changed_stylesheets().next().is_some() {
            let files = listed(changes.changed_stylesheets());
            notes.push(format!(
                "Browsers may keep their old {files}, unless the server sends the header \
                 `Cache-Control: no-cache`."
            ));
        }
        notes
    }

    fn last_line(&self, args: &args::Deploy, seconds: f64) -> String {
        let changes = &self.deployment.changes;
        let uploads = counted(changes.upload_count(), "file");
        let removals = counted(changes.removals.len() as u64, "file");
        let name = &self.target.name;
        if args.dry_run {
            let counts = format!("{uploads} to be uploaded, {removals} to be removed");
            return format!("Dry run for `{name}` in {seconds:.2} s: {counts}.");
        }
        format!("Deployed to `{name}` in {seconds:.2} s: {uploads} uploaded, {removals} removed.")
    }
}
