//! The guards of modifiers.

use super::expr::{Type, operator_words};
use super::{Lowering, items};
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::language::symbols::Namespace;
use crate::language::{Condition, Name};
use crate::syntax::Form;

pub(super) const CONDITION_SHAPE: &str =
    "write (lamp (not wet)) to need `lamp` and forbid `wet`, or () for always";

impl Lowering<'_> {
    /// A list of conditions, in which `not` and `or` are properties like any other.
    pub(super) fn classic_guard(&mut self, form: &Form) -> Option<Vec<Condition>> {
        let Some(clauses) = items(form) else {
            return self.refuse(form, "a condition stands in parentheses", CONDITION_SHAPE);
        };
        // No classic game has numbers, so `(> coins 0)` can only be a test.
        let is_item = |clause: &Form| {
            self.symbol(clause).and_then(|name| self.symbols.world.id(&Name::new(name))).is_some()
        };
        if clauses
            .iter()
            .any(|clause| self.is_number(clause) || (self.symbols.world.exists() && is_item(clause)))
        {
            return self.guard(form);
        }
        if let [head, _, ..] = clauses
            && (self.is_word(head, "or") || (self.is_word(head, "not") && clauses.len() == 2))
        {
            let (word, whole) = (self.symbol(head)?, &self.source.text()[form.span.range()]);
            self.report::<()>(form, || {
                Diagnostic::error(Code::BadForm, format!("this needs a property named `{word}`"))
                    .into_warning()
                    .hint(format!("to use `{word}` as a test, write ({whole})"))
            });
        }
        self.conditions(clauses)
    }

    /// A list of conditions, or one alone.
    pub(super) fn guard(&mut self, form: &Form) -> Option<Vec<Condition>> {
        self.conditions(items(form).filter(|_| !self.is_test(form)).unwrap_or(std::slice::from_ref(form)))
    }

    fn conditions(&mut self, forms: &[Form]) -> Option<Vec<Condition>> {
        let mut conditions = Vec::with_capacity(forms.len());
        for test in self.each(forms, |this, form| this.whole_expr(form, Type::Truth))? {
            conditions.extend(test.into_guard());
        }
        Some(conditions)
    }

    /// Whether a list is one test, perhaps misspelt, and not a list of properties.
    fn is_test(&self, form: &Form) -> bool {
        let Some((head, word, rest @ [_, ..])) = self.call(form) else { return false };
        let is_function =
            self.symbols.get(Namespace::Values, &Name::new(word)).is_some_and(|found| found.has_parameters());
        let known = || operator_words().chain(self.symbols.names(Namespace::Values));
        is_function
            || self.world_test_named(word).is_some()
            || operator_words().any(|operator| word.eq_ignore_ascii_case(operator))
            || (!self.is_number(head)
                && rest.iter().any(|form| self.is_number(form))
                && nearest(word, known()).is_some())
    }
}
