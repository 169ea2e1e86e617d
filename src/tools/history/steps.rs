//! The steps that a history is made of. Saved games hold these fields and variants by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::machine::Roll;
use crate::support::digest::Digest;

/// A history starts with an opening, and has no other.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Step {
    Opening(Opening),
    Click(Click),
    Answer(Answer),
}

/// All that happened before the first page.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Opening {
    pub(crate) seed: u64,
    /// The first value of each number that the author has declared.
    pub(crate) starts: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rolls: Vec<Roll>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Click {
    /// The written vertex or the knot that offered the link.
    pub(crate) place: String,
    /// The link's words, as plain text.
    pub(crate) words: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) label: Option<String>,
    /// The link's index on its page.
    pub(crate) position: usize,
    /// Whether another link of the page had the same words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_twin: bool,
    /// Whether the click left the state as it was.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_idle: bool,
    /// Stands for all that the player read before the click, and after it.
    pub(crate) before: Checksum,
    pub(crate) after: Checksum,
    /// Stands for the text that followed the click, and the variables that it changed.
    pub(crate) outcome: Checksum,
    /// Stands for the outcome, and for all of the page but the link's own words.
    pub(crate) context: Checksum,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rolls: Vec<Roll>,
}

/// What the player typed into a variable.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) name: String,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Checksum(u32);

impl Checksum {
    pub(super) fn of(text: &str) -> Self {
        let digest = Digest::of_bytes(text.as_bytes());
        let bytes = digest.as_bytes().first_chunk();
        Self(u32::from_be_bytes(*bytes.expect("a digest has 16 bytes")))
    }
}

/// The outcomes of some rolls, as the script that makes them fall again.
pub(crate) fn script_of(rolls: &[Roll]) -> Vec<usize> {
    rolls.iter().map(|roll| roll.outcome).collect()
}

/// Whether old outcomes have gone to dice with as many sides as they had. An edit may add or
/// remove a die at the end.
pub(super) fn are_same_dice(old: &[Roll], new: &[Roll]) -> bool {
    old.iter().zip(new).all(|(old, new)| old.sides == new.sides)
}
