//! Plugs the world into the core language, as an [`Extension`].

use super::change::CHANGES;
use super::condition::TESTS;
use super::forms::WorldForms;
use super::room::ROOM_FORMS;
use crate::front::levels::core::{
    Action, ActionVariant, Enclosing, Extension, LinkDraft, Lowerer, Opening, Position,
    VertexBuilder, look_up, words_of,
};
use crate::front::levels::world::RoomScope;
use crate::front::syntax::{Call, Form};
use crate::model::program::{Direction, Expr, Name, VertexName};

impl Extension for WorldForms<'_> {
    /// A game with no world may use the words of the world's conditions and actions for anything.
    fn keywords(&self, position: Position) -> &'static [&'static str] {
        match position {
            Position::Body => &ROOM_FORMS,
            Position::Condition if self.world.exists() => const { &words_of(&TESTS) },
            Position::Number if self.world.exists() => &["count-carried"],
            Position::Action if self.world.exists() => const { &words_of(&CHANGES) },
            _ => &[],
        }
    }

    fn condition(&self, cx: &mut Lowerer<'_>, call: Call<'_>) -> Option<Expr> {
        self.lower_test(cx, call, look_up(&TESTS, call.word)?)
    }

    fn number(&self, cx: &mut Lowerer<'_>, call: Call<'_>) -> Option<Expr> {
        if !call.arguments.is_empty() {
            return cx.misshapen(call.form, call.word, "(count-carried)");
        }
        Some(self.world.count_carried())
    }

    fn action(&self, cx: &mut Lowerer<'_>, call: Call<'_>) -> Option<Action> {
        self.lower_change(cx, call, look_up(&CHANGES, call.word)?)
    }

    fn body_form(&self, cx: &mut Lowerer<'_>, within: &Enclosing, form: &Form) -> Option<()> {
        self.lower_room_form(cx, within, form)
    }

    fn begin_vertex(&self, cx: &mut Lowerer<'_>, vertex: &mut VertexBuilder, forms: &[Form]) {
        if cx.scope.room().is_some() {
            self.begin_room(cx, vertex, forms);
        }
    }

    fn finish_vertex(&self, cx: &mut Lowerer<'_>, vertex: &mut VertexBuilder) {
        if let Some(room) = self.current_room.take() {
            self.finish_room(cx, vertex, &RoomScope::new(self.world, &room));
            self.rooms.borrow_mut().insert(room.name.clone(), room);
        }
    }

    /// Splits an author's link during which an actor may leave the room. A link with a direction is
    /// left alone, since it either becomes a command or leaves the room.
    fn outcomes(&self, link: &LinkDraft) -> Option<Vec<ActionVariant>> {
        if !self.world.has_walkers() || link.direction.is_some() {
            return None;
        }
        let room = self.current_room.borrow();
        let room = room.as_ref()?;
        let staying = Action {
            target: None,
            ..link.action.clone()
        };
        if !staying.changes_something() {
            return None;
        }
        let turn = self.world.with_turn(staying, &room.name);
        let variants = RoomScope::new(self.world, room).with_departures(&link.action, &turn);
        if variants.len() <= 1 {
            return None;
        }
        Some(variants)
    }

    fn own_exit(&self, vertex: &VertexName, direction: Direction) -> Option<&VertexName> {
        let doorway = self.world.doorway(vertex, direction)?;
        Some(doorway.beyond)
    }

    /// In a room that has a `dark` form, the name `dark` stands for the room's darkness.
    fn named_condition(&self, name: &Name) -> Option<Expr> {
        match &*self.current_room.borrow() {
            Some(room) if room.can_be_dark && name.as_str() == "dark" => {
                Some(room.darkness.clone())
            }
            _ => None,
        }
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
        if !self.world.exists() || !html.contains('{') {
            return None;
        }
        if let Some(warning) = self.world.english_slot_warning(html) {
            cx.report_at(form.origin, || warning);
        }
        match self.world.fill_template(html, None, opening) {
            Ok(filled) => Some(filled),
            Err(error) => cx.report(form, || error),
        }
    }
}
