//! Where each part of a lowered vertex is written, so that a finding can point at it.

use std::sync::{Arc, OnceLock};

use super::Jump;
use crate::front::syntax::Origin;
use crate::model::program::{ModifierId, Name, VertexName};
use crate::support::diagnostic::Span;

#[derive(Debug)]
pub(crate) struct VertexOrigins {
    /// The span from the vertex's opening parenthesis to its closing one.
    pub(crate) whole: Span,
    pub(crate) name: Origin,
    /// Those of a map's plain square all stand at its name, and are made when they are asked for.
    pub(crate) groups: OnceLock<Vec<Arc<[ModifierOrigins]>>>,
    /// The `copy-from` of the vertex's own description comes first.
    pub(crate) copies: Box<[CopyFrom]>,
    /// The modifier that holds the vertex's description, if that shows only under a condition.
    pub(crate) description: Option<ModifierId>,
    /// The positions of the targets that are more than a `go`, until the levels are linked.
    pub(crate) jumps: Box<[(usize, Jump)]>,
    /// Whether its own actions pass every player on, so that none sees its page.
    pub(crate) always_passes: bool,
}

impl VertexOrigins {
    pub(crate) fn new(whole: Span, name: Origin) -> Self {
        let (groups, copies, description, jumps, always_passes) = Default::default();
        Self {
            whole,
            name,
            groups,
            copies,
            description,
            jumps,
            always_passes,
        }
    }
}

/// A description that is filled in from another vertex once the levels are linked.
#[derive(Debug)]
pub(crate) struct CopyFrom {
    /// The vertex's own description has no modifier.
    pub(crate) modifier: Option<ModifierId>,
    pub(crate) name: VertexName,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Authorship {
    #[default]
    Written,
    /// The modifier is one of many that a front end makes of one written line. Some of them should apply.
    Echo,
    /// A front end added the modifier by itself, and it need never apply.
    Implied,
}

/// A passage or a rule may give a vertex a modifier from another file.
#[derive(Debug, Default)]
pub(crate) struct ModifierOrigins {
    pub(crate) condition: Origin,
    pub(crate) authorship: Authorship,
    /// The index in its group of the modifier for the `when`, the clause or the generated text that this one is in.
    pub(crate) parent: Option<usize>,
    /// Whether its guard has conditions that are written elsewhere.
    pub(crate) inherits: bool,
    /// The text of its link, or without one its piece of running text.
    pub(crate) words: Origin,
    /// The vertex that its actions name, or else the first action.
    pub(crate) action: Origin,
    pub(crate) mentions: Vec<Mention>,
}

impl ModifierOrigins {
    /// The origins of a modifier that is written in one place.
    pub(crate) fn at(origin: Origin) -> Self {
        Self {
            condition: origin,
            words: origin,
            action: origin,
            ..Self::default()
        }
    }
}

/// One appearance of the name of a property or a number.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub(crate) name: Name,
    pub(crate) usage: Use,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    /// Testing a property, or reading a number.
    Test,
    /// Adding a property, or setting a number.
    Add,
    /// Removing a variable, or keeping it while others are removed.
    Other,
}
