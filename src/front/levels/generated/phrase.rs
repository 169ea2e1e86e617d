//! Builds the parts of a grammar, together with what their links depend on and what they cost.

use std::sync::Arc;

use crate::front::language::english::{ARTICLES, takes_an};
use crate::front::language::first_letter;
use crate::model::program::{ChoiceId, Cost, Edges, Part, Piece, Words};
use crate::support::fingerprint::Shared;

/// How many bytes of text count as one step.
const BYTES_A_STEP: usize = 100;

#[derive(Clone)]
pub(super) struct Phrase {
    pub(super) part: Part,
    /// The part without its words, which gives the same links for each seed. Guards hold this, so that
    /// rewording leaves the logic equal. A part that can give no link and set no key has none.
    pub(super) skeleton: Option<Part>,
    pub(super) cost: Cost,
}

fn analyse(html: &str, edges: Edges) -> Words {
    let first = first_letter(html);
    let capitalise = |(at, letter): (usize, char)| {
        format!(
            "{}{}{}",
            &html[..at],
            letter.to_uppercase(),
            &html[at + letter.len_utf8()..]
        )
    };
    Words {
        html: html.to_owned(),
        capitalised: first.map(capitalise),
        edges,
        takes_second_article: first.is_some_and(|(at, _)| takes_an(&html[at..])),
    }
}

fn seq(mut parts: Vec<Part>) -> Part {
    if parts.len() > 1 {
        Part::Seq(parts)
    } else {
        parts.pop().unwrap_or_default()
    }
}

impl Phrase {
    /// A part that has no others within it.
    pub(super) fn leaf(part: Part) -> Self {
        Self {
            skeleton: matches!(part, Part::SetKey(..)).then(|| part.clone()),
            part,
            cost: Cost::of_all([]),
        }
    }

    pub(super) fn words(piece: &Piece) -> Self {
        let html = piece.fixed().unwrap_or_default();
        let cost = Cost {
            steps: (1 + html.len() / BYTES_A_STEP) as u64,
            depth: 1,
        };
        Self {
            part: Part::Words(Arc::new(analyse(html, piece.edges))),
            skeleton: None,
            cost,
        }
    }

    pub(super) fn article() -> Self {
        Self::leaf(Part::Article(Arc::new(
            ARTICLES.map(|article| analyse(article, Edges::default())),
        )))
    }

    pub(super) fn sequence(mut phrases: Vec<Self>) -> Self {
        if phrases.len() == 1 {
            phrases.remove(0)
        } else {
            Self::all(phrases, seq)
        }
    }

    /// A part that gives all of `phrases`.
    pub(super) fn all(phrases: Vec<Self>, combine: fn(Vec<Part>) -> Part) -> Self {
        let cost = Cost::of_all(phrases.iter().map(|phrase| phrase.cost));
        let (parts, skeletons): (Vec<Part>, Vec<Option<Part>>) = phrases
            .into_iter()
            .map(|own| (own.part, own.skeleton))
            .unzip();
        let skeletons = Vec::from_iter(skeletons.into_iter().flatten());
        Self {
            part: combine(parts),
            skeleton: (!skeletons.is_empty()).then(|| seq(skeletons)),
            cost,
        }
    }

    /// A part that gives one of `options`.
    pub(super) fn any(options: Vec<Self>, combine: impl Fn(Vec<Part>) -> Part) -> Self {
        let skeletons = || {
            options
                .iter()
                .map(|option| option.skeleton.clone().unwrap_or_default())
                .collect()
        };
        Self {
            cost: Cost::of_any(options.iter().map(|option| option.cost)),
            skeleton: Self::decide_links(&options).then(|| combine(skeletons())),
            part: combine(options.into_iter().map(|option| option.part).collect()),
        }
    }

    /// Whether a choice among `options` can make a difference to the links of a text.
    pub(super) fn decide_links(options: &[Self]) -> bool {
        options.iter().any(|option| option.skeleton.is_some())
    }

    /// Makes these the words of a link. If they come to nothing, a player must still be able to follow it.
    pub(super) fn link(self, id: ChoiceId) -> Self {
        let edges = Edges {
            ends_sentence: true,
            ..Edges::default()
        };
        let link = |words: Part| Part::Link(id, Box::new(words), Arc::new(analyse("…", edges)));
        Self {
            part: link(self.part),
            skeleton: Some(link(self.skeleton.unwrap_or_default())),
            cost: Cost::of_all([self.cost]),
        }
    }

    /// Makes this the body of a rule, which each use then shares.
    pub(super) fn shared(self) -> Self {
        let rule = |body: Part| Part::Rule(Shared::new(body));
        Self {
            part: rule(self.part),
            skeleton: self.skeleton.map(rule),
            cost: Cost::of_all([self.cost]),
        }
    }
}
