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
            Ok(Some(value)) => _ = convert(&value, &mut tokens, &mut forms),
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
/// ends at a quotation mark. One stands for a whole row of symbols, of which a block map has many.
fn mask(text: &[u8], tokens: &[Token]) -> Vec<u8> {
    let mut masked: Vec<u8> = text.iter().map(|&byte| if byte == b'\n' { byte } else { b' ' }).collect();
    let mut previous = None;
    for token in tokens {
        let follows_symbol = previous.replace(token.kind) == Some(tokens::Kind::Symbol);
        match (token.kind, &mut masked[token.span.range()]) {
            (tokens::Kind::Symbol, _) if follows_symbol => {}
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
fn convert(value: &Value, tokens: &mut std::slice::Iter<'_, Token>, forms: &mut Vec<Form>) -> Option<()> {
    match (value.list_iter(), value.as_str()) {
        (Some(mut values), _) => {
            let (start, mut items) = (tokens.next()?.span.start(), Vec::new());
            values.try_for_each(|item| convert(item, tokens, &mut items))?;
            forms.push(Form { span: (start..tokens.next()?.span.end()).into(), kind: Kind::List(items) });
        }
        (None, Some(text)) => {
            forms.push(Form { span: tokens.next()?.span, kind: Kind::Text(text.to_owned()) })
        }
        (None, None) => {
            let count = tokens.clone().take_while(|token| token.kind == tokens::Kind::Symbol).count();
            forms.extend(tokens.take(count).map(|token| Form { span: token.span, kind: Kind::Symbol }));
        }
    }
    Some(())
}
