//! The queries that need no state: parsing levels and joining them.

use std::sync::Arc;

use super::database::{Db, LevelFile, Sources};
use crate::explore::Atlas;
use crate::language::{Game, Level, LevelLogic, VertexName};

#[salsa::tracked(no_eq)]
fn parse(db: &dyn Db, file: LevelFile) -> Arc<Level> {
    Arc::new(Level::read(file.name(db), file.bytes(db)))
}

/// Comes out equal after an edit of prose, and so shields all that is built on it.
#[salsa::tracked]
pub(super) fn logic(db: &dyn Db, file: LevelFile) -> Arc<LevelLogic> {
    parse(db, file).logic.clone()
}

#[salsa::tracked(no_eq)]
pub(super) fn game(db: &dyn Db, sources: Sources) -> Arc<Game> {
    let levels = sources.files(db).iter().map(|&file| parse(db, file).clone());
    Arc::new(Game::join(levels.collect(), sources.setup(db).start.clone()))
}

#[salsa::tracked]
pub(super) fn start(db: &dyn Db, sources: Sources) -> Option<VertexName> {
    game(db, sources).start.clone()
}

#[salsa::tracked(no_eq)]
pub(super) fn atlas(db: &dyn Db, sources: Sources) -> Arc<Atlas> {
    let levels = sources.files(db).iter().map(|&file| logic(db, file).clone());
    Arc::new(Atlas::new(levels.collect(), sources.setup(db).pruning))
}
