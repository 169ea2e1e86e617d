//! The guards of modifiers.

use super::Lowerer;
use super::expr::{Type, operator_words};
use crate::front::syntax::Form;
use crate::model::program::{Condition, Name};
use crate::support::diagnostic::{Code, Diagnostic, nearest};

pub(crate) const CONDITION_SHAPE: &str =
    "write (lamp (not wet)) to need `lamp` and forbid `wet`, or () for always";

impl Lowerer<'_> {
    /// Lowers a list of conditions, in which `not` and `or` are properties like any other.
    pub(crate) fn classic_guard(&mut self, form: &Form) -> Option<Vec<Condition>> {
        let Some(clauses) = form.items() else {
            return self.refuse(form, "a condition stands in parentheses", CONDITION_SHAPE);
        };
        // No classic game has numbers, so `(> coins 0)` can only be a test.
        let is_item = |clause: &Form| {
            clause
                .symbol()
                .is_some_and(|name| self.is_item(&Name::new(name)))
        };
        if clauses
            .iter()
            .any(|clause| self.is_number(clause) || is_item(clause))
        {
            return self.guard(form);
        }
        if let [head, _, ..] = clauses
            && (head.is("or") || (head.is("not") && clauses.len() == 2))
        {
            let word = head.symbol()?;
            self.report::<()>(form, || {
                Diagnostic::error(
                    Code::BadForm,
                    format!("this needs a property named `{word}`"),
                )
                .into_warning()
                .hint(format!("to use `{word}` as a test, write ({form})"))
            });
        }
        self.conditions(clauses)
    }

    /// Lowers a list of conditions, or one alone.
    pub(crate) fn guard(&mut self, form: &Form) -> Option<Vec<Condition>> {
        self.conditions(
            form.items()
                .filter(|_| !self.is_test(form))
                .unwrap_or(std::slice::from_ref(form)),
        )
    }

    fn conditions(&mut self, forms: &[Form]) -> Option<Vec<Condition>> {
        let mut conditions = Vec::with_capacity(forms.len());
        for test in self.each(forms, |this, form| this.whole_expr(form, Type::Bool))? {
            conditions.extend(test.into_guard());
        }
        Some(conditions)
    }

    /// Whether a list is one test, perhaps misspelt, and not a list of properties.
    fn is_test(&self, form: &Form) -> bool {
        let Some((head, word, rest @ [_, ..])) = form.call() else {
            return false;
        };
        let known = || operator_words().chain(self.symbols.names());
        self.symbols.has_parameters(&Name::new(word))
            || self.condition_extension(word).is_some()
            || operator_words().any(|operator| word.eq_ignore_ascii_case(operator))
            || (!self.is_number(head)
                && rest.iter().any(|form| self.is_number(form))
                && nearest(word, known()).is_some())
    }
}
