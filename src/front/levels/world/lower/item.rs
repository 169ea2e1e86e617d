//! Checks an item's forms, and reads what the item is like: what it holds, how it opens, whether it
//! gives light, and what it can be filled with.

use super::attribute::{ATTRIBUTES, Attribute, AttributeForm, valid_attributes};
use super::behaviour::BEHAVIOUR_FORMS;
use super::lookup::{resolve_item, resolve_substance};
use super::name::{NAME_FORMS, name_item};
use crate::front::levels::core::{Lowerer, look_up};
use crate::front::levels::world::item::{Flame, Latch};
use crate::front::levels::world::item_state::{EMPTY, LIT, UNLIT};
use crate::front::levels::world::{Item, ItemId, ItemKind, Relation, World};
use crate::front::syntax::Form;
use crate::model::program::Number;
use crate::support::fingerprint::Shared;

/// The relations that `holds` can name.
const HOLDING_RELATIONS: [(&str, Relation); 2] = [("in", Relation::In), ("on", Relation::On)];

/// What an item's attributes say of the numbers that can be made only once all have been read.
#[derive(Default)]
struct InitialState {
    latch: Option<Latch>,
    can_lock: bool,
    contents: Option<ItemId>,
}

/// Takes in all about an item that does not depend on what other items are like.
pub(super) fn describe_item(cx: &mut Lowerer<'_>, world: &mut World, id: ItemId, forms: &[Form]) {
    for form in forms {
        check_item_form(cx, world, id, form);
    }
    name_item(cx, world, id, forms);

    let mut initial = InitialState::default();
    for written in valid_attributes(world, id, forms) {
        apply_attribute(cx, world, id, &written, &mut initial);
    }
    let item = world.item_mut(id);
    item.latch = latch_number(item, &initial);
    item.vessel_for.sort_unstable();
    item.vessel_for.dedup();
    world.item_mut(id).contents = contents_number(world, &world[id], &initial);
}

/// Reports a form that is unknown, or an attribute that is misshapen or does not suit the item.
fn check_item_form(cx: &mut Lowerer<'_>, world: &World, id: ItemId, form: &Form) -> Option<()> {
    let Some(call) = form.call() else {
        let hint = r#"write (description "Some text."), or a form such as (in cellar)"#;
        return cx.refuse(form, "this is not one of an item's forms", hint);
    };
    let word = call.word;
    let Some(attribute) = look_up(&ATTRIBUTES, word) else {
        let mut other_forms = NAME_FORMS.iter().chain(&BEHAVIOUR_FORMS);
        if other_forms.any(|known| word.eq_ignore_ascii_case(known)) {
            return Some(());
        }
        return cx.unknown_form(call.head, &allowed_forms(world, id), "here");
    };
    if !attribute.applies_to(world, id) {
        let message = format!("`{word}` does not apply to `{}`", world[id].id);
        let hint = if id == ItemId::PLAYER {
            "the player starts in the game's first vertex, or the `start` of advgen.toml"
        } else {
            "the manual's page on the world says which forms go with `item`, `actor`, `door`, \
             `substance` and `topic`"
        };
        return cx.refuse(call.head, &message, hint);
    }
    if !attribute.accepts_argument_count(call.arguments.len()) {
        return cx.misshapen(form, word, attribute.example());
    }
    Some(())
}

/// The first words of all the forms that an item may have.
fn allowed_forms(world: &World, id: ItemId) -> Vec<&'static str> {
    let mut words = NAME_FORMS.to_vec();
    for (word, attribute) in ATTRIBUTES {
        if attribute.applies_to(world, id) {
            words.push(word);
        }
    }
    words.extend(BEHAVIOUR_FORMS);
    words
}

/// Applies any attribute but those about places, which `place_item` reads.
fn apply_attribute(
    cx: &mut Lowerer<'_>,
    world: &mut World,
    id: ItemId,
    written: &AttributeForm<'_>,
    initial: &mut InitialState,
) {
    match written.attribute {
        Attribute::Holds => {
            let relations = holding_relations(cx, written).unwrap_or_default();
            world.item_mut(id).holds.extend(relations);
        }
        Attribute::Transparent => world.item_mut(id).is_transparent = true,
        Attribute::Latch(_) if initial.latch.is_some() => {
            let message = "this item already starts open, closed or locked";
            cx.refuse_at(written.form.origin, message, "keep one of them");
        }
        Attribute::Latch(latch) => {
            initial.latch = Some(latch);
            initial.can_lock |= latch == Latch::Locked;
        }
        Attribute::LockedBy => {
            world.item_mut(id).key = resolve_item(cx, world, &written.arguments[0]);
            initial.can_lock = true;
        }
        Attribute::Glows => world.item_mut(id).flame = Flame::Steady,
        Attribute::Lit => give_switch(world.item_mut(id), LIT),
        Attribute::Lightable if matches!(world[id].flame, Flame::None) => {
            give_switch(world.item_mut(id), UNLIT);
        }
        Attribute::Source => {
            let substances = substances(cx, world, written);
            world.item_mut(id).source_of.extend(substances);
        }
        Attribute::Vessel => {
            let substances = substances(cx, world, written);
            world.item_mut(id).vessel_for.extend(substances);
        }
        Attribute::FullOf => {
            if let Some(substance) = resolve_substance(cx, world, &written.arguments[0]) {
                initial.contents = Some(substance);
                world.item_mut(id).vessel_for.push(substance);
            }
        }
        _ => {}
    }
}

fn holding_relations(cx: &mut Lowerer<'_>, holds: &AttributeForm<'_>) -> Option<Vec<Relation>> {
    let relations: Option<Vec<Relation>> = holds
        .arguments
        .iter()
        .map(|argument| look_up(&HOLDING_RELATIONS, argument.symbol()?))
        .collect();
    if relations.is_none() {
        return cx.misshapen(holds.form, "holds", "(holds in) or (holds on)");
    }
    relations
}

/// The substances that an attribute names, or none at all if any of the names is wrong.
fn substances(cx: &mut Lowerer<'_>, world: &World, written: &AttributeForm<'_>) -> Vec<ItemId> {
    cx.each(written.arguments, |cx, name| {
        resolve_substance(cx, world, name)
    })
    .unwrap_or_default()
}

/// Makes an item one that can be lit and put out. `start` is [`LIT`] or [`UNLIT`].
fn give_switch(item: &mut Item, start: usize) {
    item.flame = Flame::Switched(item.aspect("flame", &["out", "lit"], start));
}

/// The number of an item that opens. Unless the author says otherwise, an item with a lock starts
/// locked, and any other door starts closed.
fn latch_number(item: &Item, initial: &InitialState) -> Option<Shared<Number>> {
    let start = match initial.latch {
        Some(latch) => latch,
        None if initial.can_lock => Latch::Locked,
        None if item.kind == ItemKind::Door => Latch::Closed,
        None => return None,
    };
    let labels: &[&str] = if initial.can_lock {
        &["open", "closed", "locked"]
    } else {
        &["open", "closed"]
    };
    Some(item.aspect("state", labels, start as usize))
}

/// The number of an item that is a vessel.
fn contents_number(world: &World, item: &Item, initial: &InitialState) -> Option<Shared<Number>> {
    if item.vessel_for.is_empty() {
        return None;
    }
    let mut labels = vec!["empty".to_owned()];
    for &substance in &item.vessel_for {
        labels.push(format!("with {}", world[substance].id));
    }
    let start = initial
        .contents
        .and_then(|substance| item.contents_value(substance))
        .unwrap_or(EMPTY);
    Some(item.aspect("contents", &labels, start))
}
