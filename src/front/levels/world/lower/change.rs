//! Lowers the actions that change items, such as `(move lamp cellar)` and `(open grate)`.

use std::collections::BTreeSet;

use super::forms::WorldForms;
use super::lookup::{resolve_item, resolve_place, resolve_substance};
use crate::front::levels::core::{Action, Lowerer};
use crate::front::levels::world::item::Latch;
use crate::front::levels::world::{Item, ItemId, ItemKind, Place, Relation, World};
use crate::front::syntax::{Call, Form};
use crate::model::program::{Effect, Expr, Name, VertexName};

#[derive(Clone, Copy)]
pub(super) enum Change {
    Move,
    Open,
    Close,
    Lock,
    Unlock,
    Light,
    Extinguish,
    Fill,
    Empty,
}

pub(super) const CHANGES: [(&str, Change); 9] = [
    ("move", Change::Move),
    ("open", Change::Open),
    ("close", Change::Close),
    ("lock", Change::Lock),
    ("unlock", Change::Unlock),
    ("light", Change::Light),
    ("extinguish", Change::Extinguish),
    ("fill", Change::Fill),
    ("empty", Change::Empty),
];

impl Change {
    /// The arguments that the action takes, as a hint names them.
    fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Move => &["ITEM", "PLACE"],
            Self::Fill => &["VESSEL", "SUBSTANCE"],
            Self::Empty => &["VESSEL"],
            _ => &["ITEM"],
        }
    }

    /// The attribute that an item needs before this can be done to it, as a hint names it.
    fn needed_attribute(self) -> &'static str {
        match self {
            Self::Move => "(rests …)",
            Self::Open | Self::Close => "(open) or (closed)",
            Self::Lock => "(locked-by KEY)",
            Self::Unlock => "(locked) or (locked-by KEY)",
            Self::Light | Self::Extinguish => "(lightable) or (lit)",
            Self::Fill => "(vessel …), with that substance",
            Self::Empty => "(vessel SUBSTANCE)",
        }
    }

    /// The condition under which the change takes place. Closing what is locked leaves it locked,
    /// and unlocking what is open leaves it open.
    fn precondition(self, item: &Item) -> Expr {
        match self {
            Self::Close => !item.latch_is(Latch::Locked),
            Self::Unlock => !item.latch_is(Latch::Open),
            _ => Expr::TRUE,
        }
    }
}

impl WorldForms<'_> {
    /// Lowers one of the [`CHANGES`]. The words of a message may follow its arguments.
    pub(super) fn lower_change(
        &self,
        cx: &mut Lowerer<'_>,
        call: Call<'_>,
        change: Change,
    ) -> Option<Action> {
        let form = call.form;
        let word = call.word;
        let parameters = change.parameters();
        let argument_count = parameters.len().min(call.arguments.len());
        let (arguments, words) = call.arguments.split_at(argument_count);
        let (_, after_words) = cx.split_words(words);
        if arguments.len() != parameters.len() || !after_words.is_empty() {
            let example = format!("({word} {})", parameters.join(" "));
            return cx.misshapen(form, word, &example);
        }

        let id = resolve_item(cx, self.world, &arguments[0])?;
        let item = &self.world[id];
        let effect = match change {
            Change::Move => Some(self.lower_move(cx, id, &arguments[0], &arguments[1])?),
            Change::Open => item.latch_effect(Latch::Open),
            Change::Close => item.latch_effect(Latch::Closed),
            Change::Lock => item.latch_effect(Latch::Locked),
            Change::Unlock if item.can_lock() => item.latch_effect(Latch::Closed),
            Change::Unlock => None,
            Change::Light => item.light_effect(),
            Change::Extinguish => item.extinguish_effect(),
            Change::Fill => item.fill_effect(resolve_substance(cx, self.world, &arguments[1])?),
            Change::Empty => item.empty_effect(),
        };
        let Some(effect) = effect else {
            let message = format!("`{word}` cannot be done to `{}`", item.id);
            let hint = format!("give `{}` the form {}", item.id, change.needed_attribute());
            return cx.refuse(form, &message, &hint);
        };

        let mut action = if words.is_empty() {
            Action::nothing(form.origin)
        } else {
            cx.saying(form, words)?
        };
        let nothing_earlier = Action::nothing(form.origin);
        action.add_if(&change.precondition(item), &effect, &nothing_earlier);
        Some(action)
    }

    fn lower_move(
        &self,
        cx: &mut Lowerer<'_>,
        id: ItemId,
        item_form: &Form,
        place_form: &Form,
    ) -> Option<Effect> {
        let world = self.world;
        let name = &world[id].id;
        if let Some(hint) = hint_if_immovable(world, id) {
            return cx.refuse(item_form, &format!("`{name}` cannot be moved"), hint);
        }

        let place = if !means_player_room(world, place_form) {
            resolve_place(cx, world, place_form)?
        } else if let Some(room) = cx.scope.room() {
            Place::Room(Relation::In, room.clone())
        } else if cx.scope.vertex.is_none() && self.is_in_behaviour.get() {
            return lower_move_to_player_room(cx, world, id, place_form);
        } else {
            let message = "`here` is the player's room, and this is in no room";
            return cx.refuse(place_form, message, "name the room");
        };

        let Some(effect) = world.safe_move_effect(id, &place) else {
            let message = format!("`{name}` is not allowed to rest there");
            let place = world.spell_place(&place);
            let hint = format!("give `{name}` the form (rests ({place}))");
            return cx.refuse(place_form, &message, &hint);
        };
        Some(effect)
    }

    /// Refuses an action that moves two items which can each be inside the other. Each move is
    /// checked against the state before the link, so the two together could close a cycle.
    pub(super) fn check_moves(
        &self,
        cx: &mut Lowerer<'_>,
        form: &Form,
        action: &Action,
    ) -> Option<()> {
        let world = self.world;
        let can_nest = |id: ItemId| {
            let mut places = world[id].places.iter();
            places.any(|place| place.holder().is_some())
        };
        let can_be_within = |inner, outer| !world.is_within(inner, outer).is_never();
        let moved: BTreeSet<ItemId> = action
            .effects
            .iter()
            .filter_map(|effect| moved_item(world, effect))
            .filter(|&id| can_nest(id))
            .collect();
        for &first in &moved {
            for &second in &moved {
                if first < second && can_be_within(second, first) && can_be_within(first, second) {
                    let message = format!(
                        "this moves both `{}` and `{}`, and each can be inside the other",
                        world[first].id, world[second].id
                    );
                    let hint = "move one at a time, or let only one rest in the other";
                    return cx.refuse(form, &message, hint);
                }
            }
        }
        Some(())
    }
}

/// What to write in place of a `move`, if no action can move this item.
fn hint_if_immovable(world: &World, id: ItemId) -> Option<&'static str> {
    let item = &world[id];
    if id == ItemId::PLAYER {
        return Some("write (go ROOM)");
    }
    if item.is_walker {
        return Some("it follows its steps; hold it at one with (until CONDITION)");
    }
    match item.kind {
        ItemKind::Door => Some("to hide a door, give it (known CONDITION)"),
        ItemKind::Substance => Some("write (fill VESSEL SUBSTANCE) or (empty VESSEL)"),
        ItemKind::Topic => Some("to bring up a topic, give it (known CONDITION)"),
        ItemKind::Thing | ItemKind::Actor if item.is_in_all_places() => {
            Some("to hide what is part of several rooms, give it (known CONDITION)")
        }
        ItemKind::Thing | ItemKind::Actor => None,
    }
}

/// The word `here` means the player's room, unless a room or an item has that name.
fn means_player_room(world: &World, place: &Form) -> bool {
    place.is("here")
        && !world.rooms.contains(&VertexName::new("here"))
        && world.id(&Name::new("here")).is_none()
}

/// Lowers a move to `here` among an item's or a verb's forms, where the room is not known yet.
fn lower_move_to_player_room(
    cx: &mut Lowerer<'_>,
    world: &World,
    id: ItemId,
    place_form: &Form,
) -> Option<Effect> {
    let Some(effect) = world.move_here_effect(id) else {
        let name = &world[id].id;
        let hint = format!("give `{name}` the form (rests anywhere), or name some rooms");
        return cx.refuse(place_form, &format!("`{name}` can rest in no room"), &hint);
    };
    Some(effect)
}

/// The item whose position an effect sets.
fn moved_item(world: &World, effect: &Effect) -> Option<ItemId> {
    let variable = effect.subject()?;
    let id = world.id(variable.owner()?)?;
    let position = world[id].position.as_ref()?;
    if position.name != *variable {
        return None;
    }
    Some(id)
}
