//! A guard compiled for one layout, which tells whether a modifier applies in a state.

use smallvec::SmallVec;

use super::eval::evaluate;
use super::fault::Fallible;
use super::layout::StateLayout;
use super::row::Pattern;
use super::slot::{Slot, compile_expr};
use crate::model::program::{Condition, Expr};

/// A guard tries its plain properties first, and then its other conditions in the order written. It
/// stops at the first false condition, so an earlier condition can shield a later one from a fault.
#[derive(Debug)]
pub(super) struct Guard {
    /// The conditions that need only a mask. These are tried first.
    patterns: SmallVec<[Pattern; 1]>,
    tests: Box<[Expr<Slot>]>,
}

impl Guard {
    /// Gives `None` for a guard that is false in every state of `layout`, with no fault on the way.
    pub(super) fn compile(conditions: &[Condition], layout: &StateLayout) -> Option<Self> {
        let mut patterns = SmallVec::new();
        let mut tests = Vec::new();
        // A test may be moved ahead of earlier tests only if that cannot hide a fault of theirs.
        let mut can_move_ahead = true;
        for condition in conditions {
            match condition {
                // A property that the layout lacks is never held.
                Condition::Held(name) => {
                    let bit = layout.property(name)?;
                    patterns.push(bit.holding(1));
                }
                Condition::NotHeld(name) => {
                    if let Some(bit) = layout.property(name) {
                        patterns.push(bit.holding(0));
                    }
                }
                Condition::Test(test) => match compile_expr(test, layout) {
                    Expr::Constant(0) if can_move_ahead => return None,
                    Expr::Read(Slot::Matches(pattern)) if can_move_ahead => patterns.push(pattern),
                    compiled => {
                        if test.may_fail() {
                            can_move_ahead = false;
                        }
                        tests.push(compiled);
                    }
                },
            }
        }
        Some(Self {
            patterns,
            tests: tests.into(),
        })
    }

    /// A guard that meets a fault does not hold.
    #[inline]
    pub(super) fn holds(&self, row: &[u64]) -> bool {
        matches!(self.evaluate(row), Ok(true))
    }

    #[inline]
    pub(super) fn evaluate(&self, row: &[u64]) -> Fallible<bool> {
        if !self.patterns.iter().all(|pattern| pattern.matches(row)) {
            return Ok(false);
        }
        for test in &self.tests {
            if evaluate(test, row)? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
