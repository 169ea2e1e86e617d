//! `assert` and `assert-possible`.

use super::conditional::clause_forms;
use super::is_description;
use crate::front::levels::core::{
    Assertion, AssertionKind, AssertionMode, Enclosing, Lowerer, Scope, Statement, TextRun, Throw,
    VertexBuilder, Words, look_up,
};
use crate::front::syntax::{Call, Form};
use crate::model::program::{Expr, Name, Piece, Region};

const ASSERT_SHAPE: &str = r#"(assert (not mara-dead) "The dead do not speak.")"#;
const POSSIBLE_SHAPE: &str = "(assert-possible (>= lore 90)), or (assert-possible) alone";

/// A vertex may be named `assert`, and is told from an assertion by its description.
pub(crate) fn is_assertion(form: &Form) -> bool {
    form.call().is_some_and(|call| {
        look_up(&AssertionKind::ALL, call.word).is_some()
            && !call.arguments.first().is_some_and(is_description)
    })
}

/// An assertion whose place is not decided yet.
struct LoweredAssertion {
    assertion: Assertion,
    sought: Expr,
}

impl Lowerer<'_> {
    /// Whether a form holds assertions and nothing else.
    pub(super) fn only_asserts(&self, form: &Form) -> bool {
        if let Some(inner) = clause_forms(form) {
            return !inner.is_empty() && inner.into_iter().all(|form| self.only_asserts(form));
        }
        if let Some(snippet) = self.used_snippet(form) {
            return snippet.only_asserts;
        }
        is_assertion(form)
    }

    /// Whether a form is left out of this lowering. The conditions round an assertion go with it,
    /// since pages would otherwise have to remember all that they test.
    pub(super) fn omits(&mut self, form: &Form) -> bool {
        if self.symbols.assertion_mode == AssertionMode::Keep || !self.only_asserts(form) {
            return false;
        }
        self.note_omitted(form);
        true
    }

    /// A `cond` without those of its last clauses that are left out.
    pub(super) fn without_omitted_clauses<'f>(&mut self, mut call: Call<'f>) -> Call<'f> {
        while call.head.is("cond")
            && let [earlier @ .., last] = call.arguments
            && let Some([condition, body @ ..]) = last.items()
            && !body.is_empty()
            && body.iter().all(|form| self.omits(form))
        {
            self.note_omitted(condition);
            call.arguments = earlier;
        }
        call
    }

    fn note_omitted(&mut self, form: &Form) {
        self.notes.has_assertions = true;
        let mut stack = vec![form];
        while let Some(form) = stack.pop() {
            self.notes
                .asserted_names
                .extend(form.symbol().map(Name::new));
            stack.extend(form.items().unwrap_or_default());
            if let Some(snippet) = self.snippet_definition(form)
                && self
                    .spend(form.origin, snippet.declaration.weight())
                    .is_some()
                && self.used_snippet(form).is_some()
            {
                stack.push(&snippet.declaration.form);
            }
        }
    }

    /// Lowers an assertion among the forms of a vertex. Its marker goes wherever text would: on the
    /// page, and on each way by which the vertex passes a player on.
    pub(super) fn assertion_in_vertex(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        call: Call<'_>,
    ) -> Option<()> {
        if !is_assertion(call.form) {
            return self.misshapen(call.form, call.word, ASSERT_SHAPE);
        }
        let origin = call.form.origin;
        let LoweredAssertion { assertion, sought } = self.assertion(call)?;
        self.notes.assertions.insert(origin, assertion);
        let marker = Words::from(TextRun {
            guard: sought.into_guard(),
            ..TextRun::new(Piece::default(), origin)
        });
        vertex.record(|| Statement::Text(vec![marker.clone()]));
        self.add_words(&mut vertex.own, within, vec![marker], Region::Body)
    }

    /// Lowers an assertion that stands outside any vertex.
    pub(crate) fn assertion_everywhere(&mut self, form: &Form) -> Option<()> {
        self.scope = Scope::default();
        if self.omits(form) {
            return Some(());
        }
        let LoweredAssertion {
            mut assertion,
            sought,
        } = self.assertion(form.call()?)?;
        assertion.sought_everywhere = Some(sought);
        self.notes.assertions.insert(form.origin, assertion);
        Some(())
    }

    fn assertion(&mut self, call: Call<'_>) -> Option<LoweredAssertion> {
        let kind = look_up(&AssertionKind::ALL, call.word)?;
        let reason = call.arguments.last().and_then(Form::text);
        let conditions = &call.arguments[..call.arguments.len() - usize::from(reason.is_some())];
        let guard = match (kind, conditions) {
            (_, [condition]) => self.throwing(Throw::Never, |this| this.guard(condition))?,
            (AssertionKind::Possible, []) => Vec::new(),
            (AssertionKind::Possible, _) => {
                return self.misshapen(call.form, call.word, POSSIBLE_SHAPE);
            }
            (AssertionKind::Always, _) => {
                return self.misshapen(call.form, call.word, ASSERT_SHAPE);
            }
        };
        Some(LoweredAssertion {
            assertion: Assertion {
                kind,
                reason: reason.map(str::to_owned),
                sought_everywhere: None,
            },
            sought: kind.sought(Expr::of_guard(&guard)),
        })
    }
}
