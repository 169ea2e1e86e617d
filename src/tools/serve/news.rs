//! Words the status of the builds for the panel. `News` in `script/trail.d.ts` has the shape.

use annotate_snippets::Renderer;
use serde_json::{Value, json};

use super::status::{StandIn, Status};
use crate::support::diagnostic::{Diagnostic, render};

pub(super) fn news_of(status: &Status) -> Value {
    let stoppers: Vec<Value> = status.errors.iter().map(in_parts).collect();
    let findings = status.findings.iter().flatten();
    let problems: Vec<Value> = status
        .warnings
        .iter()
        .chain(findings)
        .map(in_parts)
        .collect();
    json!({
        "id": status.revision,
        "good": status.last_good_build,
        "format": status.format.name(),
        "errors": as_plain_text(&status.errors),
        "warnings": as_plain_text(&status.warnings),
        "findings": status.findings.as_deref().map(as_plain_text),
        "stoppers": stoppers,
        "problems": problems,
        "note": status.stand_in.map(stand_in_note),
    })
}

fn stand_in_note(reason: StandIn) -> &'static str {
    match reason {
        StandIn::StillBuilding => {
            "The pages are still being built. Until then, this is the player format."
        }
        StandIn::TooLarge => {
            "The game has more pages than max-pages allows, so this is the player format. To \
             publish it so, set format = \"player\" under [build]."
        }
    }
}

/// Draws each diagnostic as the terminal would, without colour.
fn as_plain_text(diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics
        .iter()
        .map(|diagnostic| render(diagnostic, &Renderer::plain()))
        .collect()
}

/// Splits a diagnostic into parts, so that the panel can mark its words however its line wraps.
fn in_parts(diagnostic: &Diagnostic) -> Value {
    let line = diagnostic.excerpt().map(|excerpt| {
        let before = &excerpt.text[..excerpt.marked.start];
        let marked = &excerpt.text[excerpt.marked.clone()];
        let after = &excerpt.text[excerpt.marked.end..];
        [before, marked, after]
    });
    let location = diagnostic.file().map(|file| match diagnostic.line() {
        Some(line) => format!("{file}:{line}"),
        None => file.to_owned(),
    });
    json!({
        "isError": diagnostic.is_error(),
        "code": diagnostic.shown_code(),
        "message": diagnostic.message,
        "place": location,
        "line": line,
        "hints": diagnostic.hints,
        "route": diagnostic.route.as_ref().map(|route| route.step_texts()),
    })
}
