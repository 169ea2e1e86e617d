//! The routes that the preview's script uses.

use std::collections::BTreeSet;
use std::sync::Arc;

use annotate_snippets::Renderer;
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, Redirect};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::findings::in_parts;
use super::preview::{Preview, Revision, StandIn, run_blocking};
use super::recover::{self, Destination};
use super::search::{FAR, NEAR};
use super::trail::{Step, Trail, Walk};
use crate::build::pipeline::BuiltGame;
use crate::model::program::{Name, VertexName};
use crate::output::render::Position;
use crate::support::diagnostic::{Diagnostic, render};
use crate::support::progress::Progress;
use crate::tools::map::Map;
use crate::verify::analysis::{EngineKind, Need};

type Shared = State<Arc<Preview>>;

const SCRIPT: &str = concat!(
    "(() => {\n\"use strict\";\n\nconst STYLE = `",
    include_str!("script/panel.css"),
    "`;\n",
    include_str!("script/panel.js"),
    include_str!("script/place.js"),
    "})();\n",
);

pub(super) fn routes() -> Router<Arc<Preview>> {
    Router::new()
        .route(
            "/.advgen/preview.js",
            get((
                [(header::CONTENT_TYPE, "text/javascript; charset=utf-8")],
                SCRIPT,
            )),
        )
        .route("/.advgen/news", get(news))
        .route("/.advgen/place", get(place))
        .route("/.advgen/vertexes", get(vertexes))
        .route("/.advgen/headings", get(headings))
        .route("/.advgen/jump", get(jump))
        .route("/.advgen/map", get(map))
        .route("/.advgen/follow", post(follow))
        .route("/.advgen/describe", post(describe))
        .route("/.advgen/outlook", post(outlook))
        .route("/.advgen/go", post(go))
}

/// Answers from the last good build, or with `null`.
async fn answer<T: Send + 'static>(
    preview: &Preview,
    work: impl FnOnce(&BuiltGame) -> Option<T> + Send + 'static,
) -> Json<Option<T>> {
    let build = preview.status().game;
    Json(run_blocking(move || work(&*build?)).await)
}

#[derive(Deserialize)]
struct NewsQuery {
    after: Option<Revision>,
}

/// Answers once there has been a build or a check since `after`.
async fn news(State(preview): Shared, Query(NewsQuery { after }): Query<NewsQuery>) -> Json<Value> {
    let status = preview
        .status_when(|status| Some(status.revision) != after)
        .await;
    let drawn = |all: &[Diagnostic]| {
        Vec::from_iter(all.iter().map(|found| render(found, &Renderer::plain())))
    };
    let problems = status
        .warnings
        .iter()
        .chain(status.findings.iter().flatten());
    let note = status.stand_in.map(|reason| match reason {
        StandIn::StillBuilding => "The pages are still being built. Until then, this is the player format.",
        StandIn::TooLarge => "The game has more pages than max-pages allows, so this is the player format. To publish it so, set format = \"player\" under [build].",
    });
    Json(json!({
        "id": status.revision,
        "good": status.last_good_build,
        "format": status.format.name(),
        "errors": drawn(&status.errors),
        "warnings": drawn(&status.warnings),
        "findings": status.findings.as_deref().map(drawn),
        "stoppers": Vec::from_iter(status.errors.iter().map(in_parts)),
        "problems": Vec::from_iter(problems.map(in_parts)),
        "note": note,
    }))
}

#[derive(Deserialize)]
struct PlaceQuery {
    page: String,
}

async fn place(
    State(preview): Shared,
    Query(PlaceQuery { page }): Query<PlaceQuery>,
) -> Json<Option<Value>> {
    let describe = move || {
        let Position {
            vertex,
            held,
            message,
        } = preview.position(&page)?;
        let build = preview.status().game?;
        let game = build.game();
        let id = game.id(&vertex)?;
        let place = game.locate(game.name_origin(id));
        let (file, line, is_message) = (place.source.name(), place.line(), message.is_some());
        Some(
            json!({ "vertex": vertex.as_written(), "file": file, "line": line, "held": held, "isMessage": is_message }),
        )
    };
    Json(run_blocking(describe).await)
}

/// Lists the vertexes that have pages. In the player format, all may have.
async fn vertexes(State(preview): Shared) -> Json<BTreeSet<String>> {
    let names = |build: &BuiltGame| {
        Some(
            recover::places(build)
                .into_iter()
                .map(|id| build.game().name(id).to_owned())
                .collect(),
        )
    };
    Json(answer(&preview, names).await.0.unwrap_or_default())
}

/// Lists the same vertexes, each with its heading.
async fn headings(State(preview): Shared) -> Json<Option<Value>> {
    answer(&preview, |build| {
        let game = build.game();
        Some(
            recover::places(build)
                .into_iter()
                .map(|id| json!([game.name(id), game.prose(id).heading]))
                .collect(),
        )
    })
    .await
}

#[derive(Deserialize)]
struct JumpQuery {
    vertex: String,
    page: String,
}

/// Goes to the state of a vertex that is nearest to what the player holds on `page`.
async fn jump(
    State(preview): Shared,
    Query(JumpQuery { vertex, page }): Query<JumpQuery>,
) -> Redirect {
    let find = move || {
        let game = preview.status().game?;
        let held = preview
            .position(&page)
            .map(|position| position.held)
            .unwrap_or_default();
        let (pages, vertex) = (game.page_set()?, recover::place_named(&game, &vertex)?);
        let (name, _) = pages.nearest(&Position {
            vertex,
            held,
            message: None,
        })?;
        Some(format!("/{}", pages.shape().path(name)))
    };
    Redirect::temporary(
        &run_blocking(find)
            .await
            .unwrap_or_else(|| "/#advgen-lost".to_owned()),
    )
}

#[derive(Deserialize)]
struct MapQuery {
    /// The vertex at which the author is.
    at: Option<String>,
}

async fn map(
    State(preview): Shared,
    Query(MapQuery { at }): Query<MapQuery>,
) -> Result<Html<String>, (StatusCode, &'static str)> {
    let draw = move || {
        let status = preview.status();
        let (build, findings) = (
            status.game?,
            [status.warnings, status.findings.unwrap_or_default()].concat(),
        );
        let (checker, progress): (_, Arc<dyn Progress>) =
            (&build.checker, Arc::new(preview.while_current(&build)));
        let search = checker.search(
            EngineKind::Auto,
            Need::Counts(checker.inputs.setup.max_pages),
            &progress,
        );
        let map = search.ask(|engine| {
            checker.unless_broken(engine, |_| {
                Map::new(
                    build.game(),
                    &search,
                    engine,
                    &checker.inputs,
                    findings.clone(),
                )
            })
        });
        Some(
            map.0?
                .marking(at.and_then(|name| build.game().id(&VertexName::new(&name)))),
        )
    };
    run_blocking(draw).await.map(Html).ok_or((
        StatusCode::NOT_FOUND,
        "The game has an error, so it has no map.\n",
    ))
}

#[derive(Deserialize)]
struct Visit {
    trail: Option<Trail>,
    page: String,
    fragment: String,
    clicked: Option<String>,
}

/// Gives the trail of an author who has come to a page, if that is one of the game's.
async fn follow(
    State(preview): Shared,
    Json(Visit {
        trail,
        page,
        fragment,
        clicked,
    }): Json<Visit>,
) -> Json<Option<Trail>> {
    let pages = preview.clone();
    answer(&preview, move |build| {
        let seen = recover::in_player(build, &fragment).or_else(|| pages.position(&page))?;
        recover::follow(build, trail.as_ref(), seen, clicked.as_deref())
    })
    .await
}

async fn describe(State(preview): Shared, Json(trail): Json<Trail>) -> Json<Option<Value>> {
    answer(&preview, move |build| {
        Some(Walk::replay(build, &trail)?.0.describe())
    })
    .await
}

#[derive(Deserialize)]
struct OutlookQuery {
    trail: Trail,
    is_far: bool,
}

async fn outlook(
    State(preview): Shared,
    Json(OutlookQuery { trail, is_far }): Json<OutlookQuery>,
) -> Json<Option<(String, bool)>> {
    answer(&preview, move |build| {
        Some(
            Walk::replay(build, &trail)?
                .0
                .outlook(if is_far { FAR } else { NEAR }),
        )
    })
    .await
}

#[derive(Deserialize)]
enum Wish {
    /// The same place, in the latest build.
    Stay,
    /// The place after so many of the steps.
    Back(usize),
    Set {
        name: Name,
        value: String,
    },
    Jump(String),
    /// The end of a route, by the names of its links.
    Route(Vec<String>),
}

#[derive(Deserialize)]
struct GoQuery {
    trail: Option<Trail>,
    wish: Wish,
}

async fn go(
    State(preview): Shared,
    Json(GoQuery { trail, wish }): Json<GoQuery>,
) -> Json<Option<Destination>> {
    answer(&preview, move |build| {
        let mut trail = trail.or_else(|| Some(Walk::begin(build)?.trail()))?;
        match wish {
            Wish::Stay => return recover::recover(build, &trail),
            Wish::Jump(words) => return recover::jump(Walk::replay(build, &trail)?.0, &words),
            Wish::Back(count) => trail.steps.truncate(count),
            Wish::Set { name, value } => trail.steps.push(Step::Set { name, value }),
            Wish::Route(names) => {
                // The last link of a route to a fault cannot be followed.
                let mut walk = Walk::begin(build)?;
                names.iter().try_for_each(|name| walk.click_named(name));
                return Some(walk.destination());
            }
        }
        Some(
            Walk::replay(
                build,
                &Trail {
                    is_reading: true,
                    ..trail
                },
            )?
            .0
            .destination(),
        )
    })
    .await
}
