//! The pages that show a message on the way to a state.

use std::borrow::Cow;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::landing::Landing;
use super::message_groups::MessageSource;
use super::naming::PageId;
use super::{Naming, PageSet};
use crate::model::program::{Region, VertexId};

/// The fewest states that are worth handing to another thread.
const SHARE: usize = 512;

pub(crate) struct MessagePages<'a> {
    pub(super) target: VertexId,
    /// Whether the target has a status line or classes, which these pages then have too.
    pub(super) has_surroundings: bool,
    texts: Vec<(Cow<'a, str>, blake3::Hash)>,
    /// For each page, the state that it leads to and the position of its text.
    pages: Vec<(PageId, usize)>,
}

impl<'a> MessagePages<'a> {
    pub(super) fn new(set: &PageSet<'a>, target: VertexId, sources: &[MessageSource<'a>]) -> Self {
        let (mut texts, mut pages) = (
            IndexSet::<Cow<'a, str>, FxBuildHasher>::default(),
            Vec::new(),
        );
        let page = |landing: Landing<'a>| {
            Some((
                landing.state,
                landing.message.filter(|_| landing.vertex == target)?,
            ))
        };
        for &source in sources {
            let arrivals: Vec<(PageId, Cow<'a, str>)> = match source {
                MessageSource::Opening => set.opening().and_then(page).into_iter().collect(),
                MessageSource::Link(from, link) => {
                    let states = from.states();
                    let rows = (0..states.len())
                        .into_par_iter()
                        .with_min_len(SHARE)
                        .map(|index| states.row(index));
                    rows.filter(|row| from.code.shows(link, row))
                        .filter_map(|row| page(set.follow(from, link, row)?))
                        .collect()
                }
            };
            pages.extend(
                arrivals
                    .into_iter()
                    .map(|(onward, text)| (onward, texts.insert_full(text).0)),
            );
        }
        pages.par_sort_unstable_by_key(|&(onward, text)| (onward, &texts[text]));
        pages.dedup();
        let with_hash = |text: Cow<'a, str>| (text.clone(), blake3::hash(text.as_bytes()));
        let mut regions = set
            .program
            .prose(target)
            .groups
            .iter()
            .flat_map(|group| group.iter())
            .map(|it| it.region);
        let has_surroundings =
            regions.any(|region| matches!(region, Region::Status | Region::Class));
        Self {
            target,
            has_surroundings,
            texts: texts.into_iter().map(with_hash).collect(),
            pages,
        }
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
