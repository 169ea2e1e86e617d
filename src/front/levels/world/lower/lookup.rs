//! Resolves the names of items, rooms and places in forms.
//!
//! An unknown name is reported only if the symbol table is whole. Otherwise the name may belong to
//! a declaration that could not be read, and that error has been reported already.

use crate::front::levels::core::{Lowerer, look_up};
use crate::front::levels::world::{Item, ItemId, ItemKind, Place, Relation, World};
use crate::front::names::NameKind;
use crate::front::syntax::Form;
use crate::model::program::{Name, VertexName};
use crate::support::diagnostic::{Code, Diagnostic};

const PLACE_HINT: &str = "write a room's name, (in chest), (on table), (of player) or nowhere";

/// What an unknown name should have been the name of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    Room,
    RoomOrItem,
}

pub(super) fn resolve_item(cx: &mut Lowerer<'_>, world: &World, form: &Form) -> Option<ItemId> {
    let Some(word) = form.symbol() else {
        let hint = "use the name that follows `item`";
        return cx.refuse(form, "an item's name belongs here, without quotes", hint);
    };
    cx.refer(NameKind::Item, form);
    let id = world.id(&Name::new(word));
    if id.is_none() && cx.symbols.is_whole {
        cx.report_at(form.origin, || world.no_such_item(word));
    }
    id
}

pub(super) fn resolve_substance(
    cx: &mut Lowerer<'_>,
    world: &World,
    form: &Form,
) -> Option<ItemId> {
    let id = resolve_item(cx, world, form)?;
    if world[id].kind != ItemKind::Substance {
        let message = format!("`{}` is not a substance", world[id].id);
        return cx.refuse(form, &message, "declare one with (substance water)");
    }
    Some(id)
}

pub(super) fn resolve_room(cx: &mut Lowerer<'_>, world: &World, form: &Form) -> Option<VertexName> {
    let Some(word) = form.symbol() else {
        let hint = "use the name that follows `room`";
        return cx.refuse(form, "a room's name belongs here, without quotes", hint);
    };
    cx.refer(NameKind::Vertex, form);
    match world.rooms.get(&VertexName::new(word)) {
        Some(room) => Some(room.clone()),
        None => report_unknown_place(cx, world, form, Expected::Room),
    }
}

/// Resolves a room's name, an actor's name, `nowhere`, or a form such as `(in chest)`.
pub(super) fn resolve_place(cx: &mut Lowerer<'_>, world: &World, form: &Form) -> Option<Place> {
    if let Some(call) = form.call()
        && let [holder] = call.arguments
        && let Some(relation) = look_up(&Relation::ALL, call.word)
    {
        return resolve_related_place(cx, world, relation, holder);
    }
    let Some(word) = form.symbol() else {
        return cx.refuse(form, "this is not a place", PLACE_HINT);
    };
    if world.rooms.contains(&VertexName::new(word)) {
        return resolve_related_place(cx, world, Relation::In, form);
    }
    if form.is("nowhere") {
        return Some(Place::Nowhere);
    }
    let Some(id) = world.id(&Name::new(word)) else {
        return report_unknown_place(cx, world, form, Expected::Room);
    };
    if world[id].kind != ItemKind::Actor {
        let hint = format!("write (in {word}) or (on {word})");
        return cx.refuse(form, &format!("`{word}` is not a room"), &hint);
    }
    cx.refer(NameKind::Item, form);
    Some(Place::Item(Relation::Of, id))
}

/// Resolves the place that has `relation` to the room or the item that `holder` names.
pub(super) fn resolve_related_place(
    cx: &mut Lowerer<'_>,
    world: &World,
    relation: Relation,
    holder: &Form,
) -> Option<Place> {
    let Some(word) = holder.symbol() else {
        return cx.refuse(holder, "this is not a place", PLACE_HINT);
    };
    if let Some(id) = world.id(&Name::new(word)) {
        if let Some(hint) = hint_if_cannot_hold(&world[id], relation, word) {
            let message = format!("nothing can be `{}` `{word}`", relation.word());
            return cx.refuse(holder, &message, &hint);
        }
        cx.refer(NameKind::Item, holder);
        return Some(Place::Item(relation, id));
    }
    let Some(room) = world.rooms.get(&VertexName::new(word)) else {
        return report_unknown_place(cx, world, holder, Expected::RoomOrItem);
    };
    if !matches!(relation, Relation::In | Relation::PartOf) {
        let hint = format!("write (in {word})");
        return cx.refuse(holder, &format!("`{word}` is a room"), &hint);
    }
    cx.refer(NameKind::Vertex, holder);
    Some(Place::Room(relation, room.clone()))
}

/// What to write in its place, if nothing can have `relation` to `holder`. `word` is the holder's
/// name as the author wrote it.
fn hint_if_cannot_hold(holder: &Item, relation: Relation, word: &str) -> Option<String> {
    let hint = match (relation, holder.kind) {
        (_, ItemKind::Substance | ItemKind::Topic) => {
            "choose a room, a thing or an actor".to_owned()
        }
        (Relation::PartOf, _) | (Relation::Of | Relation::On, ItemKind::Actor) => return None,
        _ if holder.holds.contains(&relation) => return None,
        (Relation::In, ItemKind::Actor) => format!("for what an actor carries, write (of {word})"),
        (Relation::Of, _) => format!(
            "only an actor carries things; write (in {word}), (on {word}) or (part-of {word})"
        ),
        _ => format!("give `{word}` the form (holds {})", relation.word()),
    };
    Some(hint)
}

fn report_unknown_place<T>(
    cx: &mut Lowerer<'_>,
    world: &World,
    form: &Form,
    expected: Expected,
) -> Option<T> {
    let word = form.symbol()?;
    if !cx.symbols.is_whole {
        return None;
    }
    // A block map can explain a name that looks like the name of one of its squares.
    let explanation = cx
        .extensions
        .iter()
        .find_map(|extension| extension.why_no_vertex(&VertexName::new(word)));
    cx.report(form, || {
        let message = match expected {
            Expected::Room => format!("there is no room named `{word}`"),
            Expected::RoomOrItem => format!("there is no room or item named `{word}`"),
        };
        let error = Diagnostic::error(Code::UnknownName, message);
        if let Some(explanation) = explanation {
            return error.hint(explanation);
        }
        let mut known: Vec<&str> = world.rooms.iter().map(VertexName::as_str).collect();
        if expected == Expected::RoomOrItem {
            known.extend(world.items.keys().map(Name::as_str));
        }
        let hint =
            format!(r#"a vertex is a room if it is written (room {word} ("Its description.") …)"#);
        error.suggest(word, known).hint(hint)
    })
}
