//! What an item is, and where it may be.

use super::super::{Lowering, items, look_up, text, words_of};
use super::conduct::CONDUCT_FORMS;
use super::name::NAME_FORMS;
use crate::diagnostic::{Code, Diagnostic, with_commas};
use crate::language::world::{Flame, Item, ItemId, Latch, Nature, Place, Relation, World};
use crate::language::{Direction, Number, VertexName};
use crate::syntax::Form;

const MOST_PLACES: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Trait {
    Start(Relation),
    Nowhere,
    Rests,
    Fixed,
    Wearable,
    Holds,
    Transparent,
    Latch(Latch),
    LockedBy,
    Lightable,
    Lit,
    Glows,
    Source,
    Vessel,
    FullOf,
    Between,
    Steps,
}

/// Each with an example.
const TRAITS: [(&str, (Trait, &str)); 23] = [
    ("in", (Trait::Start(Relation::In), "(in cellar)")),
    ("on", (Trait::Start(Relation::On), "(on table)")),
    ("of", (Trait::Start(Relation::Of), "(of player)")),
    ("part-of", (Trait::Start(Relation::PartOf), "(part-of cellar)")),
    ("nowhere", (Trait::Nowhere, "(nowhere)")),
    ("rests", (Trait::Rests, "(rests cellar (on hook))")),
    ("fixed", (Trait::Fixed, "(fixed)")),
    ("wearable", (Trait::Wearable, "(wearable)")),
    ("holds", (Trait::Holds, "(holds in), (holds on) or (holds in on)")),
    ("transparent", (Trait::Transparent, "(transparent)")),
    ("open", (Trait::Latch(Latch::Open), "(open)")),
    ("closed", (Trait::Latch(Latch::Closed), "(closed)")),
    ("locked", (Trait::Latch(Latch::Locked), "(locked), or (locked-by iron-key)")),
    ("locked-by", (Trait::LockedBy, "(locked-by iron-key)")),
    ("lightable", (Trait::Lightable, "(lightable)")),
    ("lit", (Trait::Lit, "(lit)")),
    ("glows", (Trait::Glows, "(glows)")),
    ("source", (Trait::Source, "(source water)")),
    ("vessel", (Trait::Vessel, "(vessel water oil)")),
    ("full-of", (Trait::FullOf, "(full-of water)")),
    ("between", (Trait::Between, "(between gully D crypt)")),
    ("route", (Trait::Steps, "(route hall pantry yard)")),
    ("script", (Trait::Steps, r#"(script hall (pantry "He counts the spoons."))"#)),
];

pub(super) fn is_trait(word: &str) -> bool {
    look_up(&TRAITS, word).is_some()
}

impl Trait {
    fn suits(self, nature: Nature, id: ItemId) -> bool {
        match (self, nature) {
            _ if id == ItemId::PLAYER => false,
            (_, Nature::Substance) => false,
            (Self::Between, _) => nature == Nature::Door,
            (Self::Steps, _) => nature == Nature::Actor,
            (Self::Latch(_) | Self::LockedBy, _) => nature != Nature::Actor,
            (Self::Start(_) | Self::Nowhere | Self::Rests | Self::Glows, _) => nature != Nature::Door,
            _ => nature == Nature::Thing,
        }
    }

    fn takes(self, count: usize) -> bool {
        match self {
            Self::Start(_) | Self::LockedBy | Self::FullOf => count == 1,
            Self::Rests | Self::Holds | Self::Source | Self::Vessel | Self::Steps => count > 0,
            Self::Between => count == 3,
            _ => count == 0,
        }
    }
}

impl Lowering<'_> {
    /// The forms that are traits, and well made, with what follows their first word.
    fn traits<'f>(&self, world: &World, id: ItemId, forms: &'f [Form]) -> Vec<(Trait, &'f Form, &'f [Form])> {
        let found = forms.iter().filter_map(|form| {
            let (_, word, rest) = self.call(form)?;
            Some((look_up(&TRAITS, word)?.0, form, rest))
        });
        found.filter(|(kind, _, rest)| kind.suits(world[id].nature, id) && kind.takes(rest.len())).collect()
    }

    fn check_item_form(&mut self, world: &World, id: ItemId, form: &Form) -> Option<()> {
        let Some((head, word, rest)) = self.call(form) else {
            let hint = r#"write (description "Some text."), or a form such as (in cellar)"#;
            return self.refuse(form, "this is not one of an item's forms", hint);
        };
        let suits = |kind: Trait| kind.suits(world[id].nature, id);
        match look_up(&TRAITS, word) {
            Some((kind, _)) if !suits(kind) => {
                let hint = match id {
                    ItemId::PLAYER => {
                        "the player starts in the game's first vertex, or the `start` of advgen.toml"
                    }
                    _ => {
                        "the manual's page on the world says which forms go with `item`, `actor`, `door` and `substance`"
                    }
                };
                self.refuse(head, &format!("`{word}` does not apply to `{}`", world[id].id), hint)
            }
            Some((kind, example)) if !kind.takes(rest.len()) => self.misshapen(form, word, example),
            None if !NAME_FORMS
                .iter()
                .chain(&CONDUCT_FORMS)
                .any(|known| word.eq_ignore_ascii_case(known)) =>
            {
                let traits: Vec<_> = TRAITS.into_iter().filter(|(_, (kind, _))| suits(*kind)).collect();
                self.unknown_form(
                    head,
                    &[&NAME_FORMS[..], &words_of(&traits), &CONDUCT_FORMS].concat(),
                    "here",
                )
            }
            _ => Some(()),
        }
    }

    /// All that does not depend on what other items are like.
    pub(super) fn describe_item(&mut self, world: &mut World, id: ItemId, forms: &[Form]) {
        forms.iter().for_each(|form| _ = self.check_item_form(world, id, form));
        self.name_item(world, id, forms);
        let (mut latch, mut can_lock, mut contents) = (None, false, None);
        for (kind, form, rest) in self.traits(world, id, forms) {
            let substances = match kind {
                Trait::Source | Trait::Vessel | Trait::FullOf => {
                    self.each(rest, |this, name| this.substance_in(world, name))
                }
                _ => None,
            };
            let key = if kind == Trait::LockedBy { self.item_in(world, &rest[0]) } else { None };
            let (item, substances) = (&mut world.items[id.0], substances.unwrap_or_default());
            match kind {
                Trait::Holds => {
                    let ways = rest
                        .iter()
                        .map(|way| look_up(&Relation::ALL[..2], self.symbol(way)?))
                        .collect::<Option<Vec<_>>>();
                    item.holds.extend(
                        ways.or_else(|| self.misshapen(form, "holds", "(holds in) or (holds on)"))
                            .unwrap_or_default(),
                    );
                }
                Trait::Transparent => item.is_transparent = true,
                Trait::Latch(_) if latch.is_some() => {
                    self.refuse::<()>(
                        form,
                        "this item already starts open, closed or locked",
                        "keep one of them",
                    );
                }
                Trait::Latch(start) => (latch, can_lock) = (Some(start), can_lock || start == Latch::Locked),
                Trait::LockedBy => (item.key, can_lock) = (key, true),
                Trait::Glows => item.flame = Flame::Steady,
                Trait::Lit => {
                    item.flame = Flame::Switched(Number::of_item(&item.id, "flame", &["out", "lit"], 1))
                }
                Trait::Lightable if matches!(item.flame, Flame::None) => {
                    item.flame = Flame::Switched(Number::of_item(&item.id, "flame", &["out", "lit"], 0));
                }
                Trait::Source => item.source_of.extend(substances),
                Trait::Vessel | Trait::FullOf => {
                    contents = substances.first().copied().filter(|_| kind == Trait::FullOf).or(contents);
                    item.vessel_for.extend(substances);
                }
                _ => {}
            }
        }
        let item = &mut world.items[id.0];
        let usual = if can_lock {
            Some(Latch::Locked)
        } else {
            (item.nature == Nature::Door).then_some(Latch::Closed)
        };
        let states = &["open", "closed", "locked"][..2 + usize::from(can_lock)];
        item.latch = latch.or(usual).map(|start| Number::of_item(&item.id, "state", states, start as usize));
        item.vessel_for.sort_unstable();
        item.vessel_for.dedup();
        let vessel = &world[id];
        let held = vessel.vessel_for.iter().map(|&substance| format!("with {}", world[substance].id));
        let states: Vec<String> = ["empty".to_owned()].into_iter().chain(held).collect();
        let start =
            vessel.vessel_for.iter().position(|&known| Some(known) == contents).map_or(0, |at| at + 1);
        world.items[id.0].contents =
            (states.len() > 1).then(|| Number::of_item(&vessel.id, "contents", &states, start));
    }

    pub(super) fn place_item(&mut self, world: &mut World, id: ItemId, forms: &[Form]) {
        let traits = self.traits(world, id, forms);
        let has = |wanted: Trait| traits.iter().any(|&(kind, ..)| kind == wanted);
        let is_start =
            |kind: Trait| matches!(kind, Trait::Start(_) | Trait::Nowhere | Trait::Between | Trait::Steps);
        let mut starts = traits.iter().filter(|(kind, ..)| is_start(*kind));
        let (name, nature) = (world[id].id.clone(), world[id].nature);
        let mut places = match starts.next() {
            _ if id == ItemId::PLAYER || nature == Nature::Substance => return,
            Some(&(kind, _, rest)) => self.start(world, id, kind, rest).unwrap_or(vec![Place::Nowhere]),
            None => {
                let example = if nature == Nature::Door {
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
        let is_portable = nature == Nature::Thing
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
        if nature != Nature::Door && !is_walker {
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
        item.position = (nature != Nature::Door).then(|| Number::of_item(&name, "place", &labels, 0));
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
