//! Starts a project.

use std::fs;
use std::path::{Path, PathBuf};

use super::config::{self, CONFIG_FILE};
use super::guard::{real_path, source_folder_of};
use super::story;
use super::walk::{self, SourceFolder};
use crate::support::diagnostic::{Code, Diagnostic, Result};

/// Gives the files that it made, from `folder`. Writes over nothing, and adopts levels or a story that exist.
pub(crate) fn init(folder: &Path) -> Result<Vec<PathBuf>> {
    if let Some(file) = config::find_file(folder) {
        let message = format!(
            "{} exists, so this is a project already",
            real_path(&file).display()
        );
        return Err(Diagnostic::error(Code::UnsafeOutput, message)
            .hint("name a new folder, as in `advgen init my-game`"));
    }
    if source_folder_of(folder).is_some() {
        let shown = real_path(folder).display().to_string();
        let message =
            format!("{shown} is part of another game, which would take the new files for its own");
        return Err(Diagnostic::error(Code::UnsafeOutput, message)
            .hint("name a folder outside that game's levels and assets"));
    }
    let site = real_path(&folder.join("site"));
    let has_levels = !walk::find(
        &folder.join("levels"),
        SourceFolder::Levels,
        &site,
        &mut Vec::new(),
    )
    .is_empty();
    let settings = story::find_main(folder)?
        .filter(|_| !has_levels)
        .map(|main| {
            let [title, main] =
                [main.rsplit_once('.').map_or("", |(stem, _)| stem), &main].map(toml::Value::from);
            format!("[game]\ntitle = {title}\nink = {main}\n")
        });
    let game: &[(&str, &str)] = match has_levels {
        _ if let Some(settings) = &settings => &[(CONFIG_FILE, settings)],
        true => &[(
            CONFIG_FILE,
            "[game]\ntitle = \"My Adventure\"\n\n[page]\nmessages = \"inline\"\n",
        )],
        false => &[
            ("levels/house.adv", include_str!("starter/house.adv")),
            (CONFIG_FILE, include_str!("starter/settings.toml")),
        ],
    };
    let mut made = Vec::new();
    for (file, text) in [(".gitignore", "/site\n/.advgen\n/map.html\n")]
        .iter()
        .chain(game)
    {
        let path = folder.join(file);
        if path.symlink_metadata().is_err() {
            let written = path
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(&path, text));
            written.map_err(|error| Diagnostic::io("write", &path, &error))?;
            made.push(PathBuf::from(file));
        }
    }
    Ok(made)
}
