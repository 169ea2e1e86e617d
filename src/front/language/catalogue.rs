//! The messages of one language, in Fluent. An author's catalogue overrides the one that advgen
//! ships for the language, which in turn overrides the English one.

use std::borrow::Cow;
use std::sync::Arc;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};
use fluent_syntax::ast::{Entry, Resource};
use fluent_syntax::{parser, serializer};
use html_escape::{decode_html_entities, encode_text};
use indexmap::IndexSet;

use crate::support::diagnostic::capitalised;

/// The English catalogue has every key, and its comments say which slots each message has.
pub(super) const ENGLISH: &str = include_str!("catalogues/en.ftl");

/// The text of the catalogue that advgen ships for a language such as `fr`.
pub(super) fn shipped(language: &str) -> Option<&'static str> {
    match language {
        "en" => Some(ENGLISH),
        "de" => Some(include_str!("catalogues/de.ftl")),
        "es" => Some(include_str!("catalogues/es.ftl")),
        "fr" => Some(include_str!("catalogues/fr.ftl")),
        _ => None,
    }
}

/// `SPIN_START` and `SPIN_END` enclose the words of a message that have yet to be put into the
/// game's spin: its person and its tense. They are noncharacters, which no other text has.
pub(crate) const SPIN_START: char = '\u{fdd0}';
pub(crate) const SPIN_END: char = '\u{fdd1}';

/// A message is text, and is escaped whole, since Fluent has no hook for a string in braces. Its
/// slots are HTML, so their own marks pass through that as these noncharacters.
const STAND_INS: [(&str, &str); 3] = [("&", "\u{fdd2}"), ("<", "\u{fdd3}"), (">", "\u{fdd4}")];

/// A function that a message may call, on one piece of text and any named options.
pub(super) struct MessageFunction {
    pub(super) name: &'static str,
    apply: fn(&str, &FluentArgs<'_>) -> String,
}

pub(super) const FUNCTIONS: [MessageFunction; 3] = [
    MessageFunction {
        name: "CAPITAL",
        apply: |text, _| capitalised(text),
    },
    MessageFunction {
        name: "INFLECT",
        apply: inflect,
    },
    MessageFunction {
        name: "VERB",
        apply: mark_verb,
    },
];

/// The values of a message's slots, which Fluent calls variables.
#[derive(Default)]
pub(crate) struct Slots<'a>(FluentArgs<'a>);

impl<'a> Slots<'a> {
    pub(crate) fn with(mut self, name: &'a str, html: impl Into<Cow<'a, str>>) -> Self {
        let mut html = html.into();
        for (mark, stand_in) in STAND_INS {
            if html.contains(mark) {
                html = html.replace(mark, stand_in).into();
            }
        }
        self.0.set(name, FluentValue::String(html));
        self
    }

    /// A message can choose its words by the number, or by its plural category.
    pub(crate) fn with_number(mut self, name: &'a str, number: i64) -> Self {
        self.0.set(name, number);
        self
    }
}

pub(super) struct Catalogue {
    bundle: FluentBundle<Arc<FluentResource>>,
    /// The keys that give the forms of a noun, in the order of their first definitions.
    pub(super) noun_form_keys: IndexSet<String>,
}

impl Catalogue {
    pub(super) fn new(language: &str, authored: Option<Arc<FluentResource>>) -> Self {
        let mut catalogue = Self {
            bundle: empty_bundle(language),
            noun_form_keys: IndexSet::new(),
        };
        catalogue.override_with(shipped_resource(ENGLISH));
        if language != "en"
            && let Some(text) = shipped(language)
        {
            catalogue.override_with(shipped_resource(text));
        }
        if let Some(resource) = authored {
            catalogue.override_with(resource);
        }
        catalogue
    }

    fn override_with(&mut self, resource: Arc<FluentResource>) {
        for key in resource.entries().filter_map(key_of) {
            if is_noun_form_key(key) {
                self.noun_form_keys.insert(key.to_owned());
            }
        }
        self.bundle.add_resource_overriding(resource);
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.bundle.has_message(key)
    }

    /// Formats a message and ignores any errors, since those in an author's catalogue are reported
    /// when it is loaded.
    pub(super) fn format(&self, key: &str, slots: &Slots<'_>) -> String {
        self.format_with_errors(key, slots, &mut Vec::new())
    }

    /// Whether a message can be formatted without an error.
    pub(super) fn can_format(&self, key: &str, slots: &Slots<'_>) -> bool {
        let mut errors = Vec::new();
        self.format_with_errors(key, slots, &mut errors);
        errors.is_empty()
    }

    fn format_with_errors(
        &self,
        key: &str,
        slots: &Slots<'_>,
        errors: &mut Vec<FluentError>,
    ) -> String {
        let message = self.bundle.get_message(key);
        let Some(pattern) = message.and_then(|message| message.value()) else {
            panic!("the English catalogue lacks `{key}`");
        };
        let text = self.bundle.format_pattern(pattern, Some(&slots.0), errors);
        let mut html = encode_text(&text).into_owned();
        for (mark, stand_in) in STAND_INS {
            if html.contains(stand_in) {
                html = html.replace(stand_in, mark);
            }
        }
        html
    }

    /// The items of a message that is a list, as plain text. Each script's comma separates items.
    pub(super) fn list(&self, key: &str) -> Vec<String> {
        let html = self.format(key, &Slots::default());
        let text = decode_html_entities(&html);
        text.split([',', '、', '，', '،'])
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .map(str::to_owned)
            .collect()
    }
}

/// A bundle that has the [`FUNCTIONS`], but has no messages yet.
fn empty_bundle(language: &str) -> FluentBundle<Arc<FluentResource>> {
    let mut bundle = FluentBundle::new_concurrent(vec![language.parse().unwrap_or_default()]);
    // Fluent would put bidirectional isolation marks around each slot. A message's page is named by
    // its text, so those marks would become part of page names.
    bundle.set_use_isolating(false);
    for MessageFunction { name, apply } in FUNCTIONS {
        let added = bundle.add_function(name, move |values, options| match values {
            [FluentValue::String(text)] => apply(text, options).into(),
            [number @ FluentValue::Number(_)] => number.clone(),
            _ => FluentValue::Error,
        });
        added.expect("the functions have different names");
    }
    bundle
}

fn shipped_resource(text: &'static str) -> Arc<FluentResource> {
    let resource = FluentResource::try_new(text.to_owned());
    Arc::new(resource.expect("the catalogues that we ship are well formed"))
}

/// The entries of a catalogue that advgen ships. Unlike a resource, these include the comments.
pub(super) fn shipped_entries(text: &'static str) -> Vec<Entry<&'static str>> {
    let resource = parser::parse(text);
    resource
        .expect("the catalogues that we ship are well formed")
        .body
}

/// Whether a key gives a form of a noun. A catalogue may add as many of these as it needs.
pub(super) fn is_noun_form_key(key: &str) -> bool {
    key.starts_with("noun-")
}

pub(super) fn key_of<'s>(entry: &Entry<&'s str>) -> Option<&'s str> {
    match entry {
        Entry::Message(message) => Some(message.id.name),
        _ => None,
    }
}

/// A catalogue for an author to start from. It has the English comments, and the messages that
/// advgen ships for the language, or else the English ones.
pub(crate) fn starting_file(language: &str) -> String {
    let mut body = shipped_entries(ENGLISH);
    // A message that English lacks goes after the message that precedes it in its own catalogue.
    let mut insertion_index = 0;
    for entry in shipped_entries(shipped(language).unwrap_or(ENGLISH)) {
        let Entry::Message(translated) = entry else {
            continue;
        };
        let key = translated.id.name;
        match body.iter().position(|entry| key_of(entry) == Some(key)) {
            Some(index) => {
                if let Entry::Message(english) = &mut body[index] {
                    english.value = translated.value;
                }
                insertion_index = index + 1;
            }
            None => {
                body.insert(insertion_index, Entry::Message(translated));
                insertion_index += 1;
            }
        }
    }
    serializer::serialize(&Resource { body })
}

/// Marks the first word of `words` as a verb, which is later conjugated for the game's spin.
fn mark_verb(words: &str, _: &FluentArgs<'_>) -> String {
    let (verb, rest) = words.split_at(words.find(' ').unwrap_or(words.len()));
    format!("{SPIN_START}{verb}{SPIN_END}{rest}")
}

/// Inflects a German name. Its adjectives take the option `ending` in place of their written
/// ending, and its noun takes the option `noun` as a suffix if it ends in -e, -l or -r.
///
/// The noun is the first word with a capital. The adjectives are the words before the noun that
/// have the same ending as the last of them.
fn inflect(name: &str, options: &FluentArgs<'_>) -> String {
    let mut words: Vec<String> = name.split(' ').map(str::to_owned).collect();
    let is_noun = |word: &String| word.starts_with(char::is_uppercase);
    let Some(noun_index) = words.iter().position(is_noun) else {
        return name.to_owned();
    };

    let before_noun = &mut words[..noun_index];
    if let Some(written_ending) = before_noun.last().and_then(|last| adjective_ending(last)) {
        for word in before_noun {
            if let Some(stem) = word.strip_suffix(written_ending) {
                *word = format!("{stem}{}", text_option(options, "ending"));
            }
        }
    }

    let noun = &mut words[noun_index];
    if noun.ends_with(['e', 'l', 'r']) {
        noun.push_str(text_option(options, "noun"));
    }
    words.join(" ")
}

fn adjective_ending(word: &str) -> Option<&'static str> {
    ["er", "es", "en", "e"]
        .into_iter()
        .find(|ending| word.ends_with(ending))
}

/// The value of a function's named option, or the empty string if the option is not given as text.
fn text_option<'a>(options: &'a FluentArgs<'_>, name: &'static str) -> &'a str {
    match options.get(name) {
        Some(FluentValue::String(text)) => text,
        _ => "",
    }
}
