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
use crate::tools::deploy::{Deploy, Deployment, Identity, Trust};

/// A deploy that has run to its end.
struct Deployed {
    target: Target,
    format: SiteFormat,
    deployment: Deployment,
    findings: Findings,
}

/// What an author is told of their game on the way.
#[derive(Default)]
struct Findings {
    diagnostics: Vec<Diagnostic>,
    /// Whether too little is known of the target's pages to tell what their addresses meant.
    are_bookmarks_unchecked: bool,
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
        &deployed.findings.diagnostics,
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
    let mut findings = Findings::default();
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
        findings.diagnostics = checked
            .clone()
            .unwrap_or_else(|| report.diagnostics.clone());
        match send(
            &mut loaded,
            &report,
            &target,
            args,
            &**progress,
            &mut findings,
        ) {
            Ok(Some(deployment)) => {
                return Ok(Deployed {
                    target,
                    format: report.format,
                    deployment,
                    findings,
                });
            }
            Ok(None) => {}
            Err(error) => return Err(after_warnings(&findings.diagnostics, error)),
        }
    }
    let message = "another program keeps changing the pages in the site's folder";
    Err(after_warnings(
        &findings.diagnostics,
        Diagnostic::error(Code::Deploy, message),
    ))
}

/// Sends the site that the build in `report` has made. Gives `None` if a page has been altered
/// since. What is found about old bookmarks goes into `findings`.
fn send(
    loaded: &mut LoadedProject<'_>,
    report: &Report,
    target: &Target,
    args: &args::Deploy,
    progress: &dyn Progress,
    findings: &mut Findings,
) -> Result<Option<Deployment>, Diagnostic> {
    let identity = Identity::of(&loaded.game(), &loaded.inputs);
    let deploy = Deploy {
        identity: &identity,
        may_replace: args.replace,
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
    deploy.run(|published| {
        let Some(review) = loaded.review_bookmarks(report, published.addresses) else {
            return Ok(None);
        };
        findings.are_bookmarks_unchecked = published.is_unknown || !review.is_complete;
        let mut errors = review.errors;
        if args.break_bookmarks {
            let warnings = errors.drain(..).map(Diagnostic::into_warning);
            findings.diagnostics.extend(warnings);
        }
        let Some(last) = errors.pop() else {
            return Ok(Some(review.addresses));
        };
        findings.diagnostics.extend(errors);
        Err(last
            .hint("or change `salt` under [build], which retires every old bookmark, so that none misleads")
            .hint("nothing was sent; `--break-bookmarks` deploys the game as it is"))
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
            "bookmarks_checked": !self.findings.are_bookmarks_unchecked,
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
        if self.findings.are_bookmarks_unchecked {
            notes.push(
                "Old bookmarks could not be fully checked, because .advgen/deploy has no full \
                 record of the pages that the target had."
                    .to_owned(),
            );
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
