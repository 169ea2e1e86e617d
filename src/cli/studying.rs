//! The commands that study a game and write no page: `check`, `path`, `stats` and `map`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use indicatif::DecimalBytes;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::bars::Bars;
use super::printer::{Printer, diagnostics_json, shown};
use super::{Outcome, args};
use crate::analysis::{self, route_to};
use crate::diagnostic::{Code, Diagnostic, Result, counted, plain_text, with_commas};
use crate::map::{self, Format, Map};
use crate::pipeline::{BuildOptions, Report};
use crate::program::VertexName;
use crate::progress::{Progress, Stage};
use crate::project::{Compiled, Project};
use crate::stats::{PropertyStats, Size, Stats};

/// Properties in the table for a person. JSON has them all.
const PROPERTIES_SHOWN: usize = 10;

/// Runs `work` on the game, unless it has an error. Errors of `work` go into the report too.
fn study<T>(
    options: &BuildOptions,
    work: impl FnOnce(&Compiled, &mut Report, &dyn Progress) -> Result<T>,
) -> (Report, Option<T>) {
    let mut project = match Project::find(Path::new(".")) {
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

fn succeed(printer: &Printer, report: &Report, text: &str, mut json: Value) -> Outcome {
    printer.diagnostics(&report.diagnostics);
    (json["ok"], json["diagnostics"]) = (json!(true), diagnostics_json(&report.diagnostics));
    printer.result(text, &json);
    Outcome::Done
}

pub(super) fn check(args: &args::Check, printer: &Printer) -> Outcome {
    let began = Instant::now();
    let options = BuildOptions { no_prune: args.no_prune, ..BuildOptions::default() };
    let (report, verdict) = study(&options, |game, report, _| {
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
    let counts = [(errors, "error"), (warnings, "warning"), (allowed, "allowed finding")];
    let counts: Vec<String> = counts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, noun)| counted(count, noun))
        .collect();
    let counts = if counts.is_empty() { "no findings".to_owned() } else { counts.join(", ") };
    let prospect = match is_winnable {
        Some(true) => "The game can be won.",
        Some(false) => "The game cannot be won.",
        None => "To prove that the game can be won, name a `win` under [endings] in advgen.toml.",
    };
    let denial = if errors == 0 && !is_ok { " The check fails because of --deny-warnings." } else { "" };
    let (states, seconds) = (counted(report.states, "state"), began.elapsed().as_secs_f64());
    let text = match verdict {
        Some(_) => format!("Checked {states} in {seconds:.2} s: {counts}. {prospect}{denial}"),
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
    if is_ok { Outcome::Done } else { Outcome::Failed }
}

pub(super) fn path(vertex: &str, printer: &Printer) -> Outcome {
    let name = VertexName::new(vertex);
    let (report, steps) = study(&BuildOptions::default(), |Compiled { explored, .. }, _, _| {
        let game = &explored.game;
        let goal = game.id(&name).ok_or_else(|| game.missing(&name))?;
        route_to(explored, goal).ok_or_else(|| {
            Diagnostic::error(
                Code::UnreachableVertex,
                format!("`{name}` is unreachable: no play leads there"),
            )
            .on(game.locate(game.name_origin(goal)))
            .hint("`advgen check` finds what stands in the way")
        })
    });
    let Some(steps) = steps else { return printer.failure(&report.diagnostics) };
    let digits = steps.len().to_string().len();
    let lines: Vec<String> = (1..)
        .zip(&steps)
        .map(|(at, step): (usize, _)| format!("{at:>digits$}. {}", plain_text(step)))
        .collect();
    let text = if steps.is_empty() { format!("The game starts in `{name}`.") } else { lines.join("\n") };
    succeed(printer, &report, &text, json!({ "vertex": name, "steps": steps }))
}

pub(super) fn stats(printer: &Printer) -> Outcome {
    match study(&BuildOptions::default(), |game, _, progress| {
        Stats::new(&game.explored, &game.inputs, progress)
    }) {
        (report, Some(stats)) => succeed(printer, &report, &stats_text(&stats), json!(stats)),
        (report, None) => printer.failure(&report.diagnostics),
    }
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
        Some(win) => format!(
            "The game has {written}. The shortest win, `{}`, takes {} and shows {}.",
            win.vertex,
            counted(win.steps, "step"),
            counted(win.words, "word")
        ),
        None => format!("The game has {written}, and no `win` ending that a play reaches."),
    });
    let row = |cost: &PropertyStats| {
        let [game, held] = [cost.factor, cost.factor_where_held].map(|factor| format!("×{factor:.2}"));
        [cost.name.clone(), with_commas(cost.pages), game, held]
    };
    if !items.is_empty() {
        parts.push(table(["Item", "Pages it costs", "Factor", "Where it varies"], items.iter().map(row)));
    }
    parts.push(match properties.is_empty() {
        true => "No property costs a page.".to_owned(),
        false => table(
            ["Property", "Pages it costs", "Factor", "Where it is held"],
            properties.iter().take(PROPERTIES_SHOWN).map(row),
        ),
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
    let (report, drawn) =
        study(&BuildOptions::default(), |Compiled { root, explored, inputs, .. }, report, _| {
            let mut findings = analysis::check(explored, &inputs.criteria).findings;
            findings.extend_from_slice(&report.diagnostics);
            inputs.sort(&mut findings);
            let text = Map::new(explored, inputs, findings)?.to_text(args.format());
            let file: Option<PathBuf> = match &args.file {
                Some(file) => Some(file.clone()).filter(|file| file != Path::new("-")),
                None => (args.format() == Format::Html).then(|| root.join(map::DEFAULT_FILE)),
            };
            file.as_deref().map_or(Ok(()), |file| map::save(file, &text)).map(|()| (file, text))
        });
    match drawn {
        Some((Some(file), text)) => {
            let line = format!("Drew the map in {} ({}).", shown(&file), DecimalBytes(text.len() as u64));
            succeed(printer, &report, &line, json!({ "file": file.to_string_lossy(), "bytes": text.len() }))
        }
        Some((None, text)) => {
            succeed(printer, &report, text.trim_end(), json!({ "map": text, "bytes": text.len() }))
        }
        None => printer.failure(&report.diagnostics),
    }
}
