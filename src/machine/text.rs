//! Turns pieces of text into HTML for one state.

use std::borrow::Cow;

use super::{Env, eval, evaluate, expand, sentences};
use crate::program::{Content, Message, Piece};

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
        if let Self::Html(html) = self { Some(html) } else { None }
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
        Content::Link | Content::Item(_) => {}
    }
}

/// What stands between a piece and the one before it.
pub(super) fn separator(previous: Option<&Piece>, piece: &Piece) -> &'static str {
    if previous.is_some_and(|previous| !previous.joins_next) && !piece.joins_previous { "\n" } else { "" }
}

/// The HTML of pieces that hold no links.
pub(crate) fn plain_run(pieces: &[Piece], state: &impl Env) -> String {
    let mut text = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        text.push(Inline::Html(separator(pieces[..at].last(), piece).into()));
        assemble(piece, state, &mut text);
    }
    text.iter().filter_map(Inline::html).collect()
}

/// A message shows the values of the state that it leads to.
pub(crate) fn message_text<'a>(message: &'a Message, arrival: &impl Env) -> Cow<'a, str> {
    message.fixed().map_or_else(|| plain_run(&message.0, arrival).into(), Cow::Borrowed)
}
