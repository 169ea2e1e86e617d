//! Serves the site's files, and adds the preview's script to pages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use percent_encoding::percent_decode_str;
use tower_http::services::ServeFile;

use super::preview::{Preview, Status, run_blocking};
use crate::render::INDEX_FILE;

const NO_PAGE: &str = "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>No such page</title>\n\
                       <p>The game has no page here. <a href=\"/\">Go to the start.</a></p>\n";

pub(super) async fn get(State(preview): State<Arc<Preview>>, request: Request) -> Response {
    let path =
        percent_decode_str(request.uri().path()).decode_utf8_lossy().trim_start_matches('/').to_owned();
    // The status is taken first, so that a page is never older than the build that it is told of.
    let mut status = preview.status();
    let mut found = find(&status, &path);
    if found.is_none() {
        status = preview.status_when(|status| !status.is_building).await;
        found = find(&status, &path);
    }
    match found {
        Some(Found::Page(html)) => with_script(html, &status),
        Some(Found::Other(file)) => serve_file(&file, request).await,
        None => match successor(preview, &status, path).await {
            Some(address) => Redirect::temporary(&address).into_response(),
            None => (StatusCode::NOT_FOUND, with_script(NO_PAGE.into(), &status)).into_response(),
        },
    }
}

enum Found {
    Page(Vec<u8>),
    Other(PathBuf),
}

/// Judges by the real path, so that neither `..` nor a link leads out of the site.
fn find(status: &Status, path: &str) -> Option<Found> {
    let root = status.site.as_ref()?.canonicalize().ok()?;
    let wanted = root.join(path);
    let file = if wanted.is_dir() { wanted.join(INDEX_FILE) } else { wanted };
    let file = file.canonicalize().ok().filter(|file| file.starts_with(&root) && file.is_file())?;
    if file.extension().is_none_or(|extension| extension != "html") {
        return Some(Found::Other(file));
    }
    // A new page is empty for a moment, before anything links to it.
    std::fs::read(file).ok().filter(|html| !html.is_empty() || !status.is_building).map(Found::Page)
}

fn with_script(mut html: Vec<u8>, status: &Status) -> Response {
    let build = status.last_good_build.0;
    let script = format!("<script src=\"/.advgen/preview.js\" data-build=\"{build}\"></script>\n");
    let end = html.windows(7).rposition(|tag| tag.eq_ignore_ascii_case(b"</body>")).unwrap_or(html.len());
    html.splice(end..end, script.into_bytes());
    Html(html).into_response()
}

async fn serve_file(file: &Path, request: Request) -> Response {
    let Ok(mut response) = ServeFile::new(file).try_call(request).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    if let Some(kind) = response.headers_mut().get_mut(header::CONTENT_TYPE)
        && kind.as_bytes().starts_with(b"text/")
        && let Ok(labelled) = HeaderValue::from_bytes(&[kind.as_bytes(), b"; charset=utf-8"].concat())
    {
        *kind = labelled;
    }
    response.into_response()
}

/// Finds where to send a player whose page is gone. The fragment tells the script what to say.
async fn successor(preview: Arc<Preview>, status: &Status, path: String) -> Option<String> {
    let game = status.game.clone()?;
    run_blocking(move || {
        let was = preview.position(&path)?;
        let Some((name, now)) = game.nearest(&was) else { return Some("/#advgen-lost".to_owned()) };
        let page = game.naming.shape.path(name);
        (page != path).then(|| format!("/{page}{}", if now.held == was.held { "" } else { "#advgen-moved" }))
    })
    .await
}
