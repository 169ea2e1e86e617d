//! Names the links of a page so that no two are alike. Routes are written in these names, and
//! `play` reads them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::machine::Page;
use crate::support::diagnostic::plain_text;

/// A link's name is its words as plain text. Links that have the same words, or none, are numbered,
/// as in `Wait (2)`.
pub(crate) fn link_names(page: &Page<'_>) -> Vec<String> {
    let labels: Vec<String> = (0..page.links.len())
        .map(|index| plain_text(&page.label(index)))
        .collect();

    let mut all_labels = FxHashSet::default();
    // Each label that needs numbers has an entry here, with the last number that it was given.
    let mut last_numbers = FxHashMap::default();
    for label in &labels {
        let is_repeated = !all_labels.insert(label.as_str());
        if is_repeated || label.is_empty() {
            last_numbers.insert(label.as_str(), 0);
        }
    }

    let mut names = Vec::with_capacity(labels.len());
    for label in &labels {
        let name = match last_numbers.get_mut(label.as_str()) {
            Some(last_number) => next_numbered_name(label, last_number, &all_labels),
            None => label.clone(),
        };
        names.push(name);
    }
    names
}

/// Gives `label` its next number, but skips any name that an author has written as a label.
fn next_numbered_name(label: &str, last_number: &mut u32, all_labels: &FxHashSet<&str>) -> String {
    loop {
        *last_number += 1;
        let name = format!("{label} ({last_number})").trim_start().to_owned();
        if !all_labels.contains(name.as_str()) {
            return name;
        }
    }
}
