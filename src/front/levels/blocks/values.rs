//! The numbers, colours and texts in a map's forms.

use std::ops::RangeInclusive;

use super::Colour;
use crate::front::levels::core::Keyword;
use crate::front::syntax::Form;
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span, counted};

/// The most bytes in a map's name or background. The binary file keeps one more, for a zero at the end.
const LONGEST_TEXT: usize = 255;

/// Each method gives `None` only once the reason has been reported.
pub(super) struct Reader<'a> {
    pub(super) source: &'a Source,
    pub(super) findings: &'a mut Diagnostics,
}

impl<'a> Reader<'a> {
    pub(super) fn report<T>(&mut self, span: Span, word: impl FnOnce() -> Diagnostic) -> Option<T> {
        self.findings.add(|| word().at(self.source, span));
        None
    }

    pub(super) fn refuse<T>(&mut self, span: Span, message: &str, hint: &str) -> Option<T> {
        self.report(span, || {
            Diagnostic::error(Code::BadForm, message).hint(hint)
        })
    }

    /// The word that a form starts with, if it is `known`, and the rest. Colours may be spelt either way.
    pub(super) fn key<'f>(
        &mut self,
        form: &'f Form,
        known: &[&'static str],
        place: &str,
    ) -> Option<(&'static str, &'f [Form])> {
        let keys = format!("the keys of {place} are {}", known.join(", "));
        let Some((head, word, rest)) = form
            .items()
            .and_then(<[Form]>::split_first)
            .and_then(|(head, rest)| Some((head, head.symbol()?, rest)))
        else {
            return self.refuse(
                form.span(),
                "this should be a key and its values, in parentheses",
                &keys,
            );
        };
        let plain = word.to_ascii_lowercase().replace("colour", "color");
        known
            .iter()
            .find(|&&key| key == plain)
            .map(|&key| (key, rest))
            .or_else(|| {
                self.report(head.span(), || {
                    let error =
                        Diagnostic::error(Code::UnknownForm, format!("unknown key `{word}`"));
                    match Keyword::named(word) {
                        Some(_) => error.hint(format!(
                            "`{word}` stands outside the map, after its last `)`"
                        )),
                        None => error.suggest(word, known.iter().copied()).hint(keys),
                    }
                })
            })
    }

    /// `what` completes "… must be a whole number".
    pub(super) fn byte(
        &mut self,
        form: &Form,
        range: RangeInclusive<u8>,
        what: &str,
    ) -> Option<u8> {
        form.symbol()
            .and_then(|word| word.parse().ok())
            .filter(|value| range.contains(value))
            .or_else(|| {
                let message = format!(
                    "{what} must be a whole number from {} to {}",
                    range.start(),
                    range.end()
                );
                self.report(form.span(), || Diagnostic::error(Code::BadForm, message))
            })
    }

    pub(super) fn colour(&mut self, form: &Form, values: &[Form]) -> Option<Colour> {
        let hex = |only: &Form| {
            let digits = only.text().or(only.symbol())?.strip_prefix('#')?;
            let value = u32::from_str_radix(digits, 16)
                .ok()
                .filter(|_| digits.len() == 6 && !digits.starts_with('+'))?;
            value.to_be_bytes().last_chunk().copied()
        };
        match values {
            [only] if hex(only).is_some() => hex(only),
            [red, green, blue] => {
                let [red, green, blue] = [red, green, blue]
                    .map(|part| self.byte(part, 0..=255, "each part of a colour"));
                Some([red?, green?, blue?])
            }
            _ => self.refuse(
                form.span(),
                "this is not a colour",
                r##"write its red, green and blue, as 209 174 77 or as "#d1ae4d""##,
            ),
        }
    }

    pub(super) fn vector(&mut self, form: &Form, values: &[Form]) -> Option<[f32; 3]> {
        let parts: Option<Vec<f32>> = values
            .iter()
            .map(|part| {
                part.symbol()?
                    .parse()
                    .ok()
                    .filter(|value: &f32| value.is_finite())
            })
            .collect();
        parts.and_then(|parts| parts.try_into().ok()).or_else(|| {
            let hint = "write (light-direction -0.1 -0.5 0.5), with a point in each";
            self.refuse(form.span(), "a direction is three numbers", hint)
        })
    }

    pub(super) fn name(&mut self, form: &Form, values: &[Form]) -> Option<String> {
        let name = Some(self.words(form, "name", values)?).filter(|name| !name.trim().is_empty());
        name.or_else(|| {
            self.refuse(
                form.span(),
                "this name is empty",
                "players read it on each page",
            )
        })
    }

    /// Any number of commas in one form is one slip.
    pub(super) fn without_commas(&mut self, values: &[Form]) -> Option<()> {
        let is_number = |word: &str| word.bytes().all(|byte| b"0123456789,.-".contains(&byte));
        let has_comma = |value: &&Form| {
            value
                .symbol()
                .is_some_and(|word| word.bytes().any(|byte| byte == b',') && is_number(word))
        };
        match values.iter().find(has_comma) {
            Some(value) => self.refuse(
                value.span(),
                "numbers have no commas in or between them",
                "put spaces between numbers, and a point in a fraction",
            ),
            None => Some(()),
        }
    }

    /// Reads one string that fits the binary file.
    pub(super) fn words(&mut self, form: &Form, key: &str, values: &[Form]) -> Option<String> {
        let ([only], Some(words)) = (values, values.first().and_then(Form::text)) else {
            let hint = format!(r#"write ({key} "…")"#);
            return self.refuse(
                form.span(),
                &format!("`{key}` takes one text, in double quotes"),
                &hint,
            );
        };
        if words.len() > LONGEST_TEXT {
            let message = format!(
                "this {key} has {}, and a map's file has room for {LONGEST_TEXT}",
                counted(words.len() as u64, "byte")
            );
            return self.report(only.span(), || {
                Diagnostic::error(Code::Limit, message)
                    .hint("a letter with an accent takes two bytes")
            });
        }
        Some(words.to_owned())
    }
}
