//! A game as plain data: vertexes, guards, effects, pieces of text and variables.
//!
//! Front ends make a program, and the machine gives it its meaning. A program knows nothing of
//! forms, spans, rooms or English. Its logic and its prose are kept apart and line up by position,
//! so a reworded sentence leaves the logic equal.

mod algebra;
mod bounds;
mod condition;
mod direction;
mod edges;
mod effect;
mod expr;
mod formula;
mod game_logic;
mod grammar;
mod logic;
mod name;
mod prose;
mod value;
mod value_spelling;
mod variable;

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;

pub(crate) use condition::Condition;
pub(crate) use direction::Direction;
pub(crate) use edges::Edges;
pub(crate) use effect::Effect;
pub(crate) use expr::{Cost, Expr, Function, Operator};
pub(crate) use formula::{Builtin, Decision, Formula, Rule};
pub(crate) use game_logic::{GameLogic, LevelId, VertexId, VertexPosition};
pub(crate) use grammar::{ChoiceId, Grammar, Part, Pause, Style, Words};
pub(crate) use logic::{
    GroupLogic, Include, LevelLogic, LinkLogic, ModifierId, ModifierLogic, Target, VertexLogic,
};
pub(crate) use name::{Key, Name, Rename, Renames, VariableKind, VertexKind, VertexName};
pub(crate) use prose::{
    Content, ENDING_CLASS, Figure, GroupProse, LinkText, ListId, ListItem, Mark, Message,
    ModifierProse, Picture, Piece, Placement, Question, Region, Seam, VertexProse,
};
pub(crate) use value::{Item, List, ListType, OpenDeclarations, OpenVariable, Value};
pub(crate) use variable::{Limit, Number, Variable};

/// A whole game.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Program {
    pub(crate) logic: Arc<GameLogic>,
    /// Each level's prose, with an element for each vertex of its logic.
    pub(crate) prose: Vec<Arc<Vec<VertexProse>>>,
    /// Only a game with an error has no start.
    pub(crate) start: Option<VertexId>,
}

impl Program {
    /// A digest of everything in the program but its prose.
    pub(crate) fn logic_digest(&self) -> Digest {
        let vertexes: Digest = self
            .logic
            .par_ids()
            .map(|id| (id.0, &self.logic[id]).fingerprint())
            .sum();
        let start = self.start.map(|start| start.0);
        let kept: Vec<&Name> = self.logic.kept.iter().collect();
        (vertexes, start, kept).fingerprint()
    }

    /// A digest of the words of all links that a player can click.
    pub(crate) fn link_words_digest(&self) -> Digest {
        let of_vertex = |id: VertexId| {
            let modifiers = self.prose(id).groups.iter().flat_map(|group| group.iter());
            let links = modifiers.filter_map(|modifier| modifier.link.as_ref());
            let labels: Vec<&String> = links.map(|link| &link.label).collect();
            (&self.logic[id].name, labels).fingerprint()
        };
        self.logic.par_ids().map(of_vertex).sum()
    }

    pub(crate) fn prose(&self, vertex: VertexId) -> &VertexProse {
        let position = self.logic.position(vertex);
        &self.prose[position.level.0][position.index]
    }
}
