//! Pages are written in two passes: first the new ones, and then those that exist. So no page ever
//! links to a page that is not there yet.

use rustc_hash::FxHashSet;

use super::{Mode, PageWriter, PlannedPage, Site};
use crate::output::render::{PageName, PageSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PassKind {
    NewPages,
    ExistingPages,
}

pub(crate) struct Pass<'a> {
    pub(crate) page_set: &'a PageSet<'a>,
    pub(super) site: &'a Site,
    pub(super) mode: Mode,
    pub(super) kind: PassKind,
    /// After an update that was cut off, any page that is not among these counts as new.
    pub(super) reachable: Option<&'a FxHashSet<PageName>>,
}

impl<'a> Pass<'a> {
    /// Whether a page is to be rendered in this pass.
    pub(crate) fn takes(&self, page: &PlannedPage) -> bool {
        if page.content.is_some() {
            return false;
        }
        match self.kind {
            PassKind::NewPages => self.is_new(page),
            PassKind::ExistingPages => !self.is_new(page),
        }
    }

    pub(crate) fn writer(&self) -> PageWriter<'a> {
        PageWriter::new(self.site, self.mode)
    }

    fn is_new(&self, page: &PlannedPage) -> bool {
        if page.on_disk.is_none() {
            return true;
        }
        self.reachable
            .is_some_and(|reachable| !reachable.contains(&page.name))
    }
}
