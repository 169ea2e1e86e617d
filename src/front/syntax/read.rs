//! Has lexpr read balanced tokens into forms.

use lexpr::Value;
use lexpr::parse::{Brackets, Options, Parser};

use super::tokens::{self, Token};
use super::{Form, Kind, Origin, Table};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span};

pub(super) fn read(
    file @ (source, _): (&Source, usize),
    tokens: &[Token],
    table: Table,
    findings: &mut Diagnostics,
) -> Vec<Form> {
    let masked = mask(source.text().as_bytes(), tokens);
    let mut parser =
        Parser::from_slice_custom(&masked, Options::new().with_brackets(Brackets::List));
    let (mut tokens, mut forms) = (tokens.iter(), Vec::new());
    loop {
        match parser.next_value() {
            Ok(Some(value)) => _ = convert(file, &value, &mut tokens, Some(&table), &mut forms),
            Ok(None) => return forms,
            Err(error) => {
                let message = format!("cannot read this file: {error}");
                findings.add(|| Diagnostic::error(Code::Syntax, message).in_file(source.name()));
                return forms;
            }
        }
    }
}

fn is_symbol(kind: tokens::Kind) -> bool {
    matches!(kind, tokens::Kind::Symbol | tokens::Kind::Numbers)
}

/// Blanks all but the tokens, and turns each symbol into zeros: unlike a Scheme symbol, a number
/// ends at a quotation mark. One stands for a whole row of symbols.
fn mask(text: &[u8], tokens: &[Token]) -> Vec<u8> {
    let mut masked: Vec<u8> = text
        .iter()
        .map(|&byte| if byte == b'\n' { byte } else { b' ' })
        .collect();
    let mut previous = None;
    for token in tokens {
        let follows_symbol = previous.replace(token.kind).is_some_and(is_symbol);
        match (token.kind, &mut masked[token.span.range()]) {
            (kind, _) if is_symbol(kind) && follows_symbol => {}
            (tokens::Kind::Symbol, place) => place.fill(b'0'),
            // The error is reported; an empty string in its place lets the rest be checked.
            (tokens::Kind::BadText, [first, second, ..]) => (*first, *second) = (b'"', b'"'),
            (_, place) => place.copy_from_slice(&text[token.span.range()]),
        }
    }
    masked
}

/// Spans come from the tokens. lexpr's own take quadratic time from a slice, and from a reader
/// they are a byte late wherever it has looked ahead.
///
/// `to_table` has the first words of the lists that would lead from here into a table.
fn convert(
    file @ (source, number): (&Source, usize),
    value: &Value,
    tokens: &mut std::slice::Iter<'_, Token>,
    to_table: Option<&[&str]>,
    forms: &mut Vec<Form>,
) -> Option<()> {
    let form = |span: Span, kind: Kind| Form {
        origin: Origin::new(number, span),
        kind,
    };
    let symbol = |span: Span| {
        let touches_string = source.text()[..span.start()].ends_with('"');
        form(
            span,
            Kind::Symbol {
                spelling: source.text()[span.range()].into(),
                touches_string,
            },
        )
    };
    match (value.list_iter(), value.as_str()) {
        (Some(mut values), _) => {
            let (start, mut items) = (tokens.next()?.span.start(), Vec::new());
            let head = &source.text()[tokens.as_slice().first()?.span.range()];
            let to_table = to_table.and_then(<[&str]>::split_first);
            let to_table = to_table
                .filter(|(word, _)| head.eq_ignore_ascii_case(word))
                .map(|(_, rest)| rest);
            values.try_for_each(|item| convert(file, item, tokens, to_table, &mut items))?;
            forms.push(form(
                (start..tokens.next()?.span.end()).into(),
                Kind::List(items),
            ));
        }
        (None, Some(text)) => forms.push(form(tokens.next()?.span, Kind::Text(text.into()))),
        (None, None) => {
            let count = tokens
                .clone()
                .take_while(|token| is_symbol(token.kind))
                .count();
            for &Token { kind, span } in tokens.take(count) {
                match (kind, to_table) {
                    (tokens::Kind::Numbers, Some([])) => forms.push(form(span, Kind::Numbers)),
                    _ => each_word(source, span, |span| forms.push(symbol(span))),
                }
            }
        }
    }
    Some(())
}

pub(super) fn each_word(source: &Source, span: Span, mut take: impl FnMut(Span)) {
    let mut at = span.start();
    for word in source.text().as_bytes()[span.range()].split(u8::is_ascii_whitespace) {
        if !word.is_empty() {
            take((at..at + word.len()).into());
        }
        at += word.len() + 1;
    }
}
