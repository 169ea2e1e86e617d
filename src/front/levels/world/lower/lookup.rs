//! Finds the items, rooms and places that forms name.

use crate::front::levels::core::{Lowerer, look_up};
use crate::front::levels::world::{ItemId, ItemKind, Place, Relation, World};
use crate::front::syntax::Form;
use crate::model::program::{Name, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};

const PLACE_SHAPE: &str = "write a room's name, (in chest), (on table), (of player) or nowhere";

pub(super) fn item_in(cx: &mut Lowerer<'_>, world: &World, form: &Form) -> Option<ItemId> {
    let Some(word) = form.symbol() else {
        let hint = "use the name that follows `item`";
        return cx.refuse(form, "an item's name belongs here, without quotes", hint);
    };
    world.id(&Name::new(word)).or_else(|| {
        cx.symbols.is_whole.then_some(())?;
        cx.report(form, || world.no_such_item(word))
    })
}

pub(super) fn substance_in(cx: &mut Lowerer<'_>, world: &World, form: &Form) -> Option<ItemId> {
    let id = item_in(cx, world, form)?;
    if world[id].kind != ItemKind::Substance {
        let name = &world[id].id;
        let hint = "declare one with (substance water)";
        return cx.refuse(form, &format!("`{name}` is not a substance"), hint);
    }
    Some(id)
}

pub(super) fn room_in(cx: &mut Lowerer<'_>, world: &World, form: &Form) -> Option<VertexName> {
    let Some(word) = form.symbol() else {
        let hint = "use the name that follows `room`";
        return cx.refuse(form, "a room's name belongs here, without quotes", hint);
    };
    world
        .rooms
        .get(&VertexName::new(word))
        .cloned()
        .or_else(|| no_such_place(cx, world, form, "room"))
}

fn no_such_place<T>(cx: &mut Lowerer<'_>, world: &World, form: &Form, kind: &str) -> Option<T> {
    let word = form.symbol()?;
    cx.symbols.is_whole.then_some(())?;
    let on_map = cx
        .extensions
        .iter()
        .find_map(|extension| extension.why_no_vertex(&VertexName::new(word)));
    cx.report(form, || {
        let items = world
            .items
            .keys()
            .map(Name::as_str)
            .filter(|_| kind != "room");
        let error = Diagnostic::error(
            Code::UnknownName,
            format!("there is no {kind} named `{word}`"),
        );
        if let Some(why) = on_map {
            return error.hint(why);
        }
        let hint =
            format!(r#"a vertex is a room if it is written (room {word} ("Its description.") …)"#);
        error
            .suggest(
                word,
                world.rooms.iter().map(VertexName::as_str).chain(items),
            )
            .hint(hint)
    })
}

pub(super) fn place_in(cx: &mut Lowerer<'_>, world: &World, form: &Form) -> Option<Place> {
    match (form.symbol(), form.call()) {
        (Some(word), _) if world.rooms.contains(&VertexName::new(word)) => {
            related(cx, world, Relation::In, form)
        }
        _ if form.is("nowhere") => Some(Place::Nowhere),
        (Some(word), _) => match world.id(&Name::new(word)) {
            Some(id) if world[id].kind == ItemKind::Actor => Some(Place::Item(Relation::Of, id)),
            Some(_) => cx.refuse(
                form,
                &format!("`{word}` is not a room"),
                &format!("write (in {word}) or (on {word})"),
            ),
            None => no_such_place(cx, world, form, "room"),
        },
        (_, Some((_, word, [parent]))) if look_up(&Relation::ALL, word).is_some() => {
            related(cx, world, look_up(&Relation::ALL, word)?, parent)
        }
        _ => cx.refuse(form, "this is not a place", PLACE_SHAPE),
    }
}

pub(super) fn related(
    cx: &mut Lowerer<'_>,
    world: &World,
    relation: Relation,
    parent: &Form,
) -> Option<Place> {
    let Some(word) = parent.symbol() else {
        return cx.refuse(parent, "this is not a place", PLACE_SHAPE);
    };
    let Some(id) = world.id(&Name::new(word)) else {
        return match (world.rooms.get(&VertexName::new(word)), relation) {
            (None, _) => no_such_place(cx, world, parent, "room or item"),
            (Some(room), Relation::In | Relation::PartOf) => {
                Some(Place::Room(relation, room.clone()))
            }
            _ => cx.refuse(
                parent,
                &format!("`{word}` is a room"),
                &format!("write (in {word})"),
            ),
        };
    };
    let way = relation.word();
    let hint = match (relation, world[id].kind) {
        (_, ItemKind::Substance | ItemKind::Topic) => {
            "choose a room, a thing or an actor".to_owned()
        }
        (Relation::PartOf, _) | (Relation::Of | Relation::On, ItemKind::Actor) => {
            return Some(Place::Item(relation, id));
        }
        _ if world[id].holds.contains(&relation) => return Some(Place::Item(relation, id)),
        (Relation::In, ItemKind::Actor) => format!("for what an actor carries, write (of {word})"),
        (Relation::Of, _) => {
            format!(
                "only an actor carries things; write (in {word}), (on {word}) or (part-of {word})"
            )
        }
        _ => format!("give `{word}` the form (holds {way})"),
    };
    cx.refuse(parent, &format!("nothing can be `{way}` `{word}`"), &hint)
}
