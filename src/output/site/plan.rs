//! Works out which pages to render and which to remove, before anything is touched.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::iter::Either;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::record::{Checksum, IndexEntry, Record, RecordPlace};
use super::{Cache, Site};
use crate::output::render::{Folder, GroupVersion, PageGroup, PageName, PageSet, Pages};
use crate::support::diagnostic::Result;
use crate::support::digest::Digest;
use crate::support::progress::Progress;

/// The fewest pages that are worth naming on another thread.
const SHARE: usize = 1024;

/// Why a page group's pages are rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Staleness {
    New,
    Settings,
    Logic,
    Words,
    /// Some are missing or altered on disk.
    Damage,
}

impl Staleness {
    fn between(old: Option<GroupVersion>, new: GroupVersion) -> Self {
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
    /// `None` until it is rendered, unless the cache shows that the page on disk is right.
    pub(super) content: Option<Checksum>,
}

/// A page group with pages to render.
pub(crate) struct RenderJob<'a> {
    group: &'a PageGroup<'a>,
    why: Staleness,
    to_render: u64,
    pub(crate) source: Pages<'a>,
    pub(crate) pages: SmallVec<[PlannedPage; 1]>,
}

/// The game has more pages than it may.
pub(crate) struct OverLimit;

pub(crate) struct Plan<'a> {
    pub(super) page_set: &'a PageSet<'a>,
    fresh: Vec<IndexEntry>,
    pub(super) jobs: Vec<RenderJob<'a>>,
    pub(super) retired: Vec<PageName>,
    pub(super) temporaries: Vec<PathBuf>,
    /// The folders that were read from disk.
    pub(super) surveyed: Vec<Folder>,
}

/// The pages on disk that are in question, each ticked off once a page group has claimed it.
struct Inventory {
    pages: Vec<(PageName, Option<Checksum>)>,
    is_claimed: Vec<AtomicBool>,
}

impl Inventory {
    fn new(mut pages: Vec<(PageName, Option<Checksum>)>) -> Self {
        pages.par_sort_unstable();
        Self {
            is_claimed: pages.iter().map(|_| AtomicBool::new(false)).collect(),
            pages,
        }
    }

    fn claim(&self, name: PageName) -> Option<Checksum> {
        let at = self
            .pages
            .binary_search_by_key(&name, |&(name, _)| name)
            .ok()?;
        self.is_claimed[at].store(true, Relaxed);
        self.pages[at].1
    }

    fn unclaimed(&self) -> Vec<PageName> {
        let pages = self.pages.iter().zip(&self.is_claimed);
        pages
            .filter(|(_, is_claimed)| !is_claimed.load(Relaxed))
            .map(|(&(name, _), _)| name)
            .collect()
    }
}

impl<'a> Plan<'a> {
    /// The cache is believed about all folders but `suspects`, whose pages are read from disk.
    pub(crate) fn new(
        page_set: &'a PageSet<'a>,
        site: &Site,
        cache: &Cache,
        suspects: &[Folder],
        limit: u64,
        progress: &dyn Progress,
    ) -> Result<std::result::Result<Self, OverLimit>> {
        let old: FxHashMap<Digest, &IndexEntry> = cache
            .entries()
            .iter()
            .map(|entry| (entry.key, entry))
            .collect();
        let known = page_set
            .groups
            .iter()
            .filter(|group| old.contains_key(&group.key));
        let new: FxHashMap<Digest, GroupVersion> = known
            .map(|group| (group.key, page_set.version(group)))
            .collect();
        let is_outdated = |entry: &&IndexEntry| new.get(&entry.key) != Some(&entry.version);

        let all: Vec<Folder> = site.shape.folders().collect();
        let outdated: Option<Vec<Record>> = match suspects.len() == all.len() {
            true => None,
            false => cache
                .entries()
                .par_iter()
                .filter(is_outdated)
                .map(|entry| cache.record(entry))
                .collect(),
        };
        let suspects = if outdated.is_some() { suspects } else { &all };
        let is_suspect =
            |name: PageName| suspects.binary_search(&site.shape.folder_of(name)).is_ok();
        let mut survey = site.survey(suspects, progress)?;
        for record in outdated.into_iter().flatten() {
            let trusted = record.pages().filter(|&(name, _)| !is_suspect(name));
            survey
                .pages
                .extend(trusted.map(|(name, content)| (name, Some(content))));
        }
        let inventory = Inventory::new(survey.pages);

        let count = AtomicU64::new(0);
        let within_limit =
            |pages: u64| (count.fetch_add(pages, Relaxed) + pages <= limit).then_some(());
        let sort = |group: &'a PageGroup<'a>| -> Option<Either<IndexEntry, RenderJob<'a>>> {
            within_limit(0)?;
            let entry = old.get(&group.key).copied();
            let mut recorded: Option<SmallVec<[PlannedPage; 1]>> = None;
            if let Some(entry) = entry.filter(|entry| !is_outdated(entry)) {
                let check = |(name, content): (PageName, Checksum)| {
                    let on_disk = if is_suspect(name) {
                        inventory.claim(name)
                    } else {
                        Some(content)
                    };
                    PlannedPage {
                        name,
                        on_disk,
                        content: on_disk.filter(|&found| found == content),
                    }
                };
                recorded = match suspects {
                    [] => Some(SmallVec::new()),
                    _ => cache
                        .record(entry)
                        .map(|record| record.pages().map(check).collect()),
                };
                if recorded
                    .as_ref()
                    .is_some_and(|pages| pages.iter().all(|page| page.content.is_some()))
                {
                    return within_limit(entry.page_count()).map(|()| Either::Left(*entry));
                }
            }
            let source = page_set.open(group);
            within_limit(source.len() as u64)?;
            let pages = recorded.unwrap_or_else(|| {
                let page = |index: usize| {
                    let name = page_set.name(&source, index);
                    PlannedPage {
                        name,
                        on_disk: inventory.claim(name),
                        content: None,
                    }
                };
                match source.len() {
                    count @ ..SHARE => (0..count).map(page).collect(),
                    count => {
                        Vec::from_par_iter((0..count).into_par_iter().with_min_len(SHARE).map(page))
                            .into()
                    }
                }
            });
            let why = Staleness::between(entry.map(|entry| entry.version), page_set.version(group));
            let to_render = pages.iter().filter(|page| page.content.is_none()).count() as u64;
            Some(Either::Right(RenderJob {
                group,
                why,
                to_render,
                source,
                pages,
            }))
        };
        // Parting them while collecting in parallel would copy every render job into new memory.
        let sorted: Vec<Option<Either<IndexEntry, RenderJob<'a>>>> =
            page_set.groups.par_iter().map(sort).collect();
        if within_limit(0).is_none() {
            return Ok(Err(OverLimit));
        }
        let mut fresh = Vec::new();
        let jobs = sorted
            .into_iter()
            .filter_map(|group| group?.map_left(|entry| fresh.push(entry)).right())
            .collect();
        let (retired, temporaries) = (inventory.unclaimed(), survey.temporaries);
        Ok(Ok(Self {
            page_set,
            fresh,
            jobs,
            retired,
            temporaries,
            surveyed: suspects.to_vec(),
        }))
    }

    pub(crate) fn page_count(&self) -> u64 {
        let in_jobs: usize = self.jobs.iter().map(|job| job.pages.len()).sum();
        self.fresh.iter().map(IndexEntry::page_count).sum::<u64>() + in_jobs as u64
    }

    /// Each page group with pages to render, why, and how many.
    pub(crate) fn work(&self) -> impl Iterator<Item = (&'a PageGroup<'a>, Staleness, u64)> {
        self.jobs
            .iter()
            .filter(|job| job.to_render > 0)
            .map(|job| (job.group, job.why, job.to_render))
    }

    pub(super) fn adds_or_removes(&self) -> bool {
        !self.retired.is_empty()
            || self
                .jobs
                .iter()
                .flat_map(|job| &job.pages)
                .any(|page| page.on_disk.is_none())
    }

    pub(super) fn fresh_entries(&self) -> &[IndexEntry] {
        &self.fresh
    }

    /// For a plan that has been carried out. A record comes only where its entry does not hold it.
    pub(super) fn new_records(
        &self,
    ) -> impl IndexedParallelIterator<Item = (IndexEntry, Option<Record>)> {
        let shape = self.page_set.shape();
        self.jobs
            .par_iter()
            .map(move |RenderJob { group, pages, .. }| {
                let content = |page: &PlannedPage| page.content.expect("every page was rendered");
                let (pages, record) = match &pages[..] {
                    [page] => (RecordPlace::Here(shape, page.name, content(page)), None),
                    pages => {
                        let record =
                            Record::new(shape, pages.iter().map(|page| (page.name, content(page))));
                        let count = pages.len() as u64;
                        (
                            RecordPlace::InDatabase {
                                count,
                                record: Digest::of_stored(&record),
                            },
                            Some(record),
                        )
                    }
                };
                (
                    IndexEntry {
                        key: group.key,
                        version: self.page_set.version(group),
                        pages,
                    },
                    record,
                )
            })
    }
}
