//! Turns pieces of text into HTML for one state.

use std::borrow::Cow;

use super::builtins::show;
use super::eval::{Env, evaluate, evaluate_seed};
use super::expand::expand;
use super::inline::{Inline, is_spaced};
use super::open::compute;
use super::sentences;
use crate::model::program::{Content, Message, Piece};

/// Appends a piece's words to `text`. An expression that meets a fault gives no words, and it is
/// the caller's job to report the fault.
pub(super) fn append_piece<'a>(piece: &'a Piece, state: &impl Env, text: &mut Vec<Inline<'a>>) {
    match &piece.content {
        Content::Html(html) => text.push(Inline::Html(Cow::Borrowed(html))),
        Content::Number(expr) => {
            if let Ok(value) = evaluate(expr, state) {
                text.push(Inline::Html(value.to_string().into()));
            }
        }
        Content::Generated(grammar, seed) => {
            if let Ok(seed) = evaluate_seed(seed, state) {
                let tokens = expand(&grammar.root, seed);
                sentences::write(grammar, &tokens, text);
            }
        }
        Content::Value(formula, _) => {
            if let Ok(value) = compute(formula, state) {
                text.push(Inline::Html(show(&value).into()));
            }
        }
        Content::Typed(variable) => {
            let typed = show(state.open(&variable.name).unwrap_or(&variable.start));
            let html = html_escape::encode_quoted_attribute(&typed).into_owned();
            text.push(Inline::Html(html.into()));
        }
        Content::Link
        | Content::Tag(_)
        | Content::Question(_)
        | Content::Item(_)
        | Content::Seam(_)
        | Content::Mark(_)
        | Content::Unavailable(_) => {}
    }
}

/// The white space, if any, between a piece and the piece before it.
pub(super) fn separator(previous: Option<&Piece>, piece: &Piece) -> &'static str {
    match previous {
        Some(previous) if is_spaced(previous.edges, piece.edges) => "\n",
        _ => "",
    }
}

/// Whether a piece's own condition lets it show in a state.
pub(super) fn is_shown(piece: &Piece, state: &impl Env) -> bool {
    match piece.condition.as_deref() {
        Some(condition) => evaluate(condition, state) == Ok(1),
        None => true,
    }
}

/// The words of pieces that hold no links, or `None` if none of the pieces shows.
pub(crate) fn plain_run<'a>(
    pieces: impl IntoIterator<Item = &'a Piece>,
    state: &impl Env,
) -> Option<String> {
    let mut text = Vec::new();
    let mut previous = None;
    for piece in pieces {
        if is_shown(piece, state) && !matches!(piece.content, Content::Tag(_)) {
            text.push(Inline::Html(separator(previous, piece).into()));
            append_piece(piece, state, &mut text);
            previous = Some(piece);
        }
    }
    if text.is_empty() {
        return None;
    }
    Some(text.iter().filter_map(Inline::html).collect())
}

/// The words of a message, or `None` if it has nothing to say. A message shows the values of
/// `arrival`, the state that its link leads to.
pub(crate) fn message_text<'a>(message: &'a Message, arrival: &impl Env) -> Option<Cow<'a, str>> {
    if let Some(words) = message.fixed() {
        return Some(Cow::Borrowed(words));
    }
    plain_run(&*message.0, arrival).map(Cow::Owned)
}

/// The words of a link in a state. A blank label becomes an ellipsis, so that a player can still
/// follow the link.
pub(crate) fn label_text<'a>(label: &'a Message, state: &impl Env) -> Cow<'a, str> {
    match message_text(label, state) {
        Some(words) if !words.trim().is_empty() => words,
        _ => Cow::Borrowed("…"),
    }
}
