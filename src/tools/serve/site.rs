//! Serves the site's files, and adds the preview's script to its pages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use percent_encoding::percent_decode_str;
use tower_http::services::ServeFile;

use super::destination::PLAYER_ROOT;
use super::preview::{Preview, identify_page, run_blocking};
use super::status::Status;
use crate::build::pipeline::BuiltGame;
use crate::output::render::{INDEX_FILE, THEME_FILE};
use crate::output::site::Body;

/// The answer for a path at which there is nothing. If the path is that of a page which the game
/// has lost, the script takes the author on from here.
const NOT_FOUND_PAGE: &str = "\
    <!DOCTYPE html>\n\
    <html lang=\"en\" data-advgen-missing>\n\
    <head>\n\
    <meta charset=\"utf-8\">\n\
    <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
    <title>No such page</title>\n\
    <style>body { max-width: 38rem; margin: 2rem auto; padding: 0 1rem; \
    font: 1.1rem/1.6 Georgia, serif; }</style>\n\
    </head>\n\
    <h1>No such page</h1>\n\
    <p>The game has no page here. <a href=\"/\">Go to the start.</a></p>\n";

/// What the preview has at a path.
enum Resource {
    /// The bytes of an HTML page.
    Page(Vec<u8>),
    /// Any other file on disk.
    File(PathBuf),
    /// Any other file of the player format, which is only in memory.
    Text(String),
    /// A folder that was asked for without its closing slash. The relative addresses in its
    /// `index.html` depend on that slash.
    Folder,
}

/// Answers every request that is not for one of the panel's routes.
pub(super) async fn get(State(preview): State<Arc<Preview>>, request: Request) -> Response {
    let path = percent_decode_str(request.uri().path())
        .decode_utf8_lossy()
        .trim_start_matches('/')
        .to_owned();
    // The status is taken before the file is read, so that a page is never older than the build
    // that its script is told of.
    let mut status = preview.status();
    let mut resource = find(&status, &path);
    if resource.is_none() {
        // A build that is under way may yet write the file.
        status = preview
            .status_when(|status| !status.is_building || status.stand_in.is_some())
            .await;
        resource = find(&status, &path);
    }
    if resource.is_none() && needs_restoring(&status, &path).await {
        status = preview.restore_site(&status).await;
        resource = find(&status, &path);
    }
    match resource {
        Some(Resource::Page(html)) => serve_page(html, &status),
        Some(Resource::File(file)) => serve_file(&file, request).await,
        Some(Resource::Text(text)) => serve_text(text, &path),
        Some(Resource::Folder) => redirect_to_folder(request.uri()),
        None => serve_missing(preview, &status, path).await,
    }
}

/// Whether a path is missing only because something has removed what the last build wrote, as
/// `advgen clean` does.
async fn needs_restoring(status: &Status, path: &str) -> bool {
    if !status.errors.is_empty() || status.stand_in.is_some() {
        return false;
    }
    let Some(build) = status.game.clone() else {
        return false;
    };
    let has_index = status
        .site
        .as_ref()
        .is_some_and(|site| site.join(INDEX_FILE).exists());
    if !has_index {
        return true;
    }
    let path = path.to_owned();
    let was_written = run_blocking(move || Some(is_theme_or_page(&build, &path))).await;
    was_written == Some(true)
}

fn is_theme_or_page(build: &BuiltGame, path: &str) -> bool {
    let is_theme = path == THEME_FILE && build.checker.inputs.page_settings.uses_theme();
    is_theme || identify_page(build, path).is_some()
}

/// Looks up a path, which has no slash at its start.
fn find(status: &Status, path: &str) -> Option<Resource> {
    if let Some(within_player) = path.strip_prefix(PLAYER_ROOT.trim_start_matches('/')) {
        return find_in_player(status, within_player);
    }
    if status.stand_in.is_some() {
        return find_in_player(status, path);
    }
    find_in_site(status, path)
}

fn find_in_player(status: &Status, path: &str) -> Option<Resource> {
    let build = status.game.as_ref()?;
    let name = if is_folder_path(path) {
        format!("{path}{INDEX_FILE}")
    } else {
        path.to_owned()
    };
    let Some(file) = build.player_file(&name) else {
        let index_within = build.player_file(&format!("{path}/{INDEX_FILE}"));
        return index_within.map(|_| Resource::Folder);
    };
    match &file.body {
        Body::CopyOf(source) => resource_on_disk(status, source.clone()),
        Body::Text(html) if name == INDEX_FILE => Some(Resource::Page(html.to_string().into())),
        Body::Text(text) => Some(Resource::Text(text.to_string())),
    }
}

fn find_in_site(status: &Status, path: &str) -> Option<Resource> {
    let root = status.site.as_ref()?.canonicalize().ok()?;
    let mut wanted = root.join(path);
    let is_folder = wanted.is_dir();
    if is_folder {
        wanted.push(INDEX_FILE);
    }
    // The real path is what counts, so that neither `..` nor a link leads out of the site.
    let file = wanted.canonicalize().ok()?;
    if !file.starts_with(&root) || !file.is_file() {
        return None;
    }
    if is_folder && !is_folder_path(path) {
        return Some(Resource::Folder);
    }
    resource_on_disk(status, file)
}

/// Whether a path is spelt as a folder's: the root, or with a closing slash.
fn is_folder_path(path: &str) -> bool {
    path.is_empty() || path.ends_with('/')
}

fn resource_on_disk(status: &Status, file: PathBuf) -> Option<Resource> {
    if file.extension().is_none_or(|extension| extension != "html") {
        return Some(Resource::File(file));
    }
    let html = std::fs::read(file).ok()?;
    // During a build, a new page is empty for a moment, before anything links to it.
    if html.is_empty() && status.is_building {
        return None;
    }
    Some(Resource::Page(html))
}

/// Answers with a page, and adds the preview's script to it. The script goes before all of the
/// author's HTML, in which an open comment or `<textarea>` would swallow it.
fn serve_page(mut html: Vec<u8>, status: &Status) -> Response {
    let build = status.last_good_build.0;
    let script =
        format!("<script src=\"/.advgen/preview.js\" data-build=\"{build}\" defer></script>");
    let offset = offset_after_tag(&html, b"<head>")
        .or_else(|| offset_after_tag(&html, b"<!doctype"))
        .unwrap_or(0);
    html.splice(offset..offset, script.into_bytes());
    Html(html).into_response()
}

/// The offset just after the first tag that starts with `opening`, in any letter case.
fn offset_after_tag(html: &[u8], opening: &[u8]) -> Option<usize> {
    let start = html
        .windows(opening.len())
        .position(|window| window.eq_ignore_ascii_case(opening))?;
    let to_bracket = html[start..].iter().position(|&byte| byte == b'>')?;
    Some(start + to_bracket + 1)
}

/// Answers with a file from disk. A text file is labelled as UTF-8.
async fn serve_file(file: &Path, request: Request) -> Response {
    let Ok(mut response) = ServeFile::new(file).try_call(request).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    if let Some(content_type) = response.headers_mut().get_mut(header::CONTENT_TYPE)
        && content_type.as_bytes().starts_with(b"text/")
    {
        let with_charset = [content_type.as_bytes(), b"; charset=utf-8"].concat();
        if let Ok(labelled) = HeaderValue::from_bytes(&with_charset) {
            *content_type = labelled;
        }
    }
    response.into_response()
}

fn serve_text(text: String, path: &str) -> Response {
    let media_type = mime_guess::from_path(path).first_or_text_plain();
    let content_type = format!("{media_type}; charset=utf-8");
    ([(header::CONTENT_TYPE, content_type)], text).into_response()
}

/// Sends the browser to the same address with a slash after its path.
fn redirect_to_folder(uri: &Uri) -> Response {
    // An address that started with two slashes or backslashes would name another host.
    let folder = uri.path().trim_start_matches(['/', '\\']);
    let address = match uri.query() {
        Some(query) => format!("/{folder}/?{query}"),
        None => format!("/{folder}/"),
    };
    Redirect::temporary(&address).into_response()
}

/// Answers for a path at which there is nothing. A page that the game has lost leads on to the
/// page that is most like it.
async fn serve_missing(preview: Arc<Preview>, status: &Status, path: String) -> Response {
    if let Some(build) = status.game.clone()
        && let Some(address) = run_blocking(move || replacement(&preview, &build, &path)).await
    {
        return Redirect::temporary(&address).into_response();
    }
    let page = serve_page(NOT_FOUND_PAGE.into(), status);
    (StatusCode::NOT_FOUND, page).into_response()
}

/// Finds the address in `build` for an author whose page, at `old_path`, is gone. A fragment tells
/// the script what to say of the move.
fn replacement(preview: &Preview, build: &BuiltGame, old_path: &str) -> Option<String> {
    let old_position = preview.position(old_path)?;
    let pages = build.page_set()?;
    let Some((name, new_position)) = pages.nearest(&old_position) else {
        return Some("/#advgen-lost".to_owned());
    };
    let new_path = pages.shape().path(name);
    if new_path == old_path {
        return None;
    }
    if new_position.held == old_position.held {
        Some(format!("/{new_path}"))
    } else {
        Some(format!("/{new_path}#advgen-moved"))
    }
}
