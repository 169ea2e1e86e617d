//! The pages that show a message on the way to a state.

use std::borrow::Cow;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::PageSet;
use super::naming::PageId;

/// A link, as a position among the scenes and one among that scene's links.
pub(super) type LinkAt = (usize, usize);

struct Text<'a> {
    written: Cow<'a, str>,
    hash: blake3::Hash,
    /// As it goes into the page, if that differs.
    rebased: Option<String>,
}

pub(super) struct MessagePages<'a> {
    page_set: &'a PageSet<'a>,
    title: String,
    texts: Vec<Text<'a>>,
    /// For each page: the state that it leads to, and the position of its text.
    pages: Vec<(PageId, usize)>,
}

impl<'a> MessagePages<'a> {
    pub(super) fn new(page_set: &'a PageSet<'a>, links: &[LinkAt]) -> Self {
        let (mut texts, mut pages) = (IndexSet::<Cow<'a, str>, FxBuildHasher>::default(), Vec::new());
        for of_one_scene in links.chunk_by(|a, b| a.0 == b.0) {
            for (onward, text) in arrivals(page_set, of_one_scene) {
                pages.push((onward, texts.insert_full(text).0));
            }
        }
        pages.par_sort_unstable_by_key(|&(onward, text)| (onward, &texts[text]));
        pages.dedup();
        let prepare = |written: Cow<'a, str>| Text {
            hash: blake3::hash(written.as_bytes()),
            rebased: if let Cow::Owned(html) = page_set.frame.rebase(&written) { Some(html) } else { None },
            written,
        };
        Self {
            page_set,
            title: page_set.frame.title(""),
            texts: texts.into_iter().map(prepare).collect(),
            pages,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.pages.len()
    }

    pub(super) fn id(&self, index: usize) -> PageId {
        let (onward, text) = self.pages[index];
        self.page_set.naming.message(&self.texts[text].hash, onward)
    }

    pub(super) fn position(&self, index: usize) -> (PageId, Option<String>) {
        let (onward, text) = self.pages[index];
        (onward, Some(self.texts[text].written.to_string()))
    }

    pub(super) fn write(&self, index: usize, page: &mut String) {
        let ((onward, text), frame) = (self.pages[index], &self.page_set.frame);
        let Text { written, rebased, .. } = &self.texts[text];
        frame.begin(&self.title, page);
        page.extend(["<p class=\"message\">", rebased.as_deref().unwrap_or(written), "\n"]);
        frame.push_onward(self.page_set.naming.name(onward), &frame.look.continue_text, page);
        frame.end(page);
    }
}

/// Where the links of one scene lead from each state that shows them, and what they say on the way.
fn arrivals<'a>(page_set: &'a PageSet<'a>, links: &[LinkAt]) -> Vec<(PageId, Cow<'a, str>)> {
    let scene = &page_set.scenes[links[0].0];
    let states = scene.states.unpack(scene.play.layout());
    let from = |index: usize| {
        let row = states.row(index);
        links.iter().filter_map(move |&(_, link)| {
            let link = Some(&scene.play.links()[link]).filter(|link| scene.play.is_shown(link, &row))?;
            let next = scene.follow(link, &row);
            Some((
                scene.arrival(&page_set.naming, link, &next),
                scene.message(link)?.text(&scene.play.read(&next)),
            ))
        })
    };
    (0..scene.states.len()).into_par_iter().with_min_len(512).flat_map_iter(from).collect()
}
