//! The queries that write the player's data, so that an edit encodes only the level that it
//! changes.

use std::sync::Arc;

use super::database::Db;
use super::inputs::{GameFile, PlayerInput, Sources};
use super::reading;
use crate::model::program::{LevelId, Number, OpenDeclarations};
use crate::output::player::{DataFile, LevelProgram};
use crate::support::fingerprint::Shared;

/// One level's part of the linked game. An edit of another level leaves it equal, unless this one
/// holds a copy of what was changed.
#[salsa::tracked]
fn level_program(db: &dyn Db, sources: Sources, file: GameFile) -> LevelProgram {
    let level = LevelId(reading::level_index(db, sources, file));
    LevelProgram::of(reading::game(db, sources), level)
}

#[salsa::tracked(no_eq)]
pub(super) fn level_data(db: &dyn Db, sources: Sources, file: GameFile) -> Arc<DataFile> {
    Arc::new(DataFile::of_level(level_program(db, sources, file)))
}

/// The game's numbers. An edit of prose leaves them equal.
#[salsa::tracked]
fn numbers(db: &dyn Db, sources: Sources) -> Vec<Shared<Number>> {
    reading::game(db, sources).numbers().collect()
}

#[salsa::tracked]
fn open_declarations(db: &dyn Db, sources: Sources) -> OpenDeclarations {
    reading::game(db, sources).front_end.open_declarations()
}

#[salsa::tracked]
pub(super) fn logic_stamp(db: &dyn Db, sources: Sources) -> String {
    let start = reading::start(db, sources).expect("a game with no error has a start");
    reading::game_logic(db, sources).logic.stamp(start)
}

/// The data that belongs to no one level.
#[salsa::tracked(no_eq)]
pub(super) fn game_data(db: &dyn Db, sources: Sources, input: PlayerInput) -> Arc<DataFile> {
    let logic = &reading::game_logic(db, sources).logic;
    let start = reading::start(db, sources).expect("a game with no error has a start");
    Arc::new(DataFile::of_game(
        logic,
        start,
        numbers(db, sources),
        open_declarations(db, sources),
        input.settings(db),
    ))
}
