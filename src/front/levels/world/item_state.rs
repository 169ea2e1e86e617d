//! Conditions on the state of a single item, and the effects that change that state.
//!
//! For a state that the item can never have, a condition is constantly false, and an effect is
//! `None`.

use std::sync::Arc;

use super::item::{Flame, Item, ItemId, Latch, Place};
use crate::model::program::{Effect, Expr, Number, Operator};
use crate::support::fingerprint::Shared;

/// The value of a switched flame's number while the item is not lit.
pub(super) const UNLIT: usize = 0;
/// The value of a switched flame's number while the item is lit.
pub(super) const LIT: usize = 1;
/// The value of a vessel's number while the vessel is empty.
pub(super) const EMPTY: usize = 0;

fn has_value(number: Option<&Shared<Number>>, value: usize) -> Expr {
    let value = value as i64;
    match number {
        Some(number) if value <= number.high => Expr::Apply(
            Operator::Equal,
            vec![Expr::number(number), Expr::Constant(value)],
        ),
        _ => Expr::FALSE,
    }
}

fn assign(number: &Shared<Number>, value: usize) -> Effect {
    Effect::Set(number.clone(), Arc::new(Expr::Constant(value as i64)))
}

impl Item {
    /// Whether the item is in the place that has this index among its places.
    pub(crate) fn is_at(&self, place: usize) -> Expr {
        if self.is_in_all_places() {
            Expr::TRUE
        } else {
            has_value(self.position.as_ref(), place)
        }
    }

    /// Whether the item is directly in any of the wanted places.
    pub(super) fn is_in_any(&self, is_wanted: impl Fn(&Place) -> bool) -> Expr {
        let wanted = self
            .places
            .iter()
            .enumerate()
            .filter(|(_, place)| is_wanted(place));
        Expr::any_of(wanted.map(|(index, _)| self.is_at(index)))
    }

    /// Whether the item is directly in one place.
    pub(super) fn is_in(&self, wanted: &Place) -> Expr {
        self.is_in_any(|place| place == wanted)
    }

    /// Whether the item is in the player's own hands, or worn.
    pub(super) fn is_held(&self) -> Expr {
        self.is_in_any(|place| place.holder() == Some(ItemId::PLAYER))
    }

    pub(super) fn latch_is(&self, latch: Latch) -> Expr {
        has_value(self.latch.as_ref(), latch as usize)
    }

    /// Whether the item is closed or locked.
    pub(super) fn is_shut(&self) -> Expr {
        Expr::from(self.latch.is_some()) & !self.latch_is(Latch::Open)
    }

    pub(super) fn is_lit(&self) -> Expr {
        match &self.flame {
            Flame::None => Expr::FALSE,
            Flame::Steady => Expr::TRUE,
            Flame::Switched(number) => has_value(Some(number), LIT),
        }
    }

    /// The value of this vessel's number while the vessel is full of `substance`.
    pub(super) fn contents_value(&self, substance: ItemId) -> Option<usize> {
        let index = self.vessel_for.iter().position(|&held| held == substance)?;
        Some(index + 1)
    }

    pub(crate) fn is_full_of(&self, substance: ItemId) -> Expr {
        match self.contents_value(substance) {
            Some(value) => has_value(self.contents.as_ref(), value),
            None => Expr::FALSE,
        }
    }

    /// Whether the item is a vessel with nothing in it.
    pub(super) fn is_empty(&self) -> Expr {
        has_value(self.contents.as_ref(), EMPTY)
    }

    pub(super) fn latch_effect(&self, latch: Latch) -> Option<Effect> {
        if latch == Latch::Locked && !self.can_lock() {
            return None;
        }
        Some(assign(self.latch.as_ref()?, latch as usize))
    }

    pub(super) fn light_effect(&self) -> Option<Effect> {
        self.flame_effect(LIT)
    }

    pub(super) fn extinguish_effect(&self) -> Option<Effect> {
        self.flame_effect(UNLIT)
    }

    fn flame_effect(&self, value: usize) -> Option<Effect> {
        match &self.flame {
            Flame::Switched(number) => Some(assign(number, value)),
            Flame::None | Flame::Steady => None,
        }
    }

    pub(super) fn fill_effect(&self, substance: ItemId) -> Option<Effect> {
        let value = self.contents_value(substance)?;
        Some(assign(self.contents.as_ref()?, value))
    }

    pub(super) fn empty_effect(&self) -> Option<Effect> {
        Some(assign(self.contents.as_ref()?, EMPTY))
    }

    pub(super) fn move_effect(&self, to: &Place) -> Option<Effect> {
        let index = self.places.iter().position(|place| place == to)?;
        Some(assign(self.position.as_ref()?, index))
    }
}
