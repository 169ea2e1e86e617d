//! Reads the keys, numbers, colours and texts within a map's forms.

use std::ops::RangeInclusive;

use super::map::Colour;
use crate::front::levels::core::Keyword;
use crate::front::syntax::Form;
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span, counted};

/// The limit on a name or a background. The map's binary file has room for one more byte, which is
/// a terminating zero.
const MAX_TEXT_BYTES: usize = 255;

/// Reads the forms of one map. A method gives `None` only after it has reported the reason.
pub(super) struct Reader<'a> {
    pub(super) source: &'a Source,
    pub(super) diagnostics: &'a mut Diagnostics,
}

/// A form such as `(dimensions 10 10)`, split into its key and its values.
pub(super) struct Entry<'f> {
    pub(super) key: &'static str,
    pub(super) values: &'f [Form],
}

impl Reader<'_> {
    pub(super) fn report(&mut self, span: Span, describe: impl FnOnce() -> Diagnostic) {
        self.diagnostics.add(|| describe().at(self.source, span));
    }

    /// Reports a form that has the wrong shape, and gives `None`.
    pub(super) fn refuse<T>(&mut self, span: Span, message: &str, hint: &str) -> Option<T> {
        self.report(span, || {
            Diagnostic::error(Code::BadForm, message).hint(hint)
        });
        None
    }

    /// Reads a form that must start with one of `keys`, in which "color" may be spelt "colour".
    /// `owner` completes the hint "the keys of … are".
    pub(super) fn entry<'f>(
        &mut self,
        form: &'f Form,
        keys: &[&'static str],
        owner: &str,
    ) -> Option<Entry<'f>> {
        let keys_hint = || format!("the keys of {owner} are {}", keys.join(", "));
        let Some(call) = form.call() else {
            let message = "this should be a key and its values, in parentheses";
            return self.refuse(form.span(), message, &keys_hint());
        };
        let word = call.word;
        let values = call.arguments;
        let normalized = word.to_ascii_lowercase().replace("colour", "color");
        if let Some(&key) = keys.iter().find(|&&key| key == normalized) {
            return Some(Entry { key, values });
        }
        self.report(call.head.span(), || {
            let error = Diagnostic::error(Code::UnknownForm, format!("unknown key `{word}`"));
            if Keyword::named(word).is_some() {
                let hint = format!("`{word}` stands outside the map, after its last `)`");
                error.hint(hint)
            } else {
                error.suggest(word, keys.iter().copied()).hint(keys_hint())
            }
        });
        None
    }

    /// Reads a number within `range`. `subject` starts the error "… must be a whole number".
    pub(super) fn byte(
        &mut self,
        form: &Form,
        range: RangeInclusive<u8>,
        subject: &str,
    ) -> Option<u8> {
        if let Some(word) = form.symbol()
            && let Ok(value) = word.parse()
            && range.contains(&value)
        {
            return Some(value);
        }
        let message = format!(
            "{subject} must be a whole number from {} to {}",
            range.start(),
            range.end()
        );
        self.report(form.span(), || Diagnostic::error(Code::BadForm, message));
        None
    }

    /// Reads the `values` of `form` as a colour: either three numbers or one hex code.
    pub(super) fn colour(&mut self, form: &Form, values: &[Form]) -> Option<Colour> {
        match values {
            [only] if let Some(colour) = hex_colour(only) => Some(colour),
            [red, green, blue] => {
                let subject = "each part of a colour";
                let red = self.byte(red, 0..=255, subject);
                let green = self.byte(green, 0..=255, subject);
                let blue = self.byte(blue, 0..=255, subject);
                Some([red?, green?, blue?])
            }
            _ => {
                let hint = r##"write its red, green and blue, as 209 174 77 or as "#d1ae4d""##;
                self.refuse(form.span(), "this is not a colour", hint)
            }
        }
    }

    /// Reads the `values` of `form` as the three components of a direction.
    pub(super) fn vector(&mut self, form: &Form, values: &[Form]) -> Option<[f32; 3]> {
        if let [x, y, z] = values
            && let Some(x) = finite_number(x)
            && let Some(y) = finite_number(y)
            && let Some(z) = finite_number(z)
        {
            return Some([x, y, z]);
        }
        let hint = "write (light-direction -0.1 -0.5 0.5), with a point in each";
        self.refuse(form.span(), "a direction is three numbers", hint)
    }

    /// Reads the `values` of a `name` form, which must not be blank.
    pub(super) fn name(&mut self, form: &Form, values: &[Form]) -> Option<String> {
        let name = self.text(form, "name", values)?;
        if name.trim().is_empty() {
            let hint = "players read it on each page";
            return self.refuse(form.span(), "this name is empty", hint);
        }
        Some(name)
    }

    /// Reads the `values` of `form` as one string, which must fit the map's binary file.
    pub(super) fn text(&mut self, form: &Form, key: &str, values: &[Form]) -> Option<String> {
        let text = match values {
            [only] => only.text(),
            _ => None,
        };
        let Some(text) = text else {
            let message = format!("`{key}` takes one text, in double quotes");
            return self.refuse(form.span(), &message, &format!(r#"write ({key} "…")"#));
        };
        if text.len() > MAX_TEXT_BYTES {
            let length = counted(text.len() as u64, "byte");
            let message =
                format!("this {key} has {length}, and a map's file has room for {MAX_TEXT_BYTES}");
            self.report(values[0].span(), || {
                Diagnostic::error(Code::Limit, message)
                    .hint("a letter with an accent takes two bytes")
            });
            return None;
        }
        Some(text.to_owned())
    }

    /// Refuses numbers that are written with commas. However many commas one form has, they are
    /// one mistake, so only the first is reported.
    pub(super) fn forbid_commas(&mut self, values: &[Form]) -> Option<()> {
        let Some(value) = values.iter().find(|value| is_number_with_comma(value)) else {
            return Some(());
        };
        self.refuse(
            value.span(),
            "numbers have no commas in or between them",
            "put spaces between numbers, and a point in a fraction",
        )
    }
}

/// Reads a colour such as `#d1ae4d`, with or without quotes.
fn hex_colour(form: &Form) -> Option<Colour> {
    let digits = form.text().or(form.symbol())?.strip_prefix('#')?;
    // `from_str_radix` would accept a sign.
    if digits.len() != 6 || digits.starts_with('+') {
        return None;
    }
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

fn finite_number(form: &Form) -> Option<f32> {
    let number = form.symbol()?.parse::<f32>();
    number.ok().filter(|number| number.is_finite())
}

fn is_number_with_comma(form: &Form) -> bool {
    form.symbol().is_some_and(|word| {
        word.contains(',') && word.bytes().all(|byte| b"0123456789,.-".contains(&byte))
    })
}
