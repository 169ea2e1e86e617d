//! What an item is called.

use crate::front::language::english::Pronoun;
use crate::front::language::{Gender, NounKind, NounSpec};
use crate::front::levels::core::{Lowerer, look_up};
use crate::front::levels::world::{ItemId, ItemKind, ItemName, World};
use crate::front::syntax::{Form, Origin};
use crate::support::diagnostic::{Code, Diagnostic};

pub(super) const NAME_FORMS: [&str; 7] = [
    "name",
    "adjectives",
    "article",
    "plural",
    "pronoun",
    "gender",
    "case",
];
const PRONOUNS: [(&str, Pronoun); 4] = [
    ("it", Pronoun::It),
    ("he", Pronoun::He),
    ("she", Pronoun::She),
    ("they", Pronoun::They),
];

/// Gives an item its false names and its real one.
pub(super) fn name_item(cx: &mut Lowerer<'_>, world: &mut World, id: ItemId, forms: &[Form]) {
    let item = &mut world.items[id.0];
    let usual = item
        .id
        .as_str()
        .split(':')
        .next()
        .filter(|start| !start.is_empty());
    let usual = usual.unwrap_or(item.id.as_str()).replace('-', " ");
    let beliefs = forms
        .iter()
        .filter_map(|form| form.call())
        .filter(|(head, ..)| head.is("seems"));
    let beliefs: Vec<&[Form]> = beliefs
        .map(|(.., rest)| rest.get(1..).unwrap_or_default())
        .collect();
    let kind = match item.kind {
        _ if id == ItemId::PLAYER => NounKind::Player,
        ItemKind::Thing | ItemKind::Door => NounKind::Thing,
        ItemKind::Actor => NounKind::Actor,
        ItemKind::Substance => NounKind::Substance,
        ItemKind::Topic => NounKind::Topic,
    };
    let real = name_from(cx, forms, (usual, kind, item.origin), None);
    item.names = beliefs
        .iter()
        .map(|forms| name_from(cx, forms, (String::new(), kind, item.origin), Some(&real)))
        .collect();
    item.names.push(real);
}

/// A false belief that gives no name has the `real` one.
fn name_from(
    cx: &mut Lowerer<'_>,
    forms: &[Form],
    (usual, kind, origin): (String, NounKind, Origin),
    real: Option<&ItemName>,
) -> ItemName {
    let (mut spellings, mut adjectives, mut article, mut pronoun, mut is_plural) =
        (Vec::new(), Vec::new(), None, None, false);
    let (language, mut gender, mut cases) = (&cx.symbols.language, None, Vec::new());
    for form in forms {
        let Some((_, word, rest)) = form.call() else {
            continue;
        };
        match (word.to_ascii_lowercase().as_str(), rest) {
            ("name", _) => spellings.extend(
                phrases(cx, form, rest, r#"(name "brass hook" "peg")"#)
                    .into_iter()
                    .flatten(),
            ),
            ("adjectives", _) => adjectives.extend(
                phrases(cx, form, rest, r#"(adjectives "small" "bent")"#)
                    .into_iter()
                    .flatten(),
            ),
            ("article", [only]) if only.text().is_some() => {
                article = only.text().map(|words| words.trim().to_owned())
            }
            ("article", _) => {
                _ = cx.misshapen::<()>(form, word, r#"(article "some"), or (article "") for none"#)
            }
            ("plural", []) => is_plural = true,
            ("plural", _) => _ = cx.misshapen::<()>(form, word, "(plural)"),
            ("pronoun", _) => {
                let given = rest
                    .first()
                    .and_then(|only| look_up(&PRONOUNS, only.symbol().or(only.text())?));
                pronoun =
                    given.or_else(|| cx.misshapen(form, word, "(pronoun she), or he, it or they"));
            }
            ("gender", _) => {
                let given = rest
                    .first()
                    .and_then(|only| look_up(&Gender::ALL, only.symbol().or(only.text())?));
                gender = given.or_else(|| {
                    cx.misshapen(form, word, "(gender feminine), or masculine or neuter")
                });
            }
            ("case", _) => cases.extend(case(cx, form, rest)),
            _ => {}
        }
    }
    if let (Some(real), true) = (real, spellings.is_empty()) {
        return real.clone();
    }
    spellings.extend(spellings.is_empty().then_some(usual));
    if let Some((own, rest)) = language.split_article(&spellings[0]) {
        (article, spellings[0]) = (article.or(Some(own.to_owned())), rest.to_owned());
    }
    let gender = gender.or(match pronoun {
        Some(Pronoun::He) => Some(Gender::Masculine),
        Some(Pronoun::She) => Some(Gender::Feminine),
        _ => None,
    });
    let name = &spellings[0];
    let forms = language.decline(&NounSpec {
        name,
        article: article.as_deref(),
        gender,
        is_plural,
        kind,
        cases: &cases,
    });
    if forms.lacks_gender {
        let warning = Diagnostic::error(
            Code::BadForm,
            format!("“{name}” is taken to be masculine, since nothing gives its gender"),
        );
        cx.report_at(origin, || {
            warning
                .into_warning()
                .hint("start its name with an article that shows it, or write (gender feminine) or the like")
        });
    }
    let is_they = forms.is_plural || matches!(kind, NounKind::Actor | NounKind::Player);
    ItemName {
        spellings,
        adjectives,
        pronoun: pronoun.unwrap_or(if is_they { Pronoun::They } else { Pronoun::It }),
        forms,
    }
}

/// Reads how a name is spelt in one case.
fn case(cx: &mut Lowerer<'_>, form: &Form, parts: &[Form]) -> Option<(String, String)> {
    let Some((name, spelling)) = parts
        .first()
        .and_then(Form::symbol)
        .zip(parts.get(1).and_then(Form::text))
        .filter(|_| parts.len() == 2)
    else {
        return cx.misshapen(form, "case", r#"(case dative "Löwen")"#);
    };
    let known = Vec::from_iter(cx.symbols.language.cases());
    let Some(case) = known.iter().find(|case| case.eq_ignore_ascii_case(name)) else {
        let hint = if known.is_empty() {
            "it has none in its catalogue".to_owned()
        } else {
            format!("it has {}", known.join(", "))
        };
        return cx.refuse(
            &parts[0],
            &format!("the game's language has no case `{name}`"),
            &hint,
        );
    };
    Some(((*case).to_owned(), spelling.trim().to_owned()))
}

/// Strings, each with some words in it.
pub(super) fn phrases(
    cx: &mut Lowerer<'_>,
    form: &Form,
    parts: &[Form],
    example: &str,
) -> Option<Vec<String>> {
    let phrase = |part: &Form| {
        let words = part
            .text()
            .filter(|words| words.contains(char::is_alphanumeric))?;
        Some(words.split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let phrases = parts
        .iter()
        .map(phrase)
        .collect::<Option<Vec<String>>>()
        .filter(|all| !all.is_empty());
    phrases.or_else(|| {
        cx.refuse(
            form,
            "this needs words, in double quotes",
            &format!("write {example}"),
        )
    })
}
