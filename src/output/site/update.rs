//! Changes a site in an order that keeps it playable at every moment.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::claim::{claim, manifest_of};
use super::files::{ComparedFile, KnownTexts, OnDisk};
use super::pass::PassKind;
use super::updater::Updater;
use super::{
    Counts, Leftovers, MANIFEST_FILE, Manifest, Mode, Pass, Plan, RenderJob, Site, SiteFile, disk,
    reachable,
};
use crate::output::render::{INDEX_FILE, PageName};
use crate::support::diagnostic::Result;
use crate::support::paths::folded;
use crate::support::progress::{Progress, Stage};

/// This file exists while pages are added or removed, and so tells the next update if this one was
/// cut off.
pub(crate) const UNFINISHED_FILE: &str = ".advgen-unfinished";

/// What an update does about the site's pages.
pub(crate) enum PageWork<'p, 'a> {
    Planned(&'p mut Plan<'a>),
    /// The pages on disk are known to be right.
    Unchanged,
    /// The site's format has no pages, so any that it holds are left over.
    NoPages,
}

impl<'a> PageWork<'_, 'a> {
    fn plan(&self) -> Option<&Plan<'a>> {
        match self {
            Self::Planned(plan) => Some(plan),
            Self::Unchanged | Self::NoPages => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct UpdateOptions<'a> {
    pub(crate) mode: Mode,
    pub(crate) leftovers: Leftovers,
    pub(crate) known_texts: &'a KnownTexts,
}

/// Writes new files, then changed ones, then `index.html`, and removes last. `render` hands each
/// page of a pass to a writer, and counts those written.
pub(crate) fn update(
    site: &Site,
    mut pages: PageWork<'_, '_>,
    files: &[SiteFile],
    options: UpdateOptions<'_>,
    progress: &dyn Progress,
    render: impl Fn(&Pass<'_>, &mut [RenderJob<'_>]) -> Result<u64>,
) -> Result<Counts> {
    let mut update = SiteUpdate::prepare(site, options, &pages, files)?;
    update.begin(pages.plan())?;

    if let Some(plan) = pages.plan() {
        progress.begin(Stage::Writing, Some(plan.pages_to_render()));
    }
    update.write_files(OnDisk::Missing)?;
    update.write_pages(PassKind::NewPages, &mut pages, &render)?;
    update.write_files(OnDisk::Different)?;
    update.write_pages(PassKind::ExistingPages, &mut pages, &render)?;
    update.write_index()?;

    progress.begin(Stage::Finishing, None);
    update.remove_temporaries(&pages)?;
    if options.leftovers == Leftovers::Remove {
        update.remove_leftovers(pages.plan())?;
    }
    update.finish()
}

/// Removes all that the site's manifest claims, and the folder too if nothing else is in it.
pub(crate) fn clean(site: &Site) -> Result<Counts> {
    let mut manifest = Manifest::load(&site.root)?;
    if manifest == Manifest::default() {
        return Ok(Counts::default());
    }
    let mut updater = Updater::new(site, Mode::Write);
    updater.remove_temporaries_beside(&manifest)?;
    updater.remove_files(&manifest.files)?;
    manifest.files.clear();
    for &shape in &manifest.pages {
        updater.remove_shape(shape, &manifest)?;
    }
    disk::remove(&site.root.join(UNFINISHED_FILE))?;
    disk::remove(&site.root.join(MANIFEST_FILE))?;
    fs::remove_dir(&site.root).ok();
    Ok(updater.counts)
}

/// The steps of one [`update`], and what they share.
struct SiteUpdate<'a> {
    updater: Updater<'a>,
    /// What advgen owns before the update.
    old: Manifest,
    /// What advgen owns after the update.
    new: Manifest,
    /// What advgen owns during the update, which is the old and the new together.
    interim: Manifest,
    files: Vec<ComparedFile<'a>>,
    /// The old files that must go before the new ones can be written.
    obstacles: Vec<String>,
    /// The other old files that the site no longer has.
    retired_files: Vec<String>,
    /// The pages that a player can reach, if the last update was cut off.
    reachable: Option<FxHashSet<PageName>>,
}

impl<'a> SiteUpdate<'a> {
    /// Compares the files with those on disk, and makes sure that no foreign file would be lost.
    /// It changes nothing.
    fn prepare(
        site: &'a Site,
        options: UpdateOptions<'_>,
        pages: &PageWork<'_, '_>,
        files: &'a [SiteFile],
    ) -> Result<Self> {
        let old = Manifest::load(&site.root)?;
        let mut new = manifest_of(&site.root, &old, files);
        let is_obstacle = new.obstacles();
        let dropped_files = old.files.difference(&new.files).cloned();
        let (obstacles, retired_files): (Vec<String>, Vec<String>) =
            dropped_files.partition(|file| is_obstacle(file));
        let files = compare_files(&site.root, files, &new, &obstacles, options.known_texts)?;
        options.known_texts.forget_unused();
        claim(site, &old, &mut new, &files, pages.plan())?;
        if !matches!(pages, PageWork::NoPages) {
            new.pages.insert(site.shape);
        }
        Ok(Self {
            updater: Updater::new(site, options.mode),
            interim: old.union(&new),
            old,
            new,
            files,
            obstacles,
            retired_files,
            reachable: None,
        })
    }

    /// Leaves on disk what the next update needs if this one is cut off, and clears the way.
    fn begin(&mut self, plan: Option<&Plan<'_>>) -> Result<()> {
        let site = self.updater.site;
        let is_writing = self.updater.mode == Mode::Write;
        // Files are claimed before they are written, so that a killed build leaves none unowned.
        if is_writing && self.interim != self.old {
            self.interim.save(&site.root)?;
        }
        let unfinished = site.root.join(UNFINISHED_FILE);
        if plan.is_some() && unfinished.exists() {
            self.reachable = Some(reachable_pages(site, &self.interim));
        }
        let changes_shape = self.old.pages != self.new.pages;
        if is_writing && (changes_shape || plan.is_some_and(Plan::adds_or_removes)) {
            disk::create(&unfinished, b"")?;
        }
        self.updater.remove_files(&self.obstacles)
    }

    /// Writes the files that were found in this state, apart from `index.html`.
    fn write_files(&mut self, state: OnDisk) -> Result<()> {
        for compared in &self.files {
            if compared.on_disk == state && compared.file.path != INDEX_FILE {
                self.updater.write_file(compared.file)?;
            }
        }
        Ok(())
    }

    fn write_index(&mut self) -> Result<()> {
        for compared in &self.files {
            if compared.on_disk != OnDisk::Same && compared.file.path == INDEX_FILE {
                self.updater.write_file(compared.file)?;
            }
        }
        Ok(())
    }

    fn write_pages(
        &mut self,
        kind: PassKind,
        pages: &mut PageWork<'_, '_>,
        render: impl Fn(&Pass<'_>, &mut [RenderJob<'_>]) -> Result<u64>,
    ) -> Result<()> {
        let PageWork::Planned(plan) = pages else {
            return Ok(());
        };
        let pass = Pass {
            page_set: plan.page_set,
            site: self.updater.site,
            mode: self.updater.mode,
            kind,
            reachable: self.reachable.as_ref(),
        };
        self.updater.counts.pages_written += render(&pass, &mut plan.jobs)?;
        Ok(())
    }

    fn remove_temporaries(&self, pages: &PageWork<'_, '_>) -> Result<()> {
        match pages {
            PageWork::Planned(plan) => {
                self.updater.remove_temporaries_beside(&self.interim)?;
                self.updater.remove_temporaries(&plan.temporaries)
            }
            PageWork::NoPages => self.updater.remove_temporaries_beside(&self.interim),
            PageWork::Unchanged => Ok(()),
        }
    }

    /// Removes the pages and files that the game no longer has, and gives up the claim to them.
    fn remove_leftovers(&mut self, plan: Option<&Plan<'_>>) -> Result<()> {
        let updater = &mut self.updater;
        let site = updater.site;
        if let Some(plan) = plan {
            updater.remove_pages(site, &plan.retired, &self.new)?;
            updater.remove_empty_page_folders(site, plan.surveyed.iter().copied());
        }
        for &shape in self.old.pages.difference(&self.new.pages) {
            updater.remove_shape(shape, &self.new)?;
        }
        updater.remove_files(&self.retired_files)?;
        if updater.mode == Mode::Write && self.interim != self.new {
            self.new.save(&site.root)?;
        }
        Ok(())
    }

    fn finish(self) -> Result<Counts> {
        let unfinished = self.updater.site.root.join(UNFINISHED_FILE);
        self.updater.remove(&unfinished)?;
        Ok(self.updater.counts)
    }
}

/// Compares each of the files that `manifest` lists with its copy on disk.
fn compare_files<'a>(
    root: &Path,
    files: &'a [SiteFile],
    manifest: &Manifest,
    obstacles: &[String],
    known_texts: &KnownTexts,
) -> Result<Vec<ComparedFile<'a>>> {
    let folded_obstacles: BTreeSet<String> = obstacles.iter().map(|file| folded(file)).collect();
    files
        .par_iter()
        .filter(|file| manifest.lists(&file.path))
        .map(|file| {
            // Where the disk ignores letter case, a renamed file seems to be there already, but it
            // is about to be removed.
            let on_disk = if folded_obstacles.contains(&folded(&file.path)) {
                OnDisk::Missing
            } else {
                file.compare(root, known_texts)?
            };
            Ok(ComparedFile { file, on_disk })
        })
        .collect()
}

fn reachable_pages(site: &Site, manifest: &Manifest) -> FxHashSet<PageName> {
    reachable(manifest, |file| fs::read(site.root.join(file)).ok())
        .iter()
        .filter_map(|path| site.shape.parse(path))
        .collect()
}
