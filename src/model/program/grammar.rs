//! The grammars that text is generated from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Edges, Key};
use crate::support::fingerprint::{Shared, fingerprint};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Grammar {
    pub(crate) root: Part,
    pub(crate) style: Style,
    /// The marks for a comma, a semicolon and a full stop.
    pub(crate) pauses: [String; 3],
    /// All the links that the text can have. Each link has a modifier, and those modifiers follow
    /// the text's own modifier in this order.
    pub(crate) links: Vec<ChoiceId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Style {
    /// The text starts with a capital, and ends with a stop.
    Sentences,
    Phrase,
}

/// A node in the tree of a grammar.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Part {
    #[default]
    Nothing,
    Words(Arc<Words>),
    /// Two forms of an article, such as "a" and "an". The first is used unless the next words
    /// [ask for the second](Words::takes_second_article).
    Article(Arc<[Words; 2]>),
    Pause(Pause),
    Seq(Vec<Part>),
    /// A sequence with no spaces between its parts.
    Join(Vec<Part>),
    /// One of the options, chosen by weight. The numbers are the running totals of the weights, up
    /// to and including each option's own.
    Choice(ChoiceId, Vec<u64>, Vec<Part>),
    /// One of the options, which is not chosen again until all of them have been chosen.
    Shuffle(ChoiceId, Vec<Part>),
    /// Gives a key a value, for a later `Switch` to read.
    SetKey(Key, Key),
    /// A part for each of the key's values, and a last part for any other value.
    Switch(Key, Vec<Key>, Vec<Part>),
    /// A link, its label, and the words to use instead if the label comes out empty.
    Link(ChoiceId, Box<Part>, Arc<Words>),
    Rule(Shared<Part>),
}

/// Some HTML, with all that the machine needs to know to fit it into a sentence.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Words {
    pub(crate) html: String,
    /// The HTML with a capital at its start. HTML with no letter or digit has no such form.
    pub(crate) capitalised: Option<String>,
    pub(crate) edges: Edges,
    pub(crate) takes_second_article: bool,
}

/// Identifies a choice. Each choice draws random numbers of its own, so that editing one rule does
/// not change what the other rules choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ChoiceId(pub(crate) u64);

/// Pauses sort from the weakest. Of several pauses in a row, only the strongest is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Pause {
    Comma,
    Semicolon,
    Stop,
    Paragraph,
}

fingerprint!(Grammar {
    root,
    style,
    pauses,
    links
});
fingerprint!(Part: Nothing | Words(words) | Article(forms) | Pause(pause) | Seq(parts)
    | Join(parts) | Choice(id, weights, options) | Shuffle(id, options) | SetKey(key, value)
    | Switch(key, values, options) | Link(id, words, fallback) | Rule(body));
fingerprint!(Words {
    html,
    capitalised,
    edges,
    takes_second_article
});
fingerprint!(ChoiceId => |id| id.0);
fingerprint!(Style, Pause => |variant| *variant as u8);
