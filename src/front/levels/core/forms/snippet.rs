//! Snippets, which are lowered afresh wherever they are used, and the status line, which all pages
//! share.

use std::sync::Arc;

use super::conditional::clause_forms;
use crate::front::levels::core::{
    Declaration, Definition, Definitions, Enclosing, GroupBuilder, Lowerer, Scope, Snippet,
};
use crate::front::names::NameKind;
use crate::front::syntax::Form;
use crate::model::program::{Name, Region};
use crate::support::diagnostic::{Code, Diagnostic};

const SNIPPET_SHAPE: &str = r#"write (snippet purse "You have" (show coins) "coins.")"#;

impl<'a> Lowerer<'a> {
    pub(crate) fn declare_snippet(
        &mut self,
        snippets: &mut Definitions<Snippet>,
        declaration: &Arc<Declaration>,
    ) -> Option<()> {
        let name = declaration.form.items()?.get(1)?;
        self.declare(snippets, declaration, name, SNIPPET_SHAPE, |_| false)
    }

    /// The definition that a form names, if the form is a `use` of a known snippet.
    pub(super) fn snippet_definition(&self, form: &Form) -> Option<&'a Definition<Snippet>> {
        let name = used_name(form)?.symbol()?;
        self.symbols.snippets.get(&Name::new(name))
    }

    /// The snippet that a form uses, if the form is a `use` and the snippet has no error.
    pub(super) fn used_snippet(&self, form: &Form) -> Option<&'a Snippet> {
        self.snippet_definition(form)?.value.get()?.as_ref()
    }

    /// Works out what a snippet holds. `mention` is the form that needs to know.
    pub(crate) fn snippet(
        &mut self,
        definition: &'a Definition<Snippet>,
        mention: Option<&Form>,
    ) -> Option<&'a Snippet> {
        let hint = "to come back to the same text, make it a vertex and go there";
        self.resolve(definition, mention, hint, |this| {
            let forms = definition.declaration.body()?;
            this.resolve_snippets_in(forms)?;
            Some(Snippet {
                is_words: forms.iter().all(|form| this.is_words(form)),
                only_asserts: !forms.is_empty() && forms.iter().all(|form| this.only_asserts(form)),
                has_action: forms.iter().any(|form| this.has_action(form)),
            })
        })
    }

    /// Works out what each snippet holds that `forms` use, at any depth.
    fn resolve_snippets_in(&mut self, forms: &[Form]) -> Option<()> {
        let mut stack: Vec<&Form> = forms.iter().collect();
        while let Some(form) = stack.pop() {
            if let Some(definition) = self.snippet_definition(form) {
                self.snippet(definition, Some(form))?;
            } else if let Some(items) = form.items() {
                stack.extend(items);
            }
        }
        Some(())
    }

    /// Whether a form of a vertex holds an action that is in no link.
    pub(super) fn has_action(&self, form: &Form) -> bool {
        if let Some(inner) = clause_forms(form) {
            return inner.into_iter().any(|form| self.has_action(form));
        }
        if let Some(snippet) = self.used_snippet(form) {
            return snippet.has_action;
        }
        self.is_action(form)
    }

    /// Lowers the forms of the snippet that a `use` names.
    pub(super) fn expand_snippet<T>(
        &mut self,
        form: &Form,
        lower: impl FnOnce(&mut Self, &[Form]) -> Option<T>,
    ) -> Option<T> {
        let Some(definition) = self.snippet_definition(form) else {
            return self.unknown_snippet(form);
        };
        self.refer(NameKind::Snippet, used_name(form)?);
        self.snippet(definition, Some(form))?;
        let forms = definition.declaration.body()?;
        self.spend(form.origin, definition.declaration.weight())?;
        // Each use counts its `once` links afresh, so a link has one memory in all uses.
        let outer_snippet = self.scope.snippet.replace(definition.name.clone());
        let outer_counts = std::mem::take(&mut self.scope.once_counts);
        let lowered = self.deeper(form, |this| lower(this, forms));
        self.scope.snippet = outer_snippet;
        self.scope.once_counts = outer_counts;
        lowered
    }

    fn unknown_snippet<T>(&mut self, form: &Form) -> Option<T> {
        let Some(name_form) = used_name(form) else {
            return self.misshapen(form, "use", "(use purse), with the name of one snippet");
        };
        let symbols = self.symbols;
        if !symbols.is_whole {
            return None;
        }
        let name = name_form.symbol()?;
        self.report(name_form, || {
            let message = format!("there is no snippet named `{name}`");
            let error = Diagnostic::error(Code::UnknownName, message)
                .suggest(name, symbols.snippets.keys().map(Name::as_str));
            if !error.hints.is_empty() {
                return error;
            }
            let declaration = format!(r#"(snippet {name} "Some text.")"#);
            error.declare("declare it outside any vertex", declaration)
        })
    }

    /// Lowers the status line to the group that every page includes.
    pub(crate) fn status(&mut self, form: &Form) -> Option<()> {
        self.scope = Scope::default();
        let words = self.text_without_links(form, &form.items()?[1..], "the status line")?;
        let mut group = GroupBuilder::default();
        self.add_words(&mut group, &Enclosing::default(), words, Region::Status)?;
        self.symbols.status.set(Arc::new(group.finish())).ok()
    }
}

/// The symbol `NAME`, if a form is `(use NAME)`.
fn used_name(form: &Form) -> Option<&Form> {
    match form.items()? {
        [head, name] if head.is("use") && name.symbol().is_some() => Some(name),
        _ => None,
    }
}
