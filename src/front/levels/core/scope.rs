//! What the lowerer knows about the vertex or the declaration that it is in.

use std::collections::BTreeMap;

use super::{Die, Mention, Throw, Type};
use crate::model::program::{Name, VertexName};

/// What holds inside one vertex or one declaration.
#[derive(Default)]
pub(crate) struct Scope {
    pub(crate) vertex: Option<CurrentVertex>,
    /// The name of the definition that is being lowered.
    pub(crate) definition: Option<Name>,
    /// Two counts, by which a front end can name things in the order that they are written here.
    pub(crate) counters: [u64; 2],
    /// The parameters and `let` names, outermost first. An `Expr::Local` is an index into these.
    pub(super) locals: Vec<Local>,
    /// Whether expressions here are forbidden to read the state of the game.
    pub(crate) is_function: bool,
    /// Whether an expression here has been found to depend on more than its own parts.
    pub(super) reads_state: bool,
    pub(super) opening: Opening,
    /// Whether the text that is being lowered is a part of a `join`.
    pub(super) is_joined: bool,
    /// The snippet whose forms are being lowered.
    pub(super) snippet: Option<Name>,
    /// How many `once` links of each kind the vertex or the snippet has had.
    pub(super) once_counts: BTreeMap<String, u64>,
    pub(super) throw: Throw,
    /// The dice that a player throws on arriving at the vertex.
    pub(super) arrival_dice: Vec<Die>,
    /// The dice of the link that is being lowered.
    pub(super) link_dice: Vec<Die>,
    /// How many transient vertexes the dice of the vertex's links have needed.
    pub(super) throw_count: usize,
    /// The mentions of variables gather here until a modifier or an action takes them.
    pub(crate) mentions: Vec<Mention>,
}

impl Scope {
    /// The name of the vertex that is being lowered, if that vertex is a room.
    pub(crate) fn room(&self) -> Option<&VertexName> {
        let vertex = self.vertex.as_ref()?;
        if vertex.style != VertexStyle::Room {
            return None;
        }
        Some(&vertex.name)
    }

    pub(super) fn has_local(&self, name: &Name) -> bool {
        self.locals.iter().any(|local| local.name == *name)
    }

    pub(super) fn take_mentions(&mut self) -> Vec<Mention> {
        std::mem::take(&mut self.mentions)
    }
}

/// The vertex that is being lowered.
pub(crate) struct CurrentVertex {
    pub(crate) name: VertexName,
    pub(crate) style: VertexStyle,
}

/// A parameter of a function, or a name that a `let` binds.
pub(super) struct Local {
    pub(super) name: Name,
    pub(super) ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VertexStyle {
    Plain,
    /// A vertex to which a world adds its items and commands.
    Room,
    /// A square of a block map, in a game with no world.
    Square,
}

/// What a text starts, which decides whether a slot at its start gets a capital.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Opening {
    #[default]
    Sentence,
    Phrase,
}
