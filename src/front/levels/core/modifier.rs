//! A modifier and its parts as lowering makes them, before they are added to a group.

use super::{Action, Authorship, CopyFrom, Mention, copy_weight};
use crate::front::syntax::Origin;
use crate::model::program::{
    Condition, Direction, Expr, LinkText, ModifierId, Name, Piece, Region, VertexName,
};

/// A modifier that is not yet in a group.
pub(crate) struct Modifier {
    pub(crate) guard: Vec<Condition>,
    /// Where the guard is written.
    pub(crate) condition: Origin,
    pub(crate) authorship: Authorship,
    pub(crate) description: Description,
    pub(crate) region: Region,
    pub(crate) link: Option<LinkDraft>,
    /// The mentions outside the link, whose action holds its own.
    pub(crate) mentions: Vec<Mention>,
    /// See [`ModifierOrigins::item`](super::ModifierOrigins::item).
    pub(crate) item: Option<Name>,
}

impl Modifier {
    /// A modifier that always applies, and adds nothing.
    pub(crate) fn at(condition: Origin) -> Self {
        Self {
            guard: Vec::new(),
            condition,
            authorship: Authorship::Written,
            description: Description::Own(Piece::default()),
            region: Region::default(),
            link: None,
            mentions: Vec::new(),
            item: None,
        }
    }

    /// A modifier that applies while `test` holds, and adds nothing.
    pub(crate) fn when(test: Expr, origin: Origin, authorship: Authorship) -> Self {
        Self {
            guard: test.into_guard(),
            authorship,
            ..Self::at(origin)
        }
    }

    /// A modifier that always applies, and adds only a link.
    pub(crate) fn offering(link: LinkDraft) -> Self {
        let blank = Self::at(link.label);
        Self {
            link: Some(link),
            ..blank
        }
    }
}

/// A description as written, before `copy-from` is followed.
#[derive(Debug)]
pub(crate) enum Description {
    Own(Piece),
    CopyFrom(VertexName, Origin),
}

impl Description {
    /// The `copy-from` that linking must follow to fill in the text of `modifier`, if there is one.
    pub(super) fn copy_into(&self, modifier: Option<ModifierId>) -> Option<CopyFrom> {
        match self {
            Self::Own(_) => None,
            Self::CopyFrom(name, origin) => Some(CopyFrom {
                modifier,
                name: name.clone(),
                origin: *origin,
            }),
        }
    }

    /// The text. That of a `copy-from` is blank until the levels are linked.
    pub(super) fn into_piece(self) -> Piece {
        match self {
            Self::Own(piece) => piece,
            Self::CopyFrom(..) => Piece::default(),
        }
    }
}

/// A link that is not yet in a group.
#[derive(Clone)]
pub(crate) struct LinkDraft {
    pub(crate) text: LinkText,
    pub(crate) direction: Option<Direction>,
    /// Where the link's words are written.
    pub(crate) label: Origin,
    pub(crate) action: Action,
}

impl LinkDraft {
    /// A link with fixed words. It has a direction if those words are the label of one.
    pub(crate) fn new(label: &str, origin: Origin, action: Action) -> Self {
        let text = LinkText {
            label: label.to_owned(),
            ..LinkText::default()
        };
        Self {
            text,
            direction: Direction::from_label(label),
            label: origin,
            action,
        }
    }

    /// An exit in a direction.
    pub(crate) fn leading(direction: Direction, origin: Origin, action: Action) -> Self {
        Self {
            direction: Some(direction),
            ..Self::new(direction.label(), origin, action)
        }
    }
}

/// The `when` or the clause that a form stands in.
#[derive(Clone, Default)]
pub(crate) struct Enclosing {
    pub(crate) guard: Vec<Condition>,
    /// The index in its group of the modifier that stands for the `when` or the clause.
    pub(crate) parent: Option<usize>,
    /// What each use of the guard counts toward the file's limit. A long test counts as several.
    pub(crate) copies: usize,
}

impl Enclosing {
    pub(crate) fn require(&mut self, condition: Condition) {
        self.copies += 1 + condition.test().map_or(0, copy_weight);
        self.guard.push(condition);
    }
}
