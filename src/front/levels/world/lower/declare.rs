//! Gathers the rooms, items and verbs of all files into one world.

use super::declared::{Declared, Entity};
use super::item::describe_item;
use super::name::name_item;
use super::nesting::check_nesting;
use super::place::place_item;
use super::verb::declare_verb;
use crate::front::levels::core::{Declaration, Keyword, Lowerer, Problem, declared_twice};
use crate::front::levels::world::behaviour::Behaviour;
use crate::front::levels::world::locality::Locality;
use crate::front::levels::world::{Item, ItemId, ItemKind, Spin, World};
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Name, VertexName};

/// The words that mean something else where an item's name can stand.
const RESERVED_NAMES: [&str; 3] = ["any", "anywhere", "nowhere"];

/// A `room` form, as other files know it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct DeclaredRoom {
    pub(crate) name: VertexName,
    /// Where the room is named.
    pub(crate) origin: Origin,
}

/// A world that has no behaviours yet.
#[derive(Default)]
pub(crate) struct DeclaredWorld<'d> {
    pub(crate) world: World,
    /// The declarations that the behaviours come from.
    pub(crate) entities: Vec<Declared<'d>>,
}

/// The `squares` of block maps become rooms too, after the declared `rooms`.
pub(crate) fn declare_world<'d, 's>(
    cx: &mut Lowerer<'_>,
    declarations: &[&'d Declaration],
    rooms: &[&DeclaredRoom],
    squares: impl Iterator<Item = &'s VertexName>,
    spin: &Spin,
) -> DeclaredWorld<'d> {
    let declarations: Vec<&Declaration> = declarations
        .iter()
        .copied()
        .filter(|declaration| belongs_to_world(declaration.keyword))
        .collect();
    // Unless the player is declared, its origin is the first thing that gives the game a world.
    let player_origin = if let Some(room) = rooms.first() {
        room.origin
    } else if let Some(declaration) = declarations.first() {
        declaration.form.origin
    } else {
        return DeclaredWorld::default();
    };

    let mut world = world_with_player(cx, spin, player_origin);
    let room_names = rooms.iter().map(|room| room.name.clone());
    world.rooms.extend(room_names);
    world.declared_rooms = world.rooms.len();
    world.rooms.extend(squares.cloned());

    let mut declared = Vec::new();
    for declaration in declarations {
        if let Some(entry) = declare(cx, &mut world, declaration, &declared) {
            declared.push(entry);
        }
    }
    // The player needs a name even with no declaration. A declaration replaces this name.
    name_item(cx, &mut world, ItemId::PLAYER, &[]);
    // An item's places are checked against what other items hold, so all are described first.
    for pass in [describe_item, place_item] {
        for entry in &declared {
            if let Entity::Item(id) = entry.entity {
                pass(cx, &mut world, id, entry.forms);
            }
        }
    }
    check_nesting(cx, &mut world);
    DeclaredWorld {
        world,
        entities: declared,
    }
}

impl World {
    /// Completes the world that [`declare_world`] began. Gives an error if the actors' steps are
    /// too much for one turn.
    pub(crate) fn set_behaviours(&mut self, behaviours: Vec<Behaviour>) -> Option<Problem> {
        self.locality = Locality::new(&self.items, &behaviours);
        self.behaviours = behaviours;
        self.enforce_turn_limit()
    }
}

fn belongs_to_world(keyword: Keyword) -> bool {
    keyword == Keyword::Verb || item_kind(keyword).is_some()
}

fn item_kind(keyword: Keyword) -> Option<ItemKind> {
    match keyword {
        Keyword::Item => Some(ItemKind::Thing),
        Keyword::Actor => Some(ItemKind::Actor),
        Keyword::Door => Some(ItemKind::Door),
        Keyword::Substance => Some(ItemKind::Substance),
        Keyword::Topic => Some(ItemKind::Topic),
        _ => None,
    }
}

/// A world that has no rooms yet, and no item but the player.
fn world_with_player(cx: &Lowerer<'_>, spin: &Spin, player_origin: Origin) -> World {
    let symbols = cx.symbols;
    let author_numbers = symbols
        .values
        .keys()
        .filter(|name| symbols.is_number(name))
        .cloned()
        .collect();
    let mut world = World {
        language: symbols.language.clone(),
        spin: spin.clone(),
        author_numbers,
        ..World::default()
    };
    let player = Item::new(Name::new("player"), ItemKind::Actor, player_origin);
    world.items.insert(player.id.clone(), player);
    world
}

/// Adds the item or the verb of one declaration to the world.
fn declare<'d>(
    cx: &mut Lowerer<'_>,
    world: &mut World,
    declaration: &'d Declaration,
    earlier: &[Declared<'_>],
) -> Option<Declared<'d>> {
    let [head, name_form, forms @ ..] = declaration.form.items()? else {
        return None;
    };
    let Some(name) = name_form.symbol().map(Name::new) else {
        let hint = format!(r#"write ({} lamp (name "brass lamp") …)"#, head.symbol()?);
        return cx.refuse(name_form, "a name belongs here, without quotes", &hint);
    };
    let Some(kind) = item_kind(declaration.keyword) else {
        let entity = declare_verb(cx, world, name, name_form, forms)?;
        return Some(Declared { entity, forms });
    };

    let is_player_declared = || {
        let player = Entity::Item(ItemId::PLAYER);
        earlier.iter().any(|entry| entry.entity == player)
    };
    let id = match world.id(&name) {
        Some(ItemId::PLAYER) if kind != ItemKind::Actor => {
            return cx.refuse(head, "the player is an actor", "write (actor player …)");
        }
        Some(ItemId::PLAYER) if !is_player_declared() => {
            world.item_mut(ItemId::PLAYER).origin = name_form.origin;
            ItemId::PLAYER
        }
        Some(first) => {
            cx.problems
                .add(|| declared_twice(&name, name_form.origin, world[first].origin));
            return None;
        }
        None => add_item(cx, world, name, name_form, kind)?,
    };
    let entity = Entity::Item(id);
    Some(Declared { entity, forms })
}

/// Adds an item whose name no other item has, unless the name means something else already.
fn add_item(
    cx: &mut Lowerer<'_>,
    world: &mut World,
    name: Name,
    name_form: &Form,
    kind: ItemKind,
) -> Option<ItemId> {
    if world.rooms.contains(&VertexName::new(name.as_str())) {
        let message = format!("there is already a room named `{name}`");
        let hint = "choose another name; `name` gives the words that players read";
        return cx.refuse(name_form, &message, hint);
    }
    if RESERVED_NAMES.contains(&name.as_str()) {
        let message = format!("`{name}` has a meaning of its own here");
        return cx.refuse(name_form, &message, "choose another name");
    }
    let item = Item::new(name.clone(), kind, name_form.origin);
    let (index, _) = world.items.insert_full(name, item);
    Some(ItemId(index))
}
