//! One level's part of a linked game, which is all that its data file depends on.

use std::sync::Arc;

use crate::front::Game;
use crate::model::program::{LevelId, LevelLogic, ModifierId, VertexId, VertexProse};
use crate::support::fingerprint::Fingerprint;

pub(crate) struct LevelProgram {
    pub(super) logic: Arc<LevelLogic>,
    /// This has an element for each vertex of the logic.
    pub(super) prose: Arc<Vec<VertexProse>>,
    /// These are in the order of their vertexes.
    missing_copies: Vec<MissingCopy>,
}

/// A `copy-from` that names no vertex. A player who meets it is told that the game has a mistake.
#[derive(PartialEq, Eq)]
pub(super) struct MissingCopy {
    /// The vertex's position in the level.
    position: usize,
    /// The vertex's own description has no modifier.
    pub(super) modifier: Option<ModifierId>,
}

impl LevelProgram {
    /// The game must have no error.
    pub(crate) fn of(game: &Game, level: LevelId) -> Self {
        let logic = &game.program.logic;
        let mut missing_copies = Vec::new();
        if !game.unresolved.is_empty() {
            for (position, number) in logic.id_range(level).enumerate() {
                let copies = game
                    .unresolved_at(VertexId(number))
                    .iter()
                    .filter(|name| !name.is_link);
                missing_copies.extend(copies.map(|name| MissingCopy {
                    position,
                    modifier: name.modifier,
                }));
            }
        }
        Self {
            logic: logic.level_logic(level).clone(),
            prose: game.program.prose[level.0].clone(),
            missing_copies,
        }
    }

    pub(super) fn missing_copies_at(&self, position: usize) -> impl Iterator<Item = &MissingCopy> {
        let first = self
            .missing_copies
            .partition_point(|copy| copy.position < position);
        self.missing_copies[first..]
            .iter()
            .take_while(move |copy| copy.position == position)
    }
}

/// A level that no edit has touched mostly keeps its very prose, which is quick to tell.
impl PartialEq for LevelProgram {
    fn eq(&self, other: &Self) -> bool {
        self.logic == other.logic
            && self.missing_copies == other.missing_copies
            && (Arc::ptr_eq(&self.prose, &other.prose)
                || self.prose.fingerprint() == other.prose.fingerprint())
    }
}
