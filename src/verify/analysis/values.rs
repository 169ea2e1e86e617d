//! Asks an engine which values a number takes.

use super::{Engine, Highest};
use crate::model::program::{Expr, Operator, VertexId};

/// The lowest and the highest value that an expression was seen to have.
#[derive(Clone, Copy)]
pub(crate) struct Extremes {
    pub(crate) lowest: Option<i64>,
    pub(crate) highest: Option<i64>,
    /// If this is false, some play may go beyond them.
    pub(crate) is_proved: bool,
}

impl Extremes {
    pub(crate) fn find(engine: &dyn Engine, vertexes: &[VertexId], expr: &Expr) -> Self {
        let lowest = lowest(engine, vertexes, expr);
        let highest = engine.highest(vertexes, expr);
        Self {
            lowest: lowest.value,
            highest: highest.value,
            is_proved: lowest.is_proved && highest.is_proved,
        }
    }
}

/// As [`Engine::highest`], for the lowest value.
pub(super) fn lowest(engine: &dyn Engine, vertexes: &[VertexId], expr: &Expr) -> Highest {
    let negated = Expr::Apply(Operator::Subtract, vec![expr.clone()]);
    let mut answer = engine.highest(vertexes, &negated);
    answer.value = answer.value.map(|value| -value);
    answer
}

/// Whether a condition holds in some state of these vertexes. This is `None` if it is undecided.
pub(crate) fn ever_holds(
    engine: &dyn Engine,
    vertexes: &[VertexId],
    condition: &Expr,
) -> Option<bool> {
    let highest = engine.highest(vertexes, condition);
    if highest.value == Some(1) {
        return Some(true);
    }
    if highest.is_proved { Some(false) } else { None }
}

/// All the values that an expression has, in order, if they are known. It suits one with few values.
pub(super) fn all_values(
    engine: &dyn Engine,
    vertexes: &[VertexId],
    expr: &Expr,
) -> Option<Vec<i64>> {
    let Extremes {
        lowest,
        highest,
        is_proved,
    } = Extremes::find(engine, vertexes, expr);
    if !is_proved {
        return None;
    }
    let lowest = lowest?;
    let mut values = vec![highest?];
    while let Some(&last) = values.last()
        && last > lowest
    {
        let is_lower = Expr::Apply(Operator::Less, vec![expr.clone(), Expr::Constant(last)]);
        let next = engine.highest(
            vertexes,
            &is_lower.choose(expr.clone(), Expr::Constant(lowest)),
        );
        if !next.is_proved {
            return None;
        }
        values.push(next.value?);
    }
    values.reverse();
    Some(values)
}
