//! The preview's script, and the routes under `/.advgen/` that the script calls.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::describe::describe;
use super::destination::Destination;
use super::follow::{Visit, position_in_player};
use super::nearest::{jump, jump_targets};
use super::news::news_of;
use super::preview::{Preview, run_blocking};
use super::recover::recover;
use super::status::Revision;
use super::trail::{Trail, TrailStep};
use super::walk::Walk;
use crate::build::pipeline::BuiltGame;
use crate::model::program::{Name, VertexName};
use crate::support::progress::cancel_on_drop;
use crate::tools::map::Map;
use crate::verify::analysis::{EngineKind, Need};

type SharedPreview = State<Arc<Preview>>;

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
        .route("/.advgen/preview.js", get(get_script))
        .route("/.advgen/news", get(get_news))
        .route("/.advgen/headings", get(get_headings))
        .route("/.advgen/map", get(get_map))
        .route("/.advgen/follow", post(post_follow))
        .route("/.advgen/describe", post(post_describe))
        .route("/.advgen/outlook", post(post_outlook))
        .route("/.advgen/go", post(post_go))
}

/// Answers with what `work` makes of the last good build. The answer is `null` if there is no such
/// build, or if `work` returns `None`.
async fn answer<T: Send + 'static>(
    preview: &Preview,
    work: impl FnOnce(&BuiltGame) -> Option<T> + Send + 'static,
) -> Json<Option<T>> {
    let Some(build) = preview.status().game else {
        return Json(None);
    };
    Json(run_blocking(move || work(&build)).await)
}

async fn get_script() -> Response {
    let headers = [(header::CONTENT_TYPE, "text/javascript; charset=utf-8")];
    (headers, SCRIPT).into_response()
}

#[derive(Deserialize)]
struct NewsQuery {
    /// The last revision that the script has heard of.
    after: Option<Revision>,
}

/// Answers with the status, once there has been a build or a check that is new to the script.
async fn get_news(State(preview): SharedPreview, Query(query): Query<NewsQuery>) -> Json<Value> {
    let status = preview
        .status_when(|status| Some(status.revision) != query.after)
        .await;
    Json(news_of(&status))
}

/// Lists the name and the heading of each vertex that the author can jump to.
async fn get_headings(State(preview): SharedPreview) -> Json<Option<Vec<Value>>> {
    answer(&preview, |build| {
        let game = build.game();
        let headings = jump_targets(build)
            .into_iter()
            .map(|id| json!([game.name(id), game.prose(id).heading]));
        Some(headings.collect())
    })
    .await
}

#[derive(Deserialize)]
struct MapQuery {
    /// The name of the vertex at which the author is.
    #[serde(rename = "at")]
    vertex: Option<String>,
}

async fn get_map(State(preview): SharedPreview, Query(query): Query<MapQuery>) -> Response {
    match run_blocking(move || draw_map(&preview, query.vertex.as_deref())).await {
        Some(html) => Html(html).into_response(),
        None => {
            let explanation = "The game has an error, so it has no map.\n";
            (StatusCode::NOT_FOUND, explanation).into_response()
        }
    }
}

/// Draws the map of the last good build, with its warnings and findings, and marks a vertex.
fn draw_map(preview: &Preview, marked_vertex: Option<&str>) -> Option<String> {
    let status = preview.status();
    let build = status.game?;
    let mut findings = status.warnings;
    findings.extend(status.findings.unwrap_or_default());

    let game = build.game();
    let checker = &build.checker;
    let progress = preview.cancel_when_replaced(&build);
    let need = Need::Counts(checker.inputs.setup.max_pages);
    let search = checker.search(EngineKind::Auto, need, &progress);
    let (map, _) = search.ask(|engine| {
        checker.unless_broken(engine, |_| {
            Map::new(game, &search, engine, &checker.inputs, findings.clone())
        })
    });
    let marked = marked_vertex.and_then(|name| game.id(&VertexName::new(name)));
    Some(map?.to_html_with_mark(marked))
}

#[derive(Deserialize)]
struct FollowRequest {
    trail: Option<Trail>,
    /// The path of the page that the browser shows, from the site's root.
    page: String,
    /// The fragment of its address, which holds the state in the player format.
    fragment: String,
    clicked: Option<String>,
}

/// Answers with the trail of an author who has come to a page, if that page is one of the game's.
async fn post_follow(
    State(preview): SharedPreview,
    Json(request): Json<FollowRequest>,
) -> Json<Option<Trail>> {
    answer(&preview.clone(), move |build| {
        let position = position_in_player(build, &request.fragment)
            .or_else(|| preview.position(&request.page))?;
        let visit = Visit {
            trail: request.trail.as_ref(),
            position,
            clicked: request.clicked.as_deref(),
        };
        visit.new_trail(build)
    })
    .await
}

/// Answers with what the panel says of the end of a trail.
async fn post_describe(
    State(preview): SharedPreview,
    Json(trail): Json<Trail>,
) -> Json<Option<Value>> {
    answer(&preview, move |build| {
        let walk = Walk::along(build, &trail)?;
        Some(describe(&walk))
    })
    .await
}

/// Answers with a sentence on whether the game can be won from the end of a trail.
async fn post_outlook(
    State(preview): SharedPreview,
    Json(trail): Json<Trail>,
) -> Json<Option<String>> {
    // The server drops a request that the browser gives up, as it does when the author moves on.
    let (_search, progress) = cancel_on_drop();
    answer(&preview, move |build| {
        Some(Walk::along(build, &trail)?.outlook(&progress))
    })
    .await
}

#[derive(Deserialize)]
struct GoRequest {
    /// Without a trail, the author is at the start.
    trail: Option<Trail>,
    wish: Wish,
}

/// Where the author wants to be.
#[derive(Deserialize)]
enum Wish {
    /// At the same place, in the latest build.
    Stay,
    /// At the place after this many steps of the trail.
    Back(usize),
    /// At the same vertex, with one variable set.
    Set { name: Name, value: String },
    /// At the vertex with these words as its name or its heading.
    Jump(String),
    /// At the end of a route from the start, which is given by the words of its links.
    Route(Vec<String>),
}

/// Answers with the address that grants a wish.
async fn post_go(
    State(preview): SharedPreview,
    Json(request): Json<GoRequest>,
) -> Json<Option<Destination>> {
    answer(&preview, move |build| destination_for(build, request)).await
}

fn destination_for(build: &BuiltGame, request: GoRequest) -> Option<Destination> {
    let mut trail = match request.trail {
        Some(trail) => trail,
        None => Walk::begin(build)?.trail(),
    };
    let walk = match request.wish {
        Wish::Stay => return recover(build, &trail),
        Wish::Back(count) => {
            trail.steps.truncate(count);
            trail.is_reading = true;
            Walk::along(build, &trail)?
        }
        Wish::Set { name, value } => {
            trail.steps.push(TrailStep::Set { name, value });
            trail.is_reading = true;
            Walk::along(build, &trail)?
        }
        Wish::Jump(words) => jump(Walk::along(build, &trail)?, &words)?,
        Wish::Route(steps) => walk_route(build, &steps)?,
    };
    Some(Destination::of(&walk))
}

/// Follows a route as far as it goes. The last link of a route to a fault cannot be followed.
fn walk_route<'b>(build: &'b BuiltGame, steps: &[String]) -> Option<Walk<'b>> {
    let mut walk = Walk::begin(build)?;
    for step in steps {
        if !walk.try_route_step(step) {
            break;
        }
    }
    Some(walk)
}
