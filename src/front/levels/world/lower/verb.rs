//! Declares an author's verbs, and resolves the names of verbs in forms.

use super::declared::Entity;
use super::name::phrases;
use crate::front::language::Language;
use crate::front::levels::core::{Lowerer, look_up, words_of};
use crate::front::levels::world::behaviour::REACTION_KINDS;
use crate::front::levels::world::command::{OwnVerb, Synonym, VerbKind};
use crate::front::levels::world::{Arity, Verb, World};
use crate::front::names::NameKind;
use crate::front::syntax::Form;
use crate::model::program::Name;
use crate::support::diagnostic::{Code, Diagnostic};

/// The first words of a verb's forms, other than reactions.
pub(super) const VERB_FORMS: [&str; 7] = [
    "words",
    "means",
    "alone",
    "joined-by",
    "kind",
    "known",
    "when",
];

/// What the forms of a verb's declaration have said so far.
struct VerbDraft {
    verb: OwnVerb,
    /// The verb that this declaration only gives more words for.
    means: Option<Verb>,
}

pub(super) fn resolve_verb(cx: &mut Lowerer<'_>, world: &World, form: &Form) -> Option<Verb> {
    let Some(word) = form.symbol() else {
        let hint = "write take, or (put coin slot)";
        return cx.refuse(form, "a verb belongs here, without quotes", hint);
    };
    cx.refer(NameKind::Verb, form);
    let name = Name::new(word);
    if let Some((_, verb)) = world.verbs().find(|(known, _)| *known == name.as_str()) {
        return Some(verb);
    }
    if let Some(&verb) = world.aliases.get(&name) {
        return Some(verb);
    }
    // In a symbol table that is not whole, the verb may be among what could not be read.
    if cx.symbols.is_whole {
        cx.report_at(form.origin, || no_such_verb(world, word));
    }
    None
}

fn no_such_verb(world: &World, word: &str) -> Diagnostic {
    let message = format!("there is no verb named `{word}`");
    let error = Diagnostic::error(Code::UnknownName, message);
    let typed = Name::new(word).to_string();
    let english = Language::default();
    for (name, verb) in world.verbs() {
        let can_be_typed = world.words(verb, &world.language).contains(&typed)
            || world.words(verb, &english).contains(&typed);
        if can_be_typed {
            return error.hint(format!("players may type that, but its name is `{name}`"));
        }
    }
    let hint = format!("for a new verb, write (verb {word}) outside any room");
    error
        .suggest(word, world.verbs().map(|(name, _)| name))
        .hint(hint)
}

/// Adds a new verb to the world, or more words for a verb that it has.
pub(super) fn declare_verb(
    cx: &mut Lowerer<'_>,
    world: &mut World,
    name: Name,
    name_form: &Form,
    forms: &[Form],
) -> Option<Entity> {
    if is_name_taken(world, &name) {
        let message = format!("`{name}` already has a meaning as a verb");
        let hint =
            r#"for more words for a verb, write (verb hang (means put) (words "hang" "drape"))"#;
        return cx.refuse(name_form, &message, hint);
    }
    let mut draft = VerbDraft::new();
    for form in forms {
        draft.read_form(cx, world, form);
    }
    if draft.verb.words.is_empty() {
        draft.verb.words.push(name.as_str().replace('-', " "));
    }
    draft.check_words_are_free(cx, world, name_form);

    let Some(verb) = draft.means else {
        let (index, _) = world.own_verbs.insert_full(name, draft.verb);
        return Some(Entity::Verb(Verb::Own(index)));
    };
    if let Some(known) = forms.iter().find(|form| form.calls("known")) {
        let message = "more words for a verb are always known";
        cx.refuse_at(known.origin, message, "leave out `means` or `known`");
    }
    for word in draft.verb.words {
        world.synonyms.push(Synonym { word, verb });
    }
    world.aliases.insert(name, verb);
    Some(Entity::Synonyms)
}

/// Whether a name already means something in a reaction's trigger. An author may take over `ask`.
fn is_name_taken(world: &World, name: &Name) -> bool {
    let word = name.as_str();
    world
        .verbs()
        .any(|(known, verb)| known == word && verb != Verb::Ask)
        || world.aliases.contains_key(name)
        || look_up(&VerbKind::ALL, word).is_some()
        || word == "any"
        || word.starts_with("any-")
}

/// Whether no new verb may take `word` from `verb`, whose name is `name`. An author's verb keeps
/// its name and all its words. A built-in verb keeps only its name and its first word in English,
/// and `ask` keeps nothing.
fn is_reserved_by(world: &World, verb: Verb, name: &str, word: &str) -> bool {
    let words = world.words(verb, &Language::default());
    let reserved = match verb {
        Verb::Ask => return false,
        Verb::Own(_) => &words[..],
        _ => &words[..1],
    };
    name.eq_ignore_ascii_case(word) || reserved.iter().any(|kept| kept.eq_ignore_ascii_case(word))
}

impl VerbDraft {
    fn new() -> Self {
        let verb = OwnVerb {
            words: Vec::new(),
            kind: VerbKind::Behave,
            arity: Arity::OneNoun,
            joiners: Vec::new(),
        };
        Self { verb, means: None }
    }

    fn read_form(&mut self, cx: &mut Lowerer<'_>, world: &World, form: &Form) -> Option<()> {
        let Some(call) = form.call() else {
            let hint = r#"write (words "rub" "polish")"#;
            return cx.refuse(form, "this is not one of a verb's forms", hint);
        };
        let word = call.word;
        match (word.to_ascii_lowercase().as_str(), call.arguments) {
            ("words", _) => {
                let words = phrases(cx, form, call.arguments, r#"(words "rub" "polish")"#)?;
                self.verb.words.extend(words);
            }
            ("means", [meant]) => self.means = Some(resolve_verb(cx, world, meant)?),
            ("means", _) => return cx.misshapen(form, word, "(means put)"),
            ("alone", []) => self.verb.arity = Arity::NoNoun,
            ("alone", _) => return cx.misshapen(form, word, "(alone)"),
            ("joined-by", _) => {
                self.verb.joiners = phrases(cx, form, call.arguments, r#"(joined-by "to")"#)?;
                self.verb.arity = Arity::TwoNouns;
            }
            ("kind", _) => {
                let name = call.arguments.first().and_then(Form::symbol);
                let Some(kind) = name.and_then(|name| look_up(&VerbKind::ALL, name)) else {
                    let example = "(kind sense), or behave, configure or modify";
                    return cx.misshapen(form, word, example);
                };
                self.verb.kind = kind;
            }
            // Conditions and reactions are lowered later, with the behaviours of items.
            ("known", [_]) | ("when", _) => {}
            ("known", _) => return cx.misshapen(form, word, "(known read-the-wall)"),
            _ if look_up(&REACTION_KINDS, word).is_some() => {}
            _ => {
                let known = [&VERB_FORMS[..], &words_of(&REACTION_KINDS)].concat();
                return cx.unknown_form(call.head, &known, "in a verb");
            }
        }
        Some(())
    }

    /// Reports the first of this verb's words that another verb keeps for itself.
    fn check_words_are_free(&self, cx: &mut Lowerer<'_>, world: &World, name_form: &Form) {
        for word in &self.verb.words {
            for (owner, verb) in world.verbs() {
                if self.means != Some(verb) && is_reserved_by(world, verb, owner, word) {
                    let message = format!("“{word}” already means `{owner}`");
                    let hint = format!("choose another word, or react to `{owner}`");
                    cx.refuse_at(name_form.origin, &message, &hint);
                    return;
                }
            }
        }
    }
}
