//! What an item is called.

use crate::front::core::{Lowerer, look_up, takes_an};
use crate::front::world::{ItemId, ItemKind, ItemName, Pronoun, World};
use crate::syntax::Form;

pub(super) const NAME_FORMS: [&str; 5] = ["name", "adjectives", "article", "plural", "pronoun"];
const PRONOUNS: [(&str, Pronoun); 4] =
    [("it", Pronoun::It), ("he", Pronoun::He), ("she", Pronoun::She), ("they", Pronoun::They)];

/// Gives an item its false names and its real one.
pub(super) fn name_item(cx: &mut Lowerer<'_>, world: &mut World, id: ItemId, forms: &[Form]) {
    let item = &mut world.items[id.0];
    let usual = item.id.as_str().split(':').next().filter(|start| !start.is_empty());
    let usual = usual.unwrap_or(item.id.as_str()).replace('-', " ");
    let beliefs = forms.iter().filter_map(|form| form.call()).filter(|(head, ..)| head.is("seems"));
    let beliefs: Vec<&[Form]> = beliefs.map(|(.., rest)| rest.get(1..).unwrap_or_default()).collect();
    let real = name_from(cx, forms, (usual, item.kind), None);
    item.names =
        beliefs.iter().map(|forms| name_from(cx, forms, (String::new(), item.kind), Some(&real))).collect();
    item.names.push(real);
}

/// A false belief that gives no name has the `real` one.
fn name_from(
    cx: &mut Lowerer<'_>,
    forms: &[Form],
    (usual, kind): (String, ItemKind),
    real: Option<&ItemName>,
) -> ItemName {
    let (mut spellings, mut adjectives, mut article, mut pronoun, mut is_plural) =
        (Vec::new(), Vec::new(), None, None, false);
    for form in forms {
        let Some((_, word, rest)) = form.call() else { continue };
        match (word.to_ascii_lowercase().as_str(), rest) {
            ("name", _) => spellings
                .extend(phrases(cx, form, rest, r#"(name "brass hook" "peg")"#).into_iter().flatten()),
            ("adjectives", _) => adjectives
                .extend(phrases(cx, form, rest, r#"(adjectives "small" "bent")"#).into_iter().flatten()),
            ("article", [only]) if only.text().is_some() => {
                article = only.text().map(|words| words.trim().to_owned())
            }
            ("article", _) => {
                _ = cx.misshapen::<()>(form, word, r#"(article "some"), or (article "") for none"#)
            }
            ("plural", []) => is_plural = true,
            ("plural", _) => _ = cx.misshapen::<()>(form, word, "(plural)"),
            ("pronoun", _) => {
                let given = rest.first().and_then(|only| look_up(&PRONOUNS, only.symbol().or(only.text())?));
                pronoun = given.or_else(|| cx.misshapen(form, word, "(pronoun she), or he, it or they"));
            }
            _ => {}
        }
    }
    if let (Some(real), true) = (real, spellings.is_empty()) {
        return real.clone();
    }
    spellings.extend(spellings.is_empty().then_some(usual));
    let (first, rest) = spellings[0].split_once(' ').unwrap_or_default();
    if ["a", "an", "the", "some"].contains(&first.to_lowercase().as_str()) {
        (article, spellings[0]) = (article.or(Some(first.to_lowercase())), rest.to_owned());
    }
    let usual_article = match kind {
        ItemKind::Actor if spellings[0].starts_with(char::is_uppercase) => "",
        _ if is_plural || kind == ItemKind::Substance => "some",
        _ if takes_an(&spellings[0]) => "an",
        _ => "a",
    };
    let pronoun =
        pronoun.unwrap_or(if is_plural || kind == ItemKind::Actor { Pronoun::They } else { Pronoun::It });
    let article = article.unwrap_or(usual_article.to_owned());
    ItemName { spellings, adjectives, article, pronoun, is_plural }
}

/// Strings, each with some words in it.
pub(super) fn phrases(
    cx: &mut Lowerer<'_>,
    form: &Form,
    parts: &[Form],
    example: &str,
) -> Option<Vec<String>> {
    let phrase = |part: &Form| {
        let words = part.text().filter(|words| words.contains(char::is_alphanumeric))?;
        Some(words.split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let phrases = parts.iter().map(phrase).collect::<Option<Vec<String>>>().filter(|all| !all.is_empty());
    phrases.or_else(|| cx.refuse(form, "this needs words, in double quotes", &format!("write {example}")))
}
