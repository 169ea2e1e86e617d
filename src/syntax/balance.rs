//! Matches parentheses, and sets broken top-level forms aside so that the others can be read.

use std::borrow::Cow;

use super::tokens::{Kind, Scan, Token};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span};

/// Below lexpr's own limit of 128, and far above the four levels that a game needs.
const DEEPEST_NESTING: usize = 100;

pub(super) struct Sorted<'a> {
    pub(super) sound: Cow<'a, [Token]>,
    pub(super) broken_heads: Vec<Span>,
}

#[derive(Clone, Copy)]
enum Slip {
    Unclosed(Span),
    Stray(Span),
    Mismatched { open: Span, close: Span },
    TooDeep(Span),
}

pub(super) fn sort_out<'a>(source: &Source, scan: &'a Scan, findings: &mut Diagnostics) -> Sorted<'a> {
    let text = source.text().as_bytes();
    if first_slip(text, &scan.tokens).is_none() {
        return Sorted { sound: Cow::Borrowed(&scan.tokens), broken_heads: Vec::new() };
    }
    // Authors start a vertex at the margin, which tells where a slip's effect ends.
    let starts_vertex = |Token { kind, span }: &Token| {
        *kind == Kind::Open
            && text[span.start() - 1] == b'\n'
            && !matches!(text.get(span.end()), Some(b'(' | b'[' | b'"' | b')'))
    };
    let mut sorted = Sorted { sound: Cow::default(), broken_heads: Vec::new() };
    let mut pieces = scan.tokens.chunk_by(|_, next| !starts_vertex(next)).peekable();
    while let Some(piece) = pieces.next() {
        let Some(slip) = first_slip(text, piece) else {
            sorted.sound.to_mut().extend(piece);
            continue;
        };
        if let [_, head @ Token { kind: Kind::Symbol, .. }, ..] = piece {
            sorted.broken_heads.push(head.span);
        }
        let was_cut_short = !scan.is_whole && pieces.peek().is_none();
        let follows_other_slip = was_cut_short || piece.iter().any(|token| token.kind == Kind::BadText);
        if !(follows_other_slip && matches!(slip, Slip::Unclosed(_))) {
            findings.add(|| describe(source, slip));
        }
    }
    sorted
}

fn first_slip(text: &[u8], tokens: &[Token]) -> Option<Slip> {
    let mut open: Vec<Span> = Vec::new();
    for &Token { kind, span } in tokens {
        match kind {
            Kind::Open if open.len() == DEEPEST_NESTING => return Some(Slip::TooDeep(span)),
            Kind::Open => open.push(span),
            Kind::Close => match open.pop() {
                None => return Some(Slip::Stray(span)),
                Some(open) if (text[open.start()] == b'(') != (text[span.start()] == b')') => {
                    return Some(Slip::Mismatched { open, close: span });
                }
                Some(_) => {}
            },
            _ => {}
        }
    }
    open.first().copied().map(Slip::Unclosed)
}

fn describe(source: &Source, slip: Slip) -> Diagnostic {
    let spelt = |span: Span| &source.text()[span.range()];
    match slip {
        Slip::Unclosed(open) => {
            Diagnostic::error(Code::Syntax, format!("unclosed list: this `{}` has no partner", spelt(open)))
                .at(source, open)
                .hint("a closing parenthesis is missing on this line or one of those below it")
        }
        Slip::Stray(close) => {
            Diagnostic::error(Code::Syntax, format!("this `{}` closes nothing", spelt(close)))
                .at(source, close)
                .hint("there is one closing parenthesis too many, here or on a line above")
        }
        Slip::Mismatched { open, close } => {
            let (line, opener, closer) = (source.line_of(open), spelt(open), spelt(close));
            Diagnostic::error(
                Code::Syntax,
                format!("this `{closer}` does not match the `{opener}` on line {line}"),
            )
            .at(source, close)
        }
        Slip::TooDeep(open) => {
            Diagnostic::error(Code::Limit, format!("lists are nested more than {DEEPEST_NESTING} deep"))
                .at(source, open)
        }
    }
}
