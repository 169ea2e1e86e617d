//! The queries that look for mistakes in an author's HTML.

use std::sync::Arc;

use super::database::Db;
use super::inputs::{GameFile, LintInput, Sources};
use super::reading;
use crate::build::lint::{self, FileMarkup};
use crate::support::diagnostic::Diagnostic;

/// What one file's HTML refers to, and its tags that have no partner. This is `None` if there is
/// nothing of the kind, so that an edit of such a file lints nothing again.
#[salsa::tracked]
fn markup(db: &dyn Db, sources: Sources, file: GameFile) -> Option<Arc<FileMarkup>> {
    FileMarkup::of_game_file(reading::parsed_file(db, sources, file)).map(Arc::new)
}

pub(super) fn game_markup(db: &dyn Db, sources: Sources) -> Vec<&FileMarkup> {
    let files = sources.files(db).iter();
    files
        .filter_map(|&file| markup(db, sources, file).as_deref())
        .collect()
}

/// The pictures that a build draws of block maps, to which HTML may refer.
#[salsa::tracked]
fn picture_paths(db: &dyn Db, sources: Sources) -> Vec<String> {
    let maps = reading::game(db, sources).block_maps();
    maps.map(|(map, _)| map.picture_path()).collect()
}

#[salsa::tracked(no_eq)]
pub(super) fn lints(db: &dyn Db, sources: Sources, input: LintInput) -> Vec<Diagnostic> {
    lint::lint(
        &game_markup(db, sources),
        picture_paths(db, sources),
        input.settings(db),
    )
}
