//! Works out every place in which an item may be, and makes the number that says where it is.

use indexmap::IndexSet;

use super::attribute::{Attribute, AttributeForm, valid_attributes};
use super::lookup::{resolve_place, resolve_related_place, resolve_room};
use crate::front::levels::core::Lowerer;
use crate::front::levels::world::{Item, ItemId, ItemKind, Place, Relation, World};
use crate::front::syntax::Form;
use crate::model::program::Direction;
use crate::support::diagnostic::{Code, Diagnostic, with_commas};

/// The most places, or steps, that one item may have.
const MAX_PLACES: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mobility {
    /// The item is in one of its places at a time, and actions move it.
    Movable,
    /// The item is an actor who goes through its places in order.
    Walker,
    /// The item is in all of its places at once, as a door is.
    InAllPlaces,
}

pub(super) fn place_item(cx: &mut Lowerer<'_>, world: &mut World, id: ItemId, forms: &[Form]) {
    let kind = world[id].kind;
    if id == ItemId::PLAYER || matches!(kind, ItemKind::Substance | ItemKind::Topic) {
        return;
    }
    let attributes = valid_attributes(world, id, forms);
    let mut places = starting_places(cx, world, id, &attributes);
    let mobility = if has(&attributes, Attribute::Route) || has(&attributes, Attribute::Script) {
        Mobility::Walker
    } else if kind == ItemKind::Door || places.len() > 1 {
        Mobility::InAllPlaces
    } else {
        Mobility::Movable
    };

    let mut later_places = places_on_player(kind, &places[0], &attributes);
    for written in &attributes {
        if written.attribute == Attribute::Rests {
            check_may_rest(cx, written.form, mobility);
            add_resting_places(cx, world, written.arguments, &mut later_places);
        }
    }
    let takers = later_places.iter().filter_map(taker).collect();
    if mobility == Mobility::Movable {
        let mut distinct: IndexSet<Place> = places.into_iter().chain(later_places).collect();
        distinct.insert(Place::Nowhere);
        places = distinct.into_iter().collect();
    }
    if places.len() > MAX_PLACES {
        report_too_many_places(cx, &world[id]);
        places.truncate(1);
    }

    let labels = place_labels(world, &places, mobility);
    let item = world.item_mut(id);
    if mobility != Mobility::InAllPlaces {
        item.position = Some(item.aspect("place", &labels, 0));
    }
    item.places = places;
    item.takers = takers;
    item.is_walker = mobility == Mobility::Walker;
}

fn has(attributes: &[AttributeForm<'_>], wanted: Attribute) -> bool {
    attributes.iter().any(|written| written.attribute == wanted)
}

/// The places given by the one attribute that says where an item starts. There is always at least
/// one place, since an item with an error starts nowhere.
fn starting_places(
    cx: &mut Lowerer<'_>,
    world: &mut World,
    id: ItemId,
    attributes: &[AttributeForm<'_>],
) -> Vec<Place> {
    let mut starts = attributes
        .iter()
        .filter(|written| written.attribute.gives_start());
    let Some(start) = starts.next() else {
        let item = &world[id];
        let message = format!("`{}` has no place to start in", item.id);
        let hint = match item.kind {
            ItemKind::Door => "give it (between gully D crypt)",
            _ => "give it (in cellar), (on table), (of player) or (nowhere)",
        };
        cx.refuse_at(item.origin, &message, hint);
        return vec![Place::Nowhere];
    };
    let places = lower_start(cx, world, id, start);
    if let Some(second) = starts.next() {
        let message = format!("`{}` already has a place to start in", world[id].id);
        let hint = "list its other places as (rests …)";
        cx.refuse_at(second.form.origin, &message, hint);
    }
    places.unwrap_or_else(|| vec![Place::Nowhere])
}

fn lower_start(
    cx: &mut Lowerer<'_>,
    world: &mut World,
    id: ItemId,
    start: &AttributeForm<'_>,
) -> Option<Vec<Place>> {
    match (start.attribute, start.arguments) {
        (Attribute::Start(relation), [holder]) => {
            let place = resolve_related_place(cx, world, relation, holder)?;
            Some(vec![place])
        }
        (Attribute::Start(relation), rooms) => cx.each(rooms, |cx, room| {
            let room = resolve_room(cx, world, room)?;
            Some(Place::Room(relation, room))
        }),
        (Attribute::Between, arguments) => place_door(cx, world, id, arguments),
        (Attribute::Route | Attribute::Script, steps) => {
            cx.each(steps, |cx, step| place_of_step(cx, world, step))
        }
        _ => Some(vec![Place::Nowhere]),
    }
}

/// Reads the three arguments of `(between ROOM DIRECTION ROOM)`, and adds the door to both rooms.
fn place_door(
    cx: &mut Lowerer<'_>,
    world: &mut World,
    id: ItemId,
    arguments: &[Form],
) -> Option<Vec<Place>> {
    let [first_form, direction_form, second_form] = arguments else {
        return None;
    };
    // An error in one argument does not stop the checks that can do without it.
    let first = resolve_room(cx, world, first_form);
    let direction = cx.direction(direction_form);
    let second = resolve_room(cx, world, second_form);
    if first.is_some() && first == second {
        let message = "a door joins two different rooms";
        return cx.refuse(second_form, message, "name the room beyond it");
    }
    world.item_mut(id).direction = direction;

    let sides = [
        first.clone().zip(direction),
        second.clone().zip(direction.map(Direction::opposite)),
    ];
    let rivals = sides
        .iter()
        .flatten()
        .filter_map(|side| world.doors.get(side));
    if let Some(&rival) = rivals.min() {
        let message = format!("the door `{}` already leads this way", world[rival].id);
        let hint = "give each door of a room a direction of its own";
        return cx.refuse(direction_form, &message, hint);
    }
    let places = vec![
        Place::Room(Relation::In, first?),
        Place::Room(Relation::In, second?),
    ];
    for side in sides.into_iter().flatten() {
        world.doors.insert(side, id);
    }
    Some(places)
}

/// The place of an actor's step, which is written as a room or as a list that starts with a room.
fn place_of_step(cx: &mut Lowerer<'_>, world: &World, step: &Form) -> Option<Place> {
    let place = step.items().and_then(<[Form]>::first).unwrap_or(step);
    if place.text().is_some() {
        let hint = r#"write (pantry "He counts the spoons.")"#;
        return cx.refuse(step, "a step starts with its room", hint);
    }
    if place.is("nowhere") {
        return Some(Place::Nowhere);
    }
    let room = resolve_room(cx, world, place)?;
    Some(Place::Room(Relation::In, room))
}

/// The places that an item has because the player can take it or wear it.
fn places_on_player(kind: ItemKind, start: &Place, attributes: &[AttributeForm<'_>]) -> Vec<Place> {
    let is_part = matches!(
        start,
        Place::Room(Relation::PartOf, _) | Place::Item(Relation::PartOf, _)
    );
    let mut places = Vec::new();
    if kind == ItemKind::Thing && !is_part && !has(attributes, Attribute::Fixed) {
        places.push(Place::HELD);
    }
    if has(attributes, Attribute::Wearable) {
        places.push(Place::WORN);
    }
    places
}

/// Refuses the `rests` of an item that no action can move.
fn check_may_rest(cx: &mut Lowerer<'_>, rests: &Form, mobility: Mobility) {
    let message = match mobility {
        Mobility::Movable => return,
        Mobility::Walker => "an actor with steps is wherever those lead",
        Mobility::InAllPlaces => "what is part of several rooms cannot move",
    };
    cx.refuse_at(rests.origin, message, "leave out `rests`");
}

fn add_resting_places(
    cx: &mut Lowerer<'_>,
    world: &World,
    arguments: &[Form],
    places: &mut Vec<Place>,
) {
    for argument in arguments {
        if argument.is("anywhere") {
            let rooms = world.rooms.iter().cloned();
            places.extend(rooms.map(|room| Place::Room(Relation::In, room)));
        } else if let Some(place) = resolve_place(cx, world, argument) {
            places.push(place);
        }
    }
}

/// The actor, other than the player, who carries an item that is in this place.
fn taker(place: &Place) -> Option<ItemId> {
    match *place {
        Place::Item(Relation::Of, actor) if actor != ItemId::PLAYER => Some(actor),
        _ => None,
    }
}

fn report_too_many_places(cx: &mut Lowerer<'_>, item: &Item) {
    let limit = with_commas(MAX_PLACES as u64);
    let message = format!("`{}` has more than {limit} places or steps", item.id);
    cx.report_at(item.origin, || {
        Diagnostic::error(Code::Limit, message)
            .hint("each place multiplies the game's pages; name a few")
    });
}

/// The label of each value of an item's position.
fn place_labels(world: &World, places: &[Place], mobility: Mobility) -> Vec<String> {
    if mobility == Mobility::Walker {
        let steps = 1..=places.len();
        return steps.map(|step| format!("step {step}")).collect();
    }
    places
        .iter()
        .map(|place| world.spell_place(place))
        .collect()
}
