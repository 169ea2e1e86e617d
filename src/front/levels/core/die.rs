//! A die with no seed, whose face is left to chance.
//!
//! A chance step throws the die before anything reads it, and puts its face in a number.

use std::sync::Arc;

use super::Action;
use crate::front::syntax::Origin;
use crate::model::program::{Effect, Expr, Number};
use crate::support::fingerprint::Shared;

#[derive(Clone)]
pub(super) struct Die {
    /// Its range is from 1 to the number of sides.
    pub(super) number: Shared<Number>,
    pub(super) origin: Origin,
}

/// When a die is thrown that is written at the place that is being lowered.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Throw {
    /// No die may stand here.
    #[default]
    Never,
    OnArrival,
    OnClick,
}

impl Die {
    /// An action for each side, in order, which makes the die show that side.
    pub(super) fn faces(&self) -> impl Iterator<Item = Action> {
        (1..=self.number.high).map(|face| Action {
            effects: vec![Effect::Set(
                self.number.clone(),
                Arc::new(Expr::Constant(face)),
            )],
            ..Action::nothing(self.origin)
        })
    }
}
