//! Where each part of a lowered vertex is written, so that a finding can point at it.

use std::sync::{Arc, OnceLock};

use super::Jump;
use crate::front::syntax::Origin;
use crate::model::program::{ModifierId, Name, VertexName};
use crate::support::diagnostic::Span;

/// The source map of one vertex.
#[derive(Debug)]
pub(crate) struct VertexOrigins {
    /// The span from the vertex's opening parenthesis to its closing one.
    pub(crate) whole: Span,
    pub(crate) name: Origin,
    /// The origins of each group's modifiers. For a plain square of a map they all point at its
    /// name, so they are made only when they are asked for.
    pub(crate) groups: OnceLock<Vec<Arc<[ModifierOrigins]>>>,
    /// Each `copy-from` in the vertex. That of the vertex's own description comes first.
    pub(crate) copies: Box<[CopyFrom]>,
    /// The modifier that holds the vertex's description, if that shows only under a condition.
    pub(crate) description: Option<ModifierId>,
    /// The targets that are more than a `go`, by their index among the vertex's targets. They are
    /// kept only until the levels are linked.
    pub(crate) jumps: Box<[(usize, Jump)]>,
    /// Whether the vertex's own actions pass every player on, so that no player sees its page.
    pub(crate) always_passes: bool,
}

impl VertexOrigins {
    pub(crate) fn new(whole: Span, name: Origin) -> Self {
        Self {
            whole,
            name,
            groups: OnceLock::new(),
            copies: Box::default(),
            description: None,
            jumps: Box::default(),
            always_passes: false,
        }
    }
}

/// A description that is filled in from another vertex once the levels are linked.
#[derive(Debug)]
pub(crate) struct CopyFrom {
    /// The modifier whose text is filled in, or `None` for the vertex's own description.
    pub(crate) modifier: Option<ModifierId>,
    pub(crate) name: VertexName,
    pub(crate) origin: Origin,
}

/// Who made a modifier, which decides whether it is a finding if it never applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Authorship {
    /// The author wrote the modifier, and it should apply in some state.
    #[default]
    Written,
    /// The modifier is one of many that a front end makes of one written line. At least one of
    /// them should apply.
    Echo,
    /// A front end added the modifier by itself, and it need never apply.
    Implied,
}

/// The source map of one modifier. Each origin names its file, since a passage or a rule may give
/// a vertex a modifier from another file.
#[derive(Debug, Default)]
pub(crate) struct ModifierOrigins {
    pub(crate) condition: Origin,
    pub(crate) authorship: Authorship,
    /// The modifier for the `when`, the clause or the generated text that encloses this one, as an
    /// index into their group.
    pub(crate) parent: Option<usize>,
    /// Whether the modifier's guard has conditions that are written elsewhere.
    pub(crate) inherits: bool,
    /// The text of the modifier's link or, if it has no link, its piece of running text.
    pub(crate) words: Origin,
    /// The vertex that the link's actions name, or else the first action.
    pub(crate) action: Origin,
    pub(crate) mentions: Vec<Mention>,
    /// The item that the link acts on, if the world made the link for a command with a noun.
    pub(crate) item: Option<Name>,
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
