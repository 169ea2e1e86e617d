//! What an item is.

use super::behaviour::BEHAVIOUR_FORMS;
use super::lookup::{item_in, substance_in};
use super::name::{NAME_FORMS, name_item};
use crate::front::levels::core::{Lowerer, look_up};
use crate::front::levels::world::item::{Flame, Latch};
use crate::front::levels::world::{ItemId, ItemKind, Relation, World};
use crate::front::syntax::Form;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trait {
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

/// Each trait, with an example.
const TRAITS: [(&str, (Trait, &str)); 23] = [
    ("in", (Trait::Start(Relation::In), "(in cellar)")),
    ("on", (Trait::Start(Relation::On), "(on table)")),
    ("of", (Trait::Start(Relation::Of), "(of player)")),
    (
        "part-of",
        (Trait::Start(Relation::PartOf), "(part-of cellar)"),
    ),
    ("nowhere", (Trait::Nowhere, "(nowhere)")),
    ("rests", (Trait::Rests, "(rests cellar (on hook))")),
    ("fixed", (Trait::Fixed, "(fixed)")),
    ("wearable", (Trait::Wearable, "(wearable)")),
    (
        "holds",
        (Trait::Holds, "(holds in), (holds on) or (holds in on)"),
    ),
    ("transparent", (Trait::Transparent, "(transparent)")),
    ("open", (Trait::Latch(Latch::Open), "(open)")),
    ("closed", (Trait::Latch(Latch::Closed), "(closed)")),
    (
        "locked",
        (
            Trait::Latch(Latch::Locked),
            "(locked), or (locked-by iron-key)",
        ),
    ),
    ("locked-by", (Trait::LockedBy, "(locked-by iron-key)")),
    ("lightable", (Trait::Lightable, "(lightable)")),
    ("lit", (Trait::Lit, "(lit)")),
    ("glows", (Trait::Glows, "(glows)")),
    ("source", (Trait::Source, "(source water)")),
    ("vessel", (Trait::Vessel, "(vessel water oil)")),
    ("full-of", (Trait::FullOf, "(full-of water)")),
    ("between", (Trait::Between, "(between gully D crypt)")),
    ("route", (Trait::Steps, "(route hall pantry yard)")),
    (
        "script",
        (
            Trait::Steps,
            r#"(script hall (pantry "He counts the spoons."))"#,
        ),
    ),
];

pub(super) fn is_trait(word: &str) -> bool {
    look_up(&TRAITS, word).is_some()
}

impl Trait {
    fn suits(self, kind: ItemKind, id: ItemId) -> bool {
        match (self, kind) {
            _ if id == ItemId::PLAYER => false,
            (_, ItemKind::Substance | ItemKind::Topic) => false,
            (Self::Between, _) => kind == ItemKind::Door,
            (Self::Steps, _) => kind == ItemKind::Actor,
            (Self::Latch(_) | Self::LockedBy, _) => kind != ItemKind::Actor,
            (Self::Start(_) | Self::Nowhere | Self::Rests | Self::Glows, _) => {
                kind != ItemKind::Door
            }
            _ => kind == ItemKind::Thing,
        }
    }

    fn takes(self, count: usize) -> bool {
        match self {
            Self::Start(Relation::PartOf) => count > 0,
            Self::Start(_) | Self::LockedBy | Self::FullOf => count == 1,
            Self::Rests | Self::Holds | Self::Source | Self::Vessel | Self::Steps => count > 0,
            Self::Between => count == 3,
            _ => count == 0,
        }
    }
}

/// The forms that are traits, and well made, with what follows their first word.
pub(super) fn traits<'f>(
    world: &World,
    id: ItemId,
    forms: &'f [Form],
) -> Vec<(Trait, &'f Form, &'f [Form])> {
    let found = forms.iter().filter_map(|form| {
        let (_, word, rest) = form.call()?;
        Some((look_up(&TRAITS, word)?.0, form, rest))
    });
    found
        .filter(|(kind, _, rest)| kind.suits(world[id].kind, id) && kind.takes(rest.len()))
        .collect()
}

fn check_item_form(cx: &mut Lowerer<'_>, world: &World, id: ItemId, form: &Form) -> Option<()> {
    let Some((head, word, rest)) = form.call() else {
        let hint = r#"write (description "Some text."), or a form such as (in cellar)"#;
        return cx.refuse(form, "this is not one of an item's forms", hint);
    };
    let suits = |kind: Trait| kind.suits(world[id].kind, id);
    match look_up(&TRAITS, word) {
        Some((kind, _)) if !suits(kind) => {
            let hint = match id {
                ItemId::PLAYER => {
                    "the player starts in the game's first vertex, or the `start` of advgen.toml"
                }
                _ => {
                    "the manual's page on the world says which forms go with `item`, `actor`, `door`, `substance` and `topic`"
                }
            };
            cx.refuse(
                head,
                &format!("`{word}` does not apply to `{}`", world[id].id),
                hint,
            )
        }
        Some((kind, example)) if !kind.takes(rest.len()) => cx.misshapen(form, word, example),
        None if !NAME_FORMS
            .iter()
            .chain(&BEHAVIOUR_FORMS)
            .any(|known| word.eq_ignore_ascii_case(known)) =>
        {
            let traits = Vec::from_iter(
                TRAITS
                    .into_iter()
                    .filter(|(_, (kind, _))| suits(*kind))
                    .map(|(word, _)| word),
            );
            cx.unknown_form(
                head,
                &[&NAME_FORMS[..], &traits, &BEHAVIOUR_FORMS].concat(),
                "here",
            )
        }
        _ => Some(()),
    }
}

/// Takes in all about an item that does not depend on what other items are like.
pub(super) fn describe_item(cx: &mut Lowerer<'_>, world: &mut World, id: ItemId, forms: &[Form]) {
    forms
        .iter()
        .for_each(|form| _ = check_item_form(cx, world, id, form));
    name_item(cx, world, id, forms);
    let (mut latch, mut can_lock, mut contents) = (None, false, None);
    for (kind, form, rest) in traits(world, id, forms) {
        let substances = match kind {
            Trait::Source | Trait::Vessel | Trait::FullOf => {
                cx.each(rest, |cx, name| substance_in(cx, world, name))
            }
            _ => None,
        };
        let key = if kind == Trait::LockedBy {
            item_in(cx, world, &rest[0])
        } else {
            None
        };
        let (item, substances) = (&mut world.items[id.0], substances.unwrap_or_default());
        match kind {
            Trait::Holds => {
                let ways = rest
                    .iter()
                    .map(|way| look_up(&Relation::ALL[..2], way.symbol()?));
                let misshapen = || cx.misshapen(form, "holds", "(holds in) or (holds on)");
                item.holds.extend(
                    ways.collect::<Option<Vec<_>>>()
                        .or_else(misshapen)
                        .unwrap_or_default(),
                );
            }
            Trait::Transparent => item.is_transparent = true,
            Trait::Latch(_) if latch.is_some() => {
                cx.refuse::<()>(
                    form,
                    "this item already starts open, closed or locked",
                    "keep one of them",
                );
            }
            Trait::Latch(start) => {
                (latch, can_lock) = (Some(start), can_lock || start == Latch::Locked)
            }
            Trait::LockedBy => (item.key, can_lock) = (key, true),
            Trait::Glows => item.flame = Flame::Steady,
            Trait::Lit => item.flame = Flame::Switched(item.aspect("flame", &["out", "lit"], 1)),
            Trait::Lightable if matches!(item.flame, Flame::None) => {
                item.flame = Flame::Switched(item.aspect("flame", &["out", "lit"], 0));
            }
            Trait::Source => item.source_of.extend(substances),
            Trait::Vessel | Trait::FullOf => {
                contents = substances
                    .first()
                    .copied()
                    .filter(|_| kind == Trait::FullOf)
                    .or(contents);
                item.vessel_for.extend(substances);
            }
            _ => {}
        }
    }
    let item = &mut world.items[id.0];
    let usual = if can_lock {
        Some(Latch::Locked)
    } else {
        (item.kind == ItemKind::Door).then_some(Latch::Closed)
    };
    let states = &["open", "closed", "locked"][..2 + usize::from(can_lock)];
    item.latch = latch
        .or(usual)
        .map(|start| item.aspect("state", states, start as usize));
    item.vessel_for.sort_unstable();
    item.vessel_for.dedup();
    let vessel = &world[id];
    let held = vessel
        .vessel_for
        .iter()
        .map(|&substance| format!("with {}", world[substance].id));
    let states: Vec<String> = ["empty".to_owned()].into_iter().chain(held).collect();
    let start = vessel
        .vessel_for
        .iter()
        .position(|&known| Some(known) == contents)
        .map_or(0, |at| at + 1);
    world.items[id.0].contents =
        (states.len() > 1).then(|| vessel.aspect("contents", &states, start));
}
