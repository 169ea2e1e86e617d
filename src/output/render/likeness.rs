//! Tells whether a page or a link of a new site is one that an old site had.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::navigator::Navigator;
use crate::model::program::VertexId;

/// Compares the vertexes of two versions of a game.
///
/// A written vertex is known by its name. A page of a story is named by how many come before it in
/// its knot, which an edit shifts, and so is known by the words of its choices.
pub(super) struct Likeness<'a> {
    old: Version<'a>,
    new: Version<'a>,
    verdicts: FxHashMap<[VertexId; 2], bool>,
}

struct Version<'a> {
    navigator: &'a Navigator<'a>,
    /// The words of all links of each written vertex or knot, by its first spelling.
    words_by_place: FxHashMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> Version<'a> {
    fn new(navigator: &'a Navigator<'a>) -> Self {
        let mut version = Self {
            navigator,
            words_by_place: FxHashMap::default(),
        };
        let logic = &navigator.program.logic;
        for id in logic.ids() {
            if !logic[id].is_transient && !logic[id].name.is_written() {
                let words = version.words(id);
                let place = version.place(id);
                version
                    .words_by_place
                    .entry(place)
                    .or_default()
                    .extend(words);
            }
        }
        version
    }

    fn place(&self, id: VertexId) -> &'a str {
        let name = &self.navigator.program.logic[id].name;
        self.navigator.naming.first(name.as_written())
    }

    fn name(&self, id: VertexId) -> &'a str {
        let name = &self.navigator.program.logic[id].name;
        self.navigator.naming.first(name.as_str())
    }

    fn words(&self, id: VertexId) -> BTreeSet<&'a str> {
        let groups = self.navigator.program.prose(id).groups.iter();
        let modifiers = groups.flat_map(|group| group.iter());
        let links = modifiers.filter_map(|modifier| modifier.link.as_ref());
        links.map(|link| link.label.as_str()).collect()
    }

    fn has_any(&self, place: &str, words: &BTreeSet<&str>) -> bool {
        let own = self.words_by_place.get(place);
        own.is_some_and(|own| !own.is_disjoint(words))
    }
}

impl<'a> Likeness<'a> {
    pub(super) fn new(old: &'a Navigator<'a>, new: &'a Navigator<'a>) -> Self {
        Self {
            old: Version::new(old),
            new: Version::new(new),
            verdicts: FxHashMap::default(),
        }
    }

    pub(super) fn is_same_page(&mut self, old: VertexId, new: VertexId) -> bool {
        if let Some(&verdict) = self.verdicts.get(&[old, new]) {
            return verdict;
        }
        let verdict = self.compare(old, new);
        self.verdicts.insert([old, new], verdict);
        verdict
    }

    fn compare(&self, old: VertexId, new: VertexId) -> bool {
        let place = self.old.place(old);
        if place != self.new.place(new) {
            return false;
        }
        let old_words = self.old.words(old);
        let new_words = self.new.words(new);
        if !old_words.is_disjoint(&new_words) {
            return true;
        }
        // All of a page's choices may have been reworded, but not if their words have moved.
        let have_moved = self.new.has_any(place, &old_words) || self.old.has_any(place, &new_words);
        self.old.name(old) == self.new.name(new) && !have_moved
    }
}

/// The position on a new page of the link that an old page has at `position`.
pub(super) fn same_link(
    old: &[Cow<'_, str>],
    position: usize,
    new: &[Cow<'_, str>],
) -> Option<usize> {
    let words = &old[position];
    let earlier_twins = old[..position].iter().filter(|it| *it == words).count();
    let mut with_words = (0..new.len()).filter(|&at| new[at] == *words);
    let is_reworded = old.len() == new.len() && !old.contains(&new[position]);
    with_words
        .nth(earlier_twins)
        .or(is_reworded.then_some(position))
}
