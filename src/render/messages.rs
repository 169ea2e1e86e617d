//! The pages that show a message on the way to a state.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Book;
use super::naming::PageId;
use crate::explore::PlaceId;

/// A link, as a position among the scenes and one among that scene's links.
pub(super) type LinkAt = (usize, usize);

struct Text<'a> {
    written: Cow<'a, str>,
    hash: blake3::Hash,
    /// As it goes into the page, if that differs.
    rebased: Option<String>,
}

pub(super) struct MessagePages<'a> {
    book: &'a Book<'a>,
    title: String,
    texts: Vec<Text<'a>>,
    /// For each page: the state that it leads to, and the position of its text.
    pages: Vec<(PageId, usize)>,
}

impl<'a> MessagePages<'a> {
    pub(super) fn new(book: &'a Book<'a>, links: &[LinkAt]) -> Self {
        let (mut texts, mut pages) = (IndexSet::<Cow<'a, str>, FxBuildHasher>::default(), Vec::new());
        for &(scene, link) in links {
            let scene = &book.scenes[scene];
            let link = &scene.play.links()[link];
            let Some(message) = scene.message(link) else { continue };
            let fixed = message.fixed().map(|text| texts.insert_full(text.into()).0);
            let states = scene.states.unpack(&scene.rules.alphabet);
            for row in states.rows().filter(|row| scene.rules.is_shown(PlaceId::FIRST, link, row)) {
                let next = scene.follow(link, &row);
                let text =
                    fixed.unwrap_or_else(|| texts.insert_full(message.text(&scene.play.read(&next))).0);
                pages.push((scene.arrival(&book.naming, link, &next), text));
            }
        }
        pages.sort_unstable_by_key(|&(onward, text)| (onward, &texts[text]));
        pages.dedup();
        let prepare = |written: Cow<'a, str>| Text {
            hash: blake3::hash(written.as_bytes()),
            rebased: if let Cow::Owned(html) = book.frame.rebase(&written) { Some(html) } else { None },
            written,
        };
        Self { book, title: book.frame.title(""), texts: texts.into_iter().map(prepare).collect(), pages }
    }

    pub(super) fn len(&self) -> usize {
        self.pages.len()
    }

    pub(super) fn id(&self, index: usize) -> PageId {
        let (onward, text) = self.pages[index];
        self.book.naming.message(&self.texts[text].hash, onward)
    }

    pub(super) fn position(&self, index: usize) -> (PageId, Option<String>) {
        let (onward, text) = self.pages[index];
        (onward, Some(self.texts[text].written.to_string()))
    }

    pub(super) fn write(&self, index: usize, page: &mut String) {
        let ((onward, text), frame) = (self.pages[index], &self.book.frame);
        let Text { written, rebased, .. } = &self.texts[text];
        frame.begin(&self.title, page);
        page.extend(["<p class=\"message\">", rebased.as_deref().unwrap_or(written), "\n"]);
        frame.push_onward(self.book.naming.name(onward), &frame.look.continue_text, page);
        frame.end(page);
    }
}
