//! The routes that the preview's script uses. They are private to it, and may change.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::header;
use axum::response::Redirect;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::preview::{Preview, Revision, run_blocking};
use crate::analysis::Explored;
use crate::program::VertexName;
use crate::render::Position;

type Shared = State<Arc<Preview>>;

pub(super) fn routes() -> Router<Arc<Preview>> {
    let script = ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], include_str!("preview.js"));
    Router::new()
        .route("/.advgen/preview.js", get(script))
        .route("/.advgen/news", get(news))
        .route("/.advgen/place", get(place))
        .route("/.advgen/vertexes", get(vertexes))
        .route("/.advgen/jump", get(jump))
}

#[derive(Deserialize)]
struct NewsQuery {
    after: Option<Revision>,
}

/// Answers once there has been a build or a check since `after`.
async fn news(State(preview): Shared, Query(NewsQuery { after }): Query<NewsQuery>) -> Json<Value> {
    let status = preview.status_when(|status| Some(status.revision) != after).await;
    Json(json!({
        "id": status.revision,
        "good": status.last_good_build,
        "format": status.format.name(),
        "errors": status.errors,
        "warnings": status.warnings,
        "findings": status.findings,
    }))
}

#[derive(Deserialize)]
struct PlaceQuery {
    page: String,
}

async fn place(State(preview): Shared, Query(PlaceQuery { page }): Query<PlaceQuery>) -> Json<Option<Value>> {
    let describe = move || {
        let Position { vertex, held, message } = preview.position(&page)?;
        let game = &preview.status().game?.explored.game;

        let id = game.id(&vertex)?;
        let place = game.locate(game.name_origin(id));
        let (file, line, is_message) = (place.source.name(), place.line(), message.is_some());
        Some(
            json!({ "vertex": vertex.as_written(), "file": file, "line": line, "held": held, "isMessage": is_message }),
        )
    };
    Json(run_blocking(describe).await)
}

/// Lists the vertexes that a player can reach, for only they have pages.
async fn vertexes(State(preview): Shared) -> Json<BTreeSet<VertexName>> {
    let Some(current) = preview.status().game else { return Json(BTreeSet::new()) };
    let Explored { game, space } = &current.explored;
    Json(
        space
            .vertexes()
            .filter(|vertex| !vertex.is_transient())
            .map(|vertex| VertexName::new(game.name(vertex.id)))
            .collect(),
    )
}

#[derive(Deserialize)]
struct JumpQuery {
    vertex: String,
    page: String,
}

/// Goes to the state of a vertex that is nearest to what the player holds on `page`.
async fn jump(State(preview): Shared, Query(JumpQuery { vertex, page }): Query<JumpQuery>) -> Redirect {
    let find = move || {
        let game = preview.status().game?;
        let held = preview.position(&page).map(|position| position.held).unwrap_or_default();
        let (name, _) =
            game.nearest(&Position { vertex: VertexName::new(vertex.trim()), held, message: None })?;
        Some(format!("/{}", game.naming.shape.path(name)))
    };
    Redirect::temporary(&run_blocking(find).await.unwrap_or_else(|| "/#advgen-lost".to_owned()))
}
