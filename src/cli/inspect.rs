//! The commands that describe a game and write no page: `path`, `stats` and `map`.

use std::path::Path;

use indicatif::DecimalBytes;
use serde_json::json;

use super::Outcome;
use super::args::{self, SearchFlags};
use super::inspection::{Inspection, Searched, with_extent};
use super::outcome::after_warnings;
use super::printer::{Printer, display_path};
use super::stats::stats_text;
use crate::build::pipeline::Checker;
use crate::model::program::{VertexId, VertexName};
use crate::support::diagnostic::{Code, Diagnostic, Result, Route};
use crate::tools::map::{self, Format, Map};
use crate::tools::stats::Stats;
use crate::verify::analysis::{self, Depth, Engine, EngineKind, Need, Replayer, not_proved};

pub(super) fn path(vertex: &str, flags: &SearchFlags, printer: &Printer) -> Outcome {
    let name = VertexName::new(vertex);
    let inspection = Inspection::of_project(flags)?;
    let game = &inspection.checker.game;
    // A name that is no vertex's is reported after the game's own errors, so the search still runs.
    let need = match game.places(&name).last().copied().or(game.program.start) {
        Some(goal) => Need::Route(goal),
        None => Need::Findings,
    };
    let ((route, extent), warnings) = inspection.search(need, |searched| {
        let route = find_route(&inspection.checker, searched.engine, &name)?;
        Ok((route, searched.search.extent()))
    })?;
    let json = json!({
        "vertex": name,
        "steps": route.labels,
        "commands": route.commands(),
        "shortest": route.is_shortest,
    });
    let json = with_extent(json, Some(&extent), extent.is_complete);
    let outcome = printer.success(&warnings, &route_text(&route, &name), json);
    if !route.is_shortest && !printer.is_json {
        printer.note("This route has no needless detour, but there may be a shorter one.");
    }
    outcome
}

fn find_route(checker: &Checker, engine: &dyn Engine, name: &VertexName) -> Result<Route> {
    let game = &*checker.game;
    let goal = game.id(name).ok_or_else(|| game.missing(name))?;
    let replayer = Replayer::new(game, engine);
    if let Some(replay) = replayer.play_to_any(&game.places(name)) {
        return Ok(replay.route);
    }
    // No play stops at the vertex, but one may pass through it.
    let instances: Vec<VertexId> = game.ids().filter(|&id| game.original(id) == goal).collect();
    if let Some(replay) = replayer.play_to_any(&instances) {
        return Ok(replay.route);
    }
    if let Some(cutoff) = engine.cutoff() {
        let unknown = format!("whether any play reaches `{name}`");
        return Err(not_proved(&unknown, &cutoff, &checker.inputs.criteria).into_error());
    }
    let message = format!("`{name}` is unreachable: no play leads there");
    Err(Diagnostic::error(Code::UnreachableVertex, message)
        .on(game.locate(game.name_origin(goal)))
        .hint("`advgen check` finds what stands in the way"))
}

fn route_text(route: &Route, goal: &VertexName) -> String {
    if route.names.is_empty() {
        return format!("The game starts in `{goal}`.");
    }
    let digits = route.names.len().to_string().len();
    let lines: Vec<String> = (1..)
        .zip(&route.names)
        .map(|(number, name)| format!("{number:>digits$}. {name}"))
        .collect();
    lines.join("\n")
}

pub(super) fn stats(flags: &SearchFlags, printer: &Printer) -> Outcome {
    let inspection = Inspection::of_project(flags)?;
    let Checker { game, inputs, .. } = &*inspection.checker;
    let need = Need::Counts(inputs.setup.max_pages);
    let ((stats, extent), warnings) = inspection.search(need, |searched| {
        let Searched {
            search,
            engine,
            warnings,
            progress,
        } = searched;
        let extent = search.extent();
        if let Some(cutoff) = search.why_uncounted() {
            let unknown = "how many states there are";
            warnings.push(not_proved(unknown, &cutoff, &inputs.criteria));
        }
        Ok((
            Stats::new(game, search, &extent, engine, inputs, progress)?,
            extent,
        ))
    })?;
    let json = with_extent(json!(stats), Some(&extent), extent.is_complete);
    printer.success(&warnings, &stats_text(&stats, extent.is_complete), json)
}

pub(super) fn map(args: &args::Map, printer: &Printer) -> Outcome {
    let inspection = Inspection::of_project(&SearchFlags {
        engine: EngineKind::Auto,
        no_prune: false,
    })?;
    let Checker { game, inputs, .. } = &*inspection.checker;
    let (text, warnings) = inspection.search(Need::Counts(inputs.setup.max_pages), |searched| {
        let mut findings =
            analysis::check(game, searched.engine, &inputs.criteria, Depth::Findings).findings;
        findings.extend_from_slice(searched.warnings);
        inputs.sort(&mut findings);
        let map = Map::new(game, searched.search, searched.engine, inputs, findings)?;
        Ok(map.to_text(args.format()))
    })?;

    let bytes = text.len() as u64;
    let file = match &args.file {
        Some(file) if file != Path::new("-") => file.clone(),
        None if args.format() == Format::Html => inspection.root.join(map::DEFAULT_FILE),
        _ => {
            return printer.success(
                &warnings,
                text.trim_end(),
                json!({ "map": text, "bytes": bytes }),
            );
        }
    };
    map::save(&file, &text).map_err(|error| after_warnings(&warnings, error))?;
    let line = format!(
        "Drew the map in {} ({}).",
        display_path(&file),
        DecimalBytes(bytes)
    );
    printer.success(
        &warnings,
        &line,
        json!({ "file": file.to_string_lossy(), "bytes": bytes }),
    )
}
