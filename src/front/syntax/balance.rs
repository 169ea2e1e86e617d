//! Matches parentheses, and sets broken top-level forms aside so that the others can be read.

use std::borrow::Cow;

use super::tokens::{Scan, Token, TokenKind};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span};

/// This is below lexpr's own limit of 128, and far above the four levels that a game needs.
const MAX_NESTING: usize = 100;

pub(super) struct Balanced<'a> {
    /// The tokens of the top-level forms whose parentheses match.
    pub(super) tokens: Cow<'a, [Token]>,
    /// The first symbol of each other top-level form.
    pub(super) broken_heads: Vec<Span>,
}

#[derive(Clone, Copy)]
enum Imbalance {
    Unclosed(Span),
    Stray(Span),
    Mismatched { open: Span, close: Span },
    TooDeep(Span),
}

/// Reports each top-level form whose parentheses do not match, and keeps the tokens of the others.
pub(super) fn keep_balanced<'a>(
    source: &Source,
    scan: &'a Scan,
    diagnostics: &mut Diagnostics,
) -> Balanced<'a> {
    let text = source.text().as_bytes();
    if scan.is_whole && first_imbalance(text, &scan.tokens).is_none() {
        return Balanced {
            tokens: Cow::Borrowed(&scan.tokens),
            broken_heads: Vec::new(),
        };
    }

    let mut tokens = Vec::new();
    let mut broken_heads = Vec::new();
    let mut chunks = scan
        .tokens
        .chunk_by(|_, next| !starts_top_level_form(text, next))
        .peekable();
    while let Some(chunk) = chunks.next() {
        let Some(imbalance) = first_imbalance(text, chunk) else {
            tokens.extend(chunk.iter().filter(|it| it.kind != TokenKind::UnclosedText));
            continue;
        };
        if let Some(head) = chunk.get(1)
            && head.kind == TokenKind::Symbol
        {
            broken_heads.push(head.span);
        }
        // A faulty string or comment, which is already reported, may have hidden the closing mark.
        let was_cut_short = !scan.is_whole && chunks.peek().is_none();
        let has_bad_text = chunk.iter().any(|token| token.kind.is_faulty());
        if matches!(imbalance, Imbalance::Unclosed(_)) && (was_cut_short || has_bad_text) {
            continue;
        }
        diagnostics.add(|| describe(source, imbalance));
    }
    Balanced {
        tokens: Cow::Owned(tokens),
        broken_heads,
    }
}

/// Guesses from the layout whether a token opens a top-level form. Authors start a vertex at the
/// margin, which tells where the effect of an earlier error ends. `token` must not be the first.
pub(super) fn starts_top_level_form(text: &[u8], token: &Token) -> bool {
    token.kind == TokenKind::Open
        && text[token.span.start() - 1] == b'\n'
        && !matches!(text.get(token.span.end()), Some(b'(' | b'[' | b'"' | b')'))
}

fn first_imbalance(text: &[u8], tokens: &[Token]) -> Option<Imbalance> {
    let mut stack: Vec<Span> = Vec::new();
    for &Token { kind, span } in tokens {
        match kind {
            TokenKind::Open => {
                if stack.len() == MAX_NESTING {
                    return Some(Imbalance::TooDeep(span));
                }
                stack.push(span);
            }
            TokenKind::Close => {
                let Some(open) = stack.pop() else {
                    return Some(Imbalance::Stray(span));
                };
                let opens_round = text[open.start()] == b'(';
                let closes_round = text[span.start()] == b')';
                if opens_round != closes_round {
                    return Some(Imbalance::Mismatched { open, close: span });
                }
            }
            _ => {}
        }
    }
    stack.first().copied().map(Imbalance::Unclosed)
}

fn describe(source: &Source, imbalance: Imbalance) -> Diagnostic {
    let spelling = |span: Span| &source.text()[span.range()];
    match imbalance {
        Imbalance::Unclosed(open) => {
            let message = format!("unclosed list: this `{}` has no partner", spelling(open));
            Diagnostic::error(Code::Syntax, message)
                .at(source, open)
                .hint("a closing parenthesis is missing on this line or one of those below it")
        }
        Imbalance::Stray(close) => {
            let message = format!("this `{}` closes nothing", spelling(close));
            Diagnostic::error(Code::Syntax, message)
                .at(source, close)
                .hint("there is one closing parenthesis too many, here or on a line above")
        }
        Imbalance::Mismatched { open, close } => {
            let message = format!(
                "this `{}` does not match the `{}` on line {}",
                spelling(close),
                spelling(open),
                source.line_of(open)
            );
            Diagnostic::error(Code::Syntax, message).at(source, close)
        }
        Imbalance::TooDeep(open) => {
            let message = format!("lists are nested more than {MAX_NESTING} deep");
            Diagnostic::error(Code::Limit, message).at(source, open)
        }
    }
}
