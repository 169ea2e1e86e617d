//! Words the hints that blame a number for a test that always fails.

use super::reporter::{Reporter, numbers_read_by};
use crate::model::machine::{Env, Move, evaluate};
use crate::model::program::{Condition, Expr, Number, Variable, VertexId};
use crate::support::fingerprint::Shared;
use crate::verify::analysis::Engine;
use crate::verify::analysis::values::{Extremes, all_values, ever_holds};

/// Which way its numbers would have to go for a test to pass.
#[derive(Clone, Copy)]
enum Shortfall {
    TooLow,
    TooHigh,
    Unclear,
}

/// A state in which every number has one end of its range.
struct AtEnd(fn(&Number) -> i64);

impl Env for AtEnd {
    fn read(&self, variable: &Variable) -> i64 {
        variable.number().map_or(0, |number| self.0(number))
    }
}

impl Shortfall {
    fn of(test: &Expr) -> Self {
        let passes_at = |end| evaluate(test, &AtEnd(end)) == Ok(1);
        match (
            passes_at(|number| number.low),
            passes_at(|number| number.high),
        ) {
            (false, true) => Self::TooLow,
            (true, false) => Self::TooHigh,
            _ => Self::Unclear,
        }
    }
}

/// Says which values each number of a failing test has at these vertexes, where that is known.
pub(crate) fn describe_numbers(
    engine: &dyn Engine,
    vertexes: &[VertexId],
    test: &Expr,
) -> Vec<String> {
    let shortfall = Shortfall::of(test);
    let numbers = numbers_read_by([test]).into_iter();
    numbers
        .filter_map(|number| describe_number(engine, vertexes, number, shortfall))
        .collect()
}

fn describe_number(
    engine: &dyn Engine,
    vertexes: &[VertexId],
    number: &Shared<Number>,
    shortfall: Shortfall,
) -> Option<String> {
    let expr = Expr::number(number);
    let name = &number.name;
    let written = name.as_written();
    if name.owner().is_some() || !number.labels.is_empty() {
        let values = all_values(engine, vertexes, &expr)?;
        let values: Vec<String> = values.iter().map(|&value| number.spell(value)).collect();
        return Some(format!(
            "`{written}` is only ever {} here",
            values.join(" or ")
        ));
    }

    let subject = match name.counted_vertex() {
        Some(counted) => format!("the count of arrivals at `{counted}`"),
        None => format!("`{written}`"),
    };
    let extremes = Extremes::find(engine, vertexes, &expr);
    if !extremes.is_proved {
        return None;
    }
    let low = extremes.lowest?;
    let high = extremes.highest?;
    Some(match shortfall {
        _ if low == high => format!("{subject} is always {low} here"),
        Shortfall::TooLow => format!("{subject} is at most {high} here"),
        Shortfall::TooHigh => format!("{subject} is at least {low} here"),
        Shortfall::Unclear => format!("{subject} is from {low} to {high} here"),
    })
}

impl Reporter<'_> {
    /// Names the number to blame, if one comparison with a constant keeps all these links closed.
    ///
    /// A front end may fold several steps into one link. Any other test might therefore read a
    /// number as it was some lines earlier.
    pub(super) fn stats_that_close(&self, links: &[Move]) -> Vec<String> {
        let guard_of = |link: &Move| &self.game.logic(link.vertex)[link.link].guard;
        let Some(first) = links.first() else {
            return Vec::new();
        };
        let mut vertexes: Vec<VertexId> = links.iter().map(|link| link.vertex).collect();
        vertexes.dedup();
        for condition in guard_of(first) {
            if let Condition::Test(test) = condition
                && compares_with_constant(test)
                && !test.reads().any(|variable| variable.name().is_scratch())
                && links.iter().all(|link| guard_of(link).contains(condition))
                && ever_holds(self.replayer.engine, &vertexes, test) == Some(false)
            {
                return describe_numbers(self.replayer.engine, &vertexes, test);
            }
        }
        Vec::new()
    }
}

fn compares_with_constant(test: &Expr) -> bool {
    let Expr::Apply(operator, operands) = test else {
        return false;
    };
    operator.is_comparison() && matches!(operands[..], [Expr::Read(_), Expr::Constant(_)])
}
