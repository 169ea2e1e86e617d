//! Keeps what advgen writes away from the author's own files.

use std::path::{Component, Path, PathBuf};

use super::CACHE_FOLDER;
use super::config::{Config, find_root};
use crate::diagnostic::{Code, Diagnostic, Result};

/// An absolute path without links or `..`. Its last parts need not exist yet.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        real = dunce::canonicalize(&real).unwrap_or(real);
    }
    real
}

/// The site's folder: `chosen`, or else the one in the settings.
pub(super) fn safe_output(root: &Path, config: &Config, chosen: Option<&Path>) -> Result<PathBuf> {
    let out = real_path(&chosen.map_or_else(|| root.join(&config.out.path), Path::to_owned));
    let real = |path: &Path| real_path(&root.join(path));
    let folders = [
        (real(&config.levels.path), "the levels"),
        (real(&config.assets.path), "the assets"),
        (real(Path::new(CACHE_FOLDER)), "the cache"),
    ];
    let files = [
        (&config.intro, "the intro"),
        (&config.prologue, "the prologue"),
        (&config.epilogue, "the epilogue"),
    ];
    let files = files.into_iter().filter_map(|(file, what)| Some((real(&file.as_ref()?.path), what)));
    let mut own = [(root.to_owned(), "the project")].into_iter().chain(folders.clone()).chain(files);
    let fault = match own.find(|(path, _)| path.starts_with(&out)) {
        Some((_, what)) => Some(format!("holds {what}")),
        None => folders
            .iter()
            .find(|(folder, _)| out.starts_with(folder))
            .map(|(_, what)| format!("lies inside {what}")),
    };
    let Some(fault) = fault else { return Ok(out) };
    let error = Diagnostic::error(
        Code::UnsafeOutput,
        format!("the folder {} {fault}, so the site cannot go there", out.display()),
    )
    .hint(r#"give the site a folder of its own, such as "site", beside the levels and the assets"#);
    let written =
        [&config.out, &config.levels, &config.assets].into_iter().find(|setting| setting.span.is_some());
    Err(match written.filter(|_| chosen.is_none()) {
        Some(setting) => config.blame(setting, error),
        None => error,
    })
}

/// The folders from which a project takes all that it finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intake {
    Levels,
    Assets,
}

/// The one that `path` lies in, of the nearest project above it.
pub(crate) fn intake_around(path: &Path) -> Option<Intake> {
    let path = real_path(path);
    let root = find_root(&path)?;
    let config = Config::load(root).ok()?;
    let folders = [(Intake::Assets, config.assets), (Intake::Levels, config.levels)];
    folders
        .into_iter()
        .find(|(_, folder)| path.starts_with(real_path(&root.join(&folder.path))))
        .map(|(intake, _)| intake)
}
