//! The commands that inspect a game and write no page: `check`, `path`, `stats` and `map`.

use std::path::Path;
use std::time::Instant;

use indicatif::DecimalBytes;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::bars::Bars;
use super::printer::{Printer, diagnostics_json, nonzero_counts, shown};
use super::{Outcome, args, current_project, exit_status};
use crate::analysis::{self, route_to};
use crate::diagnostic::{Code, Diagnostic, Result, counted, plain_text, with_commas};
use crate::map::{self, Format, Map};
use crate::pipeline::{BuildOptions, Report};
use crate::program::VertexName;
use crate::progress::{Progress, Stage};
use crate::project::Compiled;
use crate::stats::{PropertyStats, Size, Stats, Win};

/// The table for a person shows this many properties. JSON has them all.
const PROPERTIES_SHOWN: usize = 10;

/// Runs `work` on the game, unless it has an error. Errors of `work` go into the report too.
fn analyse<T>(
    options: &BuildOptions,
    work: impl FnOnce(&Compiled, &mut Report, &dyn Progress) -> Result<T>,
) -> (Report, Option<T>) {
    let mut project = match current_project() {
        Ok(project) => std::mem::ManuallyDrop::new(project),
        Err(error) => return (Report::failure(vec![error]), None),
    };
    Bars::during(|progress| {
        let (mut report, game) = project.compile(options, &progress);
        progress.begin(Stage::Analysing, None);
        let result = game.map(|game| work(&game, &mut report, &*progress));
        let result = result.and_then(|result| result.map_err(|error| report.diagnostics.push(error)).ok());
        (report, result)
    })
}

pub(super) fn check(args: &args::Check, printer: &Printer) -> Outcome {
    let began = Instant::now();
    let options = BuildOptions { no_prune: args.no_prune, ..BuildOptions::default() };
    let (report, verdict) = analyse(&options, |game, report, _| {
        let mut verdict = analysis::check(&game.explored, &game.inputs.criteria);
        report.diagnostics.append(&mut verdict.findings);
        game.inputs.sort(&mut report.diagnostics);
        Ok(verdict)
    });
    let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() as u64;
    let warnings = report.diagnostics.len() as u64 - errors;
    let is_ok = errors == 0 && !(args.deny_warnings && warnings > 0);
    let (is_winnable, allowed) =
        verdict.as_ref().map_or((None, 0), |verdict| (verdict.is_winnable, verdict.allowed));
    let counts = nonzero_counts(&[(errors, "error"), (warnings, "warning"), (allowed, "allowed finding")]);
    let counts = if counts.is_empty() { "no findings".to_owned() } else { counts.join(", ") };
    let winnability = match is_winnable {
        Some(true) => "The game can be won.",
        Some(false) => "The game cannot be won.",
        None => "To prove that the game can be won, name a `win` under [endings] in advgen.toml.",
    };
    let denial = if errors == 0 && !is_ok { " The check fails because of --deny-warnings." } else { "" };
    let (states, seconds) = (counted(report.states, "state"), began.elapsed().as_secs_f64());
    let text = match verdict {
        Some(_) => format!("Checked {states} in {seconds:.2} s: {counts}. {winnability}{denial}"),
        None => format!("The check stopped with {counts}."),
    };
    let json = json!({
        "ok": is_ok,
        "states": report.states,
        "pages": report.pages,
        "winnable": is_winnable,
        "allowed": allowed,
        "seconds": seconds,
        "diagnostics": diagnostics_json(&report.diagnostics),
    });
    printer.diagnostics(&report.diagnostics);
    printer.result(&text, &json);
    exit_status(is_ok)
}

pub(super) fn path(vertex: &str, printer: &Printer) -> Outcome {
    let name = VertexName::new(vertex);
    let (report, steps) = analyse(&BuildOptions::default(), |Compiled { explored, .. }, _, _| {
        let game = &explored.game;
        let goal = game.id(&name).ok_or_else(|| game.missing(&name))?;
        route_to(explored, goal).ok_or_else(|| {
            let message = format!("`{name}` is unreachable: no play leads there");
            Diagnostic::error(Code::UnreachableVertex, message)
                .on(game.locate(game.name_origin(goal)))
                .hint("`advgen check` finds what stands in the way")
        })
    });
    let Some(steps) = steps else { return Err(report.diagnostics) };
    let digits = steps.len().to_string().len();
    let line = |(at, step): (usize, &String)| format!("{at:>digits$}. {}", plain_text(step));
    let lines: Vec<String> = (1..).zip(&steps).map(line).collect();
    let text = if steps.is_empty() { format!("The game starts in `{name}`.") } else { lines.join("\n") };
    printer.success(&report.diagnostics, &text, json!({ "vertex": name, "steps": steps }))
}

pub(super) fn stats(printer: &Printer) -> Outcome {
    let options = BuildOptions::default();
    let (report, stats) =
        analyse(&options, |game, _, progress| Stats::new(&game.explored, &game.inputs, progress));
    let Some(stats) = stats else { return Err(report.diagnostics) };
    printer.success(&report.diagnostics, &stats_text(&stats), json!(stats))
}

fn stats_text(Stats { total, levels, shortest_win, items, properties }: &Stats) -> String {
    let row = |name: &str, &Size { vertexes, states, entry_sets, pages, bytes, words }: &Size| {
        let [vertexes, states, entry_sets, pages, words] =
            [vertexes, states, entry_sets, pages, words].map(with_commas);
        [name.to_owned(), vertexes, states, entry_sets, pages, DecimalBytes(bytes).to_string(), words]
    };
    let rows = levels.iter().map(|level| row(&level.file, &level.size)).chain([row("Total", total)]);
    let mut parts =
        vec![table(["Level", "Vertexes", "States", "Entry sets", "Pages", "Bytes", "Words"], rows)];
    let written = counted(total.words, "word");
    parts.push(match shortest_win {
        Some(Win { vertex, steps, words }) => {
            let (steps, words) = (counted(*steps, "step"), counted(*words, "word"));
            format!("The game has {written}. The shortest win, `{vertex}`, takes {steps} and shows {words}.")
        }
        None => format!("The game has {written}, and no `win` ending that a play reaches."),
    });
    let row = |cost: &PropertyStats| {
        let [game, held] = [cost.factor, cost.factor_where_held].map(|factor| format!("×{factor:.2}"));
        [cost.name.clone(), with_commas(cost.pages), game, held]
    };
    if !items.is_empty() {
        parts.push(table(["Item", "Pages it costs", "Factor", "Where it varies"], items.iter().map(row)));
    }
    let headings = ["Property", "Pages it costs", "Factor", "Where it is held"];
    parts.push(match properties.is_empty() {
        true => "No property costs a page.".to_owned(),
        false => table(headings, properties.iter().take(PROPERTIES_SHOWN).map(row)),
    });
    parts.join("\n\n")
}

/// Names go to the left, and numbers to the right.
fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = [headings.map(str::to_owned)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).enumerate().map(|(at, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if at == 0 { format!("{cell}{padding}") } else { format!("  {padding}{cell}") }
        });
        cells.collect::<String>()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub(super) fn map(args: &args::Map, printer: &Printer) -> Outcome {
    let (report, drawn) = analyse(&BuildOptions::default(), |game, report, _| {
        let mut findings = analysis::check(&game.explored, &game.inputs.criteria).findings;
        findings.extend_from_slice(&report.diagnostics);
        game.inputs.sort(&mut findings);
        let text = Map::new(&game.explored, &game.inputs, findings)?.to_text(args.format());
        let default = || (args.format() == Format::Html).then(|| game.root.join(map::DEFAULT_FILE));
        let file = args.file.clone().or_else(default).filter(|file| file != Path::new("-"));
        file.as_deref().map_or(Ok(()), |file| map::save(file, &text)).map(|()| (file, text))
    });
    let Some((file, text)) = drawn else { return Err(report.diagnostics) };
    let (warnings, bytes) = (&report.diagnostics, text.len() as u64);
    let Some(file) = file else {
        return printer.success(warnings, text.trim_end(), json!({ "map": text, "bytes": bytes }));
    };
    let line = format!("Drew the map in {} ({}).", shown(&file), DecimalBytes(bytes));
    printer.success(warnings, &line, json!({ "file": file.to_string_lossy(), "bytes": bytes }))
}
