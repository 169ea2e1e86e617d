//! The pages that show a message on the way to a state.

use std::borrow::Cow;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::naming::PageId;
use super::page_set::MessageLink;
use super::{Naming, PageSet};
use crate::machine::message_text;

/// The fewest states that are worth handing to another thread.
const SHARE: usize = 512;

pub(crate) struct MessagePages<'a> {
    texts: Vec<(Cow<'a, str>, blake3::Hash)>,
    /// For each page, the state that it leads to and the position of its text.
    pages: Vec<(PageId, usize)>,
}

impl<'a> MessagePages<'a> {
    pub(super) fn new(set: &PageSet<'a>, links: &[MessageLink<'a>]) -> Self {
        let (mut texts, mut pages) = (IndexSet::<Cow<'a, str>, FxBuildHasher>::default(), Vec::new());
        for &MessageLink { from, link, message, .. } in links {
            let states = from.states();
            let rows = (0..states.len()).into_par_iter().with_min_len(SHARE).map(|index| states.row(index));
            let arrivals = rows.filter(|row| from.code.shows(link, row)).map(|row| {
                let (next, onward) = set.follow(from, link, row);
                (onward, message_text(message, &from.code.layout().read(&next)))
            });
            let arrivals: Vec<(PageId, Cow<'a, str>)> = arrivals.collect();
            pages.extend(arrivals.into_iter().map(|(onward, text)| (onward, texts.insert_full(text).0)));
        }
        pages.par_sort_unstable_by_key(|&(onward, text)| (onward, &texts[text]));
        pages.dedup();
        let with_hash = |text: Cow<'a, str>| (text.clone(), blake3::hash(text.as_bytes()));
        Self { texts: texts.into_iter().map(with_hash).collect(), pages }
    }

    pub(super) fn len(&self) -> usize {
        self.pages.len()
    }

    pub(super) fn id(&self, naming: &Naming, index: usize) -> PageId {
        let (onward, text) = self.pages[index];
        naming.message(&self.texts[text].1, onward)
    }

    /// A page's text, and the state that it leads to.
    pub(super) fn get(&self, index: usize) -> (&str, PageId) {
        let (onward, text) = self.pages[index];
        (&self.texts[text].0, onward)
    }
}
