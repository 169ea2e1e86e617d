//! The messages of one language, in Fluent. An author's file lies over the one that we ship, and that over English.

use std::borrow::Cow;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};
use fluent_syntax::ast::{Entry, Resource};
use fluent_syntax::{parser, serializer};
use html_escape::{decode_html_entities, encode_text};
use indexmap::IndexSet;

use crate::support::diagnostic::capitalised;

/// This has every key. Its comments say which slots each has.
pub(super) const ENGLISH: &str = include_str!("catalogues/en.ftl");
const SHIPPED: [(&str, &str); 4] = [
    ("en", ENGLISH),
    ("de", include_str!("catalogues/de.ftl")),
    ("es", include_str!("catalogues/es.ftl")),
    ("fr", include_str!("catalogues/fr.ftl")),
];

/// These two enclose the words of a message that the spin has still to work on. No text has them otherwise.
pub(crate) const SPIN_START: char = '\u{fdd0}';
pub(crate) const SPIN_END: char = '\u{fdd1}';

type Function = fn(&str, &FluentArgs<'_>) -> String;

/// The functions that a message may call, each on one piece of text.
pub(super) const FUNCTIONS: [(&str, Function); 3] = [
    ("CAPITAL", |text, _| capitalised(text)),
    ("INFLECT", inflect),
    ("VERB", mark_verb),
];

pub(super) fn shipped(language: &str) -> Option<&'static str> {
    SHIPPED
        .into_iter()
        .find(|&(known, _)| known == language)
        .map(|(_, text)| text)
}

/// The values of a message's slots.
#[derive(Default)]
pub(crate) struct Slots<'a>(FluentArgs<'a>);

impl<'a> Slots<'a> {
    pub(crate) fn with(mut self, name: &'a str, html: impl Into<Cow<'a, str>>) -> Self {
        self.0.set(name, FluentValue::String(html.into()));
        self
    }
}

pub(super) struct Catalogue {
    bundle: FluentBundle<FluentResource>,
    /// The keys that start with `noun-`.
    pub(super) noun_forms: IndexSet<String>,
}

impl Catalogue {
    pub(super) fn new(language: &str, own: Option<&str>) -> Self {
        let mut bundle = FluentBundle::new_concurrent(vec![language.parse().unwrap_or_default()]);
        // The marks that isolate a slot's direction would become part of the names of messages' pages.
        bundle.set_use_isolating(false);
        bundle.set_transform(Some(encode_text));
        for (name, function) in FUNCTIONS {
            let added = bundle.add_function(name, move |values, options| match values {
                [FluentValue::String(text)] => function(text, options).into(),
                _ => FluentValue::Error,
            });
            added.expect("the functions have different names");
        }
        let mut noun_forms = IndexSet::new();
        for text in [
            Some(ENGLISH),
            shipped(language).filter(|_| language != "en"),
            own,
        ]
        .into_iter()
        .flatten()
        {
            let resource = FluentResource::try_new(text.to_owned())
                .expect("a catalogue has been parsed before");
            noun_forms.extend(
                resource
                    .entries()
                    .filter_map(key_of)
                    .filter(|key| key.starts_with("noun-"))
                    .map(str::to_owned),
            );
            bundle.add_resource_overriding(resource);
        }
        Self { bundle, noun_forms }
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.bundle.has_message(key)
    }

    /// Also gives what went wrong, which for an author's file is reported when that is read.
    pub(super) fn try_format(&self, key: &str, slots: &Slots<'_>) -> (String, Vec<FluentError>) {
        let pattern = self
            .bundle
            .get_message(key)
            .and_then(|message| message.value());
        let pattern = pattern.unwrap_or_else(|| panic!("the English catalogue lacks `{key}`"));
        let mut errors = Vec::new();
        (
            self.bundle
                .format_pattern(pattern, Some(&slots.0), &mut errors)
                .into_owned(),
            errors,
        )
    }

    pub(super) fn format(&self, key: &str, slots: &Slots<'_>) -> String {
        self.try_format(key, slots).0
    }

    pub(super) fn list(&self, key: &str) -> Vec<String> {
        let html = self.format(key, &Slots::default());
        let text = decode_html_entities(&html);
        text.split([',', '、', '，', '،'])
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect()
    }
}

pub(super) fn key_of<'s>(entry: &Entry<&'s str>) -> Option<&'s str> {
    if let Entry::Message(message) = entry {
        Some(message.id.name)
    } else {
        None
    }
}

pub(super) fn entries(shipped: &'static str) -> Vec<Entry<&'static str>> {
    parser::parse(shipped)
        .expect("the catalogues that we ship are sound")
        .body
}

/// A file for an author to start from: the words of a language, or else of English, under the English comments.
pub(crate) fn starting_file(language: &str) -> String {
    let (mut body, mut next) = (entries(ENGLISH), 0);
    for entry in entries(shipped(language).unwrap_or(ENGLISH)) {
        let Entry::Message(own) = entry else { continue };
        match body
            .iter()
            .position(|known| key_of(known) == Some(own.id.name))
        {
            Some(at) => {
                if let Entry::Message(english) = &mut body[at] {
                    english.value = own.value;
                }
                next = at + 1;
            }
            None => {
                body.insert(next, Entry::Message(own));
                next += 1;
            }
        }
    }
    serializer::serialize(&Resource { body })
}

/// Has the spin tell the first word of `words` as a verb.
fn mark_verb(words: &str, _: &FluentArgs<'_>) -> String {
    let (verb, rest) = words.split_at(words.find(' ').unwrap_or(words.len()));
    format!("{SPIN_START}{verb}{SPIN_END}{rest}")
}

/// Gives the adjectives of a German name the option `ending`, and adds the option `noun` to its noun.
///
/// The noun is the first word with a capital. The adjectives end as the word just before it does.
fn inflect(name: &str, options: &FluentArgs<'_>) -> String {
    let option = |name: &'static str| {
        if let Some(FluentValue::String(text)) = options.get(name) {
            &**text
        } else {
            ""
        }
    };
    let mut words = Vec::from_iter(name.split(' ').map(str::to_owned));
    let Some(noun) = words
        .iter()
        .position(|word| word.starts_with(char::is_uppercase))
    else {
        return name.to_owned();
    };
    let written = words[..noun].last().and_then(|last| {
        ["er", "es", "en", "e"]
            .into_iter()
            .find(|end| last.ends_with(end))
    });
    for word in &mut words[..noun] {
        if let Some(stem) = written.and_then(|end| word.strip_suffix(end)) {
            *word = format!("{stem}{}", option("ending"));
        }
    }
    if words[noun].ends_with(['e', 'l', 'r']) {
        words[noun] += option("noun");
    }
    words.join(" ")
}
