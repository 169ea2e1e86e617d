//! Where an item may be.

use super::item::{Trait, traits};
use super::lookup::{place_in, related, room_in};
use crate::front::levels::core::Lowerer;
use crate::front::levels::world::{ItemId, ItemKind, Place, Relation, World};
use crate::front::syntax::Form;
use crate::model::program::{Direction, VertexName};
use crate::support::diagnostic::{Code, Diagnostic, with_commas};

const MOST_PLACES: usize = 1000;

pub(super) fn place_item(cx: &mut Lowerer<'_>, world: &mut World, id: ItemId, forms: &[Form]) {
    let traits = traits(world, id, forms);
    let has = |wanted: Trait| traits.iter().any(|&(kind, ..)| kind == wanted);
    let is_start = |kind: Trait| {
        matches!(
            kind,
            Trait::Start(_) | Trait::Nowhere | Trait::Between | Trait::Steps
        )
    };
    let mut starts = traits.iter().filter(|(kind, ..)| is_start(*kind));
    let (name, kind) = (world[id].id.clone(), world[id].kind);
    let mut places = match starts.next() {
        _ if id == ItemId::PLAYER || matches!(kind, ItemKind::Substance | ItemKind::Topic) => {
            return;
        }
        Some(&(kind, _, rest)) => start(cx, world, id, kind, rest).unwrap_or(vec![Place::Nowhere]),
        None => {
            let example = if kind == ItemKind::Door {
                "(between gully D crypt)"
            } else {
                "(in cellar), (on table), (of player) or (nowhere)"
            };
            let message = format!("`{name}` has no place to start in");
            cx.refuse_at(world[id].origin, &message, &format!("give it {example}"));
            vec![Place::Nowhere]
        }
    };
    if let Some((_, form, _)) = starts.next() {
        let hint = "list its other places as (rests …)";
        cx.refuse::<()>(
            form,
            &format!("`{name}` already has a place to start in"),
            hint,
        );
    }
    let is_walker = has(Trait::Steps);
    let is_in_all = kind == ItemKind::Door || (!is_walker && places.len() > 1);
    let is_portable = kind == ItemKind::Thing
        && !has(Trait::Fixed)
        && !matches!(
            places[0],
            Place::Room(Relation::PartOf, _) | Place::Item(Relation::PartOf, _)
        );
    let mut more = Vec::from_iter(
        is_portable
            .then_some(Place::HELD)
            .into_iter()
            .chain(has(Trait::Wearable).then_some(Place::WORN)),
    );
    for &(_, form, rest) in traits.iter().filter(|(kind, ..)| *kind == Trait::Rests) {
        if is_walker {
            cx.refuse::<()>(
                form,
                "an actor with steps is wherever those lead",
                "leave out `rests`",
            );
        } else if is_in_all {
            cx.refuse::<()>(
                form,
                "what is part of several rooms cannot move",
                "leave out `rests`",
            );
        }
        for place in rest {
            match place.is("anywhere") {
                true => more.extend(
                    world
                        .rooms
                        .iter()
                        .map(|room| Place::Room(Relation::In, room.clone())),
                ),
                false => more.extend(place_in(cx, world, place)),
            }
        }
    }
    let taker = |place: &Place| match *place {
        Place::Item(Relation::Of, actor) if actor != ItemId::PLAYER => Some(actor),
        _ => None,
    };
    world.items[id.0].takers = more.iter().filter_map(taker).collect();
    if !is_in_all && !is_walker {
        let all = places.into_iter().chain(more).chain([Place::Nowhere]);
        places = all
            .collect::<indexmap::IndexSet<Place>>()
            .into_iter()
            .collect();
    }
    if places.len() > MOST_PLACES {
        let message = format!(
            "`{name}` has more than {} places or steps",
            with_commas(MOST_PLACES as u64)
        );
        let error = Diagnostic::error(Code::Limit, message)
            .hint("each place multiplies the game's pages; name a few");
        cx.report_at(world[id].origin, || error);
        places.truncate(1);
    }
    let labels: Vec<String> = match is_walker {
        true => (1..=places.len())
            .map(|step| format!("step {step}"))
            .collect(),
        false => places
            .iter()
            .map(|place| world.spell_place(place))
            .collect(),
    };
    let item = &mut world.items[id.0];
    item.position = (!is_in_all).then(|| item.aspect("place", &labels, 0));
    (item.places, item.is_walker) = (places, is_walker);
}

fn start(
    cx: &mut Lowerer<'_>,
    world: &mut World,
    id: ItemId,
    kind: Trait,
    rest: &[Form],
) -> Option<Vec<Place>> {
    let inside = |room: VertexName| Place::Room(Relation::In, room);
    match kind {
        Trait::Start(relation) if rest.len() > 1 => cx.each(rest, |cx, room| {
            Some(Place::Room(relation, room_in(cx, world, room)?))
        }),
        Trait::Start(relation) => Some(vec![related(cx, world, relation, &rest[0])?]),
        Trait::Between => {
            let (first, way, second) = (
                room_in(cx, world, &rest[0]),
                cx.direction(&rest[1]),
                room_in(cx, world, &rest[2]),
            );
            if first.is_some() && first == second {
                return cx.refuse(
                    &rest[2],
                    "a door joins two different rooms",
                    "name the room beyond it",
                );
            }
            world.items[id.0].direction = way;
            let ends = [
                first.clone().zip(way),
                second.clone().zip(way.map(Direction::opposite)),
            ];
            let rivals = ends.iter().flatten().filter_map(|end| world.doors.get(end));
            if let Some(rival) = rivals.min().map(|&rival| &world[rival]) {
                let hint = "give each door of a room a direction of its own";
                return cx.refuse(
                    &rest[1],
                    &format!("the door `{}` already leads this way", rival.id),
                    hint,
                );
            }
            let places = vec![inside(first?), inside(second?)];
            world
                .doors
                .extend(ends.into_iter().flatten().map(|end| (end, id)));
            Some(places)
        }
        Trait::Steps => cx.each(rest, |cx, step| {
            let place = step.items().and_then(<[Form]>::first).unwrap_or(step);
            match place.text() {
                Some(_) => cx.refuse(
                    step,
                    "a step starts with its room",
                    r#"write (pantry "He counts the spoons.")"#,
                ),
                None if place.is("nowhere") => Some(Place::Nowhere),
                None => room_in(cx, world, place).map(inside),
            }
        }),
        _ => Some(vec![Place::Nowhere]),
    }
}
