//! The limits that keep a short file from taking unbounded time or memory to lower and to play.

use crate::model::program::{Cost, Expr};

/// The limit for one expression or one generated text, counting all that it calls.
pub(crate) const MAX_COST: Cost = Cost {
    steps: 10_000,
    depth: 100,
};

/// The limit on the conditions and links that the short forms of one file stand for.
pub(super) const MAX_COPIES: usize = 2_000_000;

/// What a copy of an expression counts toward [`MAX_COPIES`], on top of the modifier that has it.
pub(crate) fn copy_weight(expr: &Expr) -> usize {
    expr.subexpressions().count() / 4
}
