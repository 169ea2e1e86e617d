//! Splits text into tokens, and reports errors in strings and comments.

use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span};

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '«', '»'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Open,
    Close,
    Symbol,
    /// Whole numbers after a symbol, with only blanks between them. A block map has very many.
    Numbers,
    Text,
    /// A string with a reported error in it.
    BadText,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Span,
}

pub(super) struct Scan {
    pub(super) tokens: Vec<Token>,
    /// This is false when the tokens stop short, at a string or comment that never ends.
    pub(super) is_whole: bool,
}

pub(super) fn scan(source: &Source, findings: &mut Diagnostics) -> Scan {
    let text = source.text();
    let (mut tokens, mut unclosed) = split(text);
    if let Some(runaway) = runaway_string(text, &tokens, unclosed) {
        unclosed = Some(Unclosed::Text(tokens[runaway].span.start()));
        tokens.truncate(runaway);
    }
    for token in &mut tokens {
        check_text(source, token, findings);
    }
    if let Some(unclosed) = unclosed {
        let (span, message, hint) = match unclosed {
            Unclosed::Text(at) => {
                let hint = match text[at..]
                    .lines()
                    .next()
                    .is_some_and(|line| line.contains(CURLY_QUOTES))
                {
                    true => r#"a curly quote does not end it; use a straight one (")"#,
                    false => r#"end it with ", and write \" for a quotation mark inside it"#,
                };
                (at..at + 1, "this string is never closed", hint)
            }
            Unclosed::Comment(at) => (at..at + 2, "this comment is never closed", "end it with |#"),
        };
        findings.add(|| {
            Diagnostic::error(Code::Syntax, message)
                .at(source, span.into())
                .hint(hint)
        });
    }
    Scan {
        tokens,
        is_whole: unclosed.is_none(),
    }
}

#[derive(Clone, Copy)]
enum Unclosed {
    Text(usize),
    Comment(usize),
}

/// Joining two files leaves a byte order mark in the middle.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

fn ends_symbol(c: char) -> bool {
    is_blank(c) || matches!(c, '(' | ')' | '[' | ']' | '"' | ';')
}

fn split(text: &str) -> (Vec<Token>, Option<Unclosed>) {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (kind, length) = match first {
            '(' | '[' => (Some(Kind::Open), 1),
            ')' | ']' => (Some(Kind::Close), 1),
            ';' => (None, rest.find('\n').unwrap_or(rest.len())),
            '"' => match string_length(rest) {
                Some(length) => (Some(Kind::Text), length),
                None => return (tokens, Some(Unclosed::Text(at))),
            },
            '#' if rest.starts_with("#|") => match comment_length(rest) {
                Some(length) => (None, length),
                None => return (tokens, Some(Unclosed::Comment(at))),
            },
            _ if is_blank(first) => (None, first.len_utf8()),
            _ if CURLY_QUOTES.contains(&first) => (Some(Kind::BadText), curly_length(rest)),
            '0'..='9'
                if tokens
                    .last()
                    .is_some_and(|last: &Token| last.kind == Kind::Symbol)
                    && let Some(length) = numbers_length(rest) =>
            {
                (Some(Kind::Numbers), length)
            }
            _ => (
                Some(Kind::Symbol),
                rest.find(ends_symbol).unwrap_or(rest.len()),
            ),
        };
        tokens.extend(kind.map(|kind| Token {
            kind,
            span: (at..at + length).into(),
        }));
        at += length;
    }
    (tokens, None)
}

/// A row of numbers ends at its last blank, since what follows that may be the start of a word.
fn numbers_length(rest: &str) -> Option<usize> {
    let row = rest
        .bytes()
        .take_while(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace())
        .count();
    rest.as_bytes()[..row]
        .iter()
        .rposition(u8::is_ascii_whitespace)
}

fn string_length(rest: &str) -> Option<usize> {
    let mut bytes = rest.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return Some(at + 1),
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    None
}

fn comment_length(rest: &str) -> Option<usize> {
    let (mut depth, mut at) = (1_usize, 2);
    while depth > 0 {
        (depth, at) = match rest.as_bytes().get(at..at + 2)? {
            b"#|" => (depth + 1, at + 2),
            b"|#" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

/// A string in curly quotes ends at the next quotation mark of any kind, or at the end of the line.
fn curly_length(rest: &str) -> usize {
    let is_end = |c: char| c == '\n' || c == '"' || CURLY_QUOTES.contains(&c);
    let end = rest.char_indices().skip(1).find(|&(_, c)| is_end(c));
    end.map_or(rest.len(), |(at, c)| at + c.len_utf8())
}

/// A string that lacks its closing mark ends at the next one's opening mark, and turns the rest
/// of the file inside out. The sign is a string of several lines with a word right behind it.
fn runaway_string(text: &str, tokens: &[Token], unclosed: Option<Unclosed>) -> Option<usize> {
    let spans_lines =
        |token: &Token| token.kind == Kind::Text && text[token.span.range()].contains('\n');
    let touches_word =
        |token: &Token| text[token.span.end()..].starts_with(|c: char| !ends_symbol(c));
    // Ending where a string would start is a weaker sign, heeded only when one is known to be open.
    let ends_as_code = |token: &Token| {
        matches!(unclosed, Some(Unclosed::Text(_)))
            && text[..token.span.end() - 1].ends_with([' ', '\t', '(', '['])
    };
    let first = |sign: &dyn Fn(&Token) -> bool| {
        tokens
            .iter()
            .position(|token| spans_lines(token) && sign(token))
    };
    first(&touches_word).or_else(|| first(&ends_as_code))
}

fn check_text(source: &Source, token: &mut Token, findings: &mut Diagnostics) {
    let spelling = &source.text()[token.span.range()];
    match token.kind {
        Kind::BadText => findings.add(|| {
            Diagnostic::error(Code::Syntax, "this text starts with a curly quotation mark")
                .at(source, token.span)
                .hint(r#"put straight quotes (") around text; curly ones are fine inside them"#)
        }),
        Kind::Text if spelling.contains('\\') => {
            let mut characters = spelling.char_indices();
            while let Some((at, _)) = characters.find(|&(_, c)| c == '\\') {
                let Some((_, escaped)) = characters.next() else {
                    break;
                };
                if !matches!(escaped, 'n' | 't' | '"' | '\\') {
                    token.kind = Kind::BadText;
                    let start = token.span.start() + at;
                    findings.add(|| unknown_escape(source, start, escaped));
                }
            }
        }
        _ => {}
    }
}

fn unknown_escape(source: &Source, start: usize, escaped: char) -> Diagnostic {
    let message = match escaped {
        '\n' => "unknown escape: a backslash ends this line".to_owned(),
        _ => format!("unknown escape `\\{escaped}`"),
    };
    Diagnostic::error(Code::Syntax, message)
        .at(source, (start..start + 1 + escaped.len_utf8()).into())
        .hint(r#"write \\ for a backslash; the other escapes are \", \n and \t"#)
}
