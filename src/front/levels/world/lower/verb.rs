//! An author's verbs.

use super::name::phrases;
use super::reaction::REACTION_KINDS;
use crate::front::language::Language;
use crate::front::levels::core::{Lowerer, look_up, words_of};
use crate::front::levels::world::command::{OwnVerb, VerbKind};
use crate::front::levels::world::{Second, Verb, World};
use crate::front::syntax::Form;
use crate::model::program::Name;
use crate::support::diagnostic::{Code, Diagnostic};

const FORMS: [&str; 7] = [
    "words",
    "means",
    "alone",
    "joined-by",
    "kind",
    "known",
    "when",
];

pub(super) fn verb_in(cx: &mut Lowerer<'_>, world: &World, form: &Form) -> Option<Verb> {
    let Some(word) = form.symbol() else {
        return cx.refuse(
            form,
            "a verb belongs here, without quotes",
            "write take, or (put coin slot)",
        );
    };
    let name = Name::new(word);
    let built_in = world
        .verbs()
        .find(|(known, _)| *known == name.as_str())
        .map(|(_, verb)| verb);
    built_in.or(world.aliases.get(&name).copied()).or_else(|| {
        cx.symbols.is_whole.then_some(())?;
        cx.report(form, || {
            let error = Diagnostic::error(
                Code::UnknownName,
                format!("there is no verb named `{word}`"),
            );
            match world.verbs().find(|&(_, verb)| {
                [&world.language, &Language::default()]
                    .iter()
                    .any(|language| world.words(verb, language).contains(&name.to_string()))
            }) {
                Some((meant, _)) => {
                    error.hint(format!("players may type that, but its name is `{meant}`"))
                }
                None => error
                    .suggest(word, world.verbs().map(|(known, _)| known))
                    .hint(format!(
                        "for a new verb, write (verb {word}) outside any room"
                    )),
            }
        })
    })
}

/// Gives the new verb, unless the declaration only has more words for another.
pub(super) fn own_verb(
    cx: &mut Lowerer<'_>,
    world: &mut World,
    (id, name): (Name, &Form),
    forms: &[Form],
) -> Option<Option<Verb>> {
    let is_taken = world
        .verbs()
        .any(|(known, verb)| known == id.as_str() && verb != Verb::Ask)
        || world.aliases.contains_key(&id);
    if is_taken
        || look_up(&VerbKind::ALL, id.as_str()).is_some()
        || id.as_str().starts_with("any-")
        || id.as_str() == "any"
    {
        let hint =
            r#"for more words for a verb, write (verb hang (means put) (words "hang" "drape"))"#;
        return cx.refuse(
            name,
            &format!("`{id}` already has a meaning as a verb"),
            hint,
        );
    }
    let mut verb = OwnVerb {
        words: Vec::new(),
        kind: VerbKind::Behave,
        second: Second::None,
        joiners: Vec::new(),
    };
    let mut meaning = None;
    for form in forms {
        verb_form(cx, world, (&mut verb, &mut meaning), form);
    }
    verb.words
        .extend(verb.words.is_empty().then(|| id.as_str().replace('-', " ")));
    // A built-in verb but `ask` keeps its name and its first word in English. Its other words are free to take.
    let has = |(known, other): &(&str, Verb), word: &String| {
        let words = world.words(*other, &Language::default());
        let kept = if matches!(other, Verb::Own(_)) {
            &words[..]
        } else {
            &words[..1]
        };
        meaning != Some(*other)
            && *other != Verb::Ask
            && kept
                .iter()
                .map(String::as_str)
                .chain([*known])
                .any(|kept| kept.eq_ignore_ascii_case(word))
    };
    if let Some((word, (owner, _))) = verb
        .words
        .iter()
        .find_map(|word| Some((word, world.verbs().find(|other| has(other, word))?)))
    {
        let hint = format!("choose another word, or react to `{owner}`");
        cx.refuse::<()>(name, &format!("“{word}” already means `{owner}`"), &hint);
    }
    let Some(meant) = meaning else {
        return Some(Some(Verb::Own(world.verbs.insert_full(id, verb).0)));
    };
    if let Some(known) = forms.iter().find(|form| form.calls("known")) {
        cx.refuse::<()>(
            known,
            "more words for a verb are always known",
            "leave out `means` or `known`",
        );
    }
    world
        .synonyms
        .extend(verb.words.into_iter().map(|word| (word, meant)));
    world.aliases.insert(id, meant);
    Some(None)
}

fn verb_form(
    cx: &mut Lowerer<'_>,
    world: &World,
    (verb, meaning): (&mut OwnVerb, &mut Option<Verb>),
    form: &Form,
) -> Option<()> {
    let Some((head, word, rest)) = form.call() else {
        return cx.refuse(
            form,
            "this is not one of a verb's forms",
            r#"write (words "rub" "polish")"#,
        );
    };
    match (word.to_ascii_lowercase().as_str(), rest) {
        ("words", _) => verb
            .words
            .extend(phrases(cx, form, rest, r#"(words "rub" "polish")"#)?),
        ("means", [meant]) => *meaning = Some(verb_in(cx, world, meant)?),
        ("means", _) => return cx.misshapen(form, word, "(means put)"),
        ("alone", []) => verb.second = Second::NoNoun,
        ("alone", _) => return cx.misshapen(form, word, "(alone)"),
        ("joined-by", _) => {
            (verb.joiners, verb.second) = (
                phrases(cx, form, rest, r#"(joined-by "to")"#)?,
                Second::Needed,
            )
        }
        ("kind", _) => {
            let kind = rest
                .first()
                .and_then(|kind| look_up(&VerbKind::ALL, kind.symbol()?));
            verb.kind = kind.or_else(|| {
                cx.misshapen(form, word, "(kind sense), or behave, configure or modify")
            })?;
        }
        ("known", [_]) | ("when", _) => {}
        ("known", _) => return cx.misshapen(form, word, "(known read-the-wall)"),
        _ if look_up(&REACTION_KINDS, word).is_some() => {}
        _ => cx.unknown_form(
            head,
            &[&FORMS[..], &words_of(&REACTION_KINDS)].concat(),
            "in a verb",
        )?,
    }
    Some(())
}
