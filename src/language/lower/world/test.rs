//! Conditions about items.

use super::super::{Lowering, look_up};
use crate::language::symbols::Namespace;
use crate::language::world::{ItemId, ItemKind, Latch, Place, Relation, in_room, localise};
use crate::language::{Expr, Name};
use crate::syntax::Form;

#[derive(Clone, Copy)]
pub(in crate::language) enum Test {
    Carried,
    Worn,
    Here,
    Gone,
    At(Relation),
    Open,
    Closed,
    Locked,
    Lit,
}

pub(in crate::language) const TESTS: [(&str, Test); 11] = [
    ("carried", Test::Carried),
    ("worn", Test::Worn),
    ("here", Test::Here),
    ("gone", Test::Gone),
    ("in", Test::At(Relation::In)),
    ("on", Test::At(Relation::On)),
    ("of", Test::At(Relation::Of)),
    ("open", Test::Open),
    ("closed", Test::Closed),
    ("locked", Test::Locked),
    ("lit", Test::Lit),
];

impl Lowering<'_> {
    /// In a game with no world, these words are as free as any.
    pub(in crate::language) fn world_test_named(&self, word: &str) -> Option<Test> {
        let is_free = || self.symbols.get(Namespace::Values, &Name::new(word)).is_none();
        look_up(&TESTS, word).filter(|_| self.symbols.world.exists() && is_free())
    }

    pub(in crate::language) fn world_test(
        &mut self,
        form: &Form,
        (word, test): (&str, Test),
        parts: &[Form],
    ) -> Option<Expr> {
        let world = &self.symbols.world;
        if self.scope.is_function {
            return self.refuse(
                form,
                "a function cannot see the world",
                "a function sees only the numbers that it is given",
            );
        }
        let (id, place) = match (test, parts) {
            (Test::At(_), [item, place]) => (self.item_named(item)?, Some(place)),
            (Test::At(_), _) => return self.misshapen(form, word, &format!("({word} ITEM PLACE)")),
            (_, [item]) => (self.item_named(item)?, None),
            _ => return self.misshapen(form, word, &format!("({word} lamp)")),
        };
        let item = &world[id];
        let holders = || world.ids().map(|vessel| (vessel, world[vessel].is_full_of(id)));
        let (expr, hint) = match (test, place) {
            (Test::Carried, _) if item.kind == ItemKind::Substance => (
                Expr::any_of(
                    holders().map(|(vessel, is_full)| is_full & world.is_within(vessel, ItemId::PLAYER)),
                ),
                "it needs a vessel that the player can carry",
            ),
            (Test::Carried, _) => {
                (world.is_within(id, ItemId::PLAYER), "only a thing that is not `fixed` can be carried")
            }
            (Test::Worn, _) => {
                (item.is_in(|place| *place == Place::WORN), "give the item the form (wearable)")
            }
            (Test::Here, _) => (world.is_here(id), "give the item a place in some room"),
            (Test::Gone, _) => {
                (item.is_in(|place| *place == Place::Nowhere), "only things and actors can be gone")
            }
            (Test::At(_), Some(room)) if id == ItemId::PLAYER => (in_room(&self.room_in(world, room)?), ""),
            (Test::At(_), Some(vessel)) if item.kind == ItemKind::Substance => (
                world[self.item_named(vessel)?].is_full_of(id),
                "name the substance in the item's (vessel …)",
            ),
            (Test::At(relation), Some(parent)) => match self.related(world, relation, parent)? {
                Place::Room(_, room) => (world.is_in_room(id, &room), "add the room to the item's (rests …)"),
                wanted => (item.is_in(|place| *place == wanted), "add the place to the item's (rests …)"),
            },
            (Test::Open, _) => (item.is(Latch::Open), "give the item the form (open) or (closed)"),
            (Test::Closed, _) => (item.is_shut(), "give the item the form (open) or (closed)"),
            (Test::Locked, _) => (item.is(Latch::Locked), "give the item the form (locked-by KEY)"),
            _ => (item.is_lit(), "give the item the form (lightable)"),
        };
        match &self.scope.vertex {
            _ if expr.is_never() => {
                self.refuse(form, &format!("this can never be true of `{}`", item.id), hint)
            }
            Some(vertex) => Some(localise(&expr, vertex)),
            None if self.scope.is_item_test || !expr.reads().any(|name| name.as_str().starts_with('(')) => {
                Some(expr)
            }
            None => self.refuse(
                form,
                "this depends on where the player is",
                "put it in a (when …) round the whole form",
            ),
        }
    }
}
