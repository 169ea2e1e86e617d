//! What a level says. All of it but a title is the author's HTML.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;

use super::blocks::Figure;
use super::expr::{Expr, State};
use super::generator::{Fragment, Generation};
use super::world::{ItemId, Shelf};
use super::{ModifierId, VertexName};
use crate::diagnostic::Origin;
use crate::digest::Digested;

/// A description as written, before `copy-from` is followed.
#[derive(Debug)]
pub(super) enum Description {
    Own(Piece),
    CopyFrom(VertexName, Origin),
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct VertexProse {
    pub(crate) title: Option<Arc<str>>,
    /// For a square of a block map.
    pub(crate) figure: Option<Figure>,
    pub(crate) description: Piece,
    pub(crate) modifiers: Digested<Box<[ModifierProse]>>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct ModifierProse {
    pub(crate) description: Piece,
    /// Present exactly when the modifier's logic has a link.
    pub(crate) link: Option<Arc<LinkText>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct LinkText {
    pub(crate) prefix: String,
    /// For a link in generated text, one of the labels that it can have.
    pub(crate) label: String,
    pub(crate) suffix: String,
    pub(crate) placement: Placement,
    /// What stands for the label beside an item.
    pub(crate) short: Option<Arc<str>>,
    /// Shown on a page of its own, on the way to the link's target.
    pub(crate) message: Option<Message>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) enum Placement {
    /// Among the choices, or in the compass.
    #[default]
    Apart,
    InText,
    /// Beside the last entry before it that shows.
    Beside,
    /// In the text that this modifier generates. Those of its links follow it, in order.
    Generated(ModifierId),
}

/// A stretch of running text.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Piece {
    pub(crate) content: Content,
    pub(super) joins_previous: bool,
    pub(super) joins_next: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) enum Content {
    Html(Arc<str>),
    Number(Arc<Expr>),
    Generated(Digested<Generation>),
    /// The link of the modifier that this piece describes.
    Link,
    /// Not part of the running text.
    Entry(Arc<Entry>),
}

/// An item's line in one of a room's lists.
#[derive(Debug, Serialize)]
pub(crate) struct Entry {
    #[serde(skip)]
    pub(crate) item: ItemId,
    pub(crate) shelf: Shelf,
    /// Of its list.
    pub(crate) heading: Arc<str>,
    pub(crate) html: String,
}

impl Default for Piece {
    fn default() -> Self {
        Self::new(Content::Html(Arc::default()))
    }
}

impl Piece {
    pub(super) fn new(content: Content) -> Self {
        Self { content, joins_previous: false, joins_next: false }
    }

    /// The words, if they are the same in every state.
    pub(crate) fn fixed(&self) -> Option<&str> {
        if let Content::Html(html) = &self.content { Some(html) } else { None }
    }

    pub(crate) fn entry(&self) -> Option<&Entry> {
        if let Content::Entry(entry) = &self.content { Some(entry) } else { None }
    }

    pub(crate) fn exprs(&self) -> &[Expr] {
        match &self.content {
            Content::Number(expr) => std::slice::from_ref(expr),
            Content::Generated(generation) => &generation.seed,
            Content::Html(_) | Content::Link | Content::Entry(_) => &[],
        }
    }

    /// Gives nothing in a state where an expression fails. Exploring finds those, and stops the build.
    pub(crate) fn tell(&self, state: &dyn State, emit: &mut dyn FnMut(Fragment<'_>)) {
        match &self.content {
            Content::Html(html) => emit(Fragment::Html(html)),
            Content::Number(expr) => {
                expr.value(state).into_iter().for_each(|n| emit(Fragment::Html(&n.to_string())))
            }
            Content::Generated(generation) => generation.tell(state, emit).unwrap_or_default(),
            Content::Entry(entry) => emit(Fragment::Html(&entry.html)),
            Content::Link => {}
        }
    }

    /// The words of pieces in a row, without their links' tags.
    pub(crate) fn run_on<'a>(pieces: impl IntoIterator<Item = &'a Self>, state: &dyn State) -> String {
        let (mut text, mut spacing) = (String::new(), Spacing::default());
        for piece in pieces {
            text.push_str(spacing.before(piece));
            piece.tell(state, &mut |fragment| {
                if let Fragment::Html(html) = fragment {
                    text.push_str(html);
                }
            });
        }
        text
    }
}

/// Parts each piece from the one before, unless either joins them.
#[derive(Default)]
pub(crate) struct Spacing {
    is_due: bool,
}

impl Spacing {
    pub(crate) fn before(&mut self, piece: &Piece) -> &'static str {
        let was_due = std::mem::replace(&mut self.is_due, !piece.joins_next);
        if was_due && !piece.joins_previous { "\n" } else { "" }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Message(pub(super) Arc<[Piece]>);

impl Message {
    pub(super) fn of(html: impl Into<Arc<str>>) -> Self {
        Self(Arc::new([Piece::new(Content::Html(html.into()))]))
    }

    pub(super) fn followed_by(&self, more: &Self) -> Self {
        match (self.fixed(), more.fixed()) {
            (Some(first), Some(second)) => Self::of(format!("{first}\n{second}")),
            _ => Self(self.0.iter().chain(&*more.0).cloned().collect()),
        }
    }

    /// The words, if they are the same in every state.
    pub(crate) fn fixed(&self) -> Option<&str> {
        if let [piece] = &*self.0 { piece.fixed() } else { None }
    }

    /// `arrival` is the state that the message leads to.
    pub(crate) fn text(&self, arrival: &dyn State) -> Cow<'_, str> {
        self.fixed().map_or_else(|| Piece::run_on(&*self.0, arrival).into(), Cow::Borrowed)
    }
}

impl VertexProse {
    /// As plain text.
    pub(crate) fn heading(&self, name: &VertexName) -> String {
        self.title.as_deref().map_or_else(|| name.heading(), str::to_owned)
    }

    /// A link's words as a player in `state` reads them.
    pub(crate) fn label(&self, link: ModifierId, state: &dyn State) -> String {
        let Some(text) = &self.modifiers[link.0].link else { return String::new() };
        let Placement::Generated(owner) = text.placement else { return text.label.clone() };
        let (mut label, mut is_inside) = (String::new(), false);
        self.modifiers[owner.0].description.tell(state, &mut |fragment| match fragment {
            Fragment::LinkStart(at) => is_inside = owner.generated_link(at) == link && label.is_empty(),
            Fragment::Html(html) if is_inside => label.push_str(html),
            Fragment::Html(_) | Fragment::LinkEnd => is_inside = false,
        });
        label
    }
}
