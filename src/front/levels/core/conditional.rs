//! `when` and `cond`, which choose among the forms of a vertex, of a text or of a link alike.

use super::{Authorship, Call, Enclosing, GroupBuilder, Lowerer, Mention, Modifier};
use crate::front::syntax::{Form, Origin};
use crate::model::program::Condition;

const WHEN_SHAPE: &str = r#"(when (lamp) "Some text." ("A link" (go cellar)))"#;
const COND_SHAPE: &str = r#"(cond ((lamp) "It is light.") (else "It is dark."))"#;

/// What must hold for the forms of one clause to count.
#[derive(Clone)]
pub(crate) struct Test {
    /// These say that the clauses before it are false.
    pub(super) passed_over: Vec<Condition>,
    pub(super) guard: Vec<Condition>,
    pub(super) origin: Origin,
    pub(super) authorship: Authorship,
    pub(super) mentions: Vec<Mention>,
}

/// In every state, exactly one clause holds. The last has no forms, if the author wrote no `else`.
pub(super) type Clauses<T> = Vec<(Test, T)>;

impl Test {
    pub(super) fn new(guard: Vec<Condition>, origin: Origin, authorship: Authorship) -> Self {
        Self {
            passed_over: Vec::new(),
            guard,
            origin,
            authorship,
            mentions: Vec::new(),
        }
    }

    pub(super) fn conditions(&self) -> Vec<Condition> {
        [&self.passed_over[..], &self.guard].concat()
    }

    /// Adds a modifier that shows nothing and stands for the test, so that a check reports it once.
    pub(super) fn nest(self, group: &mut GroupBuilder, within: &Enclosing) -> Enclosing {
        let (
            Self {
                passed_over,
                guard,
                origin,
                authorship,
                mentions,
            },
            mut within,
        ) = (self, within.clone());
        passed_over
            .into_iter()
            .for_each(|condition| within.require(condition));
        group.nest(
            &within,
            Modifier {
                guard,
                authorship,
                mentions,
                ..Modifier::at(origin)
            },
        )
    }
}

pub(super) fn is_conditional(word: &str) -> bool {
    word.eq_ignore_ascii_case("when") || word.eq_ignore_ascii_case("cond")
}

/// The forms in all the clauses of a `when` or a `cond`, without lowering it.
pub(super) fn clause_forms(form: &Form) -> Option<Vec<&Form>> {
    let (head, _, rest) = form.call().filter(|(_, word, _)| is_conditional(word))?;
    Some(match head.is("when") {
        true => rest.iter().skip(1).collect(),
        false => rest
            .iter()
            .filter_map(Form::items)
            .flat_map(|clause| clause.iter().skip(1))
            .collect(),
    })
}

impl Lowerer<'_> {
    /// Lowers the conditions of a `when` or a `cond`, and gives each with its forms.
    pub(super) fn clauses<'f>(
        &mut self,
        (form, word, rest): Call<'f>,
    ) -> Option<Clauses<&'f [Form]>> {
        let is_when = word.eq_ignore_ascii_case("when");
        let written: Vec<(&Form, &[Form])> = match rest {
            [first, second, ..]
                if is_when && let Some((first, second)) = first.symbol().zip(second.symbol()) =>
            {
                let hint =
                    format!("write (when ({first} {second} …) …); text stands in double quotes");
                return self.refuse(
                    form,
                    "a condition of several words stands in parentheses",
                    &hint,
                );
            }
            _ if rest.first().is_none_or(|first| first.text().is_some()) => {
                return self.misshapen(form, word, if is_when { WHEN_SHAPE } else { COND_SHAPE });
            }
            _ if is_when => vec![(&rest[0], &rest[1..])],
            _ => rest
                .iter()
                .map_while(|clause| self.clause(clause))
                .collect(),
        };
        let (mut clauses, mut rest_of) = (Vec::new(), Enclosing::default());
        for (at, &(condition, body)) in written.iter().enumerate() {
            let guard = match !is_when && condition.is("else") {
                true if at + 1 < rest.len() => self.refuse(
                    condition,
                    "`else` comes last",
                    "no clause after it could ever show",
                ),
                true => Some(Vec::new()),
                false => self.guard(condition),
            };
            self.spend(condition.origin, rest_of.copies)?;
            let (passed_over, mentions) = (
                rest_of.guard.clone(),
                std::mem::take(&mut self.scope.mentions),
            );
            rest_of.require(Condition::against(guard.as_deref().unwrap_or_default()));
            // A body under a broken condition is still read for errors, but no play may enter it.
            let guard = guard.unwrap_or_else(|| vec![Condition::against(&[])]);
            clauses.push((
                Test {
                    passed_over,
                    mentions,
                    ..Test::new(guard, condition.origin, Authorship::Written)
                },
                body,
            ));
        }
        if clauses
            .last()
            .is_none_or(|(last, _)| !last.guard.is_empty())
        {
            clauses.push((
                Test::new(rest_of.guard, form.origin, Authorship::Implied),
                &[],
            ));
        }
        Some(clauses)
    }

    fn clause<'f>(&mut self, clause: &'f Form) -> Option<(&'f Form, &'f [Form])> {
        clause
            .items()
            .and_then(<[Form]>::split_first)
            .filter(|(first, _)| first.text().is_none())
            .or_else(|| {
                self.refuse(
                    clause,
                    "a clause of `cond` starts with its condition",
                    &format!("write {COND_SHAPE}"),
                )
            })
    }

    /// Lowers a `when` or a `cond`, with `lower` for the forms of each clause.
    pub(super) fn conditional<T>(
        &mut self,
        call: Call<'_>,
        mut lower: impl FnMut(&mut Self, &[Form]) -> Option<T>,
    ) -> Option<Clauses<T>> {
        let clauses = self.clauses(call)?.into_iter();
        let lowered = Vec::from_iter(clauses.map(|(test, body)| Some((test, lower(self, body)?))));
        lowered.into_iter().collect()
    }
}
