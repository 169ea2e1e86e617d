//! Prints results on stdout and diagnostics on stderr, for a person or as JSON.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use annotate_snippets::Renderer;
use serde_json::{Value, json};

use super::{Outcome, exit_status};
use crate::build::pipeline::{BuildOptions, Report, SiteFormat};
use crate::support::diagnostic::{Diagnostic, counted, listed, render, with_commas};

#[derive(Clone, Copy)]
pub(super) struct Printer {
    pub(super) is_json: bool,
}

impl Printer {
    /// A reader that has gone, such as `head`, is no reason to fail. Any other loss of output ends the command.
    pub(super) fn line(&self, text: &str) {
        if let Err(error) = writeln!(std::io::stdout(), "{text}")
            && error.kind() != ErrorKind::BrokenPipe
        {
            Self { is_json: false }.diagnostics(&[Diagnostic::io(
                "write",
                Path::new("the output"),
                &error,
            )]);
            std::process::exit(1);
        }
    }

    pub(super) fn result(&self, text: &str, json: &Value) {
        self.line(&if self.is_json {
            json.to_string()
        } else {
            text.to_owned()
        });
    }

    pub(super) fn diagnostics(&self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics.iter().filter(|_| !self.is_json) {
            writeln!(
                anstream::stderr(),
                "{}\n",
                render(diagnostic, &Renderer::styled())
            )
            .ok();
        }
    }

    /// Prints a result with its warnings. `json` gains the keys that every result has.
    pub(super) fn success(&self, warnings: &[Diagnostic], text: &str, mut json: Value) -> Outcome {
        self.diagnostics(warnings);
        (json["ok"], json["diagnostics"]) = (json!(true), diagnostics_json(warnings));
        self.result(text, &json);
        Ok(ExitCode::SUCCESS)
    }

    pub(super) fn failure(&self, diagnostics: &[Diagnostic]) -> ExitCode {
        self.diagnostics(diagnostics);
        if self.is_json {
            self.line(
                &json!({ "ok": false, "diagnostics": diagnostics_json(diagnostics) }).to_string(),
            );
        }
        ExitCode::FAILURE
    }

    /// Prints a remark that is neither a result nor a diagnostic.
    pub(super) fn note(&self, text: &str) {
        writeln!(std::io::stderr(), "{text}").ok();
    }

    /// Prints a build that a watcher ran, with the files whose change caused it.
    pub(super) fn rebuild(&self, report: &Report, changed: &[String], took: Duration) {
        let options = BuildOptions::default();
        self.diagnostics(&report.diagnostics);
        let cause = match changed {
            [] => String::new(),
            _ => format!("{} changed. ", listed(changed.iter().map(String::as_str))),
        };
        let outcome = match report.is_ok() {
            true => build_line(report, &options, took),
            false => format!("{} Still watching.", stop_line(report)),
        };
        let mut json = build_json(report, &options, took);
        json["changed"] = json!(changed);
        self.result(&(cause + &outcome), &json);
    }

    pub(super) fn build(&self, report: &Report, options: &BuildOptions, took: Duration) -> Outcome {
        self.diagnostics(&report.diagnostics);
        if self.is_json {
            self.line(&build_json(report, options, took).to_string());
        } else if report.is_ok() {
            report.explanation.iter().for_each(|line| self.line(line));
            self.line(&build_line(report, options, took));
        } else {
            self.note(&stop_line(report));
        }
        exit_status(report.is_ok())
    }
}

/// Shows a path from the current folder, where that is shorter.
pub(super) fn shown(path: &Path) -> String {
    let here = dunce::canonicalize(".").unwrap_or_default();
    path.strip_prefix(here)
        .ok()
        .filter(|rest| *rest != Path::new(""))
        .unwrap_or(path)
        .display()
        .to_string()
}

/// Words each count with its noun, and leaves out those that are zero.
pub(super) fn nonzero_counts(counts: &[(u64, &str)]) -> Vec<String> {
    counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|&(count, noun)| counted(count, noun))
        .collect()
}

fn stop_line(report: &Report) -> String {
    let errors = report
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.is_error())
        .count();
    format!(
        "The build stopped with {}.",
        counted(errors as u64, "error")
    )
}

fn build_line(report: &Report, options: &BuildOptions, took: Duration) -> String {
    let (mut changes, to_be) = (Vec::new(), if options.dry_run { "to be " } else { "" });
    let is_player = report.format == SiteFormat::Player;
    for (pages, files, verb) in [
        (report.written, report.files_written, "written"),
        (report.removed, report.files_removed, "removed"),
    ] {
        let counts = nonzero_counts(&[
            (pages, "page"),
            (
                files,
                if pages == 0 && is_player {
                    "file"
                } else {
                    "other file"
                },
            ),
        ]);
        if !counts.is_empty() {
            changes.push(format!("{} {to_be}{verb}", counts.join(" and ")));
        }
    }
    let (pages, levels) = (
        counted(report.pages, "page"),
        counted(report.levels, "level"),
    );
    let size = match is_player {
        true => format!("The player has {levels}; nothing was explored."),
        false => {
            format!(
                "The game has {pages}; {} of {levels} explored.",
                with_commas(report.levels_explored)
            )
        }
    };
    format!(
        "{} {} in {:.2} s: {}. {size}",
        if options.dry_run {
            "Dry run for"
        } else {
            "Built"
        },
        shown(&report.out.clone().unwrap_or_default().join("index.html")),
        took.as_secs_f64(),
        if changes.is_empty() {
            "nothing to change".to_owned()
        } else {
            changes.join(", ")
        },
    )
}

pub(super) fn build_json(report: &Report, options: &BuildOptions, took: Duration) -> Value {
    let mut json = json!({
        "ok": report.is_ok(),
        "out": report.out.as_deref().map(Path::to_string_lossy),
        "format": report.format.name(),
        "dry_run": options.dry_run,
        "levels": report.levels,
        "levels_explored": report.levels_explored,
        "states": report.states,
        "pages": report.pages,
        "rendered": report.rendered,
        "written": report.written,
        "removed": report.removed,
        "files_written": report.files_written,
        "files_removed": report.files_removed,
        "seconds": took.as_secs_f64(),
        "diagnostics": diagnostics_json(&report.diagnostics),
    });
    if options.explain {
        json["explanation"] = json!(report.explanation);
    }
    json
}

pub(super) fn diagnostics_json(diagnostics: &[Diagnostic]) -> Value {
    let one = |diagnostic: &Diagnostic| {
        json!({
            "code": diagnostic.code,
            "severity": diagnostic.severity,
            "message": diagnostic.message,
            "file": diagnostic.file(),
            "line": diagnostic.excerpt().map(|at| at.line),
            "column": diagnostic.excerpt().map(|at| at.column),
            "hints": diagnostic.hints,
            "route": diagnostic.route(),
            "commands": diagnostic.route.as_ref().map(|route| route.commands()),
            "shortest": diagnostic.route.as_ref().map(|route| route.is_shortest),
        })
    };
    diagnostics.iter().map(one).collect()
}
