//! `visits`, and the texts that come in turn, which both read a vertex's count of arrivals.

use std::sync::Arc;

use super::text::Sequence;
use super::{Action, Authorship, Counter, Lowerer, Test, Words};
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Condition, Effect, Expr, Operator, VertexName};

impl Lowerer<'_> {
    /// Before the counters are known, a count is read as if it went on for ever.
    fn count_of(&self, vertex: &VertexName) -> Expr {
        Expr::number(
            &self
                .symbols
                .counters
                .get(vertex)
                .copied()
                .unwrap_or(Counter::EXACT)
                .number(vertex),
        )
    }

    pub(super) fn visits(&mut self, form: &Form, parts: &[Form]) -> Option<Expr> {
        let Some((place, name)) = parts
            .first()
            .zip(parts.first().and_then(Form::symbol))
            .filter(|_| parts.len() == 1)
        else {
            return self.misshapen(form, "visits", "(visits inn), with the name of one vertex");
        };
        self.read_state(form, "count visits")?;
        let vertex = VertexName::new(name);
        self.notes.visited.insert((place.origin, vertex.clone()));
        Some(self.count_of(&vertex))
    }

    pub(super) fn sequence(
        &mut self,
        form: &Form,
        sequence: Sequence,
        texts: &[Form],
    ) -> Option<Vec<Words>> {
        let Some((vertex, _)) = &self.scope.vertex else {
            let hint = "write a `cond` that tests (visits VERTEX)";
            return self.refuse(
                form,
                "texts come in turn only within a vertex, whose arrivals they follow",
                hint,
            );
        };
        let (count, length) = (self.count_of(vertex), texts.len() as i64);
        let apply = |operator: Operator, left: Expr, right: i64| {
            Expr::Apply(operator, vec![left, Expr::Constant(right)])
        };
        let mut clauses = Vec::new();
        for ((turn, words), text) in (1..).zip(self.each(texts, Self::running_text)?).zip(texts) {
            let test = match sequence {
                _ if length == 1 => return Some(words),
                Sequence::StartsOver => apply(
                    Operator::Equal,
                    apply(Operator::Modulo, count.clone(), length),
                    turn % length,
                ),
                Sequence::Stays if turn == 1 => apply(Operator::AtMost, count.clone(), turn),
                Sequence::Stays if turn == length => apply(Operator::AtLeast, count.clone(), turn),
                Sequence::Stays => apply(Operator::Equal, count.clone(), turn),
            };
            self.notes.count_for(&test);
            clauses.push(Words::When(
                Test::new(vec![Condition::of(test)], text.origin, Authorship::Written),
                words,
            ));
        }
        Some(clauses)
    }

    /// The action that counts an arrival at a vertex, if the game reads that count.
    pub(super) fn counting(&self, vertex: &VertexName, origin: Origin) -> Option<Action> {
        let counter = self.symbols.counters.get(vertex)?;
        let number = counter.number(vertex);
        let next = Arc::new(counter.after(Expr::number(&number)));
        Some(Action {
            effects: vec![Effect::Set(number, next)],
            ..Action::nothing(origin)
        })
    }
}
