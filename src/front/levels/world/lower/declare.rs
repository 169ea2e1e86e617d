//! Gathers the rooms, items and verbs of all files into one world.

use super::item::describe_item;
use super::name::name_item;
use super::place::place_item;
use super::verb::own_verb;
use crate::front::levels::core::{Declaration, Keyword, Lowerer, declared_twice};
use crate::front::levels::world::{Item, ItemId, ItemKind, Place, Spin, Verb, World};
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Name, VertexName};
use crate::support::diagnostic::{Code, Diagnostic, listed};

/// The most chains of containers that one item may lie at the end of, and their greatest length.
const MOST_NESTINGS: (usize, usize) = (200, 12);

/// The declaration of an item or, with no item, of a verb.
pub(crate) struct Declared<'d> {
    pub(super) item: Option<ItemId>,
    /// For a verb that is not just more words for another.
    pub(super) verb: Option<Verb>,
    /// The forms that follow its name.
    pub(super) forms: &'d [Form],
}

/// Gives the world without its behaviours, and the declarations that those come from.
pub(crate) fn declare_world<'d, 's>(
    cx: &mut Lowerer<'_>,
    declarations: &[&'d Declaration],
    (rooms, squares): (
        &[&(VertexName, Origin)],
        impl Iterator<Item = &'s VertexName>,
    ),
    spin: &Spin,
) -> (World, Vec<Declared<'d>>) {
    let own = || {
        declarations
            .iter()
            .filter(|found| found.keyword == Keyword::Verb || kind_of(found.keyword).is_some())
    };
    let Some(first) = rooms
        .first()
        .map(|&&(_, origin)| origin)
        .or(own().next().map(|first| first.form.origin))
    else {
        return Default::default();
    };
    let author_numbers = cx
        .symbols
        .values
        .keys()
        .filter(|name| cx.symbols.is_number(name))
        .cloned()
        .collect();
    let mut world = World {
        language: cx.symbols.language.clone(),
        spin: spin.clone(),
        author_numbers,
        ..World::default()
    };
    world
        .rooms
        .extend(rooms.iter().map(|(name, _)| name.clone()));
    world.declared_rooms = world.rooms.len();
    world.rooms.extend(squares.cloned());
    let player = Name::new("player");
    world
        .items
        .insert(player.clone(), Item::new(player, ItemKind::Actor, first));

    let mut declared: Vec<Declared<'d>> = Vec::new();
    for Declaration { keyword, form } in own() {
        let has_player = || {
            declared
                .iter()
                .any(|known| known.item == Some(ItemId::PLAYER))
        };
        let entry = enter(cx, &mut world, *keyword, form, has_player);
        declared.extend(entry);
    }
    name_item(cx, &mut world, ItemId::PLAYER, &[]);
    // An item's places are checked against what the others can hold.
    for pass in [describe_item, place_item] {
        for &Declared { item, forms, .. } in &declared {
            item.into_iter()
                .for_each(|item| pass(cx, &mut world, item, forms));
        }
    }
    check_tree(cx, &mut world);
    (world, declared)
}

fn kind_of(keyword: Keyword) -> Option<ItemKind> {
    Some(match keyword {
        Keyword::Item => ItemKind::Thing,
        Keyword::Actor => ItemKind::Actor,
        Keyword::Door => ItemKind::Door,
        Keyword::Substance => ItemKind::Substance,
        Keyword::Topic => ItemKind::Topic,
        _ => return None,
    })
}

fn enter<'d>(
    cx: &mut Lowerer<'_>,
    world: &mut World,
    keyword: Keyword,
    form: &'d Form,
    has_player: impl Fn() -> bool,
) -> Option<Declared<'d>> {
    let [head, name, forms @ ..] = form.items()? else {
        return None;
    };
    let Some(id) = name.symbol().map(Name::new) else {
        let hint = format!(r#"write ({} lamp (name "brass lamp") …)"#, head.symbol()?);
        return cx.refuse(name, "a name belongs here, without quotes", &hint);
    };
    let Some(kind) = kind_of(keyword) else {
        return own_verb(cx, world, (id, name), forms).map(|verb| Declared {
            item: None,
            verb,
            forms,
        });
    };
    match world.id(&id) {
        Some(ItemId::PLAYER) if kind != ItemKind::Actor => {
            cx.refuse(head, "the player is an actor", "write (actor player …)")
        }
        Some(ItemId::PLAYER) if !has_player() => {
            world.items[0].origin = name.origin;
            Some(Declared {
                item: Some(ItemId::PLAYER),
                verb: None,
                forms,
            })
        }
        Some(first) => {
            cx.problems
                .add(|| declared_twice(&id, name.origin, world[first].origin));
            None
        }
        None if world.rooms.contains(&VertexName::new(id.as_str())) => cx.refuse(
            name,
            &format!("there is already a room named `{id}`"),
            "choose another name; `name` gives the words that players read",
        ),
        None if ["any", "anywhere", "nowhere"].contains(&id.as_str()) => cx.refuse(
            name,
            &format!("`{id}` has a meaning of its own here"),
            "choose another name",
        ),
        None => {
            let at = world
                .items
                .insert_full(id.clone(), Item::new(id, kind, name.origin))
                .0;
            Some(Declared {
                item: Some(ItemId(at)),
                verb: None,
                forms,
            })
        }
    }
}

/// An item with an error keeps no place in another, so that the rest can still be lowered.
fn check_tree(cx: &mut Lowerer<'_>, world: &mut World) {
    for id in world.ids() {
        let item = &world[id];
        let start = |&inner: &ItemId| match world[inner].places.first() {
            Some(&Place::Item(_, outer)) => Some(outer),
            _ => None,
        };
        let outward = || std::iter::successors(start(&id), start).take(MOST_NESTINGS.1);
        let error = if outward().any(|outer| outer == id) {
            let ring = listed(
                outward()
                    .take_while(|&outer| outer != id)
                    .map(|outer| world[outer].id.as_str()),
            );
            let through = if ring.is_empty() {
                ring
            } else {
                format!(", by way of {ring}")
            };
            Diagnostic::error(
                Code::Recursion,
                format!("`{}` starts inside itself{through}", item.id),
            )
            .hint("start one of them in a room")
        } else if world.count_nestings(&mut vec![id], MOST_NESTINGS).is_none() {
            let (count, depth) = MOST_NESTINGS;
            let message = format!(
                "`{}` could be nested in other items in more than {count} ways, or more than {depth} deep",
                item.id
            );
            Diagnostic::error(Code::Limit, message).hint("let fewer containers rest in each other")
        } else {
            continue;
        };
        cx.report_at(item.origin, || error);
        for place in world.items[id.0]
            .places
            .iter_mut()
            .filter(|place| matches!(place, Place::Item(..)))
        {
            *place = Place::Nowhere;
        }
    }
}
