//! Finds the mistakes in an author's catalogue.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::ast::{
    CallArguments, Entry, Expression, InlineExpression, Message, Pattern, PatternElement,
};
use fluent_syntax::parser;

use super::catalogue::{Catalogue, ENGLISH, FUNCTIONS, Slots, entries, key_of};
use super::nouns::NounGrammar;
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span};

/// Fluent's parser calls itself for each of these, so a message has at most this many.
const MOST_BRACKETS: usize = 200;

pub(super) fn parse(file: &Source) -> Result<Vec<Entry<&str>>, Vec<Diagnostic>> {
    let mut brackets = 0;
    for line in file.text().lines() {
        let is_key = |key: &str| {
            key.trim_end()
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        let starts_message = line.split_once('=').is_some_and(|(key, _)| is_key(key));
        brackets = if starts_message { 0 } else { brackets } + line.matches(['{', '(']).count();
        if brackets > MOST_BRACKETS {
            let message =
                format!("this message has more than {MOST_BRACKETS} braces and parentheses");
            return Err(vec![
                Diagnostic::error(Code::Limit, message).at(file, span_of(file, line)),
            ]);
        }
    }
    parser::parse(file.text()).map(|resource| resource.body).map_err(|(_, faults)| {
        let mut errors = Diagnostics::default();
        for fault in faults {
            // The parser often notices a mistake only on the next line.
            let start = fault.slice.map_or(fault.pos.start, |junk| junk.start);
            let hint = r#"write it as `continue = Onward`, with each slot as { $name }, further lines indented by spaces, and { "" } for no words"#;
            errors.add(|| {
                let error = Diagnostic::error(Code::Syntax, "this message cannot be read");
                error.at(file, (start..file.text().len()).into()).hint(hint)
            });
        }
        errors.finish()
    })
}

/// `part` must be a slice of the file's text.
fn span_of(file: &Source, part: &str) -> Span {
    let start = part.as_ptr().addr() - file.text().as_ptr().addr();
    (start..start + part.len()).into()
}

/// The slots of each English key, from the line `Slots:` in the comment above its group.
fn declared_slots() -> BTreeMap<&'static str, Vec<&'static str>> {
    let (mut all, mut group) = (BTreeMap::new(), Vec::new());
    for entry in entries(ENGLISH) {
        if let Entry::GroupComment(comment) = &entry {
            let lines = comment
                .content
                .iter()
                .filter_map(|line| line.strip_prefix("Slots: $"));
            group = lines.flat_map(|line| line.split(" $")).collect();
        }
        all.extend(key_of(&entry).map(|key| (key, group.clone())));
    }
    all
}

/// `catalogue` and `nouns` already have the file's messages.
pub(super) fn check(
    file: &Source,
    catalogue: &Catalogue,
    nouns: &NounGrammar,
) -> Result<(), Vec<Diagnostic>> {
    let (declared, body) = (declared_slots(), parse(file)?);
    let messages = body.iter().filter_map(|entry| {
        if let Entry::Message(it) = entry {
            Some(it)
        } else {
            None
        }
    });
    let (mut errors, mut given) = (Diagnostics::default(), BTreeSet::new());
    for Message {
        id,
        value,
        attributes,
        ..
    } in messages
    {
        let (key, at) = (id.name, |error: Diagnostic, part: &str| {
            error.at(file, span_of(file, part))
        });
        let is_form = key.starts_with("noun-");
        let Some(listed) = declared.get(if is_form { "noun-the" } else { key }) else {
            errors.add(|| {
                let error =
                    Diagnostic::error(Code::UnknownName, format!("there is no key `{key}`"));
                at(error, key).suggest(key, declared.keys().copied())
            });
            continue;
        };
        let Some(value) = value.as_ref().filter(|_| attributes.is_empty()) else {
            let error =
                Diagnostic::error(Code::Syntax, format!("a line of `{key}` starts with a dot"));
            errors.add(|| at(error, key).hint("move the dot to the end of the line before"));
            continue;
        };
        if !given.insert(key) {
            errors.add(|| {
                at(
                    Diagnostic::error(Code::DuplicateName, format!("`{key}` is given twice")),
                    key,
                )
            });
        }
        let slots = Vec::from_iter(listed.iter().copied().chain(nouns.slots_of(listed)));
        let mut faults = Vec::new();
        visit(value, &mut |expression| {
            faults.extend(fault_in(expression, (key, &slots), catalogue))
        });
        let blanks = slots
            .iter()
            .fold(Slots::default(), |all, slot| all.with(slot, ""));
        if faults.is_empty() && !catalogue.try_format(key, &blanks).1.is_empty() {
            let message = format!("`{key}` uses itself, or a message or a term that it cannot use");
            faults.push((
                Diagnostic::error(Code::Recursion, message).hint("write its words out"),
                key,
            ));
        }
        faults
            .into_iter()
            .for_each(|(error, part)| errors.add(|| at(error, part)));
    }
    Some(errors.finish())
        .filter(|errors| !errors.is_empty())
        .map_or(Ok(()), Err)
}

/// An unknown name in an expression, with where it is written.
fn fault_in<'s>(
    expression: &InlineExpression<&'s str>,
    (key, slots): (&str, &[&str]),
    catalogue: &Catalogue,
) -> Option<(Diagnostic, &'s str)> {
    let unknown = |message: String| Diagnostic::error(Code::UnknownName, message);
    match expression {
        InlineExpression::VariableReference { id } if !slots.contains(&id.name) => {
            let hint = match slots {
                [] => "it has no slots".to_owned(),
                _ => format!("its slots are ${}", slots.join(", $")),
            };
            let error = unknown(format!("`{key}` has no slot `${}`", id.name));
            Some((
                error.suggest(id.name, slots.iter().copied()).hint(hint),
                id.name,
            ))
        }
        InlineExpression::MessageReference { id, .. } if !catalogue.has(id.name) => {
            let hint = format!(
                "a slot starts with a dollar sign, as in {{ ${} }}",
                slots.first().unwrap_or(&"name")
            );
            Some((
                unknown(format!("there is no key `{}`", id.name)).hint(hint),
                id.name,
            ))
        }
        InlineExpression::FunctionReference { id, arguments }
            if arguments.positional.len() != 1
                || FUNCTIONS.iter().all(|(name, _)| *name != id.name) =>
        {
            let hint = format!(
                "the functions are {}",
                FUNCTIONS.map(|(name, _)| name).join(", ")
            );
            Some((
                unknown(format!(
                    "there is no function `{}` of one piece of text",
                    id.name
                ))
                .hint(hint),
                id.name,
            ))
        }
        _ => None,
    }
}

type Visitor<'v, 's> = dyn FnMut(&InlineExpression<&'s str>) + 'v;

fn visit<'s>(pattern: &Pattern<&'s str>, each: &mut Visitor<'_, 's>) {
    for element in &pattern.elements {
        if let PatternElement::Placeable { expression } = element {
            visit_expression(expression, each);
        }
    }
}

fn visit_expression<'s>(expression: &Expression<&'s str>, each: &mut Visitor<'_, 's>) {
    match expression {
        Expression::Inline(inline) => visit_inline(inline, each),
        Expression::Select { selector, variants } => {
            visit_inline(selector, each);
            variants
                .iter()
                .for_each(|variant| visit(&variant.value, each));
        }
    }
}

fn visit_inline<'s>(inline: &InlineExpression<&'s str>, each: &mut Visitor<'_, 's>) {
    each(inline);
    match inline {
        InlineExpression::Placeable { expression } => visit_expression(expression, each),
        InlineExpression::FunctionReference {
            arguments: CallArguments { positional, .. },
            ..
        } => positional
            .iter()
            .for_each(|argument| visit_inline(argument, each)),
        _ => {}
    }
}
