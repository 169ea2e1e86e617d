//! An author's clicks, in terms that outlast an edit of the game.
//!
//! The browser keeps each tab's trail as JSON and sends it with its requests, so a trail outlasts
//! the server too. The names of the fields and variants here are the keys of that JSON.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::model::program::{Name, VertexName};
use crate::output::render::Position;
use crate::tools::history::{Checksum, Click};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Trail {
    /// The outcomes of the chance steps before the first page.
    #[serde(default)]
    pub(super) opening_luck: Vec<usize>,
    pub(super) steps: Vec<TrailStep>,
    /// The stamp of the logic on which the steps were last played.
    pub(super) logic: String,
    /// Stands for the text that the author then read.
    pub(super) text: Checksum,
    /// Where the steps led when they were last played.
    pub(super) end: NamedState,
    /// Whether the message of the last step is on show.
    pub(super) is_reading: bool,
}

/// One thing that the author did, on a page or in the panel.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum TrailStep {
    Click(Click),
    /// The author set a variable. A property is added by the value `true`.
    Set {
        name: Name,
        value: String,
    },
    /// The author went to a state to which no clicks were found.
    Jump(NamedState),
}

/// A whole state, with nothing pruned from it, by the names of its vertex and its variables.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct NamedState {
    pub(super) vertex: VertexName,
    /// The name of each property that is held, and `name=value` for each number that is not at its
    /// start.
    pub(super) held: BTreeSet<String>,
}

impl NamedState {
    /// The position of a player who is in this state, and is reading no message.
    pub(super) fn to_position(&self) -> Position {
        Position {
            vertex: self.vertex.clone(),
            held: self.held.clone(),
            message: None,
        }
    }
}

impl From<Position> for NamedState {
    fn from(position: Position) -> Self {
        Self {
            vertex: position.vertex,
            held: position.held,
        }
    }
}
