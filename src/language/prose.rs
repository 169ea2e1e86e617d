//! What a level says. All of it is the author's HTML.

use std::sync::Arc;

use serde::Serialize;

use super::VertexName;
use crate::diagnostic::Span;

/// A description as written, before `copy-from` is followed.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Description {
    Text(Arc<str>),
    CopyFrom(VertexName, Span),
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct VertexProse<D = Arc<str>> {
    pub(crate) description: D,
    pub(crate) modifiers: Vec<ModifierProse<D>>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct ModifierProse<D> {
    pub(crate) description: D,
    /// Present exactly when the modifier's logic has a link.
    pub(crate) link: Option<Arc<LinkText>>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct LinkText {
    pub(crate) prefix: String,
    pub(crate) label: String,
    pub(crate) suffix: String,
    /// Shown on a page of its own, on the way to the link's target.
    pub(crate) message: Option<Arc<str>>,
}
