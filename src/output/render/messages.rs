//! The pages that show a message on the way to a state.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::Naming;
use super::group::MessageSource;
use super::naming::{PageId, digest_of_tags};
use super::navigator::{Landing, Navigator, Told};
use crate::model::program::{Region, VertexId};
use crate::support::digest::Digest;

/// The fewest states that are worth handing to another thread.
const MIN_STATES_PER_THREAD: usize = 512;

/// The pages of one group of messages, all on the way to the same vertex.
pub(crate) struct MessagePages<'a> {
    pub(super) target: VertexId,
    /// Whether the target has a status line or classes, which these pages then have too.
    pub(super) has_surroundings: bool,
    texts: Vec<HashedText<'a>>,
    pages: Vec<MessagePage>,
}

struct HashedText<'a> {
    text: Told<'a>,
    hash: blake3::Hash,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct MessagePage {
    /// The state that the page leads to.
    onward: PageId,
    text_index: usize,
}

/// A message, and the state that it leads to.
struct Arrival<'a> {
    onward: PageId,
    text: Told<'a>,
}

impl<'a> Arrival<'a> {
    /// Gives `None` for a click that ends at another vertex than `target`, or tells nothing.
    fn at(target: VertexId, landing: Landing<'a>) -> Option<Self> {
        if landing.vertex != target {
            return None;
        }
        Some(Self {
            onward: landing.state,
            text: landing.message?,
        })
    }
}

impl<'a> MessagePages<'a> {
    pub(super) fn new(
        navigator: &Navigator<'a>,
        target: VertexId,
        sources: &[MessageSource<'a>],
    ) -> Self {
        let mut texts = IndexSet::<Told<'a>, FxBuildHasher>::default();
        let mut pages = Vec::new();
        for &source in sources {
            let arrivals = arrivals(navigator, source, target);
            pages.reserve(arrivals.len());
            for Arrival { onward, text } in arrivals {
                let (text_index, _) = texts.insert_full(text);
                pages.push(MessagePage { onward, text_index });
            }
        }
        pages.par_sort_unstable_by_key(|page| (page.onward, &texts[page.text_index]));
        pages.dedup();

        let texts = texts.into_iter().map(|text| HashedText {
            hash: blake3::hash(text.html.as_bytes()),
            text,
        });
        let groups = &navigator.program.prose(target).groups;
        let has_surroundings = groups
            .iter()
            .flat_map(|group| group.iter())
            .any(|modifier| is_surrounding(modifier.region));
        Self {
            target,
            has_surroundings,
            texts: texts.collect(),
            pages,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.pages.len()
    }

    pub(super) fn id(&self, naming: &Naming, index: usize) -> PageId {
        let page = self.pages[index];
        let HashedText { text, hash } = &self.texts[page.text_index];
        naming.message(hash, &text.tags, page.onward)
    }

    /// Each id that pages with different tags would share, with the tags of the first of those.
    pub(super) fn shared_ids(&self, naming: &Naming) -> Vec<(PageId, Digest)> {
        let mut shared = Vec::new();
        for index in 1..self.len() {
            let is_alike = self.onward(index) == self.onward(index - 1)
                && self.told(index).html == self.told(index - 1).html;
            if is_alike {
                shared.push((
                    self.id(naming, index),
                    digest_of_tags(&self.told(index - 1).tags),
                ));
            }
        }
        shared.dedup_by_key(|(id, _)| *id);
        shared
    }

    pub(super) fn told(&self, index: usize) -> &Told<'a> {
        &self.texts[self.pages[index].text_index].text
    }

    /// The state that a page leads to.
    pub(super) fn onward(&self, index: usize) -> PageId {
        self.pages[index].onward
    }
}

/// Whether a message's own page shows this region of the page that it leads to.
pub(super) fn is_surrounding(region: Region) -> bool {
    matches!(region, Region::Status | Region::Class)
}

/// Tries a source in every state that offers it, and gives each message that leads to `target`.
fn arrivals<'a>(
    navigator: &Navigator<'a>,
    source: MessageSource<'a>,
    target: VertexId,
) -> Vec<Arrival<'a>> {
    match source {
        MessageSource::Opening => navigator
            .opening()
            .and_then(|landing| Arrival::at(target, landing))
            .into_iter()
            .collect(),
        MessageSource::Link { from, link } => {
            let states = from.states();
            (0..states.len())
                .into_par_iter()
                .with_min_len(MIN_STATES_PER_THREAD)
                .map(|index| states.row(index))
                .filter(|row| from.code.shows(link, row))
                .filter_map(|row| Arrival::at(target, navigator.follow(from, link, row)?))
                .collect()
        }
    }
}
