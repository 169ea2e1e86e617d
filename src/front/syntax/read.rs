//! Reads balanced tokens into forms. lexpr supplies the tree and the values of strings, and the
//! tokens supply the spans and the spellings of symbols.

use lexpr::Value;
use lexpr::parse::{Brackets, Options, Parser};

use super::form::{Form, FormKind, Origin, for_each_word};
use super::tokens::{Token, TokenKind};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span};

/// Names a list that may hold very many numbers, by the first word of its top-level form and then
/// its own first word. Its numbers are kept as [`FormKind::Numbers`].
pub(crate) type Table = [&'static str; 2];

pub(super) fn read(
    source: &Source,
    file: usize,
    tokens: &[Token],
    table: Table,
    diagnostics: &mut Diagnostics,
) -> Vec<Form> {
    let masked = mask(source.text().as_bytes(), tokens);
    let options = Options::new().with_brackets(Brackets::List);
    let mut parser = Parser::from_slice_custom(&masked, options);
    let mut converter = Converter {
        source,
        file,
        tokens: tokens.iter(),
    };
    let mut forms = Vec::new();
    loop {
        match parser.next_value() {
            Ok(Some(value)) => {
                converter.convert(&value, Some(&table), &mut forms);
            }
            Ok(None) => return forms,
            Err(error) => {
                let message = format!("cannot read this file: {error}");
                diagnostics.add(|| Diagnostic::error(Code::Syntax, message).in_file(source.name()));
                return forms;
            }
        }
    }
}

/// Makes the text that lexpr reads. All but the tokens is blanked. A symbol becomes zeros, because
/// a number, unlike a Scheme symbol, ends at a quotation mark. Only the first symbol of a run is
/// written, and that number stands for the whole run.
fn mask(text: &[u8], tokens: &[Token]) -> Vec<u8> {
    let mut masked: Vec<u8> = text
        .iter()
        .map(|&byte| if byte == b'\n' { byte } else { b' ' })
        .collect();
    let mut follows_symbol = false;
    for token in tokens {
        let bytes = &mut masked[token.span.range()];
        match token.kind {
            TokenKind::Symbol | TokenKind::Numbers if follows_symbol => {}
            TokenKind::Symbol => bytes.fill(b'0'),
            // The error is already reported. An empty string lets the rest be checked.
            TokenKind::BadText if bytes.len() >= 2 => bytes[..2].fill(b'"'),
            _ => bytes.copy_from_slice(&text[token.span.range()]),
        }
        follows_symbol = token.kind.is_symbolic();
    }
    masked
}

/// Walks lexpr's values and our tokens in step.
///
/// Spans come from the tokens. lexpr's own spans take quadratic time when it reads a slice, and
/// when it reads a stream they are a byte late wherever it has looked ahead.
struct Converter<'a> {
    source: &'a Source,
    file: usize,
    /// The tokens that have not been converted yet.
    tokens: std::slice::Iter<'a, Token>,
}

impl Converter<'_> {
    /// Appends the forms that `value` stands for. Gives `None` if the tokens run out.
    ///
    /// `path_to_table` has the first words of the lists that would lead from here into the
    /// [`Table`]. It is empty inside the table, and `None` where the table cannot be reached.
    fn convert(
        &mut self,
        value: &Value,
        path_to_table: Option<&[&str]>,
        forms: &mut Vec<Form>,
    ) -> Option<()> {
        if let Some(values) = value.list_iter() {
            forms.push(self.list(values, path_to_table)?);
        } else if let Some(text) = value.as_str() {
            let span = self.tokens.next()?.span;
            forms.push(self.form(span, FormKind::Text(text.into())));
        } else {
            self.run_of_symbols(path_to_table, forms);
        }
        Some(())
    }

    fn list<'v>(
        &mut self,
        values: impl Iterator<Item = &'v Value>,
        path_to_table: Option<&[&str]>,
    ) -> Option<Form> {
        let start = self.tokens.next()?.span.start();
        let head = &self.source.text()[self.peek()?.span.range()];
        let inner_path = match path_to_table {
            Some([word, rest @ ..]) if head.eq_ignore_ascii_case(word) => Some(rest),
            _ => None,
        };
        let mut items = Vec::new();
        for value in values {
            self.convert(value, inner_path, &mut items)?;
        }
        let end = self.tokens.next()?.span.end();
        Some(self.form((start..end).into(), FormKind::List(items)))
    }

    /// Appends all the symbols that one number of the masked text stands for.
    fn run_of_symbols(&mut self, path_to_table: Option<&[&str]>, forms: &mut Vec<Form>) {
        let is_in_table = matches!(path_to_table, Some([]));
        while let Some(token) = self.peek()
            && token.kind.is_symbolic()
        {
            self.tokens.next();
            if is_in_table && token.kind == TokenKind::Numbers {
                forms.push(self.form(token.span, FormKind::Numbers));
            } else {
                for_each_word(self.source, token.span, |span| {
                    forms.push(self.symbol(span))
                });
            }
        }
    }

    fn peek(&self) -> Option<Token> {
        self.tokens.as_slice().first().copied()
    }

    fn symbol(&self, span: Span) -> Form {
        let text = self.source.text();
        let kind = FormKind::Symbol {
            spelling: text[span.range()].into(),
            touches_string: text[..span.start()].ends_with('"'),
        };
        self.form(span, kind)
    }

    fn form(&self, span: Span, kind: FormKind) -> Form {
        Form {
            origin: Origin::new(self.file, span),
            kind,
        }
    }
}
