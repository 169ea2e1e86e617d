//! Makes a [`Plan`] from the game's pages, the cache and the disk, before anything is touched.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::inventory::Inventory;
use super::plan::PlannedPages;
use super::record::{IndexEntry, Record};
use super::survey::FoundPage;
use super::{Cache, OverLimit, Plan, PlannedPage, RenderJob, Site, Staleness};
use crate::output::render::{Folder, GroupVersion, PageGroup, PageName, PageSet, Pages, Shape};
use crate::support::diagnostic::Diagnostic;
use crate::support::digest::Digest;
use crate::support::progress::Progress;

/// The fewest pages that are worth naming on another thread.
const MIN_PAGES_PER_THREAD: usize = 1024;

impl<'a> Plan<'a> {
    /// The cache is believed about all folders but `suspects`, whose pages are read from disk.
    pub(crate) fn new(
        page_set: &'a PageSet<'a>,
        site: &Site,
        cache: &Cache,
        suspects: &[Folder],
        max_pages: u64,
        progress: &dyn Progress,
    ) -> Result<Result<Self, OverLimit>, Diagnostic> {
        let index = IndexComparison::new(cache, page_set);
        let evidence = Evidence::gather(site, cache, &index, suspects);
        let mut survey = site.survey(&evidence.suspects.folders, progress)?;
        for record in evidence.outdated_records {
            for (name, content) in record.pages() {
                if !evidence.suspects.hold(name) {
                    let content = Some(content);
                    survey.pages.push(FoundPage { name, content });
                }
            }
        }
        let planner = Planner {
            page_set,
            cache,
            index,
            suspects: evidence.suspects,
            inventory: Inventory::new(survey.pages),
            page_count: AtomicU64::new(0),
            max_pages,
        };
        Ok(planner.plan(survey.temporaries))
    }
}

/// The page groups of the last build beside those of this build, both by their keys.
struct IndexComparison<'c> {
    old_entries: FxHashMap<Digest, &'c IndexEntry>,
    /// This has only the groups that the last build had too.
    new_versions: FxHashMap<Digest, GroupVersion>,
}

impl<'c> IndexComparison<'c> {
    fn new(cache: &'c Cache, page_set: &PageSet<'_>) -> Self {
        let old_entries: FxHashMap<Digest, &IndexEntry> = cache
            .entries()
            .iter()
            .map(|entry| (entry.key, entry))
            .collect();
        let new_versions = page_set
            .groups
            .iter()
            .filter(|group| old_entries.contains_key(&group.key))
            .map(|group| (group.key, page_set.version(group)))
            .collect();
        Self {
            old_entries,
            new_versions,
        }
    }

    /// Whether a group of the last build has changed or gone.
    fn is_outdated(&self, entry: &IndexEntry) -> bool {
        self.new_versions.get(&entry.key) != Some(&entry.version)
    }
}

/// The folders about which the cache is not believed.
struct Suspects {
    shape: Shape,
    /// These are sorted.
    folders: Vec<Folder>,
}

impl Suspects {
    /// Whether a page belongs in one of these folders.
    fn hold(&self, name: PageName) -> bool {
        let folder = self.shape.folder_of(name);
        self.folders.binary_search(&folder).is_ok()
    }
}

/// The two ways to learn which pages on disk may have to change: by reading the suspect folders,
/// and for all other folders from the cache's records of the groups that are outdated.
struct Evidence {
    suspects: Suspects,
    outdated_records: Vec<Record>,
}

impl Evidence {
    /// If the cache has lost a record that is needed, every folder becomes a suspect.
    fn gather(
        site: &Site,
        cache: &Cache,
        index: &IndexComparison<'_>,
        suspects: &[Folder],
    ) -> Self {
        let shape = site.shape;
        if suspects.len() != shape.folders().len() {
            let records: Option<Vec<Record>> = cache
                .entries()
                .par_iter()
                .filter(|entry| index.is_outdated(entry))
                .map(|entry| cache.record(entry))
                .collect();
            if let Some(outdated_records) = records {
                let folders = suspects.to_vec();
                return Self {
                    suspects: Suspects { shape, folders },
                    outdated_records,
                };
            }
        }
        let folders = site.all_folders();
        Self {
            suspects: Suspects { shape, folders },
            outdated_records: Vec::new(),
        }
    }
}

/// Decides for each page group whether it needs work. Many threads share one planner.
struct Planner<'a, 'c> {
    page_set: &'a PageSet<'a>,
    cache: &'c Cache,
    index: IndexComparison<'c>,
    suspects: Suspects,
    inventory: Inventory,
    /// The number of pages in the groups that have been planned so far.
    page_count: AtomicU64,
    max_pages: u64,
}

enum GroupPlan<'a> {
    /// All of the group's pages are right on disk.
    Fresh(IndexEntry),
    Stale(RenderJob<'a>),
}

impl<'a> Planner<'a, '_> {
    fn plan(self, temporaries: Vec<PathBuf>) -> Result<Plan<'a>, OverLimit> {
        let groups = self.page_set.groups.par_iter();
        let group_plans: Vec<_> = groups.map(|group| self.plan_group(group)).collect();
        self.check_limit()?;

        // Collecting from the vector's own iterator reuses its memory. A loop, or partitioning in
        // parallel, would copy every render job into new memory.
        let mut fresh = Vec::new();
        let jobs = group_plans
            .into_iter()
            .filter_map(|group_plan| match group_plan.ok()? {
                GroupPlan::Stale(job) => Some(job),
                GroupPlan::Fresh(entry) => {
                    fresh.push(entry);
                    None
                }
            })
            .collect();
        Ok(Plan {
            page_set: self.page_set,
            fresh,
            jobs,
            retired: self.inventory.unclaimed(),
            temporaries,
            surveyed: self.suspects.folders,
        })
    }

    fn check_limit(&self) -> Result<(), OverLimit> {
        self.count_pages(0)
    }

    fn count_pages(&self, pages: u64) -> Result<(), OverLimit> {
        let total = self.page_count.fetch_add(pages, Relaxed) + pages;
        if total > self.max_pages {
            return Err(OverLimit);
        }
        Ok(())
    }

    fn plan_group(&self, group: &'a PageGroup<'a>) -> Result<GroupPlan<'a>, OverLimit> {
        self.check_limit()?;
        let old_entry = self.index.old_entries.get(&group.key).copied();
        let mut recorded_pages = None;
        if let Some(entry) = old_entry
            && !self.index.is_outdated(entry)
        {
            if !self.suspects.folders.is_empty() {
                recorded_pages = self.check_recorded_pages(entry);
            }
            if self.suspects.folders.is_empty() || recorded_pages.as_ref().is_some_and(are_intact) {
                self.count_pages(entry.page_count())?;
                return Ok(GroupPlan::Fresh(*entry));
            }
        }

        let source = self.page_set.open(group);
        self.count_pages(source.len() as u64)?;
        let pages = recorded_pages.unwrap_or_else(|| self.name_pages(&source));
        let old_version = old_entry.map(|entry| entry.version);
        Ok(GroupPlan::Stale(RenderJob {
            group,
            staleness: Staleness::between(old_version, self.page_set.version(group)),
            render_count: pages.iter().filter(|page| page.content.is_none()).count() as u64,
            source,
            pages,
        }))
    }

    /// Compares the recorded pages of an unchanged group with the disk. Gives `None` if the cache
    /// has lost the record.
    fn check_recorded_pages(&self, entry: &IndexEntry) -> Option<PlannedPages> {
        let record = self.cache.record(entry)?;
        let pages = record.pages().map(|(name, recorded)| {
            let on_disk = if self.suspects.hold(name) {
                self.inventory.claim(name)
            } else {
                Some(recorded)
            };
            PlannedPage {
                name,
                on_disk,
                content: on_disk.filter(|&found| found == recorded),
            }
        });
        Some(pages.collect())
    }

    /// Names the pages of a group that is to be rendered whole, and looks each up on disk.
    fn name_pages(&self, source: &Pages<'_>) -> PlannedPages {
        let page = |index: usize| {
            let name = self.page_set.name(source, index);
            PlannedPage {
                name,
                on_disk: self.inventory.claim(name),
                content: None,
            }
        };
        let indexes = 0..source.len();
        if indexes.len() < MIN_PAGES_PER_THREAD {
            return indexes.map(page).collect();
        }
        let pages: Vec<PlannedPage> = indexes
            .into_par_iter()
            .with_min_len(MIN_PAGES_PER_THREAD)
            .map(page)
            .collect();
        pages.into()
    }
}

fn are_intact(pages: &PlannedPages) -> bool {
    pages.iter().all(|page| page.content.is_some())
}
