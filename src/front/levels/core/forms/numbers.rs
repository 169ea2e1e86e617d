//! The declaration of a number, and the uses of its name.

use crate::front::levels::core::{Lowerer, Symbol, Use};
use crate::front::syntax::Form;
use crate::model::machine::{Start, evaluate};
use crate::model::program::{Limit, Name, Number};
use crate::support::diagnostic::{Code, Diagnostic, with_commas};
use crate::support::fingerprint::Shared;

pub(super) const NUMBER_SHAPE: &str =
    "write (number coins 0 9), or (number coins 0 9 (start 3) (clamp))";

impl Lowerer<'_> {
    /// Lowers a `number`. `parts` are the forms after its name.
    pub(super) fn number_declaration(
        &mut self,
        form: &Form,
        name: Name,
        parts: &[Form],
    ) -> Option<Symbol> {
        let [low, high, options @ ..] = parts else {
            let message = "a number needs its lowest and its highest value";
            return self.refuse(form, message, NUMBER_SHAPE);
        };
        let mut start = None;
        let mut is_clamped = false;
        for option in options {
            if option.calls("start")
                && start.is_none()
                && let Some([_, value]) = option.items()
            {
                start = Some(value);
            } else if option.calls("clamp")
                && !is_clamped
                && let Some([_]) = option.items()
            {
                is_clamped = true;
            } else {
                let message = "only a `start` and a `clamp` may follow a number's range";
                return self.refuse(option, message, NUMBER_SHAPE);
            }
        }

        // Like the body of a function, the range and the start may not read the game.
        self.scope.is_function = true;
        let low = self.constant_within(low, -Number::LIMIT, Number::LIMIT)?;
        let high = self.constant_within(high, low, Number::LIMIT)?;
        let start = match start {
            Some(start) => self.constant_within(start, low, high)?,
            None => 0.clamp(low, high),
        };
        let number = Shared::new(Number {
            name,
            low,
            high,
            start,
            labels: Box::default(),
            limit: Limit::Strict,
        });
        if is_clamped {
            Some(Symbol::Clamped(number))
        } else {
            Some(Symbol::Number(number))
        }
    }

    /// Evaluates an expression whose value must be from `low` to `high`.
    fn constant_within(&mut self, form: &Form, low: i64, high: i64) -> Option<i64> {
        let expr = self.number_expr(form)?;
        if let Ok(value) = evaluate(&expr, &Start)
            && (low..=high).contains(&value)
        {
            return Some(value);
        }
        let low = signed_with_commas(low);
        let high = signed_with_commas(high);
        let message = format!("this must be from {low} to {high}");
        self.refuse(form, &message, NUMBER_SHAPE)
    }

    /// Whether a form is the name of a number or of an enum.
    pub(crate) fn is_number(&self, form: &Form) -> bool {
        if self.symbols.values.is_empty() {
            return false;
        }
        form.symbol()
            .is_some_and(|name| self.symbols.is_number(&Name::new(name)))
    }

    /// The declared number that a symbol names.
    pub(crate) fn number(&mut self, form: &Form, usage: Use) -> Option<Shared<Number>> {
        let name = Name::new(form.symbol()?);
        let Some(definition) = self.symbols.values.get(&name) else {
            return self.unknown_number(form);
        };
        let Some(number) = self.symbol(definition, Some(form))?.number() else {
            let message = format!("`{name}` comes from `define`, and cannot be changed");
            return self.refuse(form, &message, "declare it with `number`");
        };
        if self.scope.is_function {
            let hint =
                "a function sees only what it is given: make the number one of its parameters";
            return self.refuse(form, &format!("a function cannot read `{name}`"), hint);
        }
        self.mention(&name, usage, form);
        Some(number.clone())
    }

    /// Refuses a symbol that is neither a valid numeral nor the name of a number.
    pub(super) fn unknown_number<T>(&mut self, form: &Form) -> Option<T> {
        let word = form.symbol()?;
        if looks_like_numeral(word) {
            let message = format!("`{word}` cannot be used as a number here");
            let hint = "write a whole number of at most 18 digits, with no commas";
            return self.refuse(form, &message, hint);
        }
        let symbols = self.symbols;
        if !symbols.is_whole {
            return None;
        }
        let locals = self.scope.locals.iter();
        let locals: Vec<Name> = locals.map(|local| local.name.clone()).collect();
        self.report(form, || {
            let known = symbols.names().chain(locals.iter().map(Name::as_str));
            let message = format!("there is no number named `{word}`");
            let error = Diagnostic::error(Code::UnknownName, message).suggest(word, known);
            if !error.hints.is_empty() {
                return error;
            }
            let advice = "declare it outside any vertex, with its range";
            error.declare(advice, format!("(number {word} 0 9)"))
        })
    }
}

/// Whether a word is meant as a numeral, as `1.5` and `1,000` are.
fn looks_like_numeral(word: &str) -> bool {
    let digits = word.trim_start_matches(['-', '.']);
    digits.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic)
}

fn signed_with_commas(value: i64) -> String {
    let sign = if value < 0 { "-" } else { "" };
    format!("{sign}{}", with_commas(value.unsigned_abs()))
}
