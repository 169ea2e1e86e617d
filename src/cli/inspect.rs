//! The commands that inspect a game and write no page: `check`, `path`, `stats` and `map`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::Instant;

use indicatif::DecimalBytes;
use serde_json::{Value, json};

use super::args::{self, SearchFlags};
use super::bars::Bars;
use super::printer::{Printer, diagnostics_json, nonzero_counts, shown};
use super::stats::stats_text;
use super::{Outcome, current_project, exit_status};
use crate::build::pipeline::{BuildOptions, Checked, Checker};
use crate::build::project::inputs_of_story;
use crate::build::queries::Compiler;
use crate::model::program::{Name, VertexName};
use crate::support::diagnostic::{Code, Diagnostic, Result, listed};
use crate::support::progress::Progress;
use crate::tools::map::{self, Format, Map};
use crate::tools::stats::Stats;
use crate::verify::analysis::{
    self, Count, Depth, Engine, EngineKind, Extent, Need, Replayer, Search, not_proved,
};
use crate::verify::explore::Pruning;

/// Also gives the folder of a project's cache. The process is about to end, which frees memory faster than we could.
fn open(
    flags: &SearchFlags,
    story: Option<&Path>,
) -> std::result::Result<(ManuallyDrop<Checker>, Option<PathBuf>), Vec<Diagnostic>> {
    if let Some(story) = story {
        let mut inputs = inputs_of_story(story)?;
        inputs.setup.pruning = if flags.no_prune {
            Pruning::Off
        } else {
            Pruning::On
        };
        return Ok((
            ManuallyDrop::new(Checker::new(&mut Compiler::default(), inputs)?),
            None,
        ));
    }
    let options = BuildOptions {
        no_prune: flags.no_prune,
        ..BuildOptions::default()
    };
    let (checker, cache) = ManuallyDrop::new(current_project()?).checker(&options)?;
    Ok((ManuallyDrop::new(checker), Some(cache)))
}

/// Searches the game, and runs `work` unless it has an error. Gives the warnings too.
fn inspect<T>(
    checker: &Checker,
    (engine, need): (EngineKind, Need),
    work: impl Fn(&Search, &dyn Engine, &mut Vec<Diagnostic>, &dyn Progress) -> Result<T>,
) -> std::result::Result<(T, Vec<Diagnostic>), Vec<Diagnostic>> {
    Bars::during(|progress| {
        let search = ManuallyDrop::new(checker.search(engine, need, &progress));
        match search.ask(|engine| {
            checker.unless_broken(engine, |warnings| {
                work(&search, engine, warnings, &*progress)
            })
        }) {
            (Some(result), warnings) => Ok((result, warnings)),
            (None, diagnostics) => Err(diagnostics),
        }
    })
}

/// Adds the keys that say how a search went.
fn with_extent(mut json: Value, extent: Option<&Extent>, is_proved: bool) -> Value {
    (json["engine"], json["proved"]) =
        (json!(extent.map(|extent| extent.engine)), json!(is_proved));
    json["states_exact"] = json!(
        extent
            .filter(|_| is_proved)
            .map(|extent| &extent.states.digits)
    );
    json["set_aside"] = json!(extent.map_or(&[][..], |extent| &extent.set_aside));
    json
}

pub(super) fn check(args: &args::Check, printer: &Printer) -> Outcome {
    let began = Instant::now();
    let checked = open(&args.search, args.story.as_deref()).map(|(checker, cache)| {
        Bars::during(|progress| {
            checker.check(
                args.search.engine,
                Depth::Findings,
                cache.as_deref(),
                &progress,
            )
        })
    });
    let (verdict, diagnostics, extent, has_searched) = match checked {
        Ok(Checked {
            verdict,
            diagnostics,
            extent,
            has_searched,
        }) => (verdict, diagnostics, Some(extent), has_searched),
        Err(errors) => (None, errors, None, false),
    };
    let errors = diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.is_error())
        .count() as u64;
    let warnings = diagnostics.len() as u64 - errors;
    let is_ok = errors == 0 && !(args.deny_warnings && warnings > 0);
    let (is_winnable, allowed, is_proved) = verdict.as_ref().map_or((None, 0, false), |it| {
        (it.is_winnable, it.allowed, it.is_proved)
    });
    let counts = nonzero_counts(&[
        (errors, "error"),
        (warnings, "warning"),
        (allowed, "allowed finding"),
    ]);
    let counts = if counts.is_empty() {
        "no findings".to_owned()
    } else {
        counts.join(", ")
    };
    let winnability = match (is_winnable, is_proved) {
        (Some(true), true) => "The game can be won.",
        (Some(true), false) => "The game can be won, but not all of it is proved.",
        (Some(false), _) => "The game cannot be won.",
        (None, true) => {
            "To prove that the game can be won, name a `win` under [endings] in advgen.toml."
        }
        (None, false) => "The game is not proved.",
    };
    let denial = if errors == 0 && !is_ok {
        " The check fails because of --deny-warnings."
    } else {
        ""
    };
    let seconds = began.elapsed().as_secs_f64();
    let text = match verdict.as_ref().and(extent.as_ref()) {
        Some(extent) => format!(
            "Checked {} in {seconds:.2} s: {counts}. {winnability}{}{denial}",
            covered(extent),
            set_aside(extent)
        ),
        None => format!("The check stopped with {counts}."),
    };
    let json = json!({
        "ok": is_ok,
        "states": extent.as_ref().map_or(Count::from(0), |extent| extent.states.clone()).to_json(),
        "pages": verdict.as_ref().and(extent.as_ref()).map_or(Some(0), |extent| extent.pages),
        "winnable": is_winnable,
        "allowed": allowed,
        "searched": has_searched,
        "seconds": seconds,
        "diagnostics": diagnostics_json(&diagnostics),
    });
    // An error is found in all of the states, if the search got through them.
    let is_proved = verdict.map_or(
        extent.as_ref().is_some_and(|extent| extent.is_complete),
        |_| is_proved,
    );
    printer.diagnostics(&diagnostics);
    printer.result(&text, &with_extent(json, extent.as_ref(), is_proved));
    exit_status(is_ok)
}

fn covered(extent: &Extent) -> String {
    if extent.is_complete {
        extent.states.of("state")
    } else {
        "some of the states".to_owned()
    }
}

fn set_aside(Extent { set_aside, .. }: &Extent) -> String {
    match set_aside.is_empty() {
        true => String::new(),
        false => format!(
            " The search and its count leave out {}, on which no condition depends.",
            listed(set_aside.iter().map(Name::as_written))
        ),
    }
}

pub(super) fn path(vertex: &str, flags: &SearchFlags, printer: &Printer) -> Outcome {
    let (name, (checker, _)) = (VertexName::new(vertex), open(flags, None)?);
    let (game, goal) = (&*checker.game, checker.game.id(&name));
    let places = game.places(&name);
    let need = places
        .last()
        .copied()
        .or(game.program.start)
        .map_or(Need::Findings, Need::Route);
    let ((route, extent), warnings) =
        inspect(&checker, (flags.engine, need), |search, engine, _, _| {
            let (goal, replayer) = (
                goal.ok_or_else(|| game.missing(&name))?,
                Replayer::new(game, engine),
            );
            let passing = || {
                replayer.play_to_any(&Vec::from_iter(
                    game.ids().filter(|&id| game.original(id) == goal),
                ))
            };
            let replay = replayer
                .play_to_any(&places)
                .or_else(passing)
                .ok_or_else(|| match engine.cutoff() {
                    Some(cutoff) => not_proved(
                        &format!("whether any play reaches `{name}`"),
                        &cutoff,
                        &checker.inputs.criteria,
                    )
                    .into_error(),
                    None => Diagnostic::error(
                        Code::UnreachableVertex,
                        format!("`{name}` is unreachable: no play leads there"),
                    )
                    .on(game.locate(game.name_origin(goal)))
                    .hint("`advgen check` finds what stands in the way"),
                });
            Ok((replay?.route, search.extent()))
        })?;
    let (commands, digits) = (route.commands(), route.names.len().to_string().len());
    let lines = Vec::from_iter(
        (1..)
            .zip(&route.names)
            .map(|(at, name)| format!("{at:>digits$}. {name}")),
    );
    let text = if lines.is_empty() {
        format!("The game starts in `{name}`.")
    } else {
        lines.join("\n")
    };
    let json = json!({ "vertex": name, "steps": route.labels, "commands": commands, "shortest": route.is_shortest });
    let outcome = printer.success(
        &warnings,
        &text,
        with_extent(json, Some(&extent), extent.is_complete),
    );
    if !route.is_shortest && !printer.is_json {
        printer.note("This route has no needless detour, but there may be a shorter one.");
    }
    outcome
}

pub(super) fn stats(flags: &SearchFlags, printer: &Printer) -> Outcome {
    let (checker, _) = open(flags, None)?;
    let (inputs, need) = (
        &checker.inputs,
        Need::Counts(checker.inputs.setup.max_pages),
    );
    let ((stats, extent), warnings) =
        inspect(
            &checker,
            (flags.engine, need),
            |search, engine, warnings, progress| {
                warnings.extend(engine.cutoff().map(|cutoff| {
                    not_proved("how many states there are", &cutoff, &inputs.criteria)
                }));
                let extent = search.extent();
                Ok((
                    Stats::new(&checker.game, search, &extent, engine, inputs, progress)?,
                    extent,
                ))
            },
        )?;
    let json = with_extent(json!(stats), Some(&extent), extent.is_complete);
    printer.success(&warnings, &stats_text(&stats, extent.is_complete), json)
}

pub(super) fn map(args: &args::Map, printer: &Printer) -> Outcome {
    let (checker, _) = open(
        &SearchFlags {
            engine: EngineKind::Auto,
            no_prune: false,
        },
        None,
    )?;
    let (game, inputs) = (&*checker.game, &checker.inputs);
    let need = (EngineKind::Auto, Need::Counts(inputs.setup.max_pages));
    let (text, warnings) = inspect(&checker, need, |search, engine, warnings, _| {
        let mut findings =
            analysis::check(game, engine, &inputs.criteria, Depth::Findings).findings;
        findings.extend_from_slice(warnings);
        inputs.sort(&mut findings);
        Ok(Map::new(game, search, engine, inputs, findings)?.to_text(args.format()))
    })?;
    let root = current_project()?.root().to_owned();
    let default = || (args.format() == Format::Html).then(|| root.join(map::DEFAULT_FILE));
    let bytes = text.len() as u64;
    let Some(file) = args
        .file
        .clone()
        .or_else(default)
        .filter(|file| file != Path::new("-"))
    else {
        return printer.success(
            &warnings,
            text.trim_end(),
            json!({ "map": text, "bytes": bytes }),
        );
    };
    map::save(&file, &text).map_err(|error| [&warnings[..], &[error]].concat())?;
    let line = format!(
        "Drew the map in {} ({}).",
        shown(&file),
        DecimalBytes(bytes)
    );
    printer.success(
        &warnings,
        &line,
        json!({ "file": file.to_string_lossy(), "bytes": bytes }),
    )
}
