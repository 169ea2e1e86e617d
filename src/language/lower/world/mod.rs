//! Lowers the world: first what its items are, then how they behave, and last each room.

mod behaviour;
mod change;
mod declare;
mod item;
mod name;
mod place;
mod reaction;
mod room;
mod test;
mod verb;

use std::borrow::Cow;

use super::{Lowering, look_up};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::world::{ItemId, ItemKind, Opening, Place, Relation, SlotError, World};
use crate::language::{Name, VertexName};
use crate::syntax::Form;
pub(super) use change::CHANGES;
pub(in crate::language) use declare::{Declared, declare_world};
pub(in crate::language) use room::{ROOM_FORMS, RoomDraft, is_room_form};
pub(super) use test::TESTS;

const PLACE_SHAPE: &str = "write a room's name, (in chest), (on table), (of player) or nowhere";

fn no_such_item(world: &World, word: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, format!("there is no item named `{word}`"))
        .suggest(word, world.items.keys().map(Name::as_str))
}

impl<'a> Lowering<'a> {
    /// An author's text, with its slots filled.
    pub(super) fn spun<'t>(&mut self, form: &Form, html: &'t str, opening: Opening) -> Cow<'t, str> {
        let world = &self.symbols.world;
        if !world.exists() || !html.contains('{') {
            return html.into();
        }
        let slip = match world.fill(html, None, opening) {
            Ok(text) => return text.into(),
            Err(slip) => slip,
        };
        self.report::<()>(form, || match slip {
            SlotError::NoItem(name) => no_such_item(world, &name),
            SlotError::BareItem(name) => Diagnostic::error(
                Code::UnknownName,
                format!("`{{{name}}}` would be told as a verb"),
            )
            .hint(format!(
                "for the item, write {{the {name}}}; for the verb, give its past too, as in {{ring/rang}}"
            )),
            SlotError::BareNumber(name) => Diagnostic::error(Code::UnknownName, format!("`{{{name}}}` would be told as a verb"))
                .hint(format!("for the number, end the string and write (show {name}); for the verb, give its past too, as in {{score/scored}}")),
            SlotError::SeveralWords(slot) => {
                Diagnostic::error(Code::UnknownName, format!("`{{{slot}}}` stands for nothing"))
                    .hint("a verb's slot holds one word, as in {do} not; for a plain brace, write &#123;")
            }
            SlotError::NearActor(slot) => {
                Diagnostic::error(Code::UnknownName, format!("`{{{slot}}}` stands for nothing"))
                    .hint("for the player, write {actor}, {actor's}, {I}, {me}, {my} or {myself}")
            }
        });
        html.into()
    }

    fn item_in(&mut self, world: &World, form: &Form) -> Option<ItemId> {
        let Some(word) = self.symbol(form) else {
            return self.refuse(
                form,
                "an item's name belongs here, without quotes",
                "use the name that follows `item`",
            );
        };
        world.id(&Name::new(word)).or_else(|| {
            self.symbols.is_whole.then_some(())?;
            self.report(form, || no_such_item(world, word))
        })
    }

    fn item_named(&mut self, form: &Form) -> Option<ItemId> {
        self.item_in(&self.symbols.world, form)
    }

    fn substance_in(&mut self, world: &World, form: &Form) -> Option<ItemId> {
        let id = self.item_in(world, form)?;
        if world[id].kind != ItemKind::Substance {
            let name = &world[id].id;
            return self.refuse(
                form,
                &format!("`{name}` is not a substance"),
                "declare one with (substance water)",
            );
        }
        Some(id)
    }

    fn room_in(&mut self, world: &World, form: &Form) -> Option<VertexName> {
        let Some(word) = self.symbol(form) else {
            return self.refuse(
                form,
                "a room's name belongs here, without quotes",
                "use the name that follows `room`",
            );
        };
        world.rooms.get(&VertexName::new(word)).cloned().or_else(|| self.no_such_place(world, form, "room"))
    }

    fn no_such_place<T>(&mut self, world: &World, form: &Form, kind: &str) -> Option<T> {
        let word = self.symbol(form)?;
        self.symbols.is_whole.then_some(())?;
        let on_map = self.symbols.why_no_square(&VertexName::new(word));
        self.report(form, || {
            let items = world.items.keys().map(Name::as_str).filter(|_| kind != "room");
            let error = Diagnostic::error(Code::UnknownName, format!("there is no {kind} named `{word}`"));
            if let Some(why) = on_map {
                return error.hint(why);
            }
            let hint = format!(r#"a vertex is a room if it is written (room {word} ("Its description.") …)"#);
            error.suggest(word, world.rooms.iter().map(VertexName::as_str).chain(items)).hint(hint)
        })
    }

    fn place_in(&mut self, world: &World, form: &Form) -> Option<Place> {
        match (self.symbol(form), self.call(form)) {
            (Some(word), _) if world.rooms.contains(&VertexName::new(word)) => {
                self.related(world, Relation::In, form)
            }
            _ if self.is_word(form, "nowhere") => Some(Place::Nowhere),
            (Some(word), _) => match world.id(&Name::new(word)) {
                Some(id) if world[id].kind == ItemKind::Actor => Some(Place::Item(Relation::Of, id)),
                Some(_) => self.refuse(
                    form,
                    &format!("`{word}` is not a room"),
                    &format!("write (in {word}) or (on {word})"),
                ),
                None => self.no_such_place(world, form, "room"),
            },
            (_, Some((_, word, [parent]))) if look_up(&Relation::ALL, word).is_some() => {
                self.related(world, look_up(&Relation::ALL, word)?, parent)
            }
            _ => self.refuse(form, "this is not a place", PLACE_SHAPE),
        }
    }

    fn related(&mut self, world: &World, relation: Relation, parent: &Form) -> Option<Place> {
        let Some(word) = self.symbol(parent) else {
            return self.refuse(parent, "this is not a place", PLACE_SHAPE);
        };
        let Some(id) = world.id(&Name::new(word)) else {
            return match (world.rooms.get(&VertexName::new(word)), relation) {
                (None, _) => self.no_such_place(world, parent, "room or item"),
                (Some(room), Relation::In | Relation::PartOf) => Some(Place::Room(relation, room.clone())),
                _ => self.refuse(parent, &format!("`{word}` is a room"), &format!("write (in {word})")),
            };
        };
        let way = relation.word();
        let hint = match (relation, world[id].kind) {
            (_, ItemKind::Substance) => "choose a room, a thing or an actor".to_owned(),
            (Relation::PartOf, _) | (Relation::Of | Relation::On, ItemKind::Actor) => {
                return Some(Place::Item(relation, id));
            }
            _ if world[id].holds.contains(&relation) => return Some(Place::Item(relation, id)),
            (Relation::In, ItemKind::Actor) => format!("for what an actor carries, write (of {word})"),
            (Relation::Of, _) => {
                format!("only an actor carries things; write (in {word}), (on {word}) or (part-of {word})")
            }
            _ => format!("give `{word}` the form (holds {way})"),
        };
        self.refuse(parent, &format!("nothing can be `{way}` `{word}`"), &hint)
    }
}
