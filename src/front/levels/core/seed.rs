//! Seeds, and the dice that follow from them.

use super::Lowerer;
use super::expr::Type;
use crate::front::syntax::Form;
use crate::model::machine::{Start, evaluate};
use crate::model::program::{Expr, Number, Operator};
use crate::support::digest::Digest;

/// A number that stands for a text in every release.
pub(crate) fn hash_of(text: &str) -> u64 {
    u64::from_le_bytes(
        *Digest::of_bytes(text.as_bytes())
            .as_bytes()
            .first_chunk()
            .expect("a digest has 16 bytes"),
    )
}

impl Lowerer<'_> {
    /// The parts of a seed. Where none is written, the name of the vertex is the seed.
    pub(crate) fn seed(&mut self, written: Option<&[Form]>) -> Option<Vec<Expr>> {
        let of_words = |words: &str| Expr::Constant(hash_of(words) as i64);
        match written {
            Some(values) => self.each(values, |this, value| {
                value
                    .text()
                    .map(of_words)
                    .or_else(|| this.number_expr(value))
            }),
            None => Some(
                self.scope
                    .vertex
                    .iter()
                    .map(|(vertex, _)| of_words(vertex.as_str()))
                    .collect(),
            ),
        }
    }

    pub(super) fn roll(&mut self, form: &Form, parts: &[Form]) -> Option<Expr> {
        const SHAPE: &str =
            r#"(roll 6 (seed "door" day)), with what the result should follow from"#;
        let (sides, seed) = match parts {
            [sides, seed] if seed.calls("seed") => (sides, &seed.items()?[1..]),
            _ => return self.misshapen(form, "roll", SHAPE),
        };
        let (count, seed) = (self.expr(sides, Some(Type::Number)), self.seed(Some(seed)));
        let is_fixed = |count: &Expr| {
            count.reads().next().is_none()
                && !count
                    .subexpressions()
                    .any(|it| matches!(it, Expr::Local(_)))
        };
        let count = Some(count?.0)
            .filter(is_fixed)
            .and_then(|count| evaluate(&count, &Start).ok());
        match count.filter(|count| (1..=Number::LIMIT).contains(count)) {
            Some(count) => Some(Expr::Apply(
                Operator::Roll,
                [vec![Expr::Constant(count)], seed?].concat(),
            )),
            None => self.refuse(
                sides,
                "a die has a fixed number of sides, from 1 to a billion",
                &format!("write {SHAPE}"),
            ),
        }
    }
}
