//! Names the links of a page so that no two are alike. Routes are written in these names, and `play` reads them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::machine::Page;
use crate::support::diagnostic::plain_text;

/// A link's name is its words as plain text. Links with the same words, or with none, are numbered: `Wait (2)`.
pub(crate) fn link_names(page: &Page<'_>) -> Vec<String> {
    let labels =
        Vec::from_iter((0..page.links.len()).map(|position| plain_text(&page.label(position))));
    let (mut seen, mut numbers) = (FxHashSet::default(), FxHashMap::from_iter([("", 0)]));
    labels
        .iter()
        .filter(|label| !seen.insert(label.as_str()))
        .for_each(|label| _ = numbers.insert(label, 0));
    let name = |label: &String| {
        let Some(number) = numbers.get_mut(label.as_str()) else {
            return label.clone();
        };
        let mut names = std::iter::repeat_with(|| {
            *number += 1;
            format!("{label} ({number})").trim_start().to_owned()
        });
        names
            .find(|name| !seen.contains(name.as_str()))
            .expect("there is always another number")
    };
    labels.iter().map(name).collect()
}
