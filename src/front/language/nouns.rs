//! What is known of a noun, and the rules for nouns that a catalogue lists: its articles, its
//! cases, and the slots through which messages use a noun's forms.

use super::catalogue::{Catalogue, Slots};
use super::english::takes_an;
use super::words::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gender {
    Masculine,
    Feminine,
    Neuter,
}

impl Gender {
    /// Each gender with its name, in the order of the variants.
    pub(crate) const ALL: [(&str, Self); 3] = [
        ("masculine", Self::Masculine),
        ("feminine", Self::Feminine),
        ("neuter", Self::Neuter),
    ];

    pub(super) fn name(self) -> &'static str {
        let (name, _) = Self::ALL[self as usize];
        name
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

impl NounKind {
    /// The word by which a message selects on the kind.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Thing => "thing",
            Self::Actor => "actor",
            Self::Substance => "substance",
            Self::Topic => "topic",
            Self::Player => "player",
        }
    }
}

/// What an author says of a noun. All the strings are plain text.
pub(crate) struct NounSpec<'a> {
    /// The name without its article.
    pub(crate) name: &'a str,
    /// The article as written. A proper name has an empty article.
    pub(crate) article: Option<&'a str>,
    pub(crate) gender: Option<Gender>,
    pub(crate) is_plural: bool,
    pub(crate) kind: NounKind,
    /// Each case in which the name is spelt differently, with that spelling.
    pub(crate) cases: &'a [(String, String)],
}

/// A noun in each form that the catalogue's messages can ask for.
#[derive(Clone, Debug)]
pub(crate) struct NounForms {
    /// The HTML for each of [`NounGrammar::noun_slots`]. The first two are the forms of English.
    pub(super) values: Vec<String>,
    pub(crate) gender: Option<Gender>,
    pub(crate) is_plural: bool,
    /// Whether the noun's article depends on a gender that had to be guessed.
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

/// The slots for a noun's traits, which come after the slots for its forms.
const TRAIT_SLOTS: [&str; 3] = ["noun-gender", "noun-number", "noun-kind"];

/// The lists that say what kind an article is. The catalogue has each as `articles-…`.
pub(super) const ARTICLE_KINDS: [&str; 3] = ["definite", "indefinite", "mass"];

/// The lists that say what an article shows of its noun. The catalogue has each as `articles-…`.
const ARTICLE_TRAITS: [&str; 6] = [
    "masculine",
    "feminine",
    "neuter",
    "plural",
    "before-vowel",
    "before-consonant",
];

pub(super) struct NounGrammar {
    /// One entry for each form of a noun, and then one for each of the [`TRAIT_SLOTS`].
    noun_slots: Vec<NounSlot>,
    pub(super) cases: Vec<GrammaticalCase>,
    articles: Vec<ListedArticle>,
    /// The beginnings of the names that start with a vowel sound.
    vowel_prefixes: Vec<String>,
    /// The beginnings of the names that only seem to start with a vowel sound.
    false_vowel_prefixes: Vec<String>,
}

/// The names of the slots that hold one form or trait of a message's two nouns.
struct NounSlot {
    /// The name for the first noun, such as `noun-the`.
    first: String,
    /// The name for the second noun, such as `second-the`.
    second: String,
}

pub(super) struct GrammaticalCase {
    pub(super) name: String,
    /// The slot that holds a name as it is spelt in this case.
    pub(super) slot: String,
}

/// One entry of one list of articles. An article is usually in several lists.
struct ListedArticle {
    /// The article, in which any apostrophe is curly.
    spelling: String,
    /// One of the [`ARTICLE_KINDS`] or [`ARTICLE_TRAITS`].
    list: &'static str,
}

pub(super) fn with_curly_apostrophes(text: &str) -> String {
    text.replace('\'', "’")
}

impl NounGrammar {
    pub(super) fn new(catalogue: &Catalogue) -> Self {
        let form_slots = catalogue.noun_form_keys.iter().map(String::as_str);
        let noun_slots = form_slots
            .chain(TRAIT_SLOTS)
            .map(|name| NounSlot {
                first: name.to_owned(),
                second: name.replacen("noun", "second", 1),
            })
            .collect();
        let cases = catalogue
            .list("cases")
            .into_iter()
            .map(|name| GrammaticalCase {
                slot: format!("name-{name}"),
                name,
            })
            .collect();
        let mut articles = Vec::new();
        for list in ARTICLE_KINDS.into_iter().chain(ARTICLE_TRAITS) {
            for article in catalogue.list(&format!("articles-{list}")) {
                let spelling = with_curly_apostrophes(&article);
                articles.push(ListedArticle { spelling, list });
            }
        }
        Self {
            noun_slots,
            cases,
            articles,
            vowel_prefixes: read_prefixes(catalogue, "vowels"),
            false_vowel_prefixes: read_prefixes(catalogue, "not-vowels"),
        }
    }

    /// The slots that a message has besides its `declared` ones. `$noun` brings the forms and
    /// traits of both nouns, and `$name` brings the name in each case.
    pub(super) fn implied_slots(&self, declared: &[&str]) -> Vec<&str> {
        let mut slots = Vec::new();
        if declared.contains(&"noun") {
            for slot in &self.noun_slots {
                slots.push(slot.first.as_str());
                slots.push(slot.second.as_str());
            }
        }
        if declared.contains(&"name") {
            slots.extend(self.cases.iter().map(|case| case.slot.as_str()));
        }
        slots
    }

    /// Fills the slots for the forms and traits of two nouns. Those of a missing noun are empty.
    pub(super) fn fill_slots<'a>(
        &'a self,
        first: Option<&'a NounForms>,
        second: Option<&'a NounForms>,
    ) -> Slots<'a> {
        let mut slots = Slots::default();
        for (index, slot) in self.noun_slots.iter().enumerate() {
            slots = slots.with(&slot.first, first.map_or("", |noun| &noun.values[index]));
        }
        for (index, slot) in self.noun_slots.iter().enumerate() {
            slots = slots.with(&slot.second, second.map_or("", |noun| &noun.values[index]));
        }
        slots
    }

    /// The articles of all the lists, with repeats.
    pub(super) fn articles(&self) -> impl Iterator<Item = &str> {
        self.articles
            .iter()
            .map(|article| article.spelling.as_str())
    }

    /// The names of the lists that have an article, such as `definite` and `feminine` for "la".
    pub(super) fn lists_with(&self, article: &str) -> Vec<&'static str> {
        let spelling = with_curly_apostrophes(article);
        self.articles
            .iter()
            .filter(|listed| listed.spelling == spelling)
            .map(|listed| listed.list)
            .collect()
    }

    /// Whether the language's articles depend on gender.
    pub(super) fn has_genders(&self) -> bool {
        self.articles
            .iter()
            .any(|article| article.list == "feminine")
    }

    /// Whether a name starts with a vowel sound. If the catalogue lists no vowels, the rule of
    /// English decides.
    pub(super) fn starts_with_vowel(&self, name: &str) -> bool {
        if self.vowel_prefixes.is_empty() {
            return takes_an(name);
        }
        let letters = words(name).concat();
        let starts_with_any =
            |prefixes: &[String]| prefixes.iter().any(|prefix| letters.starts_with(prefix));
        starts_with_any(&self.vowel_prefixes) && !starts_with_any(&self.false_vowel_prefixes)
    }
}

/// The beginnings of names in one list of the catalogue, normalized as names are.
fn read_prefixes(catalogue: &Catalogue, key: &str) -> Vec<String> {
    let list = catalogue.list(key);
    list.iter().map(|prefix| words(prefix).concat()).collect()
}
