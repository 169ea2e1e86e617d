//! Lowers the conditions that make up the guard of a modifier.

use super::operators::operator_words;
use crate::front::levels::core::{Lowerer, Type};
use crate::front::syntax::{Call, Form};
use crate::model::program::{Condition, Name};
use crate::support::diagnostic::{Code, Diagnostic, nearest};

pub(super) const CONDITION_SHAPE: &str =
    "write (lamp (not wet)) to need `lamp` and forbid `wet`, or () for always";

impl Lowerer<'_> {
    /// Lowers a list of conditions, or one condition alone.
    pub(crate) fn guard(&mut self, form: &Form) -> Option<Vec<Condition>> {
        match form.items() {
            Some(conditions) if !self.is_single_test(form) => self.conditions(conditions),
            _ => self.conditions(std::slice::from_ref(form)),
        }
    }

    /// Lowers the conditions of a four-part modifier. As the first word of that list, `not` and
    /// `or` are properties like any other.
    pub(super) fn classic_guard(&mut self, form: &Form) -> Option<Vec<Condition>> {
        let Some(parts) = form.items() else {
            return self.refuse(form, "a condition stands in parentheses", CONDITION_SHAPE);
        };
        // No classic game has numbers or items, so `(> coins 0)` can only be a test.
        if parts.iter().any(|part| self.is_number_or_item(part)) {
            return self.guard(form);
        }
        if let [head, _, ..] = parts
            && (head.is("or") || (head.is("not") && parts.len() == 2))
        {
            let word = head.symbol()?;
            self.report_at(form.origin, || {
                let message = format!("this needs a property named `{word}`");
                Diagnostic::error(Code::BadForm, message)
                    .into_warning()
                    .hint(format!("to use `{word}` as a test, write ({form})"))
            });
        }
        self.conditions(parts)
    }

    fn is_number_or_item(&self, form: &Form) -> bool {
        let is_item = |name: &str| self.is_item(&Name::new(name));
        self.is_number(form) || form.symbol().is_some_and(is_item)
    }

    fn conditions(&mut self, forms: &[Form]) -> Option<Vec<Condition>> {
        let tests = self.each(forms, |this, form| this.whole_expr(form, Type::Bool))?;
        let mut conditions = Vec::with_capacity(tests.len());
        for test in tests {
            conditions.extend(test.into_guard());
        }
        Some(conditions)
    }

    /// Whether a list is one test, perhaps misspelt, and not a list of properties.
    fn is_single_test(&self, form: &Form) -> bool {
        let Some(Call {
            head,
            word,
            arguments,
            ..
        }) = form.call()
        else {
            return false;
        };
        if arguments.is_empty() {
            return false;
        }
        let is_known = self.symbols.has_parameters(&Name::new(word))
            || self.condition_extension(word).is_some()
            || operator_words().any(|operator| word.eq_ignore_ascii_case(operator));
        if is_known {
            return true;
        }
        // A word that is close to a known one, and is applied to a number, is a misspelt test.
        !self.is_number(head)
            && arguments.iter().any(|argument| self.is_number(argument))
            && nearest(word, operator_words().chain(self.symbols.names())).is_some()
    }
}
