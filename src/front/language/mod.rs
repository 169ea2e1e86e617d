//! The language that a game is told in: advgen's own words for players, the forms of nouns, and typography.
//!
//! Nothing here reaches a game's logic, so a change of language explores nothing.

mod catalogue;
pub(crate) mod english;
mod nouns;
mod typography;
mod validate;
mod vocabulary;

use std::fmt;
use std::sync::{Arc, LazyLock};

use html_escape::decode_html_entities;
use icu_locale::{LanguageIdentifier, Locale};

use crate::model::program::Direction;
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::digest::Digest;
use crate::support::fingerprint::{Fingerprint, fingerprint};
use catalogue::Catalogue;
use nouns::NounGrammar;

pub(crate) use catalogue::{SPIN_END, SPIN_START, Slots, starting_file};
pub(crate) use nouns::{Gender, NounForms, NounKind, NounSpec};
pub(crate) use typography::{Typography, ends_sentence, first_letter};
pub(crate) use vocabulary::{Vocabulary, WordClass, Words, words};

/// Clones share one catalogue. The default is English.
#[derive(Clone)]
pub(crate) struct Language(Arc<Parts>);

struct Parts {
    tag: String,
    id: LanguageIdentifier,
    has_catalogue: bool,
    typography: Typography,
    catalogue: Catalogue,
    nouns: NounGrammar,
    digest: Digest,
}

/// A tag that cannot be read names no language that we know anything of.
fn identify(tag: &str) -> LanguageIdentifier {
    Locale::try_from_str(&tag.trim().replace('_', "-"))
        .map_or(LanguageIdentifier::UNKNOWN, |locale| locale.id)
}

impl Language {
    /// The language of a tag such as `fr-CA`, with the words that come with advgen.
    pub(crate) fn named(tag: &str) -> Self {
        Self::new(tag, None)
    }

    /// The same language, with the words of an author's file in place of the usual ones.
    pub(crate) fn with_file(&self, file: &Source) -> Result<Self, Vec<Diagnostic>> {
        validate::parse(file)?;
        let language = Self::new(self.tag(), Some(file.text()));
        validate::check(file, &language.0.catalogue, &language.0.nouns).map(|()| language)
    }

    fn new(tag: &str, own: Option<&str>) -> Self {
        let id = identify(tag);
        let catalogue = Catalogue::new(id.language.as_str(), own);
        Self(Arc::new(Parts {
            tag: tag.to_owned(),
            has_catalogue: own.is_some() || catalogue::shipped(id.language.as_str()).is_some(),
            typography: Typography::of(&id),
            nouns: NounGrammar::new(&catalogue),
            digest: (tag, own).fingerprint(),
            catalogue,
            id,
        }))
    }

    pub(crate) fn tag(&self) -> &str {
        &self.0.tag
    }

    /// The language without its region or script, as `fr` for `fr-CA`.
    pub(crate) fn primary(&self) -> &str {
        self.0.id.language.as_str()
    }

    /// A language that has no catalogue is told in English.
    pub(crate) fn has_catalogue(&self) -> bool {
        self.0.has_catalogue
    }

    pub(crate) fn is_told_in_english(&self) -> bool {
        self.primary() == "en" || !self.has_catalogue()
    }

    pub(crate) fn typography(&self) -> &Typography {
        &self.0.typography
    }

    /// A message of the catalogue, as HTML. The values of its slots must be HTML too.
    pub(crate) fn format(&self, key: &str, slots: &Slots<'_>) -> String {
        self.typography()
            .typeset(self.0.catalogue.format(key, slots).into())
            .into_owned()
    }

    /// A message that has no slots, as HTML.
    pub(crate) fn html(&self, key: &str) -> String {
        self.format(key, &Slots::default())
    }

    /// A message that has no slots, as plain text.
    pub(crate) fn text(&self, key: &str) -> String {
        decode_html_entities(&self.html(key)).into_owned()
    }

    /// A message that is a list, as plain text.
    pub(crate) fn list(&self, key: &str) -> Vec<String> {
        self.0.catalogue.list(key)
    }

    /// A message such as `name-north`, as HTML.
    pub(crate) fn of_direction(&self, prefix: &str, direction: Direction) -> String {
        self.html(&format!("{prefix}-{}", direction.name()))
    }

    /// Joins some HTML with the message `key`, which has the slots `$first` and `$second`.
    pub(crate) fn join(&self, key: &str, all: impl IntoIterator<Item = String>) -> String {
        let pair = |first: String, second: String| {
            self.format(
                key,
                &Slots::default().with("first", first).with("second", second),
            )
        };
        all.into_iter().reduce(pair).unwrap_or_default()
    }
}

impl Default for Language {
    fn default() -> Self {
        static ENGLISH: LazyLock<Language> = LazyLock::new(|| Language::named("en"));
        ENGLISH.clone()
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.0.digest == other.0.digest
    }
}

impl Eq for Language {}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Language").field(&self.tag()).finish()
    }
}

fingerprint!(Language => |language| language.0.digest);
