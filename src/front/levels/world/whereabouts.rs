//! Conditions on where an item is, which follow it outward through all that it is in or on, and the
//! moves that depend on more than the item itself.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::item::{ItemId, ItemKind, Place, Relation};
use super::player_room::player_is_in;
use super::registry::World;
use crate::model::program::{Effect, Expr, Operator, VertexName};

/// What must be able to pass through the containers round an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Through {
    /// No container is a barrier.
    Anything,
    /// A shut container is a barrier, unless it is transparent.
    Sight,
    /// Any shut container is a barrier.
    Touch,
}

/// Gives the condition under which a place counts, or `None` to look further out from that place.
type PlaceJudge<'a> = &'a dyn Fn(&Place) -> Option<Expr>;

impl World {
    /// Whether `item`, or something that it is in or on, is in a place that `judge` accepts.
    pub(super) fn is_under(&self, item: ItemId, through: Through, judge: PlaceJudge<'_>) -> Expr {
        self.search_outward(&mut vec![item], through, judge)
    }

    /// Continues [`Self::is_under`] from the last item of `path`. Two items may each have a place
    /// in the other, but no state has both, so `path` never needs to repeat an item.
    fn search_outward(
        &self,
        path: &mut Vec<ItemId>,
        through: Through,
        judge: PlaceJudge<'_>,
    ) -> Expr {
        let item = &self[path[path.len() - 1]];
        let alternatives = item.places.iter().enumerate().filter_map(|(index, place)| {
            let counts = match judge(place) {
                Some(counts) => counts,
                None => self.search_beyond(place, path, through, judge),
            };
            if counts.is_never() {
                return None;
            }
            Some(item.is_at(index) & counts)
        });
        Expr::any_of(alternatives)
    }

    /// Continues [`Self::is_under`] from the holder of `place`, unless that holder is a barrier.
    fn search_beyond(
        &self,
        place: &Place,
        path: &mut Vec<ItemId>,
        through: Through,
        judge: PlaceJudge<'_>,
    ) -> Expr {
        let &Place::Item(relation, holder) = place else {
            return Expr::FALSE;
        };
        if path.contains(&holder) {
            return Expr::FALSE;
        }
        path.push(holder);
        let beyond = self.search_outward(path, through, judge);
        path.pop();

        let blocks_when_shut = match through {
            Through::Anything => false,
            Through::Sight => !self[holder].is_transparent,
            Through::Touch => true,
        };
        let is_barrier = relation == Relation::In && blocks_when_shut;
        let is_blocked = Expr::from(is_barrier) & self[holder].is_shut();
        !is_blocked & beyond
    }

    /// All the items that an item can be in or on, however deep.
    pub(super) fn containers(&self, item: ItemId) -> BTreeSet<ItemId> {
        let mut containers = BTreeSet::new();
        let mut stack = vec![item];
        while let Some(inner) = stack.pop() {
            for outer in self[inner].places.iter().filter_map(Place::holder) {
                if containers.insert(outer) {
                    stack.push(outer);
                }
            }
        }
        containers
    }

    /// Whether `item` is in or on `outer`, however deep.
    pub(super) fn is_within(&self, item: ItemId, outer: ItemId) -> Expr {
        self.is_under(item, Through::Anything, &|place| match *place {
            Place::Item(_, holder) if holder == outer => Some(Expr::TRUE),
            _ => None,
        })
    }

    /// Whether an item is in the player's room or on the player, seen or not.
    pub(super) fn is_with_player(&self, item: ItemId) -> Expr {
        self.is_under(item, Through::Anything, &|place| match place {
            Place::Room(_, room) => Some(player_is_in(room)),
            Place::Item(_, ItemId::PLAYER) => Some(Expr::TRUE),
            _ => None,
        })
    }

    /// Whether an item is in a room, even if an actor or the player has it there.
    pub(super) fn is_in_room(&self, item: ItemId, room: &VertexName) -> Expr {
        self.is_under(item, Through::Anything, &|place| match place {
            Place::Room(_, there) => Some(Expr::from(there == room)),
            Place::Item(_, ItemId::PLAYER) => Some(player_is_in(room)),
            _ => None,
        })
    }

    /// Whether an item is in a room, and no actor has it.
    pub(super) fn lies_in(&self, item: ItemId, room: &VertexName) -> Expr {
        self.is_under(item, Through::Anything, &|place| match place {
            Place::Room(_, there) => Some(Expr::from(there == room)),
            Place::Item(_, holder) if self[*holder].kind == ItemKind::Actor => Some(Expr::FALSE),
            _ => None,
        })
    }

    /// How many things the player has in hand.
    pub(super) fn count_carried(&self) -> Expr {
        // The zeros give the sum two operands, however few things can be carried.
        let mut terms = vec![Expr::Constant(0), Expr::Constant(0)];
        for item in self.items.values() {
            let is_in_hand = item.is_in(&Place::HELD);
            if !is_in_hand.is_never() {
                terms.push(is_in_hand.choose(Expr::Constant(1), Expr::Constant(0)));
            }
        }
        Expr::Apply(Operator::Add, terms)
    }

    /// An effect that moves an item to the player's room, and does nothing in a room where the item
    /// cannot rest. Gives `None` if the item can rest in no room.
    pub(super) fn move_here_effect(&self, item: ItemId) -> Option<Effect> {
        let item = &self[item];
        let position = item.position.as_ref()?;
        let mut rooms = Vec::new();
        for (index, place) in item.places.iter().enumerate() {
            if let Place::Room(_, room) = place {
                rooms.push(RestingRoom { index, room });
            }
        }
        if rooms.is_empty() {
            return None;
        }
        let unchanged = Expr::number(position);
        let value = player_is_among(&rooms).choose(index_of_player_room(&rooms), unchanged);
        Some(Effect::Set(position.clone(), Arc::new(value)))
    }

    /// An effect that moves an item, and does nothing if that would put the item inside itself.
    pub(super) fn safe_move_effect(&self, item: ItemId, to: &Place) -> Option<Effect> {
        let effect = self[item].move_effect(to)?;
        let Some(holder) = to.holder() else {
            return Some(effect);
        };
        let Effect::Set(position, moved) = &effect else {
            return Some(effect);
        };
        let makes_cycle = self.is_within(holder, item);
        let value = makes_cycle.choose(Expr::number(position), Expr::clone(moved));
        Some(Effect::Set(position.clone(), Arc::new(value)))
    }
}

/// A room in which an item can rest, with its index among the item's places.
struct RestingRoom<'w> {
    index: usize,
    room: &'w VertexName,
}

fn player_is_among(rooms: &[RestingRoom<'_>]) -> Expr {
    Expr::any_of(rooms.iter().map(|resting| player_is_in(resting.room)))
}

/// The index of the player's room, which must be among `rooms`. Halving the list keeps the
/// expression shallow, however many rooms there are.
fn index_of_player_room(rooms: &[RestingRoom<'_>]) -> Expr {
    if let [only] = rooms {
        return Expr::Constant(only.index as i64);
    }
    let (left, right) = rooms.split_at(rooms.len() / 2);
    player_is_among(left).choose(index_of_player_room(left), index_of_player_room(right))
}
