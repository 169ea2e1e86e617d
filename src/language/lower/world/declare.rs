//! Gathers the rooms, items and verbs of all files into one world.

use std::sync::Arc;

use super::super::{Lowering, items};
use crate::diagnostic::{Code, Diagnostic, Origin, listed};
use crate::language::draft::Keyword;
use crate::language::glossary::{Namespace, declared_twice};
use crate::language::world::{Item, ItemId, Nature, Place, Spin, World};
use crate::language::{Draft, Glossary, Property, VertexName};
use crate::syntax::Form;

/// The chains of containers that one item may lie at the end of, and their length.
const MOST_NESTINGS: (usize, usize) = (200, 12);

/// An item's declaration, or with no item a verb's.
pub(in crate::language) struct Declared<'d> {
    pub(super) draft: &'d Draft,
    pub(super) item: Option<ItemId>,
    /// What follows its name.
    pub(super) forms: &'d [Form],
}

/// Gives the world without its conducts, and the declarations that those come from.
pub(in crate::language) fn declare_world<'d>(
    drafts: &'d [Arc<Draft>],
    spin: &Spin,
    glossary: &mut Glossary,
) -> Vec<Declared<'d>> {
    let tallies =
        glossary.names(Namespace::Values).map(Property::new).filter(|name| glossary.is_number(name));
    let mut world = World { spin: spin.clone(), tallies: tallies.collect(), ..World::default() };
    let rooms = || drafts.iter().flat_map(|draft| draft.room_names());
    let of_world = |draft: &'d Arc<Draft>| {
        draft
            .declarations
            .iter()
            .filter(|(keyword, _)| keyword.is_of_world())
            .map(move |(keyword, form)| (&**draft, *keyword, form))
    };
    let declarations: Vec<(&Draft, Keyword, &Form)> = drafts.iter().flat_map(of_world).collect();
    let first_form =
        declarations.first().map(|(draft, _, form)| Origin { source: draft.source.clone(), span: form.span });
    let Some(first) = rooms().next().or(first_form) else { return Vec::new() };
    world.rooms = rooms().map(|name| VertexName::new(name.text())).collect();
    world.declared_rooms = world.rooms.len();
    for map in drafts.iter().flat_map(|draft| &draft.maps) {
        world.rooms.extend(map.squares().filter_map(|square| map.vertex_name(square)));
    }
    let player = Property::new("player");
    world.items.insert(player.clone(), Item::new(player, Nature::Actor, first.clone()));

    let mut lowering = Lowering::new(&first.source, glossary);
    let mut declared: Vec<Declared<'d>> = Vec::new();
    for (draft, keyword, form) in declarations {
        lowering.source = &draft.source;
        let has_player = || declared.iter().any(|known| known.item == Some(ItemId::PLAYER));
        let entry = lowering.enter(&mut world, keyword, form, has_player);
        declared.extend(entry.map(|(item, forms)| Declared { draft, item, forms }));
    }
    lowering.name_item(&mut world, ItemId::PLAYER, &[]);
    // An item's places are checked against what the others can hold.
    for pass in [Lowering::describe_item, Lowering::place_item] {
        for &Declared { draft, item, forms } in &declared {
            lowering.source = &draft.source;
            item.into_iter().for_each(|item| pass(&mut lowering, &mut world, item, forms));
        }
    }
    lowering.check_tree(&mut world);
    let diagnostics = lowering.finish().1;
    glossary.diagnostics.extend(diagnostics);
    glossary.world = world;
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
        let Some(id) = self.symbol(name).map(Property::new) else {
            let hint = format!(r#"write ({} lamp (name "brass lamp") …)"#, self.symbol(head)?);
            return self.refuse(name, "a name belongs here, without quotes", &hint);
        };
        let Keyword::Item(nature) = keyword else {
            return self.own_verb(world, (id, name), forms).map(|()| (None, forms));
        };
        match world.id(&id) {
            Some(ItemId::PLAYER) if nature != Nature::Actor => {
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
                        Item { extent: form.span.range(), ..Item::new(id, nature, self.origin(name)) },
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
