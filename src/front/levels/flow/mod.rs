//! Joins the logic of all levels, and turns each `go`, `call` and `return` into a link to one plain vertex.
//!
//! A scene is copied for each place that it returns to. So a state needs no return address, and pruning and
//! checking are as sharp as if the author had made the copies.

mod copies;
mod scenes;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::core::Jump;
use crate::model::program::{GameLogic, LevelId, LevelLogic, Name, VertexName};
pub(crate) use copies::MOST_COPIES;
use scenes::Scenes;

/// A level's logic, with its targets as they are written.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct UnlinkedLogic {
    pub(in crate::front) logic: Arc<LevelLogic>,
    /// The targets that are more than a `go`, by the position of their vertex and then by their own.
    pub(in crate::front) jumps: BTreeMap<[usize; 2], Jump>,
}

pub(crate) struct LinkedLogic {
    pub(crate) logic: Arc<GameLogic>,
    /// Each level's copies follow its own vertexes. These are the positions of the vertexes that they are copies of.
    pub(in crate::front) copies: Vec<Vec<(LevelId, usize)>>,
    pub(in crate::front) faults: Vec<CallFault>,
}

/// A call that cannot be followed, and counts as a `go`.
pub(in crate::front) struct CallFault {
    pub(in crate::front) vertex: VertexName,
    /// The call's position among the vertex's targets.
    pub(in crate::front) target: usize,
    pub(in crate::front) kind: CallFaultKind,
}

pub(in crate::front) enum CallFaultKind {
    /// These scenes call each other, or this one itself.
    Recursion(Vec<VertexName>),
    TooManyCopies,
}

impl LinkedLogic {
    pub(crate) fn new(levels: &[&UnlinkedLogic], kept: &[Name]) -> Self {
        let mut written = GameLogic::new(levels.iter().map(|level| level.logic.clone()).collect());
        written.kept = kept.iter().cloned().collect();
        if levels.iter().all(|level| level.jumps.is_empty())
            && written.vertexes().all(|vertex| !vertex.is_transient)
        {
            return Self {
                logic: Arc::new(written),
                copies: vec![Vec::new(); levels.len()],
                faults: Vec::new(),
            };
        }
        copies::link(Scenes::new(&written, levels), levels)
    }
}
