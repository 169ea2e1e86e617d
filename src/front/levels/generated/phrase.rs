//! Builds the parts of a grammar, together with what their links depend on and what they cost.

use std::sync::Arc;

use crate::front::language::english::{ARTICLES, takes_an};
use crate::front::language::first_letter;
use crate::model::program::{ChoiceId, Cost, Edges, Part, Piece, Words};
use crate::support::fingerprint::Shared;

/// How many bytes of text count as one step of a [`Cost`].
const BYTES_PER_STEP: usize = 100;

/// A lowered part of generated text.
#[derive(Clone)]
pub(super) struct Phrase {
    pub(super) part: Part,
    /// The part without its words, which gives the same links for each seed. Guards hold the
    /// skeleton, so that rewording leaves the logic equal. A part that can give no link and set no
    /// key has no skeleton.
    pub(super) skeleton: Option<Part>,
    pub(super) cost: Cost,
}

impl Phrase {
    /// A part that has no other parts within it.
    pub(super) fn leaf(part: Part) -> Self {
        let skeleton = match part {
            Part::SetKey(..) => Some(part.clone()),
            _ => None,
        };
        Self {
            part,
            skeleton,
            cost: Cost::of_all([]),
        }
    }

    pub(super) fn empty() -> Self {
        Self::leaf(Part::Nothing)
    }

    /// A part that always gives the text of `piece`.
    pub(super) fn words(piece: &Piece) -> Self {
        let html = piece.fixed().unwrap_or_default();
        Self {
            part: Part::Words(Arc::new(prepare_words(html, piece.edges))),
            skeleton: None,
            cost: Cost {
                steps: (1 + html.len() / BYTES_PER_STEP) as u64,
                depth: 1,
            },
        }
    }

    /// A part that gives "a" or "an", whichever the next word needs.
    pub(super) fn article() -> Self {
        let articles = ARTICLES.map(|article| prepare_words(article, Edges::default()));
        Self::leaf(Part::Article(Arc::new(articles)))
    }

    /// A part that gives each of `phrases` in turn.
    pub(super) fn sequence(mut phrases: Vec<Self>) -> Self {
        if phrases.len() == 1 {
            phrases.remove(0)
        } else {
            Self::all(phrases, sequence_of)
        }
    }

    /// A part that gives all of `phrases`. `combine` makes it from their parts.
    pub(super) fn all(phrases: Vec<Self>, combine: fn(Vec<Part>) -> Part) -> Self {
        let cost = Cost::of_all(phrases.iter().map(|phrase| phrase.cost));
        let mut parts = Vec::with_capacity(phrases.len());
        let mut skeletons = Vec::new();
        for phrase in phrases {
            parts.push(phrase.part);
            if let Some(skeleton) = phrase.skeleton {
                skeletons.push(skeleton);
            }
        }
        let skeleton = if skeletons.is_empty() {
            None
        } else {
            Some(sequence_of(skeletons))
        };
        Self {
            part: combine(parts),
            skeleton,
            cost,
        }
    }

    /// A part that gives one of `options`. `combine` makes it from their parts, and makes its
    /// skeleton from their skeletons.
    pub(super) fn any(options: Vec<Self>, combine: impl Fn(Vec<Part>) -> Part) -> Self {
        let cost = Cost::of_any(options.iter().map(|option| option.cost));
        let skeleton = if options.iter().any(Self::affects_links) {
            let skeletons = options
                .iter()
                .map(|option| option.skeleton.clone().unwrap_or_default());
            Some(combine(skeletons.collect()))
        } else {
            None
        };
        let parts = options.into_iter().map(|option| option.part).collect();
        Self {
            part: combine(parts),
            skeleton,
            cost,
        }
    }

    /// Whether the phrase can make a difference to the links of a text.
    pub(super) fn affects_links(&self) -> bool {
        self.skeleton.is_some()
    }

    /// Makes the phrase the words of a link.
    pub(super) fn into_link(self, id: ChoiceId) -> Self {
        Self {
            part: link_part(id, self.part),
            skeleton: Some(link_part(id, self.skeleton.unwrap_or_default())),
            cost: Cost::of_all([self.cost]),
        }
    }

    /// Makes the phrase the body of a rule, which all uses of the rule then share.
    pub(super) fn into_rule(self) -> Self {
        let share = |body: Part| Part::Rule(Shared::new(body));
        Self {
            part: share(self.part),
            skeleton: self.skeleton.map(share),
            cost: Cost::of_all([self.cost]),
        }
    }
}

/// Works out all that generating needs to know of some words, so that the machine and the player
/// need know no language.
fn prepare_words(html: &str, edges: Edges) -> Words {
    let mut words = Words {
        html: html.to_owned(),
        capitalised: None,
        edges,
        takes_second_article: false,
    };
    if let Some((offset, letter)) = first_letter(html) {
        let before = &html[..offset];
        let after = &html[offset + letter.len_utf8()..];
        words.capitalised = Some(format!("{before}{}{after}", letter.to_uppercase()));
        words.takes_second_article = takes_an(&html[offset..]);
    }
    words
}

fn sequence_of(mut parts: Vec<Part>) -> Part {
    if parts.len() > 1 {
        Part::Seq(parts)
    } else {
        parts.pop().unwrap_or_default()
    }
}

/// A link that shows an ellipsis if its words come to nothing, so that a player can still follow
/// it.
fn link_part(id: ChoiceId, words: Part) -> Part {
    let edges = Edges {
        ends_sentence: true,
        ..Edges::default()
    };
    let fallback = prepare_words("…", edges);
    Part::Link(id, Box::new(words), Arc::new(fallback))
}
