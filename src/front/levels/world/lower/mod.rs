//! Lowers the world's forms: first what its items are, then how they behave, and last each room.

mod behaviour;
mod change;
mod declare;
mod item;
mod lookup;
mod modifiers;
mod name;
mod place;
mod reaction;
mod room;
mod test;
mod verb;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{ItemId, Room, RoomScope, World};
use crate::front::levels::core::{
    Action, Call, Enclosing, Extension, Group, LinkDraft, Lowerer, Opening, Position,
    VertexBuilder, VertexStyle, look_up, words_of,
};
use crate::front::syntax::Form;
use crate::model::program::{Direction, Expr, Name, VertexName};
use crate::support::digest::Digest;
use change::CHANGES;
use test::TESTS;

pub(crate) use declare::declare_world;
pub(crate) use room::ROOM_FORMS;

/// Adds the world's conditions, actions and rooms to the core language. One serves one level.
pub(crate) struct WorldForms<'w> {
    world: &'w World,
    /// The room that is being lowered.
    room: RefCell<Option<Room>>,
    /// The rooms that have been lowered.
    pub(crate) rooms: RefCell<FxHashMap<VertexName, Room>>,
    /// For each kind of darkness, the group of each item in the rooms that make no difference to it.
    shared: RefCell<FxHashMap<Digest, FxHashMap<ItemId, Arc<Group>>>>,
    /// Whether an item's condition is being lowered, which each room reads in its own way.
    is_item_test: Cell<bool>,
    /// Whether an item's or a verb's forms are being lowered, which each room carries out in its own way.
    is_behaviour: Cell<bool>,
    /// Whether the forms being lowered are within a `seems`.
    is_belief: Cell<bool>,
}

impl<'w> WorldForms<'w> {
    pub(crate) fn new(world: &'w World) -> Self {
        let (room, rooms, shared, is_item_test, is_behaviour, is_belief) = Default::default();
        Self {
            world,
            room,
            rooms,
            shared,
            is_item_test,
            is_behaviour,
            is_belief,
        }
    }
}

impl Extension for WorldForms<'_> {
    /// In a game with no world, the words of its conditions and actions are as free as any.
    fn keywords(&self, position: Position) -> &'static [&'static str] {
        match position {
            Position::Body => &ROOM_FORMS,
            Position::Condition if self.world.exists() => const { &words_of(&TESTS) },
            Position::Number if self.world.exists() => &["count-carried"],
            Position::Action if self.world.exists() => const { &words_of(&CHANGES) },
            _ => &[],
        }
    }

    fn condition(&self, cx: &mut Lowerer<'_>, (form, word, parts): Call<'_>) -> Option<Expr> {
        self.world_test(cx, form, (word, look_up(&TESTS, word)?), parts)
    }

    fn number(&self, cx: &mut Lowerer<'_>, (form, word, parts): Call<'_>) -> Option<Expr> {
        if parts.is_empty() {
            Some(self.world.count_carried())
        } else {
            cx.misshapen(form, word, "(count-carried)")
        }
    }

    fn action(&self, cx: &mut Lowerer<'_>, call: Call<'_>) -> Option<Action> {
        self.change(cx, call, look_up(&CHANGES, call.1)?)
    }

    fn body_form(&self, cx: &mut Lowerer<'_>, within: &Enclosing, form: &Form) -> Option<()> {
        self.room_form(cx, within, form)
    }

    fn begin_vertex(&self, cx: &mut Lowerer<'_>, vertex: &mut VertexBuilder, forms: &[Form]) {
        if matches!(cx.scope.vertex, Some((_, VertexStyle::Room))) {
            self.begin_room(cx, vertex, forms);
        }
    }

    fn finish_vertex(&self, cx: &mut Lowerer<'_>, vertex: &mut VertexBuilder) {
        if let Some(room) = self.room.take() {
            self.finish_room(cx, vertex, &RoomScope::new(self.world, &room));
            self.rooms.borrow_mut().insert(room.name.clone(), room);
        }
    }

    /// A link with a direction becomes a command, or leaves the room.
    fn outcomes(&self, link: &LinkDraft) -> Option<Vec<(Expr, Action)>> {
        let room = self.room.borrow();
        let room = room
            .as_ref()
            .filter(|_| self.world.has_walkers() && link.direction.is_none())?;
        let staying = Some(Action {
            target: None,
            ..link.action.clone()
        })
        .filter(Action::changes_something)?;
        let turn = self.world.with_turn(staying, &room.name);
        Some(RoomScope::new(self.world, room).with_departures(&link.action, &turn))
            .filter(|ways| ways.len() > 1)
    }

    fn own_exit(&self, vertex: &VertexName, direction: Direction) -> Option<&VertexName> {
        self.world.door(vertex, direction).map(|(_, beyond)| beyond)
    }

    fn named_condition(&self, name: &Name) -> Option<Expr> {
        let room = self.room.borrow();
        Some(
            room.as_ref()
                .filter(|room| room.can_be_dark && name.as_str() == "dark")?
                .darkness
                .clone(),
        )
    }

    fn is_item(&self, name: &Name) -> bool {
        self.world.id(name).is_some()
    }

    fn variables(&self) -> Vec<Name> {
        self.world
            .numbers()
            .map(|number| number.name.clone())
            .collect()
    }

    fn check_actions(&self, cx: &mut Lowerer<'_>, last: &Form, actions: &Action) -> Option<()> {
        self.check_moves(cx, last, actions)
    }

    fn fill_slots(
        &self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        html: &str,
        opening: Opening,
    ) -> Option<String> {
        (self.world.exists() && html.contains('{')).then_some(())?;
        self.world
            .foreign_slot(html)
            .into_iter()
            .for_each(|warning| cx.report_at(form.origin, || warning));
        self.world
            .fill(html, None, opening)
            .map_or_else(|error| cx.report(form, || error), Some)
    }
}
