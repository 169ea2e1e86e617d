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
    /// All the links that a text can have. Each has a modifier, in this order after the text's own.
    pub(crate) links: Vec<ChoiceId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Style {
    /// The text starts with a capital, and ends with a stop.
    Sentences,
    Phrase,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Part {
    #[default]
    Nothing,
    Words(Arc<Words>),
    /// The second of these if the next words [ask for it](Words::takes_second_article), or else the first.
    Article(Arc<[Words; 2]>),
    Pause(Pause),
    Seq(Vec<Part>),
    /// A sequence with no spaces between its parts.
    Join(Vec<Part>),
    /// One of the options. Each has the running total of the weights, up to and including its own.
    Choice(ChoiceId, Vec<u64>, Vec<Part>),
    /// One of the options, which does not come again until all have come.
    Shuffle(ChoiceId, Vec<Part>),
    SetKey(Key, Key),
    /// A part for each of the key's values, and a last one for any other value.
    Switch(Key, Vec<Key>, Vec<Part>),
    /// A link with its words, and what stands for those if they come to nothing.
    Link(ChoiceId, Box<Part>, Arc<Words>),
    Rule(Shared<Part>),
}

/// Some HTML, with all that the machine needs to know to fit it into a sentence.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Words {
    pub(crate) html: String,
    /// The same with a capital, if it has a letter or a digit.
    pub(crate) capitalised: Option<String>,
    pub(crate) edges: Edges,
    pub(crate) takes_second_article: bool,
}

/// Each choice draws random numbers of its own, so that editing one rule leaves the others' alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ChoiceId(pub(crate) u64);

/// Pauses sort from the weakest. Of several in a row, the strongest stands.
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
fingerprint!(Part: Nothing | Words(words) | Article(forms) | Pause(pause) | Seq(parts) | Join(parts)
    | Choice(id, weights, options) | Shuffle(id, options) | SetKey(key, value) | Switch(key, values, options)
    | Link(id, words, fallback) | Rule(body));
fingerprint!(Words {
    html,
    capitalised,
    edges,
    takes_second_article
});
fingerprint!(ChoiceId => |id| id.0);
fingerprint!(Style, Pause => |variant| *variant as u8);
