//! The `check` command.

use std::time::Instant;

use serde_json::{Value, json};

use super::inspection::{Inspection, with_extent};
use super::printer::{Printer, diagnostics_json, nonzero_counts};
use super::{Outcome, args, exit_status};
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
    has_searched: bool,
    levels_explored: u64,
}

pub(super) fn check(args: &args::Check, printer: &Printer) -> Outcome {
    let began = Instant::now();
    let summary = Summary::of(args);
    let seconds = began.elapsed().as_secs_f64();
    let is_denied = args.deny_warnings && summary.error_count() == 0 && summary.warning_count() > 0;
    let is_ok = summary.error_count() == 0 && !is_denied;
    let mut text = summary.to_text(seconds);
    if is_denied {
        text += " The check fails because of --deny-warnings.";
    }
    printer.diagnostics(&summary.diagnostics);
    printer.result(&text, &summary.to_json(is_ok, seconds));
    exit_status(is_ok)
}

impl Summary {
    fn of(args: &args::Check) -> Self {
        let inspection = match &args.story {
            Some(story) => Inspection::of_story(story, &args.search),
            None => Inspection::of_project(&args.search),
        };
        let checked = match inspection {
            Ok(inspection) => inspection.check(),
            Err(diagnostics) => {
                return Self {
                    diagnostics,
                    ..Self::default()
                };
            }
        };
        Self {
            diagnostics: checked.diagnostics,
            verdict: checked.verdict,
            extent: Some(checked.extent),
            has_searched: checked.has_searched,
            levels_explored: checked.levels_explored,
        }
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
        } else {
            "some of the states".to_owned()
        };
        let mut text = format!(
            "Checked {covered} in {seconds:.2} s: {counts}. {}",
            winnability(verdict)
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
        let is_proved = match &self.verdict {
            Some(verdict) => verdict.is_proved,
            // The errors are all that there are, if the search got through every state.
            None => extent.is_some_and(|extent| extent.is_complete),
        };
        let json = json!({
            "ok": is_ok,
            "states": states.to_json(),
            "pages": pages,
            "winnable": self.verdict.as_ref().and_then(|verdict| verdict.is_winnable),
            "allowed": self.allowed_count(),
            "searched": self.has_searched,
            "levels_explored": self.levels_explored,
            "seconds": seconds,
            "diagnostics": diagnostics_json(&self.diagnostics),
        });
        with_extent(json, extent, is_proved)
    }
}

fn winnability(verdict: &Verdict) -> &'static str {
    match (verdict.is_winnable, verdict.is_proved) {
        (Some(true), true) => "The game can be won.",
        (Some(true), false) => "The game can be won, but not all of it is proved.",
        (Some(false), _) => "The game cannot be won.",
        (None, true) => {
            "To prove that the game can be won, name a `win` under [endings] in advgen.toml."
        }
        (None, false) => "The game is not proved.",
    }
}
