//! Lowers reactions, such as `(instead take "It is too hot.")`, and the triggers that set them off.

use super::lookup::resolve_item;
use super::verb::resolve_verb;
use crate::front::levels::core::{Action, Lowerer, look_up};
use crate::front::levels::world::behaviour::{Pattern, Reaction, ReactionKind, Trigger};
use crate::front::levels::world::command::VerbKind;
use crate::front::levels::world::{Arity, ItemId, Verb, World};
use crate::front::syntax::Form;
use crate::model::program::Expr;

/// Lowers a form that has a trigger and then a body. `owner` is the item whose form it is.
pub(super) fn lower_reaction(
    cx: &mut Lowerer<'_>,
    world: &World,
    form: &Form,
    kind: ReactionKind,
    owner: Option<ItemId>,
) -> Option<Reaction> {
    let call = form.call()?;
    let word = call.word;
    match call.arguments {
        [trigger, body @ ..] if trigger.text().is_none() && !body.is_empty() => {
            let trigger = lower_trigger(cx, world, trigger, owner);
            lower_reaction_body(cx, form, kind, trigger, body)
        }
        _ => cx.misshapen(form, word, &format!(r#"({word} take "Some text.")"#)),
    }
}

/// Lowers a reaction's words and actions. `trigger` is `None` if it had an error, and the body is
/// then lowered only for the sake of its own errors.
pub(super) fn lower_reaction_body(
    cx: &mut Lowerer<'_>,
    form: &Form,
    kind: ReactionKind,
    trigger: Option<Trigger>,
    body: &[Form],
) -> Option<Reaction> {
    let (words, actions) = match body.first().and_then(description_lines) {
        Some(lines) => (lines, &body[1..]),
        None => cx.split_words(body),
    };
    if kind == ReactionKind::Refuse
        && let Some(action) = actions.first()
    {
        let message = "a refusal changes nothing, and has only words";
        let hint = "if the player tries and something comes of it, write `prevent` or `instead`";
        return cx.refuse(action, message, hint);
    }
    let saying = if words.is_empty() {
        Action::nothing(form.origin)
    } else {
        cx.saying(form, words)?
    };
    let action = cx.actions(saying, actions)?;
    Some(Reaction {
        kind,
        trigger: trigger?,
        when: Expr::TRUE,
        action,
        origin: form.origin,
        parent: None,
    })
}

/// The strings of a list that holds only strings, which is how a vertex's description is written.
fn description_lines(form: &Form) -> Option<&[Form]> {
    form.items()
        .filter(|lines| !lines.is_empty() && lines.iter().all(|line| line.text().is_some()))
}

fn lower_trigger(
    cx: &mut Lowerer<'_>,
    world: &World,
    form: &Form,
    owner: Option<ItemId>,
) -> Option<Trigger> {
    if let Some(call) = form.call()
        && call.head.is("any-but")
    {
        let exceptions = cx.each(call.arguments, |cx, form| {
            lower_pattern(cx, world, form, None)
        })?;
        return Some(Trigger::AllBut(exceptions));
    }
    // The player's reactions apply to commands about any item.
    let implied_item = owner.filter(|&owner| owner != ItemId::PLAYER);
    let pattern = lower_pattern(cx, world, form, implied_item)?;
    Some(Trigger::Only(pattern))
}

/// Lowers a verb, or a list of a verb and its nouns. A pattern that leaves out its verb's nouns is
/// about `implied_item`.
fn lower_pattern(
    cx: &mut Lowerer<'_>,
    world: &World,
    form: &Form,
    implied_item: Option<ItemId>,
) -> Option<Pattern> {
    let (head, nouns) = match form.items() {
        None => (form, &[][..]),
        Some([head, nouns @ ..]) => (head, nouns),
        Some([]) => {
            let hint = "write take, (put coin slot) or any";
            return cx.refuse(form, "this names no verb", hint);
        }
    };
    let mut pattern = Pattern {
        kind: head.symbol().and_then(|word| look_up(&VerbKind::ALL, word)),
        ..Pattern::default()
    };
    if pattern.kind.is_none() && !head.is("any") {
        pattern.verb = Some(resolve_verb(cx, world, head)?);
    }

    let takes = match pattern.verb {
        Some(verb) => world.arity(verb),
        None => Arity::OneOrTwoNouns,
    };
    let max_nouns = match takes {
        Arity::NoNoun => 0,
        Arity::OneNoun => 1,
        Arity::NounAndMeans | Arity::OneOrTwoNouns | Arity::TwoNouns => 2,
    };
    if let [direction] = nouns
        && pattern.verb == Some(Verb::Go)
    {
        pattern.direction = Some(cx.direction(direction)?);
        return Some(pattern);
    }
    if nouns.len() > max_nouns {
        let message = format!("`{}` does not take so many nouns", head.symbol()?);
        let hint = "name only items, as in (put coin slot), with no `in` or `to`";
        return cx.refuse(form, &message, hint);
    }
    if nouns.is_empty() && max_nouns > 0 {
        pattern.involving = implied_item;
    }
    for (slot, noun) in [&mut pattern.noun, &mut pattern.second]
        .into_iter()
        .zip(nouns)
    {
        if !noun.is("any") {
            *slot = Some(resolve_item(cx, world, noun)?);
        }
    }
    Some(pattern)
}
