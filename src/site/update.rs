//! Changes a site in an order that keeps it playable at every moment.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use super::claim::{claim, linked_folder};
use super::files::OnDisk;
use super::ledger::Checksum;
use super::outbox::Outbox;
use super::plan::{Page, RenderJob};
use super::{MANIFEST_FILE, Manifest, Plan, Site, SiteFile, disk};
use crate::diagnostic::Result;
use crate::progress::{Progress, Stage};
use crate::render::{Folder, INDEX_FILE, LastWording, PageName, Pages};

/// Pages that a thread renders before it digests them. Doing each job in a run is faster.
const BATCH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Write,
    /// Counts what would be done.
    DryRun,
}

/// What becomes of our own pages and files that the game no longer has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leftovers {
    Remove,
    Keep,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) pages_written: u64,
    pub(crate) pages_removed: u64,
    pub(crate) files_written: u64,
    pub(crate) files_removed: u64,
}

/// Writes new files, then changed ones, then `index.html`, and removes last. Without a `plan`,
/// the pages are known to be right.
pub(crate) fn update(
    site: &Site,
    mut plan: Option<&mut Plan<'_>>,
    files: &[SiteFile],
    (mode, leftovers): (Mode, Leftovers),
    progress: &dyn Progress,
) -> Result<Counts> {
    let mut worker = Worker { site, mode, counts: Counts::default() };
    let files: Vec<(&SiteFile, OnDisk)> =
        files.par_iter().map(|file| Ok((file, file.compare(&site.root)?))).collect::<Result<_>>()?;
    let old = Manifest::load(&site.root)?;
    let new = claim(site, &old, &files, plan.as_deref())?;
    // Claimed before they are written, so that a build that is killed leaves no file unowned.
    let both = old.union(&new);
    if mode == Mode::Write && both != old {
        both.save(&site.root)?;
    }
    let (in_the_way, retired_files): (Vec<&String>, Vec<&String>) =
        old.files.difference(&new.files).partition(|file| new.is_obstructed_by(file));
    worker.remove_files(in_the_way)?;

    let files_where = |wanted: fn(&SiteFile, OnDisk) -> bool| {
        files.iter().filter(move |(file, state)| wanted(file, *state)).map(|(file, _)| *file)
    };
    if let Some(plan) = &plan {
        progress.begin(Stage::Writing, Some(plan.work().map(|(_, _, pages)| pages).sum()));
    }
    let jobs = plan.as_mut().map_or(&mut [][..], |plan| &mut plan.jobs);
    worker.write_files(files_where(|file, state| state == OnDisk::Missing && file.path != INDEX_FILE))?;
    worker.write_pages(jobs, |page| page.on_disk.is_none(), progress)?;
    worker.write_files(files_where(|file, state| state == OnDisk::Different && file.path != INDEX_FILE))?;
    worker.write_pages(jobs, |page| page.on_disk.is_some(), progress)?;
    worker.write_files(files_where(|file, state| state != OnDisk::Same && file.path == INDEX_FILE))?;

    progress.begin(Stage::Finishing, None);
    if let Some(plan) = plan {
        worker.remove_temporaries(&plan.temporaries, &both)?;
        if leftovers == Leftovers::Remove {
            worker.remove_pages(site, &plan.retired, &new)?;
            worker.remove_empty_page_folders(site, plan.surveyed.iter().copied());
        }
    }
    if leftovers == Leftovers::Remove {
        for &shape in old.pages.difference(&new.pages) {
            worker.remove_shape(&Site { root: site.root.clone(), shape }, &new)?;
        }
        worker.remove_files(retired_files)?;
        if mode == Mode::Write && both != new {
            new.save(&site.root)?;
        }
    }
    Ok(worker.counts)
}

/// Removes all that the site's manifest claims, and the folder too if nothing else is in it.
pub(crate) fn clean(site: &Site) -> Result<Counts> {
    let mut worker = Worker { site, mode: Mode::Write, counts: Counts::default() };
    let manifest = Manifest::load(&site.root)?;
    if manifest == Manifest::default() {
        return Ok(worker.counts);
    }
    worker.remove_temporaries(&[], &manifest)?;
    worker.remove_files(&manifest.files)?;
    for &shape in &manifest.pages {
        worker.remove_shape(
            &Site { root: site.root.clone(), shape },
            &Manifest { files: BTreeSet::new(), ..manifest.clone() },
        )?;
    }
    disk::remove(&site.root.join(MANIFEST_FILE))?;
    std::fs::remove_dir(&site.root).ok();
    Ok(worker.counts)
}

/// At most a batch of one page group's pages, from the one at `first`.
struct Run<'a, 'b> {
    source: &'a Pages<'b>,
    first: usize,
    pages: &'a mut [Page],
}

struct Worker<'a> {
    site: &'a Site,
    mode: Mode,
    counts: Counts,
}

impl Worker<'_> {
    fn write_files<'f>(&mut self, files: impl Iterator<Item = &'f SiteFile>) -> Result<()> {
        for file in files {
            if self.mode == Mode::Write {
                file.write(&self.site.root)?;
            }
            self.counts.files_written += 1;
        }
        Ok(())
    }

    /// Renders the unrendered pages that `is_due` picks, and writes those that differ from the disk.
    fn write_pages(
        &mut self,
        jobs: &mut [RenderJob<'_>],
        is_due: fn(&Page) -> bool,
        progress: &dyn Progress,
    ) -> Result<()> {
        let is_wanted = |page: &Page| page.content.is_none() && is_due(page);
        let runs = jobs.iter_mut().flat_map(|RenderJob { source, pages, .. }| {
            let source = &*source;
            (0..).step_by(BATCH).zip(pages.chunks_mut(BATCH)).map(move |(first, pages)| Run {
                source,
                first,
                pages,
            })
        });
        let mut runs = runs.filter(|run| run.pages.iter().any(is_wanted));
        // Small page groups share a batch.
        let batches = std::iter::from_fn(move || {
            let (mut batch, mut size) = (Vec::new(), 0);
            while size < BATCH
                && let Some(run) = runs.next()
            {
                size += run.pages.len();
                batch.push(run);
            }
            (size > 0).then_some(batch)
        });
        // The last run of a batch may start at its last page.
        let tools = || (vec![String::new(); 2 * BATCH], Outbox::new(self.site, self.mode));
        // Taken one by one, batches leave no thread with a long stretch to finish alone.
        let threads = batches.par_bridge().try_fold(tools, |(mut texts, mut outbox), batch| {
            let (mut due, mut last) = (Vec::<&mut Page>::with_capacity(texts.len()), LastWording::default());
            for Run { source, first, pages } in batch {
                let write = source.writer(&mut last);
                for (index, page) in (first..).zip(pages).filter(|(_, page)| is_wanted(page)) {
                    write(index, &mut texts[due.len()]);
                    due.push(page);
                }
            }
            let rendered = &texts[..due.len()];
            for ((page, html), content) in due.iter_mut().zip(rendered).zip(Checksum::of_each(rendered)) {
                page.content = Some(content);
                if page.content != page.on_disk {
                    outbox.post(page, html.as_bytes())?;
                }
            }
            progress.advance(due.len() as u64);
            Ok((texts, outbox))
        });
        let written = threads.map(|tools: Result<_>| tools.and_then(|(_, outbox)| outbox.finish()));
        self.counts.pages_written += written.sum::<Result<u64>>()?;
        Ok(())
    }

    fn remove(&self, path: &Path) -> Result<u64> {
        match self.mode {
            Mode::Write => disk::remove(path),
            Mode::DryRun => Ok(path.is_file()),
        }
        .map(u64::from)
    }

    fn remove_files<'f>(&mut self, files: impl IntoIterator<Item = &'f String>) -> Result<()> {
        let inside = files.into_iter().filter(|file| linked_folder(&self.site.root, file).is_none());
        for path in inside.map(|file| self.site.root.join(file)) {
            self.counts.files_removed += self.remove(&path)?;
            if let (Mode::Write, Some(folder)) = (self.mode, path.parent()) {
                disk::remove_empty_folders(&self.site.root, folder);
            }
        }
        Ok(())
    }

    /// Spares the assets and the foreign files of `kept` that happen to look like pages.
    fn remove_pages(&mut self, site: &Site, names: &[PageName], kept: &Manifest) -> Result<()> {
        let paths = names.par_iter().map(|&name| site.shape.path(name));
        let ours = paths.filter(|path| !kept.lists(path) && !kept.foreign.contains(path));
        self.counts.pages_removed +=
            ours.map(|path| self.remove(&site.root.join(path))).sum::<Result<u64>>()?;
        let folders: BTreeSet<Folder> = names.iter().map(|&name| site.shape.folder_of(name)).collect();
        self.remove_empty_page_folders(site, folders);
        Ok(())
    }

    fn remove_empty_page_folders(&self, site: &Site, folders: impl IntoIterator<Item = Folder>) {
        for folder in folders.into_iter().filter(|_| self.mode == Mode::Write) {
            disk::remove_empty_folders(&site.root, &site.folder_path(folder));
        }
    }

    fn remove_shape(&mut self, site: &Site, kept: &Manifest) -> Result<()> {
        let found = site.list(&site.shape.folders().collect::<Vec<_>>())?;
        self.remove_temporaries(&found.temporaries, &Manifest::default())?;
        self.remove_pages(site, &found.pages.iter().map(|&(name, _)| name).collect::<Vec<_>>(), kept)?;
        self.remove_empty_page_folders(site, site.shape.folders());
        Ok(())
    }

    /// Removes `found`, and any that stand beside the manifest's files.
    fn remove_temporaries(&self, found: &[std::path::PathBuf], manifest: &Manifest) -> Result<()> {
        if self.mode == Mode::DryRun {
            return Ok(());
        }
        let folders: BTreeSet<&Path> =
            manifest.files.iter().filter_map(|file| Path::new(file).parent()).collect();
        folders
            .into_iter()
            .try_for_each(|folder| disk::remove_temporary(&self.site.root.join(folder)).map(drop))?;
        found.iter().try_for_each(|path| disk::remove(path).map(drop))
    }
}
