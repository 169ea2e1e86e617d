//! Compiles an expression for one layout, so that evaluating it on a row looks up no name.

use super::eval::Env;
use super::layout::{StateLayout, decode, encode};
use super::row::{BitField, Pattern};
use crate::model::program::{Expr, Number, Operator, Variable};
use crate::support::fingerprint::Shared;

/// What a compiled expression reads from a row.
#[derive(Debug)]
pub(super) enum Slot {
    /// Whether a property is held, or whether a number has one particular value.
    Matches(Pattern),
    Number(BitField, Shared<Number>),
}

impl Env<Slot> for [u64] {
    #[inline]
    fn read(&self, slot: &Slot) -> i64 {
        match slot {
            Slot::Matches(pattern) => pattern.matches(self).into(),
            Slot::Number(field, number) => decode(number, field.read(self)),
        }
    }
}

/// Replaces each variable by its slot. A variable that `layout` lacks is always at its start.
pub(super) fn compile_expr(expr: &Expr, layout: &StateLayout) -> Expr<Slot> {
    match expr {
        Expr::Constant(value) => Expr::Constant(*value),
        Expr::Read(variable) => compile_read(variable, layout),
        Expr::Local(index) => Expr::Local(*index),
        Expr::Let(values, body) => Expr::Let(
            compile_exprs(values, layout),
            Box::new(compile_expr(body, layout)),
        ),
        // Comparing a number with a constant needs only a mask, and no decoding.
        Expr::Apply(Operator::Equal, operands)
            if let [Expr::Read(variable), Expr::Constant(value)] = &operands[..]
                && let Some(number) = variable.number()
                && (number.allows(*value) || !number.admits(*value)) =>
        {
            match layout.field(variable) {
                Some(field) if number.allows(*value) => {
                    Expr::Read(Slot::Matches(field.holding(encode(number, *value))))
                }
                _ => Expr::Constant((*value == number.start).into()),
            }
        }
        Expr::Apply(operator, operands) => Expr::Apply(*operator, compile_exprs(operands, layout)),
        Expr::Call(function, arguments) => {
            Expr::Call(function.clone(), compile_exprs(arguments, layout))
        }
        Expr::HasLink(grammar, seed, position) => {
            Expr::HasLink(grammar.clone(), compile_exprs(seed, layout), *position)
        }
    }
}

pub(super) fn compile_exprs(exprs: &[Expr], layout: &StateLayout) -> Vec<Expr<Slot>> {
    exprs
        .iter()
        .map(|expr| compile_expr(expr, layout))
        .collect()
}

fn compile_read(variable: &Variable, layout: &StateLayout) -> Expr<Slot> {
    let Some(field) = layout.field(variable) else {
        return Expr::Constant(variable.start());
    };
    match variable {
        Variable::Property(_) => Expr::Read(Slot::Matches(field.holding(1))),
        Variable::Number(number) => Expr::Read(Slot::Number(field, number.clone())),
    }
}
