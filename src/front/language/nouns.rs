//! Works out the grammar of a name from its article, and has the catalogue give each of its forms.

use html_escape::encode_text;

use super::catalogue::{Catalogue, Slots};
use super::english::takes_an;
use super::{Language, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gender {
    Masculine,
    Feminine,
    Neuter,
}

impl Gender {
    pub(crate) const ALL: [(&str, Self); 3] = [
        ("masculine", Self::Masculine),
        ("feminine", Self::Feminine),
        ("neuter", Self::Neuter),
    ];

    fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NounKind {
    Thing,
    Actor,
    Substance,
    Topic,
    Player,
}

/// What an author says of a name. All of it is plain text.
pub(crate) struct NounSpec<'a> {
    /// The name has lost its article.
    pub(crate) name: &'a str,
    /// A proper name has an empty article.
    pub(crate) article: Option<&'a str>,
    pub(crate) gender: Option<Gender>,
    pub(crate) is_plural: bool,
    pub(crate) kind: NounKind,
    /// Each case for which the name is spelt differently, with that spelling.
    pub(crate) cases: &'a [(String, String)],
}

#[derive(Clone, Debug)]
pub(crate) struct NounForms {
    /// The HTML for each slot of [`NounGrammar::slots`]. The first two are the forms that English has.
    values: Vec<String>,
    pub(crate) gender: Option<Gender>,
    pub(crate) is_plural: bool,
    /// Whether its article depends on a gender that had to be guessed.
    pub(crate) lacks_gender: bool,
}

impl NounForms {
    /// Gives "the brass hook", as HTML.
    pub(crate) fn definite(&self) -> &str {
        &self.values[0]
    }

    /// Gives "a brass hook", as HTML.
    pub(crate) fn listed(&self) -> &str {
        &self.values[1]
    }
}

pub(super) struct NounGrammar {
    /// For each form and then each trait, its slot as a first noun and as a second.
    slots: Vec<[String; 2]>,
    /// Each case, with its slot.
    cases: Vec<(String, String)>,
    /// Each article, with one list that has it, such as `feminine`.
    articles: Vec<(String, &'static str)>,
    /// The beginnings of names that start with a vowel, and of those that only seem to.
    vowels: [Vec<String>; 2],
}

const TRAITS: [&str; 3] = ["noun-gender", "noun-number", "noun-kind"];
const ARTICLE_KINDS: [&str; 3] = ["definite", "indefinite", "mass"];
const ARTICLE_TRAITS: [&str; 6] = [
    "masculine",
    "feminine",
    "neuter",
    "plural",
    "before-vowel",
    "before-consonant",
];

fn with_curly_apostrophes(text: &str) -> String {
    text.replace('\'', "’")
}

impl NounGrammar {
    pub(super) fn new(catalogue: &Catalogue) -> Self {
        let keys = catalogue
            .noun_forms
            .iter()
            .map(String::as_str)
            .chain(TRAITS);
        let articles = ARTICLE_KINDS
            .into_iter()
            .chain(ARTICLE_TRAITS)
            .flat_map(|list| {
                catalogue
                    .list(&format!("articles-{list}"))
                    .into_iter()
                    .map(move |article| (with_curly_apostrophes(&article), list))
            });
        Self {
            slots: keys
                .map(|key| [key.to_owned(), key.replacen("noun", "second", 1)])
                .collect(),
            cases: catalogue
                .list("cases")
                .into_iter()
                .map(|case| (case.clone(), format!("name-{case}")))
                .collect(),
            articles: articles.collect(),
            vowels: ["vowels", "not-vowels"].map(|key| {
                catalogue
                    .list(key)
                    .iter()
                    .map(|start| words(start).concat())
                    .collect()
            }),
        }
    }

    /// The slots that come with the listed ones: each form of a noun, and each case of a name.
    pub(super) fn slots_of(&self, listed: &[&str]) -> Vec<&str> {
        let forms = self
            .slots
            .iter()
            .flatten()
            .filter(|_| listed.contains(&"noun"));
        let cases = self
            .cases
            .iter()
            .map(|(_, slot)| slot)
            .filter(|_| listed.contains(&"name"));
        forms.chain(cases).map(String::as_str).collect()
    }

    fn starts_with_vowel(&self, name: &str) -> bool {
        let plain = words(name).concat();
        let [is_like, is_exception] = self
            .vowels
            .each_ref()
            .map(|starts| starts.iter().any(|start| plain.starts_with(start)));
        if self.vowels[0].is_empty() {
            takes_an(name)
        } else {
            is_like && !is_exception
        }
    }
}

impl Language {
    /// The cases for which an author may spell a name.
    pub(crate) fn cases(&self) -> impl Iterator<Item = &str> {
        self.0.nouns.cases.iter().map(|(case, _)| case.as_str())
    }

    /// Parts a name such as "la lanterne" or "l'épée" from its article, if it starts with one.
    pub(crate) fn split_article<'n>(&self, name: &'n str) -> Option<(&str, &'n str)> {
        let split = |article: &'_ str| {
            let (at, _) = name.char_indices().nth(article.chars().count())?;
            let rest = if article.ends_with('’') {
                name[at..].trim_start()
            } else {
                name[at..].strip_prefix(' ')?
            };
            (with_curly_apostrophes(&name[..at].to_lowercase()) == article && !rest.is_empty())
                .then_some(rest)
        };
        let articles = self
            .0
            .nouns
            .articles
            .iter()
            .map(|(article, _)| article.as_str());
        articles
            .filter_map(|article| Some((article, split(article)?)))
            .max_by_key(|(article, _)| article.len())
    }

    pub(crate) fn decline(&self, spec: &NounSpec<'_>) -> NounForms {
        let (grammar, written) = (&self.0.nouns, spec.article.map(with_curly_apostrophes));
        let is_in = |list: &str| {
            grammar
                .articles
                .iter()
                .any(|(article, own)| *own == list && Some(article) == written.as_ref())
        };
        let is_plural = spec.is_plural || is_in("plural");
        let can_be_proper = matches!(
            spec.kind,
            NounKind::Actor | NounKind::Player | NounKind::Topic
        );
        let article = match spec.article {
            Some("") => "none",
            Some(_) => ARTICLE_KINDS
                .into_iter()
                .find(|kind| is_in(kind))
                .unwrap_or("own"),
            None if can_be_proper && spec.name.starts_with(char::is_uppercase) => "none",
            None if is_plural || spec.kind == NounKind::Substance => "mass",
            None => "indefinite",
        };
        let of_article =
            match Vec::from_iter(Gender::ALL.into_iter().filter(|(name, _)| is_in(name)))[..] {
                [(_, only)] => Some(only),
                _ => None,
            };
        let gender = spec.gender.or(of_article);
        let spelt = |gender: Option<Gender>| gender.unwrap_or(Gender::Masculine).name();
        // The article may differ from the gender, as in the Spanish "el agua fría".
        let class = match article {
            _ if spec.kind == NounKind::Player => "player",
            "none" => "proper",
            _ if is_plural => "plural",
            _ => spelt(of_article.or(gender)),
        };
        let has_vowel = is_in("before-vowel")
            || (!is_in("before-consonant") && grammar.starts_with_vowel(spec.name));
        let kind = format!("{:?}", spec.kind).to_lowercase();
        let traits = [
            spelt(gender),
            if is_plural { "plural" } else { "singular" },
            &kind,
        ];
        let start = spec.article.unwrap_or_default();
        let gap = if start.is_empty() || self.typography().edges(start).joins_next {
            ""
        } else {
            " "
        };
        let slots = Slots::default()
            .with("name", encode_text(spec.name))
            .with(
                "written",
                encode_text(&[start, gap, spec.name].concat()).into_owned(),
            )
            .with("class", class)
            .with("article", article)
            .with("initial", if has_vowel { "vowel" } else { "consonant" })
            .with("gender", traits[0])
            .with("number", traits[1])
            .with("kind", traits[2]);
        let slots = grammar.cases.iter().fold(slots, |slots, (case, slot)| {
            let own = spec.cases.iter().find(|(given, _)| given == case);
            slots.with(
                slot,
                encode_text(own.map_or(spec.name, |(_, spelling)| spelling)),
            )
        });
        let forms = self
            .0
            .catalogue
            .noun_forms
            .iter()
            .map(|key| self.format(key, &slots));
        let has_genders = grammar.articles.iter().any(|(_, list)| *list == "feminine");
        NounForms {
            values: forms.chain(traits.map(str::to_owned)).collect(),
            gender,
            is_plural,
            lacks_gender: has_genders && gender.is_none() && class == "masculine",
        }
    }

    /// The slots for the forms of a first and a second noun. Those of a missing noun are empty.
    pub(crate) fn noun_slots<'a>(&'a self, nouns: [Option<&'a NounForms>; 2]) -> Slots<'a> {
        let mut slots = Slots::default();
        for (role, noun) in nouns.into_iter().enumerate() {
            for (at, names) in self.0.nouns.slots.iter().enumerate() {
                slots = slots.with(&names[role], noun.map_or("", |noun| &noun.values[at]));
            }
        }
        slots
    }
}
