//! Has lexpr read balanced tokens into forms.

use lexpr::Value;
use lexpr::parse::{Brackets, Options, Parser};

use super::tokens::{self, Token};
use super::{Form, Kind};
use crate::diagnostic::{Code, Diagnostic, Findings, Source};

pub(super) fn read(source: &Source, tokens: &[Token], findings: &mut Findings) -> Vec<Form> {
    let masked = mask(source.text().as_bytes(), tokens);
    let mut parser = Parser::from_slice_custom(&masked, Options::new().with_brackets(Brackets::List));
    let (mut tokens, mut forms) = (tokens.iter(), Vec::new());
    loop {
        match parser.next_value() {
            Ok(Some(value)) => forms.extend(convert(&value, &mut tokens)),
            Ok(None) => return forms,
            Err(error) => {
                let message = format!("cannot read this file: {error}");
                findings.add(|| Diagnostic::error(Code::Syntax, message).in_file(source.name()));
                return forms;
            }
        }
    }
}

/// Blanks all but the tokens, and turns each symbol into zeros: unlike a Scheme symbol, a number
/// ends at a quotation mark.
fn mask(text: &[u8], tokens: &[Token]) -> Vec<u8> {
    let mut masked: Vec<u8> = text.iter().map(|&byte| if byte == b'\n' { byte } else { b' ' }).collect();
    for token in tokens {
        match (token.kind, &mut masked[token.span.range()]) {
            (tokens::Kind::Symbol, place) => place.fill(b'0'),
            // The slip is reported; an empty string in its place lets the rest be checked.
            (tokens::Kind::BadText, [first, second, ..]) => (*first, *second) = (b'"', b'"'),
            (_, place) => place.copy_from_slice(&text[token.span.range()]),
        }
    }
    masked
}

/// Spans come from the tokens. lexpr's own take quadratic time from a slice, and from a reader
/// they are a byte late wherever it has looked ahead.
fn convert(value: &Value, tokens: &mut std::slice::Iter<'_, Token>) -> Option<Form> {
    let mut span = tokens.next()?.span;
    let kind = match (value.list_iter(), value.as_str()) {
        (Some(items), _) => {
            let items = items.filter_map(|item| convert(item, tokens)).collect();
            span.end = tokens.next()?.span.end;
            Kind::List(items)
        }
        (None, Some(text)) => Kind::Text(text.to_owned()),
        (None, None) => Kind::Symbol,
    };
    Some(Form { span, kind })
}
