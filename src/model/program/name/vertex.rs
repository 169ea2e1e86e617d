//! The names of vertexes, and the kinds of vertex that a front end makes up.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

use super::spelling::{fold, identified_by_spelling};

/// The id of a vertex, shared by all levels.
#[derive(Clone, Debug, Default)]
pub(crate) struct VertexName {
    spelling: SmolStr,
    /// A name that an author wrote has no kind.
    kind: Option<Arc<VertexKind>>,
}

identified_by_spelling!(VertexName);

/// What a made-up vertex is for.
#[derive(Debug)]
pub(crate) enum VertexKind {
    /// A player who goes to `vertex` comes here first, to run its actions.
    Arrival { vertex: VertexName },
    /// One of the later steps of those actions.
    Step { vertex: VertexName, number: usize },
    /// The actions of `vertex` go on here after their `number`th call of `scene`.
    AfterCall {
        vertex: VertexName,
        scene: VertexName,
        number: usize,
    },
    /// One of the steps in which the links of `vertex` throw their dice, and then act.
    Throw { vertex: VertexName, number: usize },
    /// One of several vertexes that stand for `original`: a scene's copy for one caller, or a part
    /// of an Ink knot.
    Instance {
        original: VertexName,
        /// The front end's own key, which tells this instance from the others.
        context: String,
    },
    /// The target of a `return` that has no caller. No vertex has this name.
    NoCaller,
    /// A made-up name that was read back from a saved game or an address, which do not record what
    /// it was for.
    Stored { written: VertexName, suffix: String },
}

/// Spells a made-up vertex's name, with brackets that no author's name can have.
///
/// Page names, addresses and saved games hold these spellings, so they must never change.
fn spell(kind: &VertexKind) -> String {
    match kind {
        VertexKind::Arrival { vertex } => format!("{vertex}(arrival)"),
        VertexKind::Step { vertex, number } => format!("{vertex}(step;{number})"),
        VertexKind::Throw { vertex, number } => format!("{vertex}(roll;{number})"),
        VertexKind::AfterCall {
            vertex,
            scene,
            number,
        } => format!("{vertex}(after;{scene};{number})"),
        VertexKind::Instance { original, context } => format!("{original}[{context}]"),
        VertexKind::NoCaller => "(return)".to_owned(),
        VertexKind::Stored { written, suffix } => format!("{written}{suffix}"),
    }
}

impl VertexName {
    /// A name that an author wrote.
    pub(crate) fn new(spelling: &str) -> Self {
        Self {
            spelling: fold(spelling),
            kind: None,
        }
    }

    pub(crate) fn made_up(kind: VertexKind) -> Self {
        Self {
            spelling: fold(&spell(&kind)),
            kind: Some(Arc::new(kind)),
        }
    }

    /// A name from a saved game or an address. The game may no longer have such a vertex, and a
    /// message must still be able to name the written vertex that it belonged to.
    pub(crate) fn from_stored(spelling: &str) -> Self {
        let Some(bracket) = spelling.find(['(', '[']) else {
            return Self::new(spelling);
        };
        Self::made_up(VertexKind::Stored {
            written: Self::new(&spelling[..bracket]),
            suffix: spelling[bracket..].to_owned(),
        })
    }

    pub(crate) fn is_written(&self) -> bool {
        self.kind.is_none()
    }

    /// Whether this is a step of a link that throws dice, or a copy of such a step.
    pub(crate) fn is_throw(&self) -> bool {
        match self.kind.as_deref() {
            Some(VertexKind::Throw { .. }) => true,
            Some(VertexKind::Instance { original, .. }) => original.is_throw(),
            _ => false,
        }
    }

    pub(crate) fn is_no_caller(&self) -> bool {
        matches!(self.kind.as_deref(), Some(VertexKind::NoCaller))
    }

    /// The name of the written vertex that this one was made for, or else its own.
    pub(crate) fn written(&self) -> &Self {
        match self.kind.as_deref() {
            None | Some(VertexKind::NoCaller) => self,
            Some(
                VertexKind::Arrival { vertex }
                | VertexKind::Step { vertex, .. }
                | VertexKind::Throw { vertex, .. }
                | VertexKind::AfterCall { vertex, .. },
            ) => vertex,
            Some(VertexKind::Instance { original, .. }) => original.written(),
            Some(VertexKind::Stored { written, .. }) => written,
        }
    }

    /// What an author knows this vertex by.
    pub(crate) fn as_written(&self) -> &str {
        self.written().as_str()
    }

    /// The vertex at which a player arrives first, if this one has actions.
    pub(crate) fn arrival(&self) -> Self {
        Self::made_up(VertexKind::Arrival {
            vertex: self.clone(),
        })
    }
}

impl Serialize for VertexName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.spelling.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for VertexName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SmolStr::deserialize(deserializer).map(|spelling| Self::from_stored(&spelling))
    }
}
