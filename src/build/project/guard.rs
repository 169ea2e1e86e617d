//! Keeps what advgen writes away from the author's own files.

use std::path::{Component, Path, PathBuf};

use super::CACHE_FOLDER;
use super::config::{Config, find_root};
use super::walk::SourceFolder;
use crate::support::diagnostic::{Code, Diagnostic, Result};

/// An absolute path without links or `..`. Its last parts need not exist yet.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        real = dunce::canonicalize(&real).unwrap_or(real);
    }
    real
}

/// Gives the site's folder: `chosen`, or else the one in the settings.
pub(super) fn safe_output(root: &Path, config: &Config, chosen: Option<&Path>) -> Result<PathBuf> {
    let out = real_path(&chosen.map_or_else(|| root.join(&config.out.path), Path::to_owned));
    let real = |path: &Path| real_path(&root.join(path));
    let folders = [
        (real(&config.levels.path), "the levels"),
        (real(&config.assets.path), "the assets"),
        (real(Path::new(CACHE_FOLDER)), "the cache"),
    ];
    let files = config.html_files().into_iter().chain([&config.ink]);
    let files = files.zip([
        "the intro",
        "the head",
        "the prologue",
        "the epilogue",
        "the story",
    ]);
    let files = files.filter_map(|(file, what)| Some((real(&file.as_ref()?.path), what)));
    let mut own = [(root.to_owned(), "the project")]
        .into_iter()
        .chain(folders.clone())
        .chain(files);
    let around = folders.iter().find(|(folder, _)| out.starts_with(folder));
    let fault = match (own.find(|(path, _)| path.starts_with(&out)), around) {
        (Some((_, what)), _) => format!("holds {what}"),
        (None, Some((_, what))) => format!("lies inside {what}"),
        (None, None) => return Ok(out),
    };
    let message = format!(
        "the folder {} {fault}, so the site cannot go there",
        out.display()
    );
    let error = Diagnostic::error(Code::UnsafeOutput, message).hint(
        r#"give the site a folder of its own, such as "site", beside the levels and the assets"#,
    );
    let written = [&config.out, &config.levels, &config.assets]
        .into_iter()
        .find(|setting| setting.span.is_some());
    Err(match written.filter(|_| chosen.is_none()) {
        Some(setting) => config.blame(setting, error),
        None => error,
    })
}

/// Tells which source folder of the nearest project above `path` holds it, if one does.
pub(crate) fn source_folder_of(path: &Path) -> Option<SourceFolder> {
    let path = real_path(path);
    let root = find_root(&path)?;
    let config = Config::load(root).ok()?;
    let folders = [
        (SourceFolder::Assets, config.assets),
        (SourceFolder::Levels, config.levels),
    ];
    let holds_path = |folder: &Path| path.starts_with(real_path(&root.join(folder)));
    folders
        .into_iter()
        .find_map(|(kind, folder)| holds_path(&folder.path).then_some(kind))
}
