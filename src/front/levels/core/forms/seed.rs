//! Seeds, and the dice that follow from them.

use super::dice::MAX_SIDES;
use crate::front::levels::core::{Lowerer, Type};
use crate::front::syntax::Form;
use crate::model::machine::{Start, evaluate};
use crate::model::program::{Expr, Number, Operator};
use crate::support::digest::Digest;

const ROLL_SHAPE: &str =
    r#"(roll 6) for true chance, or (roll 6 (seed "door" day)) with what it should follow from"#;

/// A number that stands for a text, and is the same in every release.
pub(crate) fn hash_of(text: &str) -> u64 {
    let digest = Digest::of_bytes(text.as_bytes());
    let bytes = digest.as_bytes().first_chunk();
    u64::from_le_bytes(*bytes.expect("a digest has 16 bytes"))
}

impl Lowerer<'_> {
    /// The parts of a seed. Where none is written, the name of the vertex is the seed.
    pub(crate) fn seed(&mut self, written: Option<&[Form]>) -> Option<Vec<Expr>> {
        if let Some(parts) = written {
            return self.each(parts, Self::seed_part);
        }
        let Some(vertex) = &self.scope.vertex else {
            return Some(Vec::new());
        };
        self.notes.seeding_vertexes.insert(vertex.name.clone());
        Some(vec![seed_of_text(vertex.name.as_str())])
    }

    fn seed_part(&mut self, form: &Form) -> Option<Expr> {
        match form.text() {
            Some(text) => Some(seed_of_text(text)),
            None => self.number_expr(form),
        }
    }

    pub(super) fn roll(&mut self, form: &Form, parts: &[Form]) -> Option<Expr> {
        if let [sides] = parts {
            let side_count = self.expr_of_type(sides, Type::Number)?;
            let Some(side_count @ 1..=MAX_SIDES) = constant_value(&side_count) else {
                let message =
                    "a die with no seed has a fixed number of sides, from 1 to a thousand";
                return self.refuse(sides, message, &format!("write {ROLL_SHAPE}"));
            };
            return self.die(form, side_count);
        }
        let [sides, seed] = parts else {
            return self.misshapen(form, "roll", ROLL_SHAPE);
        };
        if !seed.calls("seed") {
            return self.misshapen(form, "roll", ROLL_SHAPE);
        }
        let side_count = self.expr_of_type(sides, Type::Number);
        let seed = self.seed(Some(&seed.items()?[1..]));
        let Some(side_count @ 1..=Number::LIMIT) = constant_value(&side_count?) else {
            let message = "a die has a fixed number of sides, from 1 to a billion";
            return self.refuse(sides, message, &format!("write {ROLL_SHAPE}"));
        };
        let mut operands = vec![Expr::Constant(side_count)];
        operands.extend(seed?);
        Some(Expr::Apply(Operator::Roll, operands))
    }
}

fn seed_of_text(text: &str) -> Expr {
    Expr::Constant(hash_of(text) as i64)
}

/// The value of an expression that reads no variable and no local.
fn constant_value(expr: &Expr) -> Option<i64> {
    let is_local = |part: &Expr| matches!(part, Expr::Local(_));
    if expr.reads().next().is_some() || expr.subexpressions().any(is_local) {
        return None;
    }
    evaluate(expr, &Start).ok()
}
