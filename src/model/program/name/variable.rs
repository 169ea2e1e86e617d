//! The names of variables, and the kinds of variable that a front end makes up.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

use super::spelling::{fold, identified_by_spelling};
use super::vertex::VertexName;

/// The name of a property, a number, or anything else that an author declares.
#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    spelling: SmolStr,
    /// A name that an author wrote has no kind.
    kind: Option<Arc<VariableKind>>,
}

identified_by_spelling!(Name);

/// What a made-up variable is for. Each `key` is the front end's own, and tells the variable from
/// others of its kind.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum VariableKind {
    /// One aspect of something that an author named: an item's place, or an Ink temporary within
    /// one knot.
    Aspect { owner: Name, aspect: String },
    /// Counts a player's arrivals at a vertex, or at an Ink knot or label.
    Visits { vertex: VertexName },
    /// Remembers that a link which is offered only once has been chosen.
    Once {
        /// The vertex, the snippet, the knot or the label in which the link is written.
        home: String,
        key: String,
    },
    /// Holds something for the front end alone, such as the position in an Ink sequence.
    Scratch { purpose: Name, key: String },
    /// Stands for "the player is in this room" during lowering. No finished program has it.
    Presence { room: VertexName },
}

/// Spells a made-up variable's name, with brackets that no author's name can have.
///
/// Page names, addresses and saved games hold these spellings, so they must never change.
fn spell(kind: &VariableKind) -> String {
    match kind {
        VariableKind::Aspect { owner, aspect } => format!("{owner}({aspect})"),
        VariableKind::Visits { vertex } => format!("visits[{vertex}]"),
        VariableKind::Once { key, .. } => format!("once[{key}]"),
        VariableKind::Scratch { purpose, key } => format!("{purpose}({key})"),
        VariableKind::Presence { room } => format!("({room}"),
    }
}

impl Name {
    /// A name that an author wrote, or one with which to look up a variable by its spelling.
    pub(crate) fn new(spelling: &str) -> Self {
        Self {
            spelling: fold(spelling),
            kind: None,
        }
    }

    pub(crate) fn made_up(kind: VariableKind) -> Self {
        Self {
            spelling: fold(&spell(&kind)),
            kind: Some(Arc::new(kind)),
        }
    }

    pub(crate) fn of_aspect(owner: &Self, aspect: &str) -> Self {
        Self::made_up(VariableKind::Aspect {
            owner: owner.clone(),
            aspect: aspect.to_owned(),
        })
    }

    pub(crate) fn of_visits(vertex: &VertexName) -> Self {
        Self::made_up(VariableKind::Visits {
            vertex: vertex.clone(),
        })
    }

    pub(crate) fn of_scratch(purpose: &str, key: String) -> Self {
        Self::made_up(VariableKind::Scratch {
            purpose: Self::new(purpose),
            key,
        })
    }

    /// A name that an author wrote has no kind.
    pub(crate) fn kind(&self) -> Option<&VariableKind> {
        self.kind.as_deref()
    }

    pub(crate) fn is_written(&self) -> bool {
        self.kind.is_none()
    }

    pub(crate) fn is_once(&self) -> bool {
        matches!(self.kind(), Some(VariableKind::Once { .. }))
    }

    pub(crate) fn is_scratch(&self) -> bool {
        matches!(self.kind(), Some(VariableKind::Scratch { .. }))
    }

    /// The item or the temporary that this variable is an aspect of.
    pub(crate) fn owner(&self) -> Option<&Self> {
        match self.kind() {
            Some(VariableKind::Aspect { owner, .. }) => Some(owner),
            _ => None,
        }
    }

    /// The vertex whose arrivals this variable counts.
    pub(crate) fn counted_vertex(&self) -> Option<&VertexName> {
        match self.kind() {
            Some(VariableKind::Visits { vertex }) => Some(vertex),
            _ => None,
        }
    }

    /// The name under which an author sees this variable. All the aspects of an item share the
    /// item's.
    pub(crate) fn written(&self) -> &Self {
        match self.kind() {
            Some(VariableKind::Aspect { owner, .. }) => owner,
            Some(VariableKind::Scratch { purpose, .. }) => purpose,
            _ => self,
        }
    }

    pub(crate) fn as_written(&self) -> &str {
        self.written().as_str()
    }
}

/// JSON holds the spelling alone. The cache's binary format holds the kind too, so a binary format
/// that must outlast a release stores [`Name::as_str`] instead.
impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.spelling.serialize(serializer);
        }
        (&self.spelling, &self.kind).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return SmolStr::deserialize(deserializer).map(|spelling| Self::new(&spelling));
        }
        let (spelling, kind) = Deserialize::deserialize(deserializer)?;
        Ok(Self { spelling, kind })
    }
}
