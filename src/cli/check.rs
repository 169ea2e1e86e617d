//! The `check` command.

use std::time::Instant;

use serde_json::{Value, json};

use super::inspection::{Inspection, with_extent};
use super::printer::{Printer, diagnostics_json, nonzero_counts};
use super::{Outcome, args, exit_status};
use crate::build::pipeline::Checked;
use crate::model::program::Name;
use crate::support::diagnostic::{Diagnostic, listed};
use crate::verify::analysis::{Count, Extent, Verdict};

/// All that a check reports.
#[derive(Default)]
struct Summary {
    diagnostics: Vec<Diagnostic>,
    /// A game with an error has no verdict.
    verdict: Option<Verdict>,
    /// A game that could not be read was never searched.
    extent: Option<Extent>,
    is_proved: bool,
    has_searched: bool,
    levels_explored: u64,
}

pub(super) fn check(args: &args::Check, printer: &Printer) -> Outcome {
    let began = Instant::now();
    let report = |summary: Summary| summary.report(args, began, printer);
    let inspection = match &args.story {
        Some(story) => Inspection::of_story(story, &args.search),
        None => Inspection::of_project(&args.search),
    };
    let summary = match inspection {
        Ok(inspection) => inspection
            .check(|warning| report(Summary::only(vec![warning])))
            .into(),
        Err(diagnostics) => Summary::only(diagnostics),
    };
    exit_status(report(summary))
}

impl From<Checked> for Summary {
    fn from(checked: Checked) -> Self {
        Self {
            diagnostics: checked.diagnostics,
            verdict: checked.verdict,
            extent: Some(checked.extent),
            is_proved: checked.is_proved,
            has_searched: checked.has_searched,
            levels_explored: checked.levels_explored,
        }
    }
}

impl Summary {
    /// For a check that has nothing to tell but what stopped it.
    fn only(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics,
            ..Self::default()
        }
    }

    /// Prints the result, and tells whether the check has passed.
    fn report(&self, args: &args::Check, began: Instant, printer: &Printer) -> bool {
        let seconds = began.elapsed().as_secs_f64();
        let denial = self.denial(args);
        let is_ok = self.error_count() == 0 && denial.is_none();
        let mut text = self.to_text(seconds);
        if let Some(flag) = denial {
            text += &format!(" The check fails because of {flag}.");
        }
        printer.diagnostics(&self.diagnostics);
        printer.result(&text, &self.to_json(is_ok, seconds));
        is_ok
    }

    /// The flag that makes the warnings fail a check which has no error, if any does.
    fn denial(&self, args: &args::Check) -> Option<String> {
        if self.error_count() > 0 || self.warning_count() == 0 {
            return None;
        }
        if args.deny_warnings {
            return Some("--deny-warnings".to_owned());
        }
        let mut denied = self.diagnostics.iter();
        let first = denied.find(|warning| args.deny.contains(&warning.code))?;
        Some(format!("--deny {}", first.code()))
    }

    fn error_count(&self) -> u64 {
        self.diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .count() as u64
    }

    fn warning_count(&self) -> u64 {
        self.diagnostics.len() as u64 - self.error_count()
    }

    fn allowed_count(&self) -> u64 {
        self.verdict.as_ref().map_or(0, |verdict| verdict.allowed)
    }

    fn to_text(&self, seconds: f64) -> String {
        let counts = nonzero_counts(&[
            (self.error_count(), "error"),
            (self.warning_count(), "warning"),
            (self.allowed_count(), "allowed finding"),
        ]);
        let counts = if counts.is_empty() {
            "no findings".to_owned()
        } else {
            counts.join(", ")
        };
        let (Some(verdict), Some(extent)) = (&self.verdict, &self.extent) else {
            return format!("The check stopped with {counts}.");
        };
        let covered = if extent.is_complete {
            extent.states.with_noun("state")
        } else if self.is_proved {
            "every play".to_owned()
        } else {
            "some of the states".to_owned()
        };
        let mut text = format!(
            "Checked {covered} in {seconds:.2} s: {counts}. {}",
            winnability(verdict, self.is_proved)
        );
        if !extent.set_aside.is_empty() {
            let names = listed(extent.set_aside.iter().map(Name::as_written));
            text += &format!(
                " The search and its count leave out {names}, on which no condition depends."
            );
        }
        text
    }

    fn to_json(&self, is_ok: bool, seconds: f64) -> Value {
        let extent = self.extent.as_ref();
        let states = extent.map_or(Count::from(0), |extent| extent.states.clone());
        let pages = match (&self.verdict, extent) {
            (Some(_), Some(extent)) => extent.pages,
            _ => Some(0),
        };
        let undecided = self.verdict.as_ref().map(|verdict| &verdict.undecided[..]);
        let json = json!({
            "ok": is_ok,
            "states": states.to_json(),
            "pages": pages,
            "winnable": self.verdict.as_ref().and_then(|verdict| verdict.is_winnable),
            "allowed": self.allowed_count(),
            "undecided": undecided.unwrap_or_default(),
            "searched": self.has_searched,
            "levels_explored": self.levels_explored,
            "seconds": seconds,
            "diagnostics": diagnostics_json(&self.diagnostics),
        });
        with_extent(json, extent, self.is_proved)
    }
}

fn winnability(verdict: &Verdict, is_proved: bool) -> &'static str {
    match (verdict.is_winnable, is_proved) {
        (Some(true), true) => "The game can be won.",
        (Some(true), false) => "The game can be won, but not all of it is proved.",
        (Some(false), _) => "The game cannot be won.",
        (None, true) => {
            "To prove that the game can be won, name a `win` under [endings] in advgen.toml."
        }
        (None, false) => "The game is not proved.",
    }
}
