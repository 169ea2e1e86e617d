//! Splits text into tokens, and reports errors in strings and comments.

use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span};

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '«', '»'];
/// Each string that is never closed costs one more pass over the rest of the file.
const MAX_RECOVERIES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Open,
    Close,
    Symbol,
    /// A run of whole numbers after a symbol, with only blanks between them. The run is one token
    /// because a block map has very many numbers.
    Numbers,
    Text,
    /// A string with an error in it, which has been reported.
    BadText,
    /// A string with no closing mark, which has been reported.
    UnclosedText,
}

impl TokenKind {
    /// Whether the token holds one symbol or several.
    pub(super) fn is_symbolic(self) -> bool {
        matches!(self, Self::Symbol | Self::Numbers)
    }

    pub(super) fn is_faulty(self) -> bool {
        matches!(self, Self::BadText | Self::UnclosedText)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
}

pub(super) struct Scan {
    pub(super) tokens: Vec<Token>,
    /// False when some text has no tokens, because of a string or a comment that never ends.
    pub(super) is_whole: bool,
}

/// A string or a comment that never ends, with the offset at which it starts.
#[derive(Clone, Copy)]
enum Unclosed {
    Text(usize),
    Comment(usize),
}

pub(super) fn scan(source: &Source, diagnostics: &mut Diagnostics) -> Scan {
    let text = source.text();
    let mut tokens = Vec::new();
    let mut unclosed = Vec::new();
    let mut offset = 0;
    while unclosed.len() < MAX_RECOVERIES
        && let Some(fault) = tokenize_until_unclosed(text, offset, &mut tokens)
    {
        unclosed.push(fault);
        // An author who is typing a string has not closed it yet. The next form at the margin is
        // most likely outside it.
        let Unclosed::Text(start) = fault else {
            break;
        };
        let Some(length) = text[start..].find("\n(") else {
            break;
        };
        offset = start + length;
        tokens.push(Token {
            kind: TokenKind::UnclosedText,
            span: (start..offset).into(),
        });
    }

    for token in &mut tokens {
        match token.kind {
            TokenKind::BadText => diagnostics.add(|| describe_curly_quote(source, token.span)),
            TokenKind::Text => check_escapes(source, token, diagnostics),
            _ => {}
        }
    }
    for &fault in &unclosed {
        diagnostics.add(|| describe_unclosed(source, fault));
    }
    Scan {
        tokens,
        is_whole: unclosed.is_empty(),
    }
}

/// Appends the tokens from `offset` on that come before anything that is never closed.
fn tokenize_until_unclosed(text: &str, offset: usize, tokens: &mut Vec<Token>) -> Option<Unclosed> {
    let first = tokens.len();
    let unclosed = tokenize(text, offset, tokens).err();
    let Some(index) = find_runaway_string(text, &tokens[first..], unclosed) else {
        return unclosed;
    };
    let start = tokens[first + index].span.start();
    tokens.truncate(first + index);
    Some(Unclosed::Text(start))
}

/// Whether a text is one symbol and nothing else.
pub(crate) fn is_symbol(text: &str) -> bool {
    let is_other_token = text.starts_with("#|") || text.starts_with(CURLY_QUOTES);
    !text.is_empty() && !is_other_token && !text.contains(ends_symbol)
}

/// A byte order mark counts as a blank, because joining two files leaves one in the middle.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

fn ends_symbol(c: char) -> bool {
    is_blank(c) || matches!(c, '(' | ')' | '[' | ']' | '"' | ';')
}

/// Appends the tokens of `text`, as far as the first string or comment that never ends.
fn tokenize(text: &str, mut offset: usize, tokens: &mut Vec<Token>) -> Result<(), Unclosed> {
    while let Some(first) = text[offset..].chars().next() {
        let rest = &text[offset..];
        // Comments and blanks have a length but no kind.
        let (kind, length) = match first {
            '(' | '[' => (Some(TokenKind::Open), 1),
            ')' | ']' => (Some(TokenKind::Close), 1),
            ';' => (None, rest.find('\n').unwrap_or(rest.len())),
            '"' => {
                let length = string_length(rest).ok_or(Unclosed::Text(offset))?;
                (Some(TokenKind::Text), length)
            }
            '#' if rest.starts_with("#|") => {
                let length = block_comment_length(rest).ok_or(Unclosed::Comment(offset))?;
                (None, length)
            }
            _ if is_blank(first) => (None, first.len_utf8()),
            _ if CURLY_QUOTES.contains(&first) => {
                (Some(TokenKind::BadText), curly_string_length(rest))
            }
            '0'..='9'
                if ends_with_symbol(tokens)
                    && let Some(length) = numbers_length(rest) =>
            {
                (Some(TokenKind::Numbers), length)
            }
            _ => (Some(TokenKind::Symbol), symbol_length(rest)),
        };
        if let Some(kind) = kind {
            let span = (offset..offset + length).into();
            tokens.push(Token { kind, span });
        }
        offset += length;
    }
    Ok(())
}

fn ends_with_symbol(tokens: &[Token]) -> bool {
    tokens
        .last()
        .is_some_and(|last| last.kind == TokenKind::Symbol)
}

fn symbol_length(rest: &str) -> usize {
    rest.find(ends_symbol).unwrap_or(rest.len())
}

/// A run of numbers ends at its last blank, since the digits after that blank may start a word.
fn numbers_length(rest: &str) -> Option<usize> {
    let run_length = rest
        .bytes()
        .take_while(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace())
        .count();
    rest.as_bytes()[..run_length]
        .iter()
        .rposition(u8::is_ascii_whitespace)
}

fn string_length(rest: &str) -> Option<usize> {
    let mut bytes = rest.bytes().enumerate().skip(1);
    while let Some((index, byte)) = bytes.next() {
        if byte == b'"' {
            return Some(index + 1);
        }
        if byte == b'\\' {
            bytes.next();
        }
    }
    None
}

/// The length of a `#| … |#` comment, which may have other such comments inside it.
fn block_comment_length(rest: &str) -> Option<usize> {
    let mut depth = 1_usize;
    let mut length = 2;
    while depth > 0 {
        match rest.as_bytes().get(length..length + 2)? {
            b"#|" => {
                depth += 1;
                length += 2;
            }
            b"|#" => {
                depth -= 1;
                length += 2;
            }
            _ => length += 1,
        }
    }
    Some(length)
}

/// A string in curly quotes ends at the next quotation mark of any kind, or at the end of the line.
fn curly_string_length(rest: &str) -> usize {
    for (index, c) in rest.char_indices().skip(1) {
        if c == '\n' || c == '"' || CURLY_QUOTES.contains(&c) {
            return index + c.len_utf8();
        }
    }
    rest.len()
}

/// Gives the index of the first token that looks like a string without its closing mark.
///
/// Such a string ends at the next string's opening mark, and turns the rest of the file inside
/// out. The sign of this is a string of several lines with a word right behind it.
fn find_runaway_string(text: &str, tokens: &[Token], unclosed: Option<Unclosed>) -> Option<usize> {
    let is_multiline_string =
        |token: &Token| token.kind == TokenKind::Text && text[token.span.range()].contains('\n');

    let touching_a_word = tokens.iter().position(|token| {
        is_multiline_string(token) && text[token.span.end()..].starts_with(|c| !ends_symbol(c))
    });
    if touching_a_word.is_some() {
        return touching_a_word;
    }

    // A string that ends just where another would start is a weaker sign, which counts only if
    // some string is known to be unclosed.
    if !matches!(unclosed, Some(Unclosed::Text(_))) {
        return None;
    }
    tokens.iter().position(|token| {
        is_multiline_string(token) && text[..token.span.end() - 1].ends_with([' ', '\t', '(', '['])
    })
}

/// Reports each unknown escape in a string, and marks a string that has one as bad.
fn check_escapes(source: &Source, token: &mut Token, diagnostics: &mut Diagnostics) {
    let spelling = &source.text()[token.span.range()];
    if !spelling.contains('\\') {
        return;
    }
    let mut characters = spelling.char_indices();
    while let Some((index, _)) = characters.find(|&(_, c)| c == '\\') {
        let Some((_, escaped)) = characters.next() else {
            break;
        };
        if !matches!(escaped, 'n' | 't' | '"' | '\\') {
            token.kind = TokenKind::BadText;
            let start = token.span.start() + index;
            diagnostics.add(|| describe_unknown_escape(source, start, escaped));
        }
    }
}

fn describe_curly_quote(source: &Source, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Syntax, "this text starts with a curly quotation mark")
        .at(source, span)
        .hint(r#"put straight quotes (") around text; curly ones are fine inside them"#)
}

fn describe_unknown_escape(source: &Source, start: usize, escaped: char) -> Diagnostic {
    let message = match escaped {
        '\n' => "unknown escape: a backslash ends this line".to_owned(),
        _ => format!("unknown escape `\\{escaped}`"),
    };
    Diagnostic::error(Code::Syntax, message)
        .at(source, (start..start + 1 + escaped.len_utf8()).into())
        .hint(r#"write \\ for a backslash; the other escapes are \", \n and \t"#)
}

fn describe_unclosed(source: &Source, unclosed: Unclosed) -> Diagnostic {
    match unclosed {
        Unclosed::Text(start) => {
            let first_line = source.text()[start..].lines().next().unwrap_or_default();
            let hint = if first_line.contains(CURLY_QUOTES) {
                r#"a curly quote does not end it; use a straight one (")"#
            } else {
                r#"end it with ", and write \" for a quotation mark inside it"#
            };
            Diagnostic::error(Code::Syntax, "this string is never closed")
                .at(source, (start..start + 1).into())
                .hint(hint)
        }
        Unclosed::Comment(start) => Diagnostic::error(Code::Syntax, "this comment is never closed")
            .at(source, (start..start + 2).into())
            .hint("end it with |#"),
    }
}
