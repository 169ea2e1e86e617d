//! The pages of one page group, of either kind.

use rayon::iter::Either;

use super::messages::MessagePages;
use super::naming::PageId;
use super::page_set::Content;
use super::scene::Scene;
use super::states::{LastWording, StatePages};
use super::{PageName, PageSet};

enum Kind<'a> {
    States(&'a Scene<'a>),
    Messages(Box<MessagePages<'a>>),
}

/// In an order that depends only on the page group's fingerprint. It is small, since a build holds one for each page group.
pub(crate) struct Pages<'a> {
    page_set: &'a PageSet<'a>,
    kind: Kind<'a>,
}

impl<'a> Pages<'a> {
    pub(super) fn new(page_set: &'a PageSet<'a>, content: &Content) -> Self {
        let kind = match content {
            Content::States { scene } => Kind::States(&page_set.scenes[*scene]),
            Content::Messages { links, .. } => Kind::Messages(Box::new(MessagePages::new(page_set, links))),
        };
        Self { page_set, kind }
    }

    pub(crate) fn len(&self) -> usize {
        match &self.kind {
            Kind::States(scene) => scene.states.len(),
            Kind::Messages(messages) => messages.len(),
        }
    }

    pub(super) fn id(&self, index: usize) -> PageId {
        match &self.kind {
            Kind::States(scene) => scene.ids(&self.page_set.naming)[index],
            Kind::Messages(messages) => messages.id(index),
        }
    }

    pub(crate) fn name(&self, index: usize) -> PageName {
        self.page_set.naming.name(self.id(index))
    }

    /// The state that a page shows, or its message and the state that it leads to.
    pub(super) fn position(&self, index: usize) -> (PageId, Option<String>) {
        match &self.kind {
            Kind::States(_) => (self.id(index), None),
            Kind::Messages(messages) => messages.position(index),
        }
    }

    /// Works out what the pages share, and gives a function that puts one in place of what a string holds.
    pub(crate) fn writer<'s>(
        &'s self,
        last: &mut LastWording<'a>,
    ) -> impl Fn(usize, &mut String) + Sync + use<'s, 'a> {
        let writer = match &self.kind {
            Kind::States(scene) => Either::Left(StatePages::new(scene, self.page_set, last)),
            Kind::Messages(messages) => Either::Right(messages),
        };
        move |index, page| match &writer {
            Either::Left(states) => states.write(index, page),
            Either::Right(messages) => messages.write(index, page),
        }
    }
}
