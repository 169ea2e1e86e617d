//! The original compiler's command line: one file, no project, no cache.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;

use super::args::Classic;
use super::bars::Bars;
use super::printer::{Printer, build_json};
use super::{Outcome, exit_status};
use crate::build::pipeline::{self, BuildOptions, Inputs, Output, Report, SiteFormat};
use crate::build::project::{html_of, read_html, read_limited};
use crate::build::queries::{Compiler, LevelText, Setup};
use crate::model::program::VertexName;
use crate::output::render::{Layout, Markup, Naming, PageSettings, Shape, Stylesheet};
use crate::output::site::Leftovers;
use crate::support::diagnostic::Result;
use crate::verify::analysis::{Criteria, Endings, Explicit, Explored, Replayer};
use crate::verify::explore::{Pruning, Reached};

pub(super) fn run(args: &Classic, printer: &Printer) -> Outcome {
    let began = Instant::now();
    let options = BuildOptions {
        dry_run: args.dry_run,
        ..BuildOptions::default()
    };
    let inputs = match read_inputs(args) {
        Ok(inputs) => inputs,
        Err(error) => {
            return printer.build(&Report::failure(vec![error]), &options, began.elapsed());
        }
    };
    let leftovers = if args.remove {
        Leftovers::Remove
    } else {
        Leftovers::Keep
    };
    let output = Output {
        root: args.output.clone(),
        format: SiteFormat::Pages,
        assets: Vec::new(),
        leftovers,
        cache: None,
    };
    let mut compiler = Compiler::default();
    let report = Bars::during(|progress| {
        pipeline::build(&mut compiler, &inputs, &output, &options, &progress)
    });

    let wants_more = report.is_ok() && (args.verbosity > 0 || args.path_to.is_some());
    let Some(explored) = wants_more
        .then(|| pipeline::recall(&mut compiler, &inputs))
        .flatten()
    else {
        return printer.build(&report, &options, began.elapsed());
    };
    let engine = Explicit::new(&explored, Endings::default());
    let find_route = |name| {
        let goal = explored.game.id(&VertexName::new(name))?;
        Some(
            Replayer::new(&explored.game, &engine)
                .play_to_any(&[goal])?
                .route
                .labels,
        )
    };
    let route = args.path_to.as_deref().map(|name| (name, find_route(name)));
    if printer.is_json {
        let mut json = build_json(&report, &options, began.elapsed());
        if let Some((_, steps)) = route {
            json["steps"] = json!(steps);
        }
        printer.line(&json.to_string());
        return exit_status(true);
    }
    // These lines are the original's, word for word, for the scripts that read them.
    if args.verbosity > 1 {
        print_states(&explored, printer);
    }
    if args.verbosity > 0 {
        let vertexes = explored.game.ids().len();
        printer.line(&format!(
            "{vertexes} vertexes read, {} states generated.",
            report.states
        ));
    }
    match route {
        Some((name, Some(steps))) => printer.line(&format!(
            "shortest path to \"{name}\": {} nodes",
            steps.len()
        )),
        Some((name, None)) => {
            printer.line(&format!("there is no path to a vertex named \"{name}\""))
        }
        None => {}
    }
    printer.build(&report, &options, began.elapsed())
}

fn read_inputs(args: &Classic) -> Result<Inputs> {
    let file = args.file.as_deref().filter(|file| *file != Path::new("-"));
    let name = file.unwrap_or(Path::new("standard input"));
    let bytes = match file {
        Some(file) => read_limited(name, File::open(file))?,
        None => read_limited(name, Ok(std::io::stdin()))?,
    };
    let include = |file: &Option<PathBuf>| {
        file.as_deref().map_or(Ok(String::new()), |file| {
            read_html(file, file).map(|source| html_of(&source))
        })
    };
    Ok(Inputs {
        levels: vec![LevelText {
            name: name.display().to_string(),
            bytes: bytes.into(),
        }],
        warnings: Vec::new(),
        setup: Setup {
            pruning: Pruning::Off,
            ..Setup::default()
        },
        criteria: Criteria::default(),
        surroundings: None,
        page_settings: PageSettings {
            title: args.title.clone().filter(|title| !title.trim().is_empty()),
            stylesheet: args
                .stylesheet
                .clone()
                .map_or(Stylesheet::Theme, Stylesheet::Url),
            intro: include(&args.intro)?,
            prologue: include(&args.prologue)?,
            epilogue: include(&args.epilogue)?,
            markup: Markup {
                is_bare: args.bare,
                is_squeezed: args.squeeze,
                has_state_comment: args.comments,
                has_state_line: args.debug,
            },
            ..PageSettings::default()
        },
        naming: Naming::new(
            Shape {
                layout: Layout::Flat,
                name_length: args.name_length.into(),
            },
            "",
        ),
    })
}

fn print_states(explored: &Explored, printer: &Printer) {
    let name = |vertex: &Reached<'_>| &explored.game.logic(vertex.id).name;
    let mut vertexes = Vec::from_iter(explored.space.vertexes());
    vertexes.sort_by_key(name);
    for vertex in vertexes {
        for row in vertex.states().rows() {
            printer.line(&format!(
                "state: {}",
                vertex.code.layout().read(row).spell(name(&vertex))
            ));
        }
    }
}
