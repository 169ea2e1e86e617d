//! Conditions about items.

use super::WorldForms;
use super::lookup::{item_in, related, room_in};
use crate::front::levels::core::Lowerer;
use crate::front::levels::world::item::Latch;
use crate::front::levels::world::whereabouts::{in_room, localise, rooms_named};
use crate::front::levels::world::{ItemId, ItemKind, Place, Relation};
use crate::front::syntax::Form;
use crate::model::program::Expr;

#[derive(Clone, Copy)]
pub(super) enum Test {
    Carried,
    Worn,
    Here,
    Gone,
    At(Relation),
    LiesIn,
    Open,
    Closed,
    Locked,
    Lit,
}

pub(super) const TESTS: [(&str, Test); 12] = [
    ("carried", Test::Carried),
    ("worn", Test::Worn),
    ("here", Test::Here),
    ("gone", Test::Gone),
    ("in", Test::At(Relation::In)),
    ("on", Test::At(Relation::On)),
    ("of", Test::At(Relation::Of)),
    ("lies-in", Test::LiesIn),
    ("open", Test::Open),
    ("closed", Test::Closed),
    ("locked", Test::Locked),
    ("lit", Test::Lit),
];

impl WorldForms<'_> {
    pub(super) fn world_test(
        &self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        (word, test): (&str, Test),
        parts: &[Form],
    ) -> Option<Expr> {
        let world = self.world;
        if cx.scope.is_function {
            let hint = "a function sees only the numbers that it is given";
            return cx.refuse(form, "a function cannot see the world", hint);
        }
        let (id, place) = match (test, parts) {
            (Test::At(_) | Test::LiesIn, [item, place]) => {
                (item_in(cx, self.world, item)?, Some(place))
            }
            (Test::At(_) | Test::LiesIn, _) => {
                return cx.misshapen(form, word, &format!("({word} ITEM PLACE)"));
            }
            (_, [item]) => (item_in(cx, self.world, item)?, None),
            _ => return cx.misshapen(form, word, &format!("({word} lamp)")),
        };
        let item = &world[id];
        let holders = || {
            world
                .ids()
                .map(|vessel| (vessel, world[vessel].is_full_of(id)))
        };
        let (expr, hint) = match (test, place) {
            (Test::Carried, _) if item.kind == ItemKind::Substance => (
                Expr::any_of(
                    holders()
                        .map(|(vessel, is_full)| is_full & world.is_within(vessel, ItemId::PLAYER)),
                ),
                "it needs a vessel that the player can carry",
            ),
            (Test::Carried, _) => (
                world.is_within(id, ItemId::PLAYER),
                "only a thing that is not `fixed` can be carried",
            ),
            (Test::Worn, _) => (
                item.is_in(|place| *place == Place::WORN),
                "give the item the form (wearable)",
            ),
            (Test::Here, _) => (world.is_here(id), "give the item a place in some room"),
            (Test::Gone, _) => (
                item.is_in(|place| *place == Place::Nowhere),
                "only things and actors can be gone",
            ),
            (Test::LiesIn, Some(room)) => (
                world.lies_in(id, &room_in(cx, world, room)?),
                "add the room to the item's (rests …)",
            ),
            (Test::At(_), Some(room)) if id == ItemId::PLAYER => {
                (in_room(&room_in(cx, world, room)?), "")
            }
            (Test::At(_), Some(vessel)) if item.kind == ItemKind::Substance => (
                world[item_in(cx, self.world, vessel)?].is_full_of(id),
                "name the substance in the item's (vessel …)",
            ),
            (Test::At(relation), Some(parent)) => match related(cx, world, relation, parent)? {
                Place::Room(_, room) => (
                    world.is_in_room(id, &room),
                    "add the room to the item's (rests …)",
                ),
                wanted => (
                    item.is_in(|place| *place == wanted),
                    "add the place to the item's (rests …)",
                ),
            },
            (Test::Open, _) => (
                item.is(Latch::Open),
                "give the item the form (open) or (closed)",
            ),
            (Test::Closed, _) => (item.is_shut(), "give the item the form (open) or (closed)"),
            (Test::Locked, _) => (
                item.is(Latch::Locked),
                "give the item the form (locked-by KEY)",
            ),
            _ => (item.is_lit(), "give the item the form (lightable)"),
        };
        match &cx.scope.vertex {
            _ if expr.is_never() => cx.refuse(
                form,
                &format!("this can never be true of `{}`", item.id),
                hint,
            ),
            Some((vertex, _)) => Some(localise(&expr, vertex)),
            None if self.is_item_test.get() || rooms_named(&expr).next().is_none() => Some(expr),
            None => cx.refuse(
                form,
                "this depends on where the player is",
                "put it in a (when …) round the whole form",
            ),
        }
    }
}
