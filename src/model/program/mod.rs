//! A game as plain data: vertexes, guards, effects, pieces of text and variables.
//!
//! Front ends make it and the machine gives it its meaning. It knows nothing of forms, spans, rooms
//! or English. Its logic and its prose are kept apart and line up by position, so a reworded
//! sentence leaves the logic equal.

mod algebra;
mod bounds;
mod direction;
mod expr;
mod game_logic;
mod grammar;
mod logic;
mod name;
mod prose;
mod variable;

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;

pub(crate) use direction::Direction;
pub(crate) use expr::{Cost, Expr, Function, Operator};
pub(crate) use game_logic::{GameLogic, LevelId, VertexId};
pub(crate) use grammar::{ChoiceId, Grammar, Part, Pause, Style, Words};
pub(crate) use logic::{
    Condition, Effect, GroupLogic, Include, LevelLogic, LinkLogic, ModifierId, ModifierLogic,
    Target, VertexLogic,
};
pub(crate) use name::{Key, Name, VariableKind, VertexKind, VertexName};
pub(crate) use prose::{
    Content, Edges, Figure, GroupProse, LinkText, ListId, ListItem, Message, ModifierProse,
    Picture, Piece, Placement, Region, Seam, VertexProse,
};
pub(crate) use variable::{Number, Variable};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Program {
    pub(crate) logic: Arc<GameLogic>,
    /// Each level's prose, with an element for each vertex of its logic.
    pub(crate) prose: Vec<Arc<Vec<VertexProse>>>,
    /// Only a game with an error has no start.
    pub(crate) start: Option<VertexId>,
}

impl Program {
    /// Stands for all but the prose.
    pub(crate) fn logic_digest(&self) -> Digest {
        let vertexes = self
            .logic
            .par_ids()
            .map(|id| (id.0, &self.logic[id]).fingerprint());
        (
            vertexes.sum::<Digest>(),
            self.start.map(|start| start.0),
            Vec::from_iter(&self.logic.kept),
        )
            .fingerprint()
    }

    pub(crate) fn prose(&self, vertex: VertexId) -> &VertexProse {
        let (level, position) = self.logic.position(vertex);
        &self.prose[level.0][position]
    }
}
