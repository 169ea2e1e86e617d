//! What an update has to do about a site's pages: which to render, and which to remove.

use std::path::PathBuf;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::record::{Checksum, IndexEntry, Record, RecordPlace};
use crate::output::render::{Folder, GroupVersion, PageGroup, PageName, PageSet, Pages};
use crate::support::digest::Digest;

/// Why a page group's pages are rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Staleness {
    New,
    Settings,
    Logic,
    Words,
    /// Some of the pages are missing or altered on disk.
    Damage,
}

impl Staleness {
    pub(super) fn between(old: Option<GroupVersion>, new: GroupVersion) -> Self {
        match old {
            None => Self::New,
            Some(old) if old.settings != new.settings => Self::Settings,
            Some(old) if old.logic != new.logic => Self::Logic,
            Some(old) if old.words != new.words => Self::Words,
            Some(_) => Self::Damage,
        }
    }
}

pub(crate) struct PlannedPage {
    pub(super) name: PageName,
    pub(super) on_disk: Option<Checksum>,
    /// `None` until the page is rendered, unless the cache shows that the page on disk is right.
    pub(super) content: Option<Checksum>,
}

impl PlannedPage {
    fn rendered_content(&self) -> Checksum {
        self.content.expect("every page was rendered")
    }
}

/// The pages of one group. Many groups have only one.
pub(super) type PlannedPages = SmallVec<[PlannedPage; 1]>;

/// A page group with pages to render.
pub(crate) struct RenderJob<'a> {
    pub(crate) group: &'a PageGroup<'a>,
    pub(crate) staleness: Staleness,
    pub(crate) render_count: u64,
    pub(crate) source: Pages<'a>,
    pub(crate) pages: PlannedPages,
}

/// The game has more pages than it may.
pub(crate) struct OverLimit;

pub(crate) struct Plan<'a> {
    pub(super) page_set: &'a PageSet<'a>,
    /// The cache's entries for the groups that need no work.
    pub(super) fresh: Vec<IndexEntry>,
    pub(super) jobs: Vec<RenderJob<'a>>,
    /// The pages on disk that the game no longer has.
    pub(super) retired: Vec<PageName>,
    pub(super) temporaries: Vec<PathBuf>,
    /// The folders that were read from disk.
    pub(super) surveyed: Vec<Folder>,
}

impl<'a> Plan<'a> {
    pub(crate) fn page_count(&self) -> u64 {
        let fresh: u64 = self.fresh.iter().map(IndexEntry::page_count).sum();
        let in_jobs: usize = self.jobs.iter().map(|job| job.pages.len()).sum();
        fresh + in_jobs as u64
    }

    /// The jobs that have pages to render.
    pub(crate) fn pending_jobs(&self) -> impl Iterator<Item = &RenderJob<'a>> {
        self.jobs.iter().filter(|job| job.render_count > 0)
    }

    pub(crate) fn pages_to_render(&self) -> u64 {
        self.jobs.iter().map(|job| job.render_count).sum()
    }

    /// Every page of the groups that have pages to render.
    pub(super) fn pages_in_jobs(&self) -> impl Iterator<Item = &PlannedPage> {
        self.jobs.iter().flat_map(|job| &job.pages)
    }

    pub(super) fn adds_or_removes(&self) -> bool {
        !self.retired.is_empty() || self.pages_in_jobs().any(|page| page.on_disk.is_none())
    }

    pub(super) fn fresh_entries(&self) -> &[IndexEntry] {
        &self.fresh
    }

    /// The cache's entry for each group that was rendered, once the plan has been carried out. A
    /// record comes with an entry only if the entry does not hold it.
    pub(super) fn new_records(
        &self,
    ) -> impl IndexedParallelIterator<Item = (IndexEntry, Option<Record>)> {
        self.jobs.par_iter().map(|job| self.new_record(job))
    }

    fn new_record(&self, job: &RenderJob<'_>) -> (IndexEntry, Option<Record>) {
        let shape = self.page_set.shape();
        let entry = |pages| IndexEntry {
            key: job.group.key,
            version: self.page_set.version(job.group),
            pages,
        };
        if let [page] = &job.pages[..] {
            let place = RecordPlace::Here(shape, page.name, page.rendered_content());
            return (entry(place), None);
        }
        let pages = job.pages.iter();
        let record = Record::new(
            shape,
            pages.map(|page| (page.name, page.rendered_content())),
        );
        let place = RecordPlace::InDatabase {
            count: job.pages.len() as u64,
            record: Digest::of_stored(&record),
        };
        (entry(place), Some(record))
    }
}
