//! What a rule is made of.

use std::sync::Arc;

use serde::Serialize;

use crate::digest::{Digest, Digested};
use crate::language::expr::Cost;
use crate::language::name::Key;

/// Bytes of text that count as one step.
const BYTES_A_STEP: usize = 100;

/// Each choice and each link has one of its own, so that editing one rule leaves the others' luck alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(in crate::language) struct ChoiceId(pub(super) u64);

impl ChoiceId {
    /// Those that steer are counted apart, so that a new choice of words moves no link.
    pub(in crate::language) fn new(rule: &str, steers: bool, ordinal: u64) -> Self {
        Self::of_text(&format!("{rule} {} {ordinal}", u8::from(steers)))
    }

    pub(in crate::language) fn of_text(text: &str) -> Self {
        Self(u64::from_le_bytes(
            *Digest::of_bytes(text.as_bytes()).as_bytes().first_chunk().expect("it has 16"),
        ))
    }

    pub(in crate::language) fn as_seed(self) -> i64 {
        self.0 as i64
    }
}

/// From the weakest. Of several in a row, the strongest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(in crate::language) enum Pause {
    Comma,
    Semicolon,
    Stop,
    Paragraph,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(in crate::language) enum Part {
    #[default]
    Nothing,
    Words(Arc<str>),
    /// "a" or "an".
    Article,
    Pause(Pause),
    Seq(Vec<Part>),
    Join(Vec<Part>),
    /// With each option, the sum of the weights up to and including its own.
    Choice(ChoiceId, Vec<u64>, Vec<Part>),
    Shuffle(ChoiceId, Vec<Part>),
    SetKey(Key, Key),
    /// A part for each value, and a last one for any other.
    Switch(Key, Vec<Key>, Vec<Part>),
    Link(ChoiceId, Box<Part>),
    Rule(Digested<Rule>),
}

#[derive(Debug, Serialize)]
pub(in crate::language) struct Rule {
    pub(super) body: Part,
    #[serde(skip)]
    course: Option<Part>,
    #[serde(skip)]
    cost: Cost,
}

impl Rule {
    pub(in crate::language) fn call(body: Part) -> Part {
        let cost = body.cost();
        let course = body.course().map(|body| Part::Rule(Digested::new(Self { body, course: None, cost })));
        Part::Rule(Digested::new(Self { body, course, cost }))
    }
}

impl Part {
    pub(in crate::language) fn seq(mut parts: Vec<Self>) -> Self {
        if parts.len() > 1 { Self::Seq(parts) } else { parts.pop().unwrap_or_default() }
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Seq(parts)
            | Self::Join(parts)
            | Self::Choice(_, _, parts)
            | Self::Shuffle(_, parts)
            | Self::Switch(_, _, parts) => parts,
            Self::Link(_, label) => std::slice::from_ref(label),
            _ => &[],
        }
    }

    /// Whether it can give a link or set a key.
    pub(in crate::language) fn steers(&self) -> bool {
        match self {
            Self::Link(..) | Self::SetKey(..) => true,
            Self::Rule(rule) => rule.course.is_some(),
            _ => self.parts().iter().any(Self::steers),
        }
    }

    /// It without its words: gives the same links for each seed. `None` unless it steers.
    pub(super) fn course(&self) -> Option<Self> {
        let courses = || self.parts().iter().map(Self::course);
        let options = || courses().map(Option::unwrap_or_default).collect();
        Some(match self {
            _ if !self.steers() => return None,
            Self::Rule(rule) => return rule.course.clone(),
            Self::Choice(die, weights, _) => Self::Choice(*die, weights.clone(), options()),
            Self::Shuffle(die, _) => Self::Shuffle(*die, options()),
            Self::Switch(key, values, _) => Self::Switch(key.clone(), values.clone(), options()),
            Self::Link(die, label) => Self::Link(*die, Box::new(label.course().unwrap_or_default())),
            Self::SetKey(..) => self.clone(),
            _ => Self::seq(courses().flatten().collect()),
        })
    }

    pub(in crate::language) fn cost(&self) -> Cost {
        let parts = self.parts().iter().map(Self::cost);
        match self {
            Self::Words(words) => Cost { steps: (1 + words.len() / BYTES_A_STEP) as u64, depth: 1 },
            Self::Rule(rule) => Cost::of_all([rule.cost]),
            Self::Choice(..) | Self::Shuffle(..) | Self::Switch(..) => Cost::of_all([Cost::of_any(parts)]),
            _ => Cost::of_all(parts),
        }
    }
}
