//! Works out the grammar of a noun from its article, and has the catalogue give each of its forms.

use html_escape::encode_text;

use super::catalogue::Slots;
use super::locale::Language;
use super::nouns::{
    ARTICLE_KINDS, Gender, NounForms, NounGrammar, NounKind, NounSpec, with_curly_apostrophes,
};

impl Language {
    /// The cases for which an author may spell a name.
    pub(crate) fn cases(&self) -> impl Iterator<Item = &str> {
        self.nouns().cases.iter().map(|case| case.name.as_str())
    }

    /// Splits a name such as "la lanterne" or "l'épée" into its article and the rest, if it starts
    /// with an article. The longest article that fits is taken.
    pub(crate) fn split_article<'n>(&self, name: &'n str) -> Option<(&str, &'n str)> {
        self.nouns()
            .articles()
            .filter_map(|article| Some((article, strip_article(name, article)?)))
            .max_by_key(|(article, _)| article.len())
    }

    /// Gives all the forms of a noun.
    pub(crate) fn decline(&self, spec: &NounSpec<'_>) -> NounForms {
        let features = Features::infer(self.nouns(), spec);
        let slots = self.slots_for_forms(spec, &features);

        let form_keys = &self.catalogue().noun_form_keys;
        let mut values: Vec<String> = form_keys
            .iter()
            .map(|key| self.format(key, &slots))
            .collect();
        // The traits follow the forms, in the order of `TRAIT_SLOTS`.
        values.push(gender_name(features.gender).to_owned());
        values.push(features.number().to_owned());
        values.push(spec.kind.name().to_owned());

        let is_masculine_by_default = features.gender.is_none() && features.class == "masculine";
        NounForms {
            values,
            gender: features.gender,
            is_plural: features.is_plural,
            lacks_gender: self.nouns().has_genders() && is_masculine_by_default,
        }
    }

    /// The slots for the forms of a first and a second noun. Those of a missing noun are empty.
    pub(crate) fn noun_slots<'a>(&'a self, nouns: [Option<&'a NounForms>; 2]) -> Slots<'a> {
        let [first, second] = nouns;
        self.nouns().fill_slots(first, second)
    }

    /// The slots from which the catalogue's `noun-…` messages make the forms of a noun.
    fn slots_for_forms<'a>(&'a self, spec: &NounSpec<'a>, features: &Features) -> Slots<'a> {
        let written = self.name_with_article(spec);
        let mut slots = Slots::default()
            .with("name", encode_text(spec.name))
            .with("written", encode_text(&written).into_owned())
            .with("class", features.class)
            .with("article", features.article_kind)
            .with("initial", features.initial())
            .with("gender", gender_name(features.gender))
            .with("number", features.number())
            .with("kind", spec.kind.name());
        for case in &self.nouns().cases {
            let given = spec.cases.iter().find(|(name, _)| *name == case.name);
            let spelling = given.map_or(spec.name, |(_, spelling)| spelling);
            slots = slots.with(&case.slot, encode_text(spelling));
        }
        slots
    }

    /// The name after the article that the author wrote, as plain text.
    fn name_with_article(&self, spec: &NounSpec<'_>) -> String {
        let article = spec.article.unwrap_or_default();
        if article.is_empty() || self.typography().edges(article).joins_next {
            format!("{article}{}", spec.name)
        } else {
            format!("{article} {}", spec.name)
        }
    }
}

/// The rest of `name`, if it starts with `article` and has more after that. An article that ends
/// in an apostrophe needs no space after it.
fn strip_article<'n>(name: &'n str, article: &str) -> Option<&'n str> {
    let (offset, _) = name.char_indices().nth(article.chars().count())?;
    let (start, rest) = name.split_at(offset);
    let rest = if article.ends_with('’') {
        rest.trim_start()
    } else {
        rest.strip_prefix(' ')?
    };
    if rest.is_empty() || with_curly_apostrophes(&start.to_lowercase()) != article {
        return None;
    }
    Some(rest)
}

/// The grammatical features of a noun. The strings are the words by which messages select.
struct Features {
    gender: Option<Gender>,
    is_plural: bool,
    starts_with_vowel: bool,
    /// One of the [`ARTICLE_KINDS`], or `none` for a proper name, or `own` for an article that the
    /// catalogue does not list.
    article_kind: &'static str,
    /// What an article agrees with: `player`, `proper`, `plural`, or the name of a gender.
    class: &'static str,
}

impl Features {
    fn infer(grammar: &NounGrammar, spec: &NounSpec<'_>) -> Self {
        let article_lists = match spec.article {
            Some(article) => grammar.lists_with(article),
            None => Vec::new(),
        };
        let is_plural = spec.is_plural || article_lists.contains(&"plural");
        let article_kind = match spec.article {
            Some("") => "none",
            Some(_) => ARTICLE_KINDS
                .into_iter()
                .find(|kind| article_lists.contains(kind))
                .unwrap_or("own"),
            None if looks_like_proper_name(spec) => "none",
            None if is_plural || spec.kind == NounKind::Substance => "mass",
            None => "indefinite",
        };

        let gender_of_article = only_gender_among(&article_lists);
        let class = if spec.kind == NounKind::Player {
            "player"
        } else if article_kind == "none" {
            "proper"
        } else if is_plural {
            "plural"
        } else {
            // The article's gender may differ from the noun's, as in the Spanish "el agua fría".
            gender_name(gender_of_article.or(spec.gender))
        };

        let starts_with_vowel = article_lists.contains(&"before-vowel")
            || (!article_lists.contains(&"before-consonant")
                && grammar.starts_with_vowel(spec.name));
        Self {
            gender: spec.gender.or(gender_of_article),
            is_plural,
            starts_with_vowel,
            article_kind,
            class,
        }
    }

    fn number(&self) -> &'static str {
        if self.is_plural { "plural" } else { "singular" }
    }

    fn initial(&self) -> &'static str {
        if self.starts_with_vowel {
            "vowel"
        } else {
            "consonant"
        }
    }
}

/// A capital letter makes a proper name of a person or a topic, but not of a thing.
fn looks_like_proper_name(spec: &NounSpec<'_>) -> bool {
    let can_be_proper = matches!(
        spec.kind,
        NounKind::Actor | NounKind::Player | NounKind::Topic
    );
    can_be_proper && spec.name.starts_with(char::is_uppercase)
}

/// The gender that an article shows, if it is in the list of exactly one gender.
fn only_gender_among(article_lists: &[&str]) -> Option<Gender> {
    let mut genders = Gender::ALL
        .into_iter()
        .filter(|(name, _)| article_lists.contains(name));
    match (genders.next(), genders.next()) {
        (Some((_, gender)), None) => Some(gender),
        _ => None,
    }
}

/// A noun whose gender is unknown counts as masculine.
fn gender_name(gender: Option<Gender>) -> &'static str {
    gender.unwrap_or(Gender::Masculine).name()
}
