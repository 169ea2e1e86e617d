//! Tests of where items are and how they stand, and the effects that change that.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::item::{Flame, Latch};
use super::{Item, ItemId, ItemKind, Place, Relation, World};
use crate::model::program::{
    Effect, Expr, Name, Number, Operator, Variable, VariableKind, VertexName,
};
use crate::support::fingerprint::Shared;

/// What must pass through the items round another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Through {
    Anything,
    Sight,
    Touch,
}

/// Stands for "the player is in this room" until [`localise`] knows.
pub(super) fn in_room(room: &VertexName) -> Expr {
    Expr::property(&Name::made_up(VariableKind::Presence {
        room: room.clone(),
    }))
}

/// The room in a variable from [`in_room`].
fn room_in_variable(variable: &Variable) -> Option<&VertexName> {
    match variable.name().kind() {
        Some(VariableKind::Presence { room }) => Some(room),
        _ => None,
    }
}

/// The rooms in which a condition asks whether the player is.
pub(super) fn rooms_named(condition: &Expr) -> impl Iterator<Item = VertexName> {
    condition.reads().filter_map(room_in_variable).cloned()
}

/// A condition as it is for a player who is at `vertex`.
pub(super) fn localise(condition: &Expr, vertex: &VertexName) -> Expr {
    condition.replacing(&|variable| Some((room_in_variable(variable)? == vertex).into()))
}

fn is(number: Option<&Shared<Number>>, value: usize) -> Expr {
    let Some(number) = number.filter(|number| value as i64 <= number.high) else {
        return Expr::FALSE;
    };
    Expr::Apply(
        Operator::Equal,
        vec![Expr::number(number), Expr::Constant(value as i64)],
    )
}

fn set(number: Option<&Shared<Number>>, value: usize) -> Option<Effect> {
    Some(Effect::Set(
        number?.clone(),
        Arc::new(Expr::Constant(value as i64)),
    ))
}

impl Item {
    /// Whether it is in the place with this position among its own.
    pub(crate) fn is_at(&self, place: usize) -> Expr {
        if self.is_in_all_places() {
            Expr::TRUE
        } else {
            is(self.position.as_ref(), place)
        }
    }

    pub(super) fn is_in(&self, is_wanted: impl Fn(&Place) -> bool) -> Expr {
        let wanted = self
            .places
            .iter()
            .enumerate()
            .filter(|(_, place)| is_wanted(place));
        Expr::any_of(wanted.map(|(at, _)| self.is_at(at)))
    }

    /// Whether it is in the player's own hands, or worn.
    pub(super) fn is_held(&self) -> Expr {
        self.is_in(|place| matches!(place, Place::Item(_, ItemId::PLAYER)))
    }

    pub(super) fn is(&self, latch: Latch) -> Expr {
        is(self.latch.as_ref(), latch as usize)
    }

    pub(super) fn is_shut(&self) -> Expr {
        Expr::from(self.latch.is_some()) & !self.is(Latch::Open)
    }

    pub(super) fn is_lit(&self) -> Expr {
        match &self.flame {
            Flame::None => Expr::FALSE,
            Flame::Steady => Expr::TRUE,
            Flame::Switched(number) => is(Some(number), 1),
        }
    }

    pub(crate) fn is_full_of(&self, substance: ItemId) -> Expr {
        let at = self.vessel_for.iter().position(|&known| known == substance);
        at.map_or(Expr::FALSE, |at| is(self.contents.as_ref(), at + 1))
    }

    pub(super) fn is_empty(&self) -> Expr {
        is(self.contents.as_ref(), 0)
    }

    /// Each of these gives `None` for what cannot be so.
    pub(super) fn latching(&self, latch: Latch) -> Option<Effect> {
        set(
            self.latch
                .as_ref()
                .filter(|_| latch != Latch::Locked || self.can_lock()),
            latch as usize,
        )
    }

    pub(super) fn lighting(&self, is_lit: bool) -> Option<Effect> {
        let Flame::Switched(number) = &self.flame else {
            return None;
        };
        set(Some(number), is_lit.into())
    }

    /// With no substance, this empties the vessel.
    pub(super) fn filling(&self, substance: Option<ItemId>) -> Option<Effect> {
        let position =
            |substance: ItemId| self.vessel_for.iter().position(|&known| known == substance);
        set(
            self.contents.as_ref(),
            substance.map_or(Some(0), |substance| Some(position(substance)? + 1))?,
        )
    }

    pub(super) fn moving(&self, to: &Place) -> Option<Effect> {
        set(
            self.position.as_ref(),
            self.places.iter().position(|place| place == to)?,
        )
    }
}

impl World {
    /// Whether `item`, or something that it is in or on, has a place that `judge` passes.
    /// `judge` gives `None` to look further out.
    pub(super) fn is_under(
        &self,
        item: ItemId,
        through: Through,
        judge: &dyn Fn(&Place) -> Option<Expr>,
    ) -> Expr {
        self.climb(&mut vec![item], through, judge)
    }

    /// Two items may each have a place in the other, but no state has both, so `path` never repeats.
    fn climb(
        &self,
        path: &mut Vec<ItemId>,
        through: Through,
        judge: &dyn Fn(&Place) -> Option<Expr>,
    ) -> Expr {
        let item = &self[path[path.len() - 1]];
        let mut outward = |place: &Place| match (judge(place), place) {
            (Some(verdict), _) => verdict,
            (None, &Place::Item(relation, parent)) if !path.contains(&parent) => {
                path.push(parent);
                let beyond = self.climb(path, through, judge);
                path.pop();
                let is_barrier = relation == Relation::In
                    && (through == Through::Touch
                        || (through == Through::Sight && !self[parent].is_transparent));
                !(Expr::from(is_barrier) & self[parent].is_shut()) & beyond
            }
            (None, _) => Expr::FALSE,
        };
        let ways = item
            .places
            .iter()
            .enumerate()
            .map(|(at, place)| (at, outward(place)));
        Expr::any_of(
            ways.filter(|(_, way)| !way.is_never())
                .map(|(at, way)| item.is_at(at) & way),
        )
    }

    /// All the items that an item can be in or on, however deep.
    pub(super) fn containers(&self, item: ItemId) -> BTreeSet<ItemId> {
        let (mut all, mut waiting) = (BTreeSet::new(), vec![item]);
        while let Some(inner) = waiting.pop() {
            let outer = self[inner].places.iter().filter_map(|place| {
                if let Place::Item(_, outer) = place {
                    Some(*outer)
                } else {
                    None
                }
            });
            waiting.extend(outer.filter(|&outer| all.insert(outer)));
        }
        all
    }

    pub(super) fn is_within(&self, item: ItemId, outer: ItemId) -> Expr {
        let judge = |place: &Place| matches!(*place, Place::Item(_, parent) if parent == outer);
        self.is_under(item, Through::Anything, &|place| {
            judge(place).then_some(Expr::TRUE)
        })
    }

    /// Whether it is in the player's room or on the player, seen or not.
    pub(super) fn is_here(&self, item: ItemId) -> Expr {
        self.is_under(item, Through::Anything, &|place| match place {
            Place::Room(_, room) => Some(in_room(room)),
            Place::Item(_, ItemId::PLAYER) => Some(Expr::TRUE),
            _ => None,
        })
    }

    pub(super) fn is_in_room(&self, item: ItemId, room: &VertexName) -> Expr {
        self.is_under(item, Through::Anything, &|place| match place {
            Place::Room(_, there) => Some((there == room).into()),
            Place::Item(_, ItemId::PLAYER) => Some(in_room(room)),
            _ => None,
        })
    }

    /// Whether it is in a room, and no actor has it.
    pub(super) fn lies_in(&self, item: ItemId, room: &VertexName) -> Expr {
        self.is_under(item, Through::Anything, &|place| match place {
            Place::Room(_, there) => Some((there == room).into()),
            Place::Item(_, holder) if self[*holder].kind == ItemKind::Actor => Some(Expr::FALSE),
            _ => None,
        })
    }

    /// How many things the player has in hand.
    pub(super) fn count_carried(&self) -> Expr {
        let held = self
            .items
            .values()
            .map(|item| item.is_in(|place| *place == Place::HELD))
            .filter(|test| !test.is_never());
        let ones = held.map(|test| test.choose(Expr::Constant(1), Expr::Constant(0)));
        Expr::Apply(
            Operator::Add,
            [Expr::Constant(0), Expr::Constant(0)]
                .into_iter()
                .chain(ones)
                .collect(),
        )
    }

    /// Moves an item to the player's room, unless it cannot rest there. Gives `None` if it can in no room.
    pub(super) fn moving_here(&self, item: ItemId) -> Option<Effect> {
        /// Halving keeps the expression shallow, however many rooms there are.
        fn position_among(rooms: &[(usize, &VertexName)]) -> Expr {
            match rooms.split_at(rooms.len() / 2) {
                ([], _) => Expr::Constant(rooms[0].0 as i64),
                (first, rest) => {
                    is_among(first).choose(position_among(first), position_among(rest))
                }
            }
        }
        fn is_among(rooms: &[(usize, &VertexName)]) -> Expr {
            Expr::any_of(rooms.iter().map(|(_, room)| in_room(room)))
        }
        let places = self[item].places.iter().enumerate();
        let rooms = Vec::from_iter(places.filter_map(|(at, place)| match place {
            Place::Room(_, room) => Some((at, room)),
            _ => None,
        }));
        let number = self[item].position.as_ref().filter(|_| !rooms.is_empty())?;
        Some(Effect::Set(
            number.clone(),
            Arc::new(is_among(&rooms).choose(position_among(&rooms), Expr::number(number))),
        ))
    }

    /// A move that would put an item inside itself does nothing.
    pub(super) fn moving(&self, item: ItemId, to: &Place) -> Option<Effect> {
        let (Effect::Set(number, value), &Place::Item(_, parent)) = (self[item].moving(to)?, to)
        else {
            return self[item].moving(to);
        };
        let value = self
            .is_within(parent, item)
            .choose(Expr::number(&number), (*value).clone());
        Some(Effect::Set(number, Arc::new(value)))
    }

    /// The chains of items that `item` can lie at the end of. `None` if they are more or longer than `most`.
    pub(super) fn count_nestings(
        &self,
        path: &mut Vec<ItemId>,
        most: (usize, usize),
    ) -> Option<usize> {
        let mut count = 1;
        for place in &self[path[path.len() - 1]].places {
            if let Place::Item(_, parent) = *place
                && !path.contains(&parent)
            {
                path.push(parent);
                count += (path.len() <= most.1).then(|| self.count_nestings(path, most))??;
                path.pop();
                (count <= most.0).then_some(())?;
            }
        }
        Some(count)
    }
}
