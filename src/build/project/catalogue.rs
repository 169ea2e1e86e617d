//! A project's own catalogue, which changes or translates the words that advgen shows a player.

use std::path::{Path, PathBuf};

use super::Checked;
use super::config::Config;
use super::gather::read_file;
use crate::front::language::{Language, starting_file};
use crate::support::diagnostic::{Code, Diagnostic, Result, Source};

pub(super) const FOLDER: &str = "languages";

/// The file for the language's whole tag, or else for the language alone, as a path from the project's folder.
fn find(root: &Path, language: &Language) -> Option<PathBuf> {
    let mut names = Vec::from_iter(
        root.join(FOLDER)
            .read_dir()
            .ok()?
            .flatten()
            .map(|file| file.file_name()),
    );
    names.sort();
    let spelt = |name: &str| name.replace('_', "-").to_lowercase();
    let named = |stem: &str| {
        names
            .iter()
            .find(|name| spelt(&name.to_string_lossy()) == spelt(stem) + ".ftl")
    };
    named(language.tag())
        .or_else(|| named(language.primary()))
        .map(|name| Path::new(FOLDER).join(name))
}

/// The language of a tag, with the project's words for it if it has any.
pub(super) fn load(root: &Path, tag: Option<&str>) -> Checked<Language> {
    let language = tag.map_or_else(Language::default, Language::named);
    let Some(file) = find(root, &language) else {
        return Ok(language);
    };
    let name = format!(
        "{FOLDER}/{}",
        file.file_name().unwrap_or_default().display()
    );
    language.with_file(&Source::decode(&name, &read_file(&root.join(file))?)?)
}

/// Writes the file to start from, and gives its path from the project's folder.
pub(super) fn write_starting_file(root: &Path, config: &Config) -> Result<PathBuf> {
    let language = &config.setup.language;
    if let Some(file) = find(root, language) {
        let error = Diagnostic::error(
            Code::UnsafeOutput,
            format!("{} exists already", file.display()),
        );
        return Err(error.hint("edit that file, or move it away to start afresh"));
    } else if language.primary() == "und" {
        let message = format!("`{}` is not the tag of a language", language.tag());
        return Err(Diagnostic::error(Code::Config, message)
            .hint(r#"under [page], write language = "it" or "pt-BR""#));
    }
    let file = Path::new(FOLDER).join(format!("{}.ftl", language.primary()));
    let written = std::fs::create_dir_all(root.join(FOLDER))
        .and_then(|()| std::fs::write(root.join(&file), starting_file(language.primary())));
    written
        .map(|()| file.clone())
        .map_err(|error| Diagnostic::io("write", &file, &error))
}
