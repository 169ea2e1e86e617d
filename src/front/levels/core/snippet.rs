//! Snippets, which are lowered afresh wherever they are used, and the status line, which all pages share.

use std::sync::Arc;

use super::{
    Declaration, Definition, Definitions, Enclosing, GroupBuilder, Lowerer, Scope, clause_forms,
};
use crate::front::syntax::Form;
use crate::model::program::{Name, Region};
use crate::support::diagnostic::{Code, Diagnostic};

const SNIPPET_SHAPE: &str = r#"write (snippet purse "You have" (show coins) "coins.")"#;

/// What a snippet holds, which decides how the forms round a use of it are read.
pub(crate) struct Snippet {
    pub(super) is_words: bool,
    pub(super) has_action: bool,
}

impl<'a> Lowerer<'a> {
    pub(crate) fn declare_snippet(
        &mut self,
        snippets: &mut Definitions<Snippet>,
        declaration: &Arc<Declaration>,
    ) -> Option<()> {
        self.declare(
            snippets,
            declaration,
            (declaration.form.items()?.get(1)?, SNIPPET_SHAPE),
            |_| false,
        )
    }

    fn snippet_named(&self, form: &Form) -> Option<&'a Definition<Snippet>> {
        match form.call()? {
            (head, _, [name]) if head.is("use") => {
                self.symbols.snippets.get(&Name::new(name.symbol()?))
            }
            _ => None,
        }
    }

    /// The snippet of a `use`, unless it has an error.
    pub(super) fn used_snippet(&self, form: &Form) -> Option<&'a Snippet> {
        self.snippet_named(form)?.value.get()?.as_ref()
    }

    /// Looks a snippet over, and first all that it uses. `mention` is the form by which it is needed.
    pub(crate) fn snippet(
        &mut self,
        definition: &'a Definition<Snippet>,
        mention: Option<&Form>,
    ) -> Option<&'a Snippet> {
        let hint = "to come back to the same text, make it a vertex and go there";
        self.resolve(definition, (mention, hint), |this| {
            let forms = &definition.declaration.form.items()?[2..];
            let mut waiting = Vec::from_iter(forms);
            while let Some(form) = waiting.pop() {
                match this.snippet_named(form) {
                    Some(inner) => _ = this.snippet(inner, Some(form))?,
                    None => waiting.extend(form.items().unwrap_or_default()),
                }
            }
            let (is_words, has_action) = (
                forms.iter().all(|form| this.is_words(form)),
                forms.iter().any(|form| this.has_action(form)),
            );
            Some(Snippet {
                is_words,
                has_action,
            })
        })
    }

    /// Whether a form of a vertex holds an action that is in no link.
    pub(super) fn has_action(&self, form: &Form) -> bool {
        match (clause_forms(form), self.used_snippet(form)) {
            (Some(inner), _) => inner.into_iter().any(|form| self.has_action(form)),
            (_, Some(snippet)) => snippet.has_action,
            _ => form.call().is_some_and(|(_, word, _)| self.is_verb(word)),
        }
    }

    /// Lowers the forms of the snippet that a `use` names.
    pub(super) fn expand<T>(
        &mut self,
        form: &Form,
        lower: impl FnOnce(&mut Self, &[Form]) -> Option<T>,
    ) -> Option<T> {
        let Some(definition) = self.snippet_named(form) else {
            return self.unknown_snippet(form);
        };
        self.snippet(definition, Some(form))?;
        let forms = &definition.declaration.form.items()?[2..];
        self.spend(form.origin, definition.declaration.weight())?;
        let outer = (
            self.scope.snippet.replace(definition.name.clone()),
            std::mem::take(&mut self.scope.once_counts),
        );
        let lowered = self.deeper(form, |this| lower(this, forms));
        (self.scope.snippet, self.scope.once_counts) = outer;
        lowered
    }

    fn unknown_snippet<T>(&mut self, form: &Form) -> Option<T> {
        let Some((place, name)) = (match form.call()? {
            (_, _, [place]) => place.symbol().map(|name| (place, name)),
            _ => None,
        }) else {
            return self.misshapen(form, "use", "(use purse), with the name of one snippet");
        };
        let symbols = Some(self.symbols).filter(|symbols| symbols.is_whole)?;
        self.report(place, || {
            let error = Diagnostic::error(
                Code::UnknownName,
                format!("there is no snippet named `{name}`"),
            )
            .suggest(name, symbols.snippets.keys().map(Name::as_str));
            let declare =
                format!(r#"declare it outside any vertex: (snippet {name} "Some text.")"#);
            if error.hints.is_empty() {
                error.hint(declare)
            } else {
                error
            }
        })
    }

    pub(crate) fn status(&mut self, form: &Form) -> Option<()> {
        self.scope = Scope::default();
        let (words, mut group) = (
            self.text_only(form, &form.items()?[1..], "the status line")?,
            GroupBuilder::default(),
        );
        self.add_words(&mut group, &Enclosing::default(), words, Region::Status)?;
        self.symbols.status.set(Arc::new(group.finish())).ok()
    }
}
