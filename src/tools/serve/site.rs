//! Serves the site's files, and adds the preview's script to pages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use percent_encoding::percent_decode_str;
use tower_http::services::ServeFile;

use super::preview::{Preview, Status, run_blocking};
use super::trail::PLAYER_ROOT;
use crate::output::render::{INDEX_FILE, THEME_FILE};
use crate::output::site::Body;

/// The script takes an author on from here, if the address is that of a page which the game has lost.
const NO_PAGE: &str = "<!DOCTYPE html>\n<html lang=\"en\" data-advgen-missing>\n<head>\n<meta charset=\"utf-8\">\n\
    <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n<title>No such page</title>\n\
    <style>body { max-width: 38rem; margin: 2rem auto; padding: 0 1rem; font: 1.1rem/1.6 Georgia, serif; }</style>\n\
    </head>\n<h1>No such page</h1>\n<p>The game has no page here. <a href=\"/\">Go to the start.</a></p>\n";

pub(super) async fn get(State(preview): State<Arc<Preview>>, request: Request) -> Response {
    let path = percent_decode_str(request.uri().path())
        .decode_utf8_lossy()
        .trim_start_matches('/')
        .to_owned();
    // The status is taken first, so that a page is never older than the build that it is told of.
    let mut status = preview.status();
    let mut found = find(&status, &path);
    if found.is_none() {
        status = preview
            .status_when(|status| !status.is_building || status.stand_in.is_some())
            .await;
        found = find(&status, &path);
    }
    if found.is_none() && is_lost(&status, &path).await {
        status = preview.restore_site(&status).await;
        found = find(&status, &path);
    }
    match found {
        Some(Found::Page(html)) => with_script(html, &status),
        Some(Found::Other(file)) => serve_file(&file, request).await,
        Some(Found::Text(text)) => {
            let kind = format!(
                "{}; charset=utf-8",
                mime_guess::from_path(&path).first_or_text_plain()
            );
            ([(header::CONTENT_TYPE, kind)], text).into_response()
        }
        Some(Found::Folder) => {
            let query = request
                .uri()
                .query()
                .map(|query| format!("?{query}"))
                .unwrap_or_default();
            Redirect::temporary(&format!(
                "/{}/{query}",
                request.uri().path().trim_start_matches(['/', '\\'])
            ))
            .into_response()
        }
        None => match successor(preview, &status, path).await {
            Some(address) => Redirect::temporary(&address).into_response(),
            None => (StatusCode::NOT_FOUND, with_script(NO_PAGE.into(), &status)).into_response(),
        },
    }
}

/// Whether the last build wrote a file that is no longer there, as after `advgen clean`.
async fn is_lost(status: &Status, path: &str) -> bool {
    let (game, path) = (
        status
            .game
            .clone()
            .filter(|_| status.errors.is_empty() && status.stand_in.is_none()),
        path.to_owned(),
    );
    let has_index = status
        .site
        .as_ref()
        .is_some_and(|site| site.join(INDEX_FILE).exists());
    let was_written = move || {
        let game = game?;
        let inputs = &game.checker.inputs;
        let is_page = || game.page_set()?.identify(inputs.naming.shape.parse(&path)?);
        Some(
            !has_index
                || (path == THEME_FILE && inputs.page_settings.uses_theme())
                || (inputs.naming.shape.parse(&path).is_some() && is_page().is_some()),
        )
    };
    run_blocking(was_written).await == Some(true)
}

enum Found {
    Page(Vec<u8>),
    Other(PathBuf),
    Text(String),
    /// A folder that was asked for without its closing slash, on which its page's addresses depend.
    Folder,
}

fn find(status: &Status, path: &str) -> Option<Found> {
    let in_player = path
        .strip_prefix(&PLAYER_ROOT[1..])
        .or(status.stand_in.map(|_| path));
    in_player.map_or_else(
        || find_in_site(status, path),
        |path| find_in_player(status, path),
    )
}

fn find_in_player(status: &Status, path: &str) -> Option<Found> {
    let game = status.game.as_ref()?;
    let name = if path.is_empty() || path.ends_with('/') {
        format!("{path}{INDEX_FILE}")
    } else {
        path.to_owned()
    };
    match game.player_file(&name).map(|file| &file.body) {
        Some(Body::CopyOf(file)) => read(status, file.clone()),
        Some(Body::Text(html)) if name == INDEX_FILE => Some(Found::Page(html.clone().into())),
        Some(Body::Text(text)) => Some(Found::Text(text.clone())),
        None => game
            .player_file(&format!("{path}/{INDEX_FILE}"))
            .map(|_| Found::Folder),
    }
}

/// Judges by the real path, so that neither `..` nor a link leads out of the site.
fn find_in_site(status: &Status, path: &str) -> Option<Found> {
    let root = status.site.as_ref()?.canonicalize().ok()?;
    let wanted = root.join(path);
    let file = if wanted.is_dir() {
        wanted.join(INDEX_FILE)
    } else {
        wanted.clone()
    };
    let file = file
        .canonicalize()
        .ok()
        .filter(|file| file.starts_with(&root) && file.is_file())?;
    if wanted.is_dir() && !path.is_empty() && !path.ends_with('/') {
        Some(Found::Folder)
    } else {
        read(status, file)
    }
}

fn read(status: &Status, file: PathBuf) -> Option<Found> {
    if file.extension().is_none_or(|extension| extension != "html") {
        return Some(Found::Other(file));
    }
    // A new page is empty for a moment, before anything links to it.
    std::fs::read(file)
        .ok()
        .filter(|html| !html.is_empty() || !status.is_building)
        .map(Found::Page)
}

/// The script goes before all of an author's HTML, in which an open comment or `<textarea>` would swallow it.
fn with_script(mut html: Vec<u8>, status: &Status) -> Response {
    let build = status.last_good_build.0;
    let script =
        format!("<script src=\"/.advgen/preview.js\" data-build=\"{build}\" defer></script>");
    let after = |start: &[u8]| {
        let at = html
            .windows(start.len())
            .position(|tag| tag.eq_ignore_ascii_case(start))?;
        Some(at + 1 + html[at..].iter().position(|&byte| byte == b'>')?)
    };
    let at = after(b"<head>")
        .or_else(|| after(b"<!doctype"))
        .unwrap_or(0);
    html.splice(at..at, script.into_bytes());
    Html(html).into_response()
}

async fn serve_file(file: &Path, request: Request) -> Response {
    let Ok(mut response) = ServeFile::new(file).try_call(request).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    if let Some(kind) = response.headers_mut().get_mut(header::CONTENT_TYPE)
        && kind.as_bytes().starts_with(b"text/")
        && let Ok(labelled) =
            HeaderValue::from_bytes(&[kind.as_bytes(), b"; charset=utf-8"].concat())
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
        let pages = game.page_set()?;
        let Some((name, now)) = pages.nearest(&was) else {
            return Some("/#advgen-lost".to_owned());
        };
        let page = pages.shape().path(name);
        (page != path).then(|| {
            format!(
                "/{page}{}",
                if now.held == was.held {
                    ""
                } else {
                    "#advgen-moved"
                }
            )
        })
    })
    .await
}
