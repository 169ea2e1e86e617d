//! Matches parentheses, and sets broken top-level forms aside so that the others can be read.

use std::borrow::Cow;

use super::tokens::{Kind, Scan, Token};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span};

/// This is below lexpr's own limit of 128, and far above the four levels that a game needs.
const DEEPEST_NESTING: usize = 100;

pub(super) struct Balanced<'a> {
    pub(super) sound: Cow<'a, [Token]>,
    pub(super) broken_heads: Vec<Span>,
}

#[derive(Clone, Copy)]
enum Imbalance {
    Unclosed(Span),
    Stray(Span),
    Mismatched { open: Span, close: Span },
    TooDeep(Span),
}

pub(super) fn keep_balanced<'a>(
    source: &Source,
    scan: &'a Scan,
    findings: &mut Diagnostics,
) -> Balanced<'a> {
    let text = source.text().as_bytes();
    if first_imbalance(text, &scan.tokens).is_none() {
        return Balanced {
            sound: Cow::Borrowed(&scan.tokens),
            broken_heads: Vec::new(),
        };
    }
    // Authors start a vertex at the margin, which tells where an error's effect ends.
    let starts_vertex = |Token { kind, span }: &Token| {
        *kind == Kind::Open
            && text[span.start() - 1] == b'\n'
            && !matches!(text.get(span.end()), Some(b'(' | b'[' | b'"' | b')'))
    };
    let mut balanced = Balanced {
        sound: Cow::default(),
        broken_heads: Vec::new(),
    };
    let mut pieces = scan
        .tokens
        .chunk_by(|_, next| !starts_vertex(next))
        .peekable();
    while let Some(piece) = pieces.next() {
        let Some(imbalance) = first_imbalance(text, piece) else {
            balanced.sound.to_mut().extend(piece);
            continue;
        };
        if let [
            _,
            head @ Token {
                kind: Kind::Symbol, ..
            },
            ..,
        ] = piece
        {
            balanced.broken_heads.push(head.span);
        }
        let was_cut_short = !scan.is_whole && pieces.peek().is_none();
        let follows_other_error =
            was_cut_short || piece.iter().any(|token| token.kind == Kind::BadText);
        if !(follows_other_error && matches!(imbalance, Imbalance::Unclosed(_))) {
            findings.add(|| describe(source, imbalance));
        }
    }
    balanced
}

fn first_imbalance(text: &[u8], tokens: &[Token]) -> Option<Imbalance> {
    let mut open: Vec<Span> = Vec::new();
    for &Token { kind, span } in tokens {
        match kind {
            Kind::Open if open.len() == DEEPEST_NESTING => return Some(Imbalance::TooDeep(span)),
            Kind::Open => open.push(span),
            Kind::Close => match open.pop() {
                None => return Some(Imbalance::Stray(span)),
                Some(open) if (text[open.start()] == b'(') != (text[span.start()] == b')') => {
                    return Some(Imbalance::Mismatched { open, close: span });
                }
                Some(_) => {}
            },
            _ => {}
        }
    }
    open.first().copied().map(Imbalance::Unclosed)
}

fn describe(source: &Source, imbalance: Imbalance) -> Diagnostic {
    let spelt = |span: Span| &source.text()[span.range()];
    let error =
        |span: Span, message: String| Diagnostic::error(Code::Syntax, message).at(source, span);
    match imbalance {
        Imbalance::Unclosed(open) => error(
            open,
            format!("unclosed list: this `{}` has no partner", spelt(open)),
        )
        .hint("a closing parenthesis is missing on this line or one of those below it"),
        Imbalance::Stray(close) => error(close, format!("this `{}` closes nothing", spelt(close)))
            .hint("there is one closing parenthesis too many, here or on a line above"),
        Imbalance::Mismatched { open, close } => {
            let (line, opener, closer) = (source.line_of(open), spelt(open), spelt(close));
            error(
                close,
                format!("this `{closer}` does not match the `{opener}` on line {line}"),
            )
        }
        Imbalance::TooDeep(open) => {
            let message = format!("lists are nested more than {DEEPEST_NESTING} deep");
            Diagnostic::error(Code::Limit, message).at(source, open)
        }
    }
}
