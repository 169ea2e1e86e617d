//! Actions that change items.

use std::collections::BTreeSet;

use super::WorldForms;
use super::lookup::{item_in, place_in, substance_in};
use crate::front::levels::core::{Action, Call, Lowerer, VertexStyle};
use crate::front::levels::world::item::Latch;
use crate::front::levels::world::{ItemId, ItemKind, Place, Relation};
use crate::front::syntax::Form;
use crate::model::program::{Effect, Name, VertexName};

#[derive(Clone, Copy)]
pub(super) enum Change {
    Move,
    Latch(Latch),
    Unlock,
    Light(bool),
    Fill,
    Empty,
}

/// Each action, with the arguments that it takes.
pub(super) const CHANGES: [(&str, (Change, &str)); 9] = [
    ("move", (Change::Move, "ITEM PLACE")),
    ("open", (Change::Latch(Latch::Open), "ITEM")),
    ("close", (Change::Latch(Latch::Closed), "ITEM")),
    ("lock", (Change::Latch(Latch::Locked), "ITEM")),
    ("unlock", (Change::Unlock, "ITEM")),
    ("light", (Change::Light(true), "ITEM")),
    ("extinguish", (Change::Light(false), "ITEM")),
    ("fill", (Change::Fill, "VESSEL SUBSTANCE")),
    ("empty", (Change::Empty, "VESSEL")),
];

impl WorldForms<'_> {
    pub(super) fn change(
        &self,
        cx: &mut Lowerer<'_>,
        (form, word, parts): Call<'_>,
        (change, shape): (Change, &str),
    ) -> Option<Action> {
        let world = self.world;
        let (parts, words) = parts.split_at(shape.split(' ').count().min(parts.len()));
        if parts.len() != shape.split(' ').count() || !cx.split_words(words).1.is_empty() {
            return cx.misshapen(form, word, &format!("({word} {shape})"));
        }
        let id = item_in(cx, self.world, &parts[0])?;
        let (item, name) = (&world[id], &world[id].id);
        let (effect, lacking) = match change {
            Change::Move => (Some(self.moving(cx, id, parts)?), ""),
            Change::Latch(Latch::Locked) => (item.latching(Latch::Locked), "(locked-by KEY)"),
            Change::Latch(latch) => (item.latching(latch), "(open) or (closed)"),
            Change::Unlock => (
                item.latching(Latch::Closed).filter(|_| item.can_lock()),
                "(locked) or (locked-by KEY)",
            ),
            Change::Light(is_lit) => (item.lighting(is_lit), "(lightable) or (lit)"),
            Change::Fill => (
                item.filling(Some(substance_in(cx, world, &parts[1])?)),
                "(vessel …), with that substance",
            ),
            Change::Empty => (item.filling(None), "(vessel SUBSTANCE)"),
        };
        let Some(effect) = effect else {
            let hint = format!("give `{name}` the form {lacking}");
            return cx.refuse(form, &format!("`{word}` cannot be done to `{name}`"), &hint);
        };
        // Closing what is locked leaves it locked, and unlocking what is open leaves it open.
        let spared = match change {
            Change::Latch(Latch::Closed) => item.is(Latch::Locked),
            Change::Unlock => item.is(Latch::Open),
            _ => false.into(),
        };
        let mut action = if words.is_empty() {
            Action::nothing(form.origin)
        } else {
            cx.saying(form, words)?
        };
        action.add_if(&!spared, &effect, &Action::nothing(form.origin));
        Some(action)
    }

    fn moving(&self, cx: &mut Lowerer<'_>, id: ItemId, parts: &[Form]) -> Option<Effect> {
        let world = self.world;
        let (item, name) = (&world[id], &world[id].id);
        let obstacle = match item.kind {
            _ if id == ItemId::PLAYER => Some("write (go ROOM)"),
            _ if item.is_walker => {
                Some("it follows its steps; hold it at one with (until CONDITION)")
            }
            ItemKind::Door => Some("to hide a door, give it (known CONDITION)"),
            ItemKind::Substance => Some("write (fill VESSEL SUBSTANCE) or (empty VESSEL)"),
            ItemKind::Topic => Some("to bring up a topic, give it (known CONDITION)"),
            _ if item.is_in_all_places() => {
                Some("to hide what is part of several rooms, give it (known CONDITION)")
            }
            ItemKind::Thing | ItemKind::Actor => None,
        };
        if let Some(hint) = obstacle {
            return cx.refuse(&parts[0], &format!("`{name}` cannot be moved"), hint);
        }
        // A room or an actor may have the name `here`.
        let is_here = parts[1].is("here")
            && !world.rooms.contains(&VertexName::new("here"))
            && world.id(&Name::new("here")).is_none();
        let place = match cx.scope.vertex.clone() {
            _ if !is_here => place_in(cx, world, &parts[1])?,
            Some((room, VertexStyle::Room)) => Place::Room(Relation::In, room),
            None if self.is_behaviour.get() => {
                let hint = format!("give `{name}` the form (rests anywhere), or name some rooms");
                return world.moving_here(id).or_else(|| {
                    cx.refuse(&parts[1], &format!("`{name}` can rest in no room"), &hint)
                });
            }
            _ => {
                return cx.refuse(
                    &parts[1],
                    "`here` is the player's room, and this is in no room",
                    "name the room",
                );
            }
        };
        world.moving(id, &place).or_else(|| {
            let hint = format!(
                "give `{name}` the form (rests ({}))",
                world.spell_place(&place)
            );
            cx.refuse(
                &parts[1],
                &format!("`{name}` is not allowed to rest there"),
                &hint,
            )
        })
    }

    /// Each move is checked against the state before the link, so two at once could close a ring.
    pub(super) fn check_moves(
        &self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        action: &Action,
    ) -> Option<()> {
        let world = self.world;
        let written = action.effects.iter().filter_map(Effect::subject);
        let is_position = |item: &ItemId, name: &Name| {
            world[*item]
                .position
                .as_ref()
                .is_some_and(|number| number.name == *name)
        };
        let moved = written.filter_map(|name| {
            world
                .id(name.owner()?)
                .filter(|item| is_position(item, name))
        });
        let can_nest = |id: &ItemId| {
            world[*id]
                .places
                .iter()
                .any(|place| matches!(place, Place::Item(..)))
        };
        let moved: BTreeSet<ItemId> = moved.filter(can_nest).collect();
        let holds = |outer: ItemId, inner: ItemId| !world.is_within(inner, outer).is_never();
        match moved.iter().find_map(|&a| {
            Some((
                a,
                *moved
                    .iter()
                    .find(|&&b| a < b && holds(a, b) && holds(b, a))?,
            ))
        }) {
            Some((a, b)) => {
                let message = format!(
                    "this moves both `{}` and `{}`, and each can be inside the other",
                    world[a].id, world[b].id
                );
                cx.refuse(
                    form,
                    &message,
                    "move one at a time, or let only one rest in the other",
                )
            }
            None => Some(()),
        }
    }
}
