//! `when` and `cond`, which choose among the forms of a vertex, of a text or of a link alike.

use crate::front::levels::core::{Authorship, Clause, ClauseTest, Enclosing, Lowerer};
use crate::front::syntax::{Call, Form};
use crate::model::program::Condition;

const WHEN_SHAPE: &str = r#"(when (lamp) "Some text." ("A link" (go cellar)))"#;
const COND_SHAPE: &str = r#"(cond ((lamp) "It is light.") (else "It is dark."))"#;

/// A clause whose condition has not been lowered yet.
struct WrittenClause<'f> {
    condition: &'f Form,
    body: &'f [Form],
}

pub(super) fn is_conditional(word: &str) -> bool {
    word.eq_ignore_ascii_case("when") || word.eq_ignore_ascii_case("cond")
}

/// The forms in all the clauses of a `when` or a `cond`, without lowering it.
pub(super) fn clause_forms(form: &Form) -> Option<Vec<&Form>> {
    let call = form.call()?;
    if call.head.is("when") {
        return Some(call.arguments.iter().skip(1).collect());
    }
    if call.head.is("cond") {
        let clauses = call.arguments.iter().filter_map(Form::items);
        return Some(clauses.flat_map(|clause| clause.iter().skip(1)).collect());
    }
    None
}

impl Lowerer<'_> {
    /// Lowers a `when` or a `cond`, with `lower` for the forms of each clause. It goes on past a
    /// clause with an error, so that all errors are found in one run.
    pub(super) fn conditional<T>(
        &mut self,
        call: Call<'_>,
        mut lower: impl FnMut(&mut Self, &[Form]) -> Option<T>,
    ) -> Option<Vec<Clause<T>>> {
        let clauses = self.clauses(call)?;
        let count = clauses.len();
        let mut lowered = Vec::with_capacity(count);
        for Clause { test, body } in clauses {
            if let Some(body) = lower(self, body) {
                lowered.push(Clause { test, body });
            }
        }
        if lowered.len() < count {
            return None;
        }
        Some(lowered)
    }

    /// Lowers the conditions of a `when` or a `cond`, and gives each with its forms.
    pub(super) fn clauses<'f>(&mut self, call: Call<'f>) -> Option<Vec<Clause<&'f [Form]>>> {
        let is_when = call.word.eq_ignore_ascii_case("when");
        let written = if is_when {
            vec![self.split_when(call)?]
        } else {
            self.split_cond(call)?
        };

        let mut clauses = Vec::new();
        // This says that all the clauses so far are false.
        let mut otherwise = Enclosing::default();
        for (index, WrittenClause { condition, body }) in written.into_iter().enumerate() {
            let guard = if is_when || !condition.is("else") {
                self.guard(condition)
            } else if index + 1 < call.arguments.len() {
                let hint = "no clause after it could ever show";
                self.refuse(condition, "`else` comes last", hint)
            } else {
                Some(Vec::new())
            };
            self.spend(condition.origin, otherwise.copies)?;
            let passed_over = otherwise.guard.clone();
            otherwise.require(Condition::against(guard.as_deref().unwrap_or_default()));
            // A body under a broken condition is still read for errors, but no play may enter it.
            let guard = guard.unwrap_or_else(|| vec![Condition::against(&[])]);
            let test = ClauseTest {
                passed_over,
                mentions: self.scope.take_mentions(),
                ..ClauseTest::new(guard, condition.origin, Authorship::Written)
            };
            clauses.push(Clause { test, body });
        }

        let has_else = clauses
            .last()
            .is_some_and(|last| last.test.guard.is_empty());
        if !has_else {
            clauses.push(Clause {
                test: ClauseTest::new(otherwise.guard, call.form.origin, Authorship::Implied),
                body: &[],
            });
        }
        Some(clauses)
    }

    fn split_when<'f>(&mut self, call: Call<'f>) -> Option<WrittenClause<'f>> {
        if let [first, second, ..] = call.arguments
            && let Some(first) = first.symbol()
            && let Some(second) = second.symbol()
        {
            let message = "a condition of several words stands in parentheses";
            let hint = format!("write (when ({first} {second} …) …); text stands in double quotes");
            return self.refuse(call.form, message, &hint);
        }
        match call.arguments {
            [condition, body @ ..] if condition.text().is_none() => {
                Some(WrittenClause { condition, body })
            }
            _ => self.misshapen(call.form, call.word, WHEN_SHAPE),
        }
    }

    /// The clauses of a `cond`, as far as the first that is wrongly written.
    fn split_cond<'f>(&mut self, call: Call<'f>) -> Option<Vec<WrittenClause<'f>>> {
        let rest = call.arguments;
        if rest.first().is_none_or(|first| first.text().is_some()) {
            return self.misshapen(call.form, call.word, COND_SHAPE);
        }
        let mut clauses = Vec::new();
        for clause in rest {
            match clause.items() {
                Some([condition, body @ ..]) if condition.text().is_none() => {
                    clauses.push(WrittenClause { condition, body });
                }
                _ => {
                    let message = "a clause of `cond` starts with its condition";
                    self.refuse_at(clause.origin, message, &format!("write {COND_SHAPE}"));
                    break;
                }
            }
        }
        Some(clauses)
    }
}
