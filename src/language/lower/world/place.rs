//! Where an item may be.

use super::super::{Lowering, items, text};
use super::item::Trait;
use crate::diagnostic::{Code, Diagnostic, with_commas};
use crate::language::world::{Item, ItemId, ItemKind, Place, Relation, World};
use crate::language::{Direction, Number, VertexName};
use crate::syntax::Form;

const MOST_PLACES: usize = 1000;

impl Lowering<'_> {
    pub(super) fn place_item(&mut self, world: &mut World, id: ItemId, forms: &[Form]) {
        let traits = self.traits(world, id, forms);
        let has = |wanted: Trait| traits.iter().any(|&(kind, ..)| kind == wanted);
        let is_start =
            |kind: Trait| matches!(kind, Trait::Start(_) | Trait::Nowhere | Trait::Between | Trait::Steps);
        let mut starts = traits.iter().filter(|(kind, ..)| is_start(*kind));
        let (name, kind) = (world[id].id.clone(), world[id].kind);
        let mut places = match starts.next() {
            _ if id == ItemId::PLAYER || kind == ItemKind::Substance => return,
            Some(&(kind, _, rest)) => self.start(world, id, kind, rest).unwrap_or(vec![Place::Nowhere]),
            None => {
                let example = if kind == ItemKind::Door {
                    "(between gully D crypt)"
                } else {
                    "(in cellar), (on table), (of player) or (nowhere)"
                };
                self.complain(
                    &world[id].origin,
                    &format!("`{name}` has no place to start in"),
                    &format!("give it {example}"),
                );
                vec![Place::Nowhere]
            }
        };
        if let Some((_, form, _)) = starts.next() {
            self.refuse::<()>(
                form,
                &format!("`{name}` already has a place to start in"),
                "list its other places as (rests …)",
            );
        }
        let is_walker = has(Trait::Steps);
        let is_portable = kind == ItemKind::Thing
            && !has(Trait::Fixed)
            && !matches!(places[0], Place::Room(Relation::PartOf, _) | Place::Item(Relation::PartOf, _));
        let mut more = Vec::from_iter(
            is_portable.then_some(Place::HELD).into_iter().chain(has(Trait::Wearable).then_some(Place::WORN)),
        );
        for &(_, form, rest) in traits.iter().filter(|(kind, ..)| *kind == Trait::Rests) {
            if is_walker {
                self.refuse::<()>(form, "an actor with steps is wherever those lead", "leave out `rests`");
            }
            for place in rest {
                match self.is_word(place, "anywhere") {
                    true => {
                        more.extend(world.rooms.iter().map(|room| Place::Room(Relation::In, room.clone())))
                    }
                    false => more.extend(self.place_in(world, place)),
                }
            }
        }
        let taker = |place: &Place| match *place {
            Place::Item(Relation::Of, actor) if actor != ItemId::PLAYER => Some(actor),
            _ => None,
        };
        world.items[id.0].takers = more.iter().filter_map(taker).collect();
        if kind != ItemKind::Door && !is_walker {
            let all = places.into_iter().chain(more).chain([Place::Nowhere]);
            places = all.collect::<indexmap::IndexSet<Place>>().into_iter().collect();
        }
        if places.len() > MOST_PLACES {
            let message =
                format!("`{name}` has more than {} places or steps", with_commas(MOST_PLACES as u64));
            let error = Diagnostic::error(Code::Limit, message)
                .hint("each place multiplies the game's pages; name a few");
            self.findings.add(|| error.on(&world[id].origin));
            places.truncate(1);
        }
        let labels: Vec<String> = match is_walker {
            true => (1..=places.len()).map(|step| format!("step {step}")).collect(),
            false => places.iter().map(|place| world.spell_place(place)).collect(),
        };
        let item = &mut world.items[id.0];
        item.position = (kind != ItemKind::Door).then(|| Number::of_item(&name, "place", &labels, 0));
        (item.places, item.is_walker) = (places, is_walker);
    }

    fn start(&mut self, world: &mut World, id: ItemId, kind: Trait, rest: &[Form]) -> Option<Vec<Place>> {
        let inside = |room: VertexName| Place::Room(Relation::In, room);
        match kind {
            Trait::Start(relation) => Some(vec![self.related(world, relation, &rest[0])?]),
            Trait::Between => {
                let (first, way, second) =
                    (self.room_in(world, &rest[0]), self.direction(&rest[1]), self.room_in(world, &rest[2]));
                if first.is_some() && first == second {
                    return self.refuse(
                        &rest[2],
                        "a door joins two different rooms",
                        "name the room beyond it",
                    );
                }
                world.items[id.0].direction = way;
                let ends = [first.clone().zip(way), second.clone().zip(way.map(Direction::opposite))];
                let is_rival = |door: &&Item| {
                    ends.iter()
                        .flatten()
                        .any(|(room, way)| door.way_from(room).is_some_and(|(own, _)| own == *way))
                };
                if let Some(rival) = world.items.values().find(is_rival) {
                    return self.refuse(
                        &rest[1],
                        &format!("the door `{}` already leads this way", rival.id),
                        "give each door of a room a direction of its own",
                    );
                }
                Some(vec![inside(first?), inside(second?)])
            }
            Trait::Steps => self.each(rest, |this, step| {
                let place = items(step).and_then(<[Form]>::first).unwrap_or(step);
                match text(place) {
                    Some(_) => this.refuse(
                        step,
                        "a step starts with its room",
                        r#"write (pantry "He counts the spoons.")"#,
                    ),
                    None if this.is_word(place, "nowhere") => Some(Place::Nowhere),
                    None => this.room_in(world, place).map(inside),
                }
            }),
            _ => Some(vec![Place::Nowhere]),
        }
    }
}
