//! The queries that need no state: parsing levels, lowering them and linking them.

use std::sync::Arc;

use super::database::{Db, LevelFile, Sources};
use crate::explore::Liveness;
use crate::front::{Game, Interface, Level, ParsedFile, SymbolTable};
use crate::program::{GameLogic, LevelLogic, VertexId};

#[salsa::tracked(no_eq)]
pub(super) fn parse(db: &dyn Db, file: LevelFile) -> Arc<ParsedFile> {
    Arc::new(ParsedFile::read(*file.level(db), file.name(db), file.bytes(db)))
}

/// This comes out equal after an edit within a vertex, and so shields the other files.
#[salsa::tracked]
fn interface(db: &dyn Db, file: LevelFile) -> Arc<Interface> {
    parse(db, file).interface.clone()
}

#[salsa::tracked(no_eq)]
pub(super) fn symbols(db: &dyn Db, sources: Sources) -> Arc<SymbolTable> {
    let interfaces = Vec::from_iter(sources.files(db).iter().map(|&file| &**interface(db, file)));
    Arc::new(SymbolTable::new(&interfaces, &sources.setup(db).spin))
}

#[salsa::tracked(no_eq)]
fn lower(db: &dyn Db, sources: Sources, file: LevelFile) -> Arc<Level> {
    Arc::new(Level::lower(parse(db, file).clone(), symbols(db, sources)))
}

/// This comes out equal after an edit of prose, and so shields all that is built on it.
#[salsa::tracked]
pub(super) fn logic(db: &dyn Db, sources: Sources, file: LevelFile) -> Arc<LevelLogic> {
    lower(db, sources, file).logic.clone()
}

#[salsa::tracked(no_eq)]
fn game_logic(db: &dyn Db, sources: Sources) -> Arc<GameLogic> {
    Arc::new(GameLogic::new(sources.files(db).iter().map(|&file| logic(db, sources, file).clone()).collect()))
}

#[salsa::tracked(no_eq)]
pub(super) fn game(db: &dyn Db, sources: Sources) -> Arc<Game> {
    let levels = sources.files(db).iter().map(|&file| lower(db, sources, file).clone()).collect();
    let (symbols, logic) = (symbols(db, sources).clone(), game_logic(db, sources).clone());
    Arc::new(Game::link(levels, symbols, logic, sources.setup(db).start.as_ref()))
}

#[salsa::tracked]
pub(super) fn start(db: &dyn Db, sources: Sources) -> Option<VertexId> {
    game(db, sources).program.start
}

#[salsa::tracked(no_eq)]
pub(super) fn liveness(db: &dyn Db, sources: Sources) -> Arc<Liveness> {
    Arc::new(Liveness::new(game_logic(db, sources).clone(), sources.setup(db).pruning))
}
