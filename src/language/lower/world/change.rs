//! Actions that change items.

use super::super::Lowering;
use crate::language::world::{ItemId, ItemKind, Latch, Place};
use crate::language::{Action, Effect};
use crate::syntax::Form;

#[derive(Clone, Copy)]
pub(in crate::language) enum Change {
    Move,
    Latch(Latch),
    Unlock,
    Light(bool),
    Fill,
    Empty,
}

/// Each with its arguments.
pub(in crate::language) const CHANGES: [(&str, (Change, &str)); 9] = [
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

impl Lowering<'_> {
    pub(in crate::language) fn change(
        &mut self,
        (form, word, parts): (&Form, &str, &[Form]),
        (change, shape): (Change, &str),
    ) -> Option<Action> {
        let world = &self.symbols.world;
        let (parts, words) = parts.split_at(shape.split(' ').count().min(parts.len()));
        if parts.len() != shape.split(' ').count() || !self.split_words(words).1.is_empty() {
            return self.misshapen(form, word, &format!("({word} {shape})"));
        }
        let id = self.item_named(&parts[0])?;
        let (item, name) = (&world[id], &world[id].id);
        let (effect, lacking) = match change {
            Change::Move => (Some(self.moving(id, parts)?), ""),
            Change::Latch(Latch::Locked) => (item.latching(Latch::Locked), "(locked-by KEY)"),
            Change::Latch(latch) => (item.latching(latch), "(open) or (closed)"),
            Change::Unlock => {
                (item.latching(Latch::Closed).filter(|_| item.can_lock()), "(locked) or (locked-by KEY)")
            }
            Change::Light(is_lit) => (item.lighting(is_lit), "(lightable) or (lit)"),
            Change::Fill => {
                (item.filling(Some(self.substance_in(world, &parts[1])?)), "(vessel …), with that substance")
            }
            Change::Empty => (item.filling(None), "(vessel SUBSTANCE)"),
        };
        let Some(effect) = effect else {
            return self.refuse(
                form,
                &format!("`{word}` cannot be done to `{name}`"),
                &format!("give `{name}` the form {lacking}"),
            );
        };
        // Closing what is locked leaves it locked, and unlocking what is open leaves it open.
        let spared = match change {
            Change::Latch(Latch::Closed) => item.is(Latch::Locked),
            Change::Unlock => item.is(Latch::Open),
            _ => false.into(),
        };
        let mut action =
            if words.is_empty() { Action::nothing(self.origin(form)) } else { self.saying(form, words)? };
        action.add_if(&!spared, &effect, &Action::nothing(self.origin(form)));
        Some(action)
    }

    fn moving(&mut self, id: ItemId, parts: &[Form]) -> Option<Effect> {
        let world = &self.symbols.world;
        let (item, name) = (&world[id], &world[id].id);
        let obstacle = match item.kind {
            _ if id == ItemId::PLAYER => Some("write (go ROOM)"),
            _ if item.is_walker => Some("it follows its steps; hold it at one with (until CONDITION)"),
            ItemKind::Door => Some("to hide a door, give it (known CONDITION)"),
            ItemKind::Substance => Some("write (fill VESSEL SUBSTANCE) or (empty VESSEL)"),
            ItemKind::Thing | ItemKind::Actor => None,
        };
        if let Some(hint) = obstacle {
            return self.refuse(&parts[0], &format!("`{name}` cannot be moved"), hint);
        }
        let place = self.place_in(world, &parts[1])?;
        world.moving(id, &place).or_else(|| {
            let hint = format!("give `{name}` the form (rests ({}))", world.spell_place(&place));
            self.refuse(&parts[1], &format!("`{name}` is not allowed to rest there"), &hint)
        })
    }

    /// Each move is checked against the state before the link, so two at once could close a ring.
    pub(in crate::language) fn check_moves(&mut self, form: &Form, action: &Action) -> Option<()> {
        let world = &self.symbols.world;
        let is_moved = |id: &ItemId| {
            let position = world[*id].position.as_ref().map(|number| &number.name);
            position.is_some() && action.effects.iter().any(|effect| effect.subject() == position)
        };
        let can_nest = |id: &ItemId| world[*id].places.iter().any(|place| matches!(place, Place::Item(..)));
        let moved: Vec<ItemId> =
            world.ids().filter(|id| action.effects.len() > 1 && can_nest(id) && is_moved(id)).collect();
        let holds = |outer: ItemId, inner: ItemId| !world.is_within(inner, outer).is_never();
        match moved
            .iter()
            .find_map(|&a| Some((a, *moved.iter().find(|&&b| a < b && holds(a, b) && holds(b, a))?)))
        {
            Some((a, b)) => {
                let message = format!(
                    "this moves both `{}` and `{}`, and each can be inside the other",
                    world[a].id, world[b].id
                );
                self.refuse(form, &message, "move one at a time, or let only one rest in the other")
            }
            None => Some(()),
        }
    }
}
