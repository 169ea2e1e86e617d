//! The queries that need no state: parsing levels and joining them.

use std::sync::Arc;

use super::database::{Db, LevelFile, Sources};
use crate::explore::Atlas;
use crate::language::{Directory, Game, Level, LevelLogic, ParsedFile, SymbolTable, VertexName};

#[salsa::tracked(no_eq)]
pub(super) fn parse(db: &dyn Db, file: LevelFile) -> Arc<ParsedFile> {
    Arc::new(ParsedFile::read(file.name(db), file.bytes(db)))
}

/// Stays `None` through edits of a file that declares nothing, and so shields the other files.
#[salsa::tracked]
fn declarations(db: &dyn Db, file: LevelFile) -> Option<Arc<ParsedFile>> {
    Some(parse(db, file)).filter(|file| file.is_shared()).cloned()
}

#[salsa::tracked(no_eq)]
pub(super) fn symbols(db: &dyn Db, sources: Sources) -> Arc<SymbolTable> {
    let files = sources.files(db).iter().filter_map(|&file| declarations(db, file).clone());
    Arc::new(SymbolTable::new(&Vec::from_iter(files), &sources.setup(db).spin))
}

#[salsa::tracked(no_eq)]
fn lower(db: &dyn Db, sources: Sources, file: LevelFile) -> Arc<Level> {
    Arc::new(Level::lower(parse(db, file).clone(), symbols(db, sources)))
}

/// Comes out equal after an edit of prose, and so shields all that is built on it.
#[salsa::tracked]
pub(super) fn logic(db: &dyn Db, sources: Sources, file: LevelFile) -> Arc<LevelLogic> {
    lower(db, sources, file).logic.clone()
}

#[salsa::tracked(no_eq)]
fn directory(db: &dyn Db, sources: Sources) -> Arc<Directory> {
    Arc::new(Directory::new(sources.files(db).iter().map(|&file| logic(db, sources, file).clone()).collect()))
}

#[salsa::tracked(no_eq)]
pub(super) fn game(db: &dyn Db, sources: Sources) -> Arc<Game> {
    let levels = sources.files(db).iter().map(|&file| lower(db, sources, file).clone());
    Arc::new(Game::join(
        levels.collect(),
        symbols(db, sources).clone(),
        directory(db, sources).clone(),
        sources.setup(db).start.clone(),
    ))
}

#[salsa::tracked]
pub(super) fn start(db: &dyn Db, sources: Sources) -> Option<VertexName> {
    game(db, sources).start.clone()
}

#[salsa::tracked(no_eq)]
pub(super) fn atlas(db: &dyn Db, sources: Sources) -> Arc<Atlas> {
    Arc::new(Atlas::new(directory(db, sources).clone(), sources.setup(db).pruning))
}
