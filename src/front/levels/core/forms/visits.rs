//! `visits`, `in-turn` and `cycle`, which all read a vertex's count of arrivals.

use std::sync::Arc;

use crate::front::levels::core::counter::with_constant;
use crate::front::levels::core::{Action, Authorship, ClauseTest, Counter, Lowerer, Words};
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Condition, Effect, Expr, Operator, VertexName};

/// What a list of texts does once its last text has been shown.
#[derive(Clone, Copy)]
pub(super) enum Sequence {
    Stays,
    StartsOver,
}

impl Sequence {
    /// The test for showing text number `turn` out of `length`, where the first is number 1.
    fn test(self, count: Expr, turn: i64, length: i64) -> Expr {
        match self {
            Self::StartsOver => {
                let remainder = with_constant(Operator::Modulo, count, length);
                with_constant(Operator::Equal, remainder, turn % length)
            }
            Self::Stays if turn == 1 => with_constant(Operator::AtMost, count, turn),
            Self::Stays if turn == length => with_constant(Operator::AtLeast, count, turn),
            Self::Stays => with_constant(Operator::Equal, count, turn),
        }
    }
}

impl Lowerer<'_> {
    /// Reads a vertex's count. Before the counters are known, a count is read as if it had no end.
    fn arrival_count(&self, vertex: &VertexName) -> Expr {
        let counter = self.symbols.counters.get(vertex).unwrap_or(&Counter::EXACT);
        Expr::number(&counter.number(vertex))
    }

    pub(super) fn visits(&mut self, form: &Form, parts: &[Form]) -> Option<Expr> {
        let name = match parts {
            [name] if name.symbol().is_some() => name,
            _ => {
                let example = "(visits inn), with the name of one vertex";
                return self.misshapen(form, "visits", example);
            }
        };
        self.read_state(form, "count visits")?;
        let vertex = self.vertex_name(name)?;
        self.notes.visited.insert((name.origin, vertex.clone()));
        Some(self.arrival_count(&vertex))
    }

    /// Lowers an `in-turn` or a `cycle`, which shows one of its texts at each arrival.
    pub(super) fn sequence(
        &mut self,
        form: &Form,
        sequence: Sequence,
        texts: &[Form],
    ) -> Option<Vec<Words>> {
        let Some(vertex) = &self.scope.vertex else {
            let message = "texts come in turn only within a vertex, whose arrivals they follow";
            return self.refuse(form, message, "write a `cond` that tests (visits VERTEX)");
        };
        let count = self.arrival_count(&vertex.name);
        let mut lowered = self.each(texts, Self::running_text)?;
        if lowered.len() == 1 {
            return lowered.pop();
        }
        let mut clauses = Vec::new();
        for (index, words) in lowered.into_iter().enumerate() {
            let test = sequence.test(count.clone(), index as i64 + 1, texts.len() as i64);
            self.notes.count_for(&test);
            let guard = vec![Condition::of(test)];
            let test = ClauseTest::new(guard, texts[index].origin, Authorship::Written);
            clauses.push(Words::When(test, words));
        }
        Some(clauses)
    }

    /// The action that counts an arrival at a vertex, if the game reads that count.
    pub(super) fn count_arrival(&self, vertex: &VertexName, origin: Origin) -> Option<Action> {
        let counter = self.symbols.counters.get(vertex)?;
        let number = counter.number(vertex);
        let next = Arc::new(counter.after(Expr::number(&number)));
        Some(Action {
            effects: vec![Effect::Set(number, next)],
            ..Action::nothing(origin)
        })
    }
}
