//! Lowers conditions about items, such as `(carried lamp)` and `(in coin chest)`.

use super::forms::WorldForms;
use super::lookup::{resolve_item, resolve_related_place, resolve_room};
use crate::front::levels::core::{Lowerer, Mention};
use crate::front::levels::world::item::Latch;
use crate::front::levels::world::player_room::{localise, player_is_in, rooms_named};
use crate::front::levels::world::{ItemId, ItemKind, Place, Relation, World};
use crate::front::syntax::{Call, Form};
use crate::model::program::Expr;

#[derive(Clone, Copy)]
pub(super) enum ItemTest {
    /// A test that names only an item.
    State(StateTest),
    /// A test that names an item and a place.
    Place(PlaceTest),
}

#[derive(Clone, Copy)]
pub(super) enum StateTest {
    Carried,
    Worn,
    Here,
    Gone,
    Open,
    Closed,
    Locked,
    Lit,
}

#[derive(Clone, Copy)]
pub(super) enum PlaceTest {
    Related(Relation),
    LiesIn,
}

pub(super) const TESTS: [(&str, ItemTest); 12] = [
    ("carried", ItemTest::State(StateTest::Carried)),
    ("worn", ItemTest::State(StateTest::Worn)),
    ("here", ItemTest::State(StateTest::Here)),
    ("gone", ItemTest::State(StateTest::Gone)),
    ("in", ItemTest::Place(PlaceTest::Related(Relation::In))),
    ("on", ItemTest::Place(PlaceTest::Related(Relation::On))),
    ("of", ItemTest::Place(PlaceTest::Related(Relation::Of))),
    ("lies-in", ItemTest::Place(PlaceTest::LiesIn)),
    ("open", ItemTest::State(StateTest::Open)),
    ("closed", ItemTest::State(StateTest::Closed)),
    ("locked", ItemTest::State(StateTest::Locked)),
    ("lit", ItemTest::State(StateTest::Lit)),
];

struct LoweredTest {
    expr: Expr,
    /// What to tell the author if the test can never be true.
    hint: &'static str,
}

impl WorldForms<'_> {
    pub(super) fn lower_test(
        &self,
        cx: &mut Lowerer<'_>,
        call: Call<'_>,
        test: ItemTest,
    ) -> Option<Expr> {
        let form = call.form;
        let word = call.word;
        let world = self.world;
        if cx.scope.is_function {
            let hint = "a function sees only the numbers that it is given";
            return cx.refuse(form, "a function cannot see the world", hint);
        }
        let id;
        let lowered = match test {
            ItemTest::State(test) => {
                let [item] = call.arguments else {
                    return cx.misshapen(form, word, &format!("({word} lamp)"));
                };
                id = resolve_item(cx, world, item)?;
                lower_state_test(world, id, test)
            }
            ItemTest::Place(test) => {
                let [item, place] = call.arguments else {
                    return cx.misshapen(form, word, &format!("({word} ITEM PLACE)"));
                };
                id = resolve_item(cx, world, item)?;
                lower_place_test(cx, world, id, test, place)?
            }
        };
        if lowered.expr.is_never() {
            let message = format!("this can never be true of `{}`", world[id].id);
            return cx.refuse(form, &message, lowered.hint);
        }

        if let Some(vertex) = &cx.scope.vertex {
            return Some(localise(&lowered.expr, &vertex.name));
        }
        // Outside a vertex, only an item's own conditions are localised later.
        if !self.is_in_item_condition.get() && rooms_named(&lowered.expr).next().is_some() {
            let hint = "put it in a (when …) round the whole form";
            return cx.refuse(form, "this depends on where the player is", hint);
        }
        Some(lowered.expr)
    }

    /// Lowers a condition among an item's forms, and gives false after an error. The variables that
    /// it names go to the item's `mentions`, and so count as used wherever the item may be.
    pub(super) fn lower_item_condition(
        &self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        mentions: &mut Vec<Mention>,
    ) -> Expr {
        self.is_in_item_condition.set(true);
        let guard = cx.guard(form);
        self.is_in_item_condition.set(false);
        mentions.append(&mut cx.scope.mentions);
        guard.map_or(Expr::FALSE, |guard| Expr::of_guard(&guard))
    }
}

fn lower_state_test(world: &World, id: ItemId, test: StateTest) -> LoweredTest {
    let item = &world[id];
    match test {
        StateTest::Carried if item.kind == ItemKind::Substance => LoweredTest {
            expr: is_in_carried_vessel(world, id),
            hint: "it needs a vessel that the player can carry",
        },
        StateTest::Carried => LoweredTest {
            expr: world.is_within(id, ItemId::PLAYER),
            hint: "only a thing that is not `fixed` can be carried",
        },
        StateTest::Worn => LoweredTest {
            expr: item.is_in(&Place::WORN),
            hint: "give the item the form (wearable)",
        },
        StateTest::Here => LoweredTest {
            expr: world.is_with_player(id),
            hint: "give the item a place in some room",
        },
        StateTest::Gone => LoweredTest {
            expr: item.is_in(&Place::Nowhere),
            hint: "only things and actors can be gone",
        },
        StateTest::Open => LoweredTest {
            expr: item.latch_is(Latch::Open),
            hint: "give the item the form (open) or (closed)",
        },
        StateTest::Closed => LoweredTest {
            expr: item.is_shut(),
            hint: "give the item the form (open) or (closed)",
        },
        StateTest::Locked => LoweredTest {
            expr: item.latch_is(Latch::Locked),
            hint: "give the item the form (locked-by KEY)",
        },
        StateTest::Lit => LoweredTest {
            expr: item.is_lit(),
            hint: "give the item the form (lightable)",
        },
    }
}

fn is_in_carried_vessel(world: &World, substance: ItemId) -> Expr {
    Expr::any_of(world.ids().map(|vessel| {
        world[vessel].is_full_of(substance) & world.is_within(vessel, ItemId::PLAYER)
    }))
}

fn lower_place_test(
    cx: &mut Lowerer<'_>,
    world: &World,
    id: ItemId,
    test: PlaceTest,
    place: &Form,
) -> Option<LoweredTest> {
    let item = &world[id];
    let lowered = match test {
        PlaceTest::LiesIn => LoweredTest {
            expr: world.lies_in(id, &resolve_room(cx, world, place)?),
            hint: "add the room to the item's (rests …)",
        },
        // The player may be in any room, so this test needs no hint.
        PlaceTest::Related(_) if id == ItemId::PLAYER => LoweredTest {
            expr: player_is_in(&resolve_room(cx, world, place)?),
            hint: "",
        },
        PlaceTest::Related(_) if item.kind == ItemKind::Substance => LoweredTest {
            expr: world[resolve_item(cx, world, place)?].is_full_of(id),
            hint: "name the substance in the item's (vessel …)",
        },
        PlaceTest::Related(relation) => match resolve_related_place(cx, world, relation, place)? {
            Place::Room(_, room) => LoweredTest {
                expr: world.is_in_room(id, &room),
                hint: "add the room to the item's (rests …)",
            },
            place => LoweredTest {
                expr: item.is_in(&place),
                hint: "add the place to the item's (rests …)",
            },
        },
    };
    Some(lowered)
}
