//! Reads what an item is called, from forms such as `(name "brass hook")` and `(pronoun she)`.

use crate::front::language::english::Pronoun;
use crate::front::language::{Gender, NounKind, NounSpec};
use crate::front::levels::core::{Lowerer, look_up};
use crate::front::levels::world::{ItemId, ItemKind, ItemName, World};
use crate::front::syntax::{Form, Origin};
use crate::model::program::Name;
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

/// Gives an item a false name for each `seems` among its forms, and then its real name.
pub(super) fn name_item(cx: &mut Lowerer<'_>, world: &mut World, id: ItemId, forms: &[Form]) {
    let item = world.item_mut(id);
    let kind = match item.kind {
        _ if id == ItemId::PLAYER => NounKind::Player,
        ItemKind::Thing | ItemKind::Door => NounKind::Thing,
        ItemKind::Actor => NounKind::Actor,
        ItemKind::Substance => NounKind::Substance,
        ItemKind::Topic => NounKind::Topic,
    };
    let mut real = NameDraft::read(cx, forms);
    if real.spellings.is_empty() {
        real.spellings.push(default_spelling(&item.id));
    }
    let real = real.finish(cx, kind, item.origin);

    let mut names = Vec::new();
    for belief in forms.iter().filter(|form| form.calls("seems")) {
        let body = match belief.items() {
            Some([_seems, _condition, body @ ..]) => body,
            _ => &[],
        };
        let believed = NameDraft::read(cx, body);
        // A false belief that gives no name has the real name.
        if believed.spellings.is_empty() {
            names.push(real.clone());
        } else {
            names.push(believed.finish(cx, kind, item.origin));
        }
    }
    names.push(real);
    item.names = names;
}

/// The spelling of an item that has no `name`: its id up to any colon, with spaces for hyphens.
fn default_spelling(id: &Name) -> String {
    let stem = match id.as_str().split_once(':') {
        Some((stem, _)) if !stem.is_empty() => stem,
        _ => id.as_str(),
    };
    stem.replace('-', " ")
}

/// What some forms say about one name of an item.
#[derive(Default)]
struct NameDraft {
    spellings: Vec<String>,
    adjectives: Vec<String>,
    article: Option<String>,
    is_plural: bool,
    pronoun: Option<Pronoun>,
    gender: Option<Gender>,
    /// Each grammatical case in which the name is spelt differently, with that spelling.
    cases: Vec<(String, String)>,
}

impl NameDraft {
    /// Reads the [`NAME_FORMS`] among `forms`, and passes over the rest.
    fn read(cx: &mut Lowerer<'_>, forms: &[Form]) -> Self {
        let mut draft = Self::default();
        for form in forms {
            draft.read_form(cx, form);
        }
        draft
    }

    fn read_form(&mut self, cx: &mut Lowerer<'_>, form: &Form) -> Option<()> {
        let call = form.call()?;
        let word = call.word;
        let arguments = call.arguments;
        match (word.to_ascii_lowercase().as_str(), arguments) {
            ("name", _) => {
                let spellings = phrases(cx, form, arguments, r#"(name "brass hook" "peg")"#)?;
                self.spellings.extend(spellings);
            }
            ("adjectives", _) => {
                let adjectives = phrases(cx, form, arguments, r#"(adjectives "small" "bent")"#)?;
                self.adjectives.extend(adjectives);
            }
            ("article", [article]) if let Some(article) = article.text() => {
                self.article = Some(article.trim().to_owned());
            }
            ("article", _) => {
                return cx.misshapen(form, word, r#"(article "some"), or (article "") for none"#);
            }
            ("plural", []) => self.is_plural = true,
            ("plural", _) => return cx.misshapen(form, word, "(plural)"),
            ("pronoun", _) => {
                self.pronoun = look_up_first(&PRONOUNS, arguments);
                if self.pronoun.is_none() {
                    return cx.misshapen(form, word, "(pronoun she), or he, it or they");
                }
            }
            ("gender", _) => {
                self.gender = look_up_first(&Gender::ALL, arguments);
                if self.gender.is_none() {
                    return cx.misshapen(form, word, "(gender feminine), or masculine or neuter");
                }
            }
            ("case", _) => self.read_case(cx, form, arguments)?,
            _ => {}
        }
        Some(())
    }

    /// Reads how the name is spelt in one grammatical case.
    fn read_case(&mut self, cx: &mut Lowerer<'_>, form: &Form, arguments: &[Form]) -> Option<()> {
        let example = r#"(case dative "Löwen")"#;
        let [case_form, spelling] = arguments else {
            return cx.misshapen(form, "case", example);
        };
        let Some(name) = case_form.symbol() else {
            return cx.misshapen(form, "case", example);
        };
        let Some(spelling) = spelling.text() else {
            return cx.misshapen(form, "case", example);
        };
        let known: Vec<&str> = cx.symbols.language.cases().collect();
        let Some(&case) = known.iter().find(|case| case.eq_ignore_ascii_case(name)) else {
            let message = format!("the game's language has no case `{name}`");
            let hint = if known.is_empty() {
                "it has none in its catalogue".to_owned()
            } else {
                format!("it has {}", known.join(", "))
            };
            return cx.refuse(case_form, &message, &hint);
        };
        self.cases
            .push((case.to_owned(), spelling.trim().to_owned()));
        Some(())
    }

    /// Declines the name in the game's language. The draft must have at least one spelling.
    fn finish(mut self, cx: &mut Lowerer<'_>, kind: NounKind, origin: Origin) -> ItemName {
        let language = &cx.symbols.language;
        if let Some((article, rest)) = language.split_article(&self.spellings[0]) {
            self.article.get_or_insert_with(|| article.to_owned());
            self.spellings[0] = rest.to_owned();
        }
        let gender_of_pronoun = match self.pronoun {
            Some(Pronoun::He) => Some(Gender::Masculine),
            Some(Pronoun::She) => Some(Gender::Feminine),
            _ => None,
        };
        let name = &self.spellings[0];
        let forms = language.decline(&NounSpec {
            name,
            article: self.article.as_deref(),
            gender: self.gender.or(gender_of_pronoun),
            is_plural: self.is_plural,
            kind,
            cases: &self.cases,
        });
        if forms.lacks_gender {
            cx.report_at(origin, || missing_gender_warning(name));
        }

        let is_person = matches!(kind, NounKind::Actor | NounKind::Player);
        let pronoun = match self.pronoun {
            Some(pronoun) => pronoun,
            None if forms.is_plural || is_person => Pronoun::They,
            None => Pronoun::It,
        };
        ItemName {
            spellings: self.spellings,
            adjectives: self.adjectives,
            pronoun,
            forms,
        }
    }
}

fn missing_gender_warning(name: &str) -> Diagnostic {
    let message = format!("“{name}” is taken to be masculine, since nothing gives its gender");
    let hint =
        "start its name with an article that shows it, or write (gender feminine) or the like";
    Diagnostic::error(Code::BadForm, message)
        .into_warning()
        .hint(hint)
}

/// The entry of `table` for the first argument, which may be a symbol or a string.
fn look_up_first<T: Copy>(table: &[(&str, T)], arguments: &[Form]) -> Option<T> {
    let first = arguments.first()?;
    look_up(table, first.symbol().or(first.text())?)
}

/// Reads one or more strings, each of which must have some words in it.
pub(super) fn phrases(
    cx: &mut Lowerer<'_>,
    form: &Form,
    arguments: &[Form],
    example: &str,
) -> Option<Vec<String>> {
    let phrases: Option<Vec<String>> = arguments.iter().map(phrase).collect();
    if phrases.is_none() || arguments.is_empty() {
        let hint = format!("write {example}");
        return cx.refuse(form, "this needs words, in double quotes", &hint);
    }
    phrases
}

/// The words of a string, with single spaces between them.
fn phrase(form: &Form) -> Option<String> {
    let text = form.text()?;
    if !text.contains(char::is_alphanumeric) {
        return None;
    }
    Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
}
