//! The commands with which an author asks about the plays of a game: `path` and `range`.

use serde_json::{Value, json};

use super::inspection::{Inspection, with_extent};
use super::printer::Printer;
use super::{Outcome, args};
use crate::build::pipeline::{Checker, NumberRange, Question, route_to};
use crate::model::program::{Name, VertexName};
use crate::support::diagnostic::{Code, Diagnostic, Result, Route, RouteStep};
use crate::verify::analysis::{Engine, Extent, Need, Replayer, describe_numbers, not_proved};

struct Walkthrough {
    route: Route,
    extent: Extent,
    warnings: Vec<Diagnostic>,
}

type Found<T> = std::result::Result<T, Vec<Diagnostic>>;

pub(super) fn path(args: &args::Walkthrough, printer: &Printer) -> Outcome {
    let name = VertexName::new(&args.vertex);
    let inspection = Inspection::of_project(&args.search)?;
    let Walkthrough {
        route,
        extent,
        warnings,
    } = match &args.condition {
        Some(condition) => walk_where(&inspection, &name, condition, printer)?,
        None => walk_to(&inspection, &name, printer)?,
    };
    let mut json = route_json(&route);
    json["vertex"] = json!(name);
    let json = with_extent(json, Some(&extent), extent.is_complete);
    let text = route_text(&route).unwrap_or_else(|| format!("The game starts in `{name}`."));
    let outcome = printer.success(&warnings, &text, json);
    if !route.is_shortest && !printer.is_json {
        printer.note("This route has no needless detour, but there may be a shorter one.");
    }
    outcome
}

fn walk_to(inspection: &Inspection, name: &VertexName, printer: &Printer) -> Found<Walkthrough> {
    let game = &inspection.checker.game;
    // A name that is no vertex's is reported after the game's own errors, so the search still runs.
    let need = match game.places(name).last().copied().or(game.program.start) {
        Some(goal) => Need::Route(goal),
        None => Need::Findings,
    };
    let ((route, extent), warnings) = inspection.search(need, printer, |searched| {
        let route = find_route(&inspection.checker, searched.engine, name)?;
        Ok((route, searched.search.extent()))
    })?;
    Ok(Walkthrough {
        route,
        extent,
        warnings,
    })
}

fn find_route(checker: &Checker, engine: &dyn Engine, name: &VertexName) -> Result<Route> {
    let game = &*checker.game;
    let goal = game.id(name).ok_or_else(|| game.missing(name))?;
    if let Some(route) = route_to(game, engine, name) {
        return Ok(route);
    }
    require_proof(
        checker,
        engine,
        &format!("whether any play reaches `{name}`"),
    )?;
    let message = format!("`{name}` is unreachable: no play leads there");
    Err(Diagnostic::error(Code::UnreachableVertex, message)
        .on(game.locate(game.name_origin(goal)))
        .hint("`advgen check` finds what stands in the way"))
}

/// Fails if the engine has left anything undecided. `unknown` completes "it is not known …".
fn require_proof(checker: &Checker, engine: &dyn Engine, unknown: &str) -> Result<()> {
    match engine.cutoff() {
        Some(cutoff) => Err(not_proved(unknown, &cutoff, &checker.inputs.criteria).into_error()),
        None => Ok(()),
    }
}

fn walk_where(
    inspection: &Inspection,
    name: &VertexName,
    condition: &str,
    printer: &Printer,
) -> Found<Walkthrough> {
    let Question {
        checker,
        vertexes,
        expr,
    } = Question::of_condition(&inspection.checker, condition, name)?;
    let inspection = inspection.of_version(checker);
    let checker = &*inspection.checker;
    let ((route, extent), warnings) = inspection.search(Need::Answers, printer, |searched| {
        let replayer = Replayer::new(&checker.game, searched.engine);
        if let Some(replay) = replayer.play_where(&vertexes, &expr) {
            return Ok((replay.route, searched.search.extent()));
        }
        let event = format!("play reaches `{name}` with `{condition}` true");
        require_proof(checker, searched.engine, &format!("whether any {event}"))?;
        let hints = describe_numbers(searched.engine, &vertexes, &expr);
        Err(
            Diagnostic::error(Code::NeverTrue, format!("it is proved that no {event}"))
                .hints(hints),
        )
    })?;
    Ok(Walkthrough {
        route,
        extent,
        warnings,
    })
}

pub(super) fn range(args: &args::Range, printer: &Printer) -> Outcome {
    let name = Name::new(&args.number);
    let at = args.at.as_deref().map(VertexName::new);
    let inspection = Inspection::of_project(&args.search)?;
    let question = Question::of_number(&inspection.checker, &name, at.as_ref())?;
    let inspection = inspection.of_version(question.checker.clone());
    let checker = &*inspection.checker;
    let place = at
        .as_ref()
        .map(|vertex| format!(" in `{vertex}`"))
        .unwrap_or_default();

    let (range, warnings) = inspection.search(Need::Answers, printer, |searched| {
        let engine = searched.engine;
        let Some(range) = question.range(engine) else {
            require_proof(
                checker,
                engine,
                &format!("which values `{name}` has{place}"),
            )?;
            let message = format!("`{name}` has no value{place}, since no play leads there");
            return Err(Diagnostic::error(Code::UnreachableVertex, message));
        };
        if !range.is_proved {
            let unknown = format!("whether `{name}` can be lower or higher");
            let cutoff = engine.cutoff().unwrap_or_default();
            searched
                .warnings
                .push(not_proved(&unknown, &cutoff, &checker.inputs.criteria));
        }
        Ok(range)
    })?;

    let NumberRange {
        lowest,
        highest,
        is_proved,
    } = range;
    let verb = if is_proved { "is" } else { "was seen to be" };
    let mut text = format!(
        "`{name}` {verb} from {} to {}{place}.",
        lowest.spelling, highest.spelling
    );
    for (heading, extreme) in [("Lowest", &lowest), ("Highest", &highest)] {
        let Some(route) = &extreme.route else {
            continue;
        };
        let steps = route_text(route).unwrap_or_else(|| "The game starts so.".to_owned());
        text += &format!("\n\n{heading}, {}:\n{steps}", extreme.spelling);
    }
    let json = json!({
        "number": name,
        "vertex": at,
        "lowest": lowest.value,
        "highest": highest.value,
        "proved": is_proved,
        "lowest_route": lowest.route.as_ref().map(route_json),
        "highest_route": highest.route.as_ref().map(route_json),
    });
    printer.success(&warnings, &text, json)
}

fn route_json(route: &Route) -> Value {
    json!({
        "steps": route.labels,
        "commands": route.commands(),
        "shortest": route.is_shortest,
    })
}

/// Gives `None` for a route that has no step.
fn route_text(route: &Route) -> Option<String> {
    let steps = route.steps();
    let digits = steps.last()?.number.to_string().len();
    let line = |RouteStep { number, text }: &RouteStep| format!("{number:>digits$}. {text}");
    Some(steps.iter().map(line).collect::<Vec<_>>().join("\n"))
}
