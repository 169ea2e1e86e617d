//! Turns pieces of text into HTML for one state.

use std::borrow::Cow;

use super::{Env, eval, evaluate, expand, sentences};
use crate::model::program::{Content, Edges, Message, Piece};

/// A stretch of finished running text.
#[derive(Debug)]
pub(crate) enum Inline<'a> {
    Html(Cow<'a, str>),
    /// The number is a position among the links of a grammar or, on a [`Page`](super::Page), of the page.
    LinkStart(usize),
    LinkEnd,
}

impl Inline<'_> {
    pub(crate) fn html(&self) -> Option<&str> {
        if let Self::Html(html) = self {
            Some(html)
        } else {
            None
        }
    }
}

/// Appends a piece's words. An expression that meets a fault gives none: the caller reports faults.
pub(super) fn assemble<'a>(piece: &'a Piece, state: &impl Env, text: &mut Vec<Inline<'a>>) {
    match &piece.content {
        Content::Html(html) => text.push(Inline::Html(Cow::Borrowed(html))),
        Content::Number(value) => {
            text.extend(evaluate(value, state).map(|value| Inline::Html(value.to_string().into())))
        }
        Content::Generated(grammar, seed) => {
            if let Ok(seed) = eval::seed(seed, state) {
                sentences::write(grammar, &expand::expand(&grammar.root, seed), text);
            }
        }
        Content::Link | Content::Item(_) | Content::Seam(_) => {}
    }
}

/// Whether a space stands between two texts.
pub(super) fn is_spaced(previous: Edges, next: Edges) -> bool {
    !previous.joins_next
        && !next.joins_previous
        && (previous.ends_sentence || !next.starts_with_ellipsis)
}

/// What stands between a piece and the one before it.
pub(super) fn separator(previous: Option<&Piece>, piece: &Piece) -> &'static str {
    if previous.is_some_and(|previous| is_spaced(previous.edges, piece.edges)) {
        "\n"
    } else {
        ""
    }
}

pub(super) fn shows(piece: &Piece, state: &impl Env) -> bool {
    piece
        .condition
        .as_deref()
        .is_none_or(|test| evaluate(test, state) == Ok(1))
}

/// The words of pieces that hold no links, if any of the pieces show.
pub(crate) fn plain_run<'a>(
    pieces: impl IntoIterator<Item = &'a Piece>,
    state: &impl Env,
) -> Option<String> {
    let (mut text, mut previous) = (Vec::new(), None);
    for piece in pieces.into_iter().filter(|piece| shows(piece, state)) {
        text.push(Inline::Html(
            separator(previous.replace(piece), piece).into(),
        ));
        assemble(piece, state, &mut text);
    }
    previous.map(|_| text.iter().filter_map(Inline::html).collect())
}

/// A message shows the values of the state that it leads to. It may have nothing to say there.
pub(crate) fn message_text<'a>(message: &'a Message, arrival: &impl Env) -> Option<Cow<'a, str>> {
    message
        .fixed()
        .map(Cow::Borrowed)
        .or_else(|| plain_run(&*message.0, arrival).map(Cow::Owned))
}

/// The words of a link in a state. If they come to nothing, a player must still be able to follow it.
pub(crate) fn label_text<'a>(label: &'a Message, state: &impl Env) -> Cow<'a, str> {
    message_text(label, state)
        .filter(|words| !words.trim().is_empty())
        .unwrap_or("…".into())
}
