//! Gathers the rooms, items and verbs of all files into one world.

use std::sync::Arc;

use super::super::{Lowering, items};
use crate::diagnostic::{Code, Diagnostic, Origin, listed};
use crate::language::file::Keyword;
use crate::language::symbols::{Namespace, declared_twice};
use crate::language::world::{Item, ItemId, ItemKind, Place, Spin, World};
use crate::language::{Name, ParsedFile, SymbolTable, VertexName};
use crate::syntax::Form;

/// The chains of containers that one item may lie at the end of, and their length.
const MOST_NESTINGS: (usize, usize) = (200, 12);

/// An item's declaration, or with no item a verb's.
pub(in crate::language) struct Declared<'d> {
    pub(super) file: &'d ParsedFile,
    pub(super) item: Option<ItemId>,
    /// What follows its name.
    pub(super) forms: &'d [Form],
}

/// Gives the world without its behaviours, and the declarations that those come from.
pub(in crate::language) fn declare_world<'d>(
    files: &'d [Arc<ParsedFile>],
    spin: &Spin,
    symbols: &mut SymbolTable,
) -> Vec<Declared<'d>> {
    let tallies = symbols.names(Namespace::Values).map(Name::new).filter(|name| symbols.is_number(name));
    let mut world = World { spin: spin.clone(), tallies: tallies.collect(), ..World::default() };
    let rooms = || files.iter().flat_map(|file| file.room_names());
    let of_world = |file: &'d Arc<ParsedFile>| {
        file.declarations
            .iter()
            .filter(|(keyword, _)| keyword.is_of_world())
            .map(move |(keyword, form)| (&**file, *keyword, form))
    };
    let declarations: Vec<(&ParsedFile, Keyword, &Form)> = files.iter().flat_map(of_world).collect();
    let first_form =
        declarations.first().map(|(file, _, form)| Origin { source: file.source.clone(), span: form.span });
    let Some(first) = rooms().next().or(first_form) else { return Vec::new() };
    world.rooms = rooms().map(|name| VertexName::new(name.text())).collect();
    world.declared_rooms = world.rooms.len();
    for map in files.iter().flat_map(|file| &file.maps) {
        world.rooms.extend(map.squares().filter_map(|square| map.vertex_name(square)));
    }
    let player = Name::new("player");
    world.items.insert(player.clone(), Item::new(player, ItemKind::Actor, first.clone()));

    let mut lowering = Lowering::new(&first.source, symbols);
    let mut declared: Vec<Declared<'d>> = Vec::new();
    for (file, keyword, form) in declarations {
        lowering.source = &file.source;
        let has_player = || declared.iter().any(|known| known.item == Some(ItemId::PLAYER));
        let entry = lowering.enter(&mut world, keyword, form, has_player);
        declared.extend(entry.map(|(item, forms)| Declared { file, item, forms }));
    }
    lowering.name_item(&mut world, ItemId::PLAYER, &[]);
    // An item's places are checked against what the others can hold.
    for pass in [Lowering::describe_item, Lowering::place_item] {
        for &Declared { file, item, forms } in &declared {
            lowering.source = &file.source;
            item.into_iter().for_each(|item| pass(&mut lowering, &mut world, item, forms));
        }
    }
    lowering.check_tree(&mut world);
    let diagnostics = lowering.finish().1;
    symbols.diagnostics.extend(diagnostics);
    symbols.world = world;
    declared
}

impl Lowering<'_> {
    fn enter<'d>(
        &mut self,
        world: &mut World,
        keyword: Keyword,
        form: &'d Form,
        has_player: impl Fn() -> bool,
    ) -> Option<(Option<ItemId>, &'d [Form])> {
        let [head, name, forms @ ..] = items(form)? else { return None };
        let Some(id) = self.symbol(name).map(Name::new) else {
            let hint = format!(r#"write ({} lamp (name "brass lamp") …)"#, self.symbol(head)?);
            return self.refuse(name, "a name belongs here, without quotes", &hint);
        };
        let Keyword::Item(kind) = keyword else {
            return self.own_verb(world, (id, name), forms).map(|()| (None, forms));
        };
        match world.id(&id) {
            Some(ItemId::PLAYER) if kind != ItemKind::Actor => {
                self.refuse(head, "the player is an actor", "write (actor player …)")
            }
            Some(ItemId::PLAYER) if !has_player() => {
                (world.items[0].origin, world.items[0].extent) = (self.origin(name), form.span.range());
                Some((Some(ItemId::PLAYER), forms))
            }
            Some(first) => self.report(name, || declared_twice(&id, &world[first].origin)),
            None if world.rooms.contains(&VertexName::new(id.as_str())) => self.refuse(
                name,
                &format!("there is already a room named `{id}`"),
                "choose another name; `name` gives the words that players read",
            ),
            None if ["any", "anywhere", "nowhere"].contains(&id.as_str()) => {
                self.refuse(name, &format!("`{id}` has a meaning of its own here"), "choose another name")
            }
            None => {
                let at = world
                    .items
                    .insert_full(
                        id.clone(),
                        Item { extent: form.span.range(), ..Item::new(id, kind, self.origin(name)) },
                    )
                    .0;
                Some((Some(ItemId(at)), forms))
            }
        }
    }

    /// An item with an error keeps no place in another, so that the rest can still be lowered.
    fn check_tree(&mut self, world: &mut World) {
        for id in world.ids() {
            let item = &world[id];
            let start = |&inner: &ItemId| match world[inner].places.first() {
                Some(&Place::Item(_, outer)) => Some(outer),
                _ => None,
            };
            let outward = || std::iter::successors(start(&id), start).take(MOST_NESTINGS.1);
            let error = if outward().any(|outer| outer == id) {
                let ring =
                    listed(outward().take_while(|&outer| outer != id).map(|outer| world[outer].id.as_str()));
                let through = if ring.is_empty() { ring } else { format!(", by way of {ring}") };
                Diagnostic::error(Code::Recursion, format!("`{}` starts inside itself{through}", item.id))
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
            self.findings.add(|| error.on(&item.origin));
            for place in world.items[id.0].places.iter_mut().filter(|place| matches!(place, Place::Item(..)))
            {
                *place = Place::Nowhere;
            }
        }
    }
}
