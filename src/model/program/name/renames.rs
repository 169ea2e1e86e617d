//! The names that an author has changed since the game was first published.
//!
//! Page names, addresses and saved games spell the names that the game had when they were made. Two
//! spellings stand for the same thing if they have the same **first spelling**, which is the one
//! from before all renaming. `script/renames.js` has this rule too.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::spelling::fold;
use crate::support::fingerprint::fingerprint;

/// What stands between the written names within a made-up one.
const SEPARATORS: &str = "()[]; ";
/// A name in a level may have any of the further characters, but a name in Ink may not.
const SEPARATORS_IN_INK: &str = "()[]; .<+'";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Renames {
    /// The longest new name comes first, so that a stitch is found before its knot.
    entries: Vec<Rename>,
    is_ink: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rename {
    pub(crate) old: String,
    pub(crate) new: String,
}

fingerprint!(Renames { entries, is_ink });
fingerprint!(Rename { old, new });

impl Rename {
    pub(crate) fn new(old: &str, new: &str) -> Self {
        Self {
            old: fold(old).into(),
            new: fold(new).into(),
        }
    }
}

impl Renames {
    pub(crate) fn new(mut entries: Vec<Rename>, is_ink: bool) -> Self {
        entries.sort_by_cached_key(|entry| (Reverse(entry.new.len()), entry.new.clone()));
        Self { entries, is_ink }
    }

    pub(crate) fn entries(&self) -> &[Rename] {
        &self.entries
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn separators(&self) -> &'static str {
        if self.is_ink {
            SEPARATORS_IN_INK
        } else {
            SEPARATORS
        }
    }

    /// Whether two spellings of a vertex, a variable or a value stand for the same thing.
    pub(crate) fn are_same(&self, left: &str, right: &str) -> bool {
        left == right || self.first_spelling(left) == self.first_spelling(right)
    }

    /// Whether a written name stands in a spelling.
    pub(crate) fn is_part_of(&self, name: &str, spelling: &str) -> bool {
        let is_separator = |character: char| self.separators().contains(character);
        spelling.match_indices(name).any(|(start, _)| {
            let before = &spelling[..start];
            let after = &spelling[start + name.len()..];
            (before.is_empty() || before.ends_with(is_separator))
                && (after.is_empty() || after.starts_with(is_separator))
        })
    }

    pub(crate) fn first_spelling<'s>(&self, spelling: &'s str) -> Cow<'s, str> {
        let mut first = Cow::Borrowed(spelling);
        // A name may have been changed several times, but no more often than there are entries.
        for _ in &self.entries {
            let earlier = self.previous_spelling(&first);
            if earlier == first {
                break;
            }
            first = Cow::Owned(earlier);
        }
        match first {
            Cow::Owned(changed) => Cow::Owned(with_sorted_names(changed)),
            unchanged => unchanged,
        }
    }

    /// Undoes one renaming of each written name within a spelling.
    fn previous_spelling(&self, spelling: &str) -> String {
        let is_separator = |character: char| self.separators().contains(character);
        let mut previous = String::with_capacity(spelling.len());
        let mut rest = spelling;
        while !rest.is_empty() {
            let is_next = |entry: &&Rename| {
                let after = rest.strip_prefix(&entry.new);
                after.is_some_and(|after| after.is_empty() || after.starts_with(is_separator))
            };
            if let Some(entry) = self.entries.iter().find(is_next) {
                previous.push_str(&entry.old);
                rest = &rest[entry.new.len()..];
            }
            let length = rest.find(is_separator).map_or(rest.len(), |at| at + 1);
            previous.push_str(&rest[..length]);
            rest = &rest[length..];
        }
        previous
    }
}

/// The property of a level's `once` has its home, then other names in the order of the alphabet,
/// and then a count. Renaming may have upset that order.
fn with_sorted_names(spelling: String) -> String {
    if !spelling.starts_with("once[") {
        return spelling;
    }
    let mut parts: Vec<&str> = spelling.split(';').collect();
    let first = if parts[0] == "once[use" { 2 } else { 1 };
    let last = parts.len() - 1;
    if first < last {
        parts[first..last].sort_unstable();
    }
    parts.join(";")
}
