//! The logic of a whole game, in which each link leads to one plain vertex.

use std::sync::Arc;

use super::copies::copy_scenes;
use super::scenes::Scenes;
use super::{CallFault, UnlinkedLogic};
use crate::model::program::{GameLogic, LevelLogic, Name, VertexPosition};

pub(crate) struct LinkedLogic {
    pub(crate) logic: Arc<GameLogic>,
    /// In each level, the copies follow the written vertexes. For each level and each of its
    /// copies, this has the position of the original.
    pub(in crate::front) copies: Vec<Vec<VertexPosition>>,
    pub(in crate::front) faults: Vec<CallFault>,
}

impl LinkedLogic {
    pub(crate) fn new(levels: &[&UnlinkedLogic], kept: &[Name]) -> Self {
        let mut written = GameLogic::new(levels.iter().map(|level| level.logic.clone()).collect());
        written.kept = kept.iter().cloned().collect();
        let is_plain = levels.iter().all(|level| level.jumps.is_empty())
            && written.vertexes().all(|vertex| !vertex.is_transient);
        if is_plain {
            return Self {
                logic: Arc::new(written),
                copies: vec![Vec::new(); levels.len()],
                faults: Vec::new(),
            };
        }

        let scenes = Scenes::new(&written, levels);
        let copied = copy_scenes(&scenes, levels);
        let mut faults = scenes.faults;
        if let Some(overflow) = copied.overflow {
            faults.push(overflow);
        }
        let linked_levels = copied
            .vertexes
            .into_iter()
            .map(|vertexes| Arc::new(LevelLogic { vertexes }));
        let mut logic = GameLogic::new(linked_levels.collect());
        logic.kept.clone_from(&written.kept);
        Self {
            logic: Arc::new(logic),
            copies: copied.originals,
            faults,
        }
    }
}
