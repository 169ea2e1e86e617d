//! Changes a site in an order that keeps it playable at every moment.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::claim::{claim, linked_folder, manifest_of};
use super::files::OnDisk;
use super::{
    MANIFEST_FILE, Manifest, PageWriter, Plan, PlannedPage, RenderJob, Site, SiteFile, disk,
    reachable,
};
use crate::output::render::{Folder, INDEX_FILE, PageName, PageSet};
use crate::support::diagnostic::Result;
use crate::support::paths::folded;
use crate::support::progress::{Progress, Stage};

/// This file exists while pages are added or removed, and so tells the next update if this one was cut off.
pub(crate) const UNFINISHED_FILE: &str = ".advgen-unfinished";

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

/// What an update does about the site's pages.
pub(crate) enum PageWork<'p, 'a> {
    Planned(&'p mut Plan<'a>),
    /// The pages on disk are known to be right.
    Unchanged,
    /// The site's format has no pages, so any that it holds are left over.
    NoPages,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) pages_written: u64,
    pub(crate) pages_removed: u64,
    pub(crate) files_written: u64,
    pub(crate) files_removed: u64,
}

/// One of the two rounds in which pages are written: first the new ones, and then those that exist.
pub(crate) struct Pass<'a> {
    pub(crate) page_set: &'a PageSet<'a>,
    site: &'a Site,
    mode: Mode,
    is_for_new_pages: bool,
    /// After an update that was cut off, any page that is not among these counts as new.
    reachable: Option<&'a FxHashSet<PageName>>,
}

impl<'a> Pass<'a> {
    /// Whether a page is to be rendered in this pass.
    pub(crate) fn takes(&self, page: &PlannedPage) -> bool {
        let is_new = || {
            page.on_disk.is_none()
                || self
                    .reachable
                    .is_some_and(|pages| !pages.contains(&page.name))
        };
        page.content.is_none() && is_new() == self.is_for_new_pages
    }

    pub(crate) fn writer(&self) -> PageWriter<'a> {
        PageWriter::new(self.site, self.mode)
    }
}

/// Writes new files, then changed ones, then `index.html`, and removes last. `render` hands each page of a
/// pass to a writer, and counts those written.
pub(crate) fn update(
    site: &Site,
    pages: PageWork<'_, '_>,
    files: &[SiteFile],
    (mode, leftovers): (Mode, Leftovers),
    progress: &dyn Progress,
    render: impl Fn(&Pass<'_>, &mut [RenderJob<'_>]) -> Result<u64>,
) -> Result<Counts> {
    let mut updater = Updater {
        site,
        mode,
        counts: Counts::default(),
    };
    let old = Manifest::load(&site.root)?;
    let new = manifest_of(&site.root, &old, files);
    let is_obstacle = new.obstacles();
    let (in_the_way, retired_files): (Vec<String>, Vec<String>) = old
        .files
        .difference(&new.files)
        .cloned()
        .partition(|file| is_obstacle(file));
    // Where the disk ignores letter case, a renamed file seems to be there already, but is about to be removed.
    let renamed = BTreeSet::from_iter(in_the_way.iter().map(|file| folded(file)));
    let state = |file: &SiteFile| {
        if renamed.contains(&folded(&file.path)) {
            Ok(OnDisk::Missing)
        } else {
            file.compare(&site.root)
        }
    };
    let files: Vec<(&SiteFile, OnDisk)> = files
        .par_iter()
        .filter(|file| new.lists(&file.path))
        .map(|file| Ok((file, state(file)?)))
        .collect::<Result<_>>()?;
    let has_pages = !matches!(pages, PageWork::NoPages);
    let mut plan = if let PageWork::Planned(plan) = pages {
        Some(plan)
    } else {
        None
    };
    let mut new = claim(site, (&old, new), &files, plan.as_deref())?;
    new.pages.extend(has_pages.then_some(site.shape));
    // Claimed before they are written, so that a build that is killed leaves no file unowned.
    let both = old.union(&new);
    if mode == Mode::Write && both != old {
        both.save(&site.root)?;
    }
    let unfinished = site.root.join(UNFINISHED_FILE);
    let reachable = (plan.is_some() && unfinished.exists()).then(|| {
        let paths = reachable(&both, |file| std::fs::read(site.root.join(file)).ok());
        FxHashSet::from_iter(
            Vec::from_iter(paths)
                .iter()
                .filter_map(|path| site.shape.parse(path)),
        )
    });
    if mode == Mode::Write
        && (old.pages != new.pages || plan.as_ref().is_some_and(|plan| plan.adds_or_removes()))
    {
        disk::create(&unfinished, b"")?;
    }
    updater.remove_files(&in_the_way)?;

    let files_where = |wanted: fn(&SiteFile, OnDisk) -> bool| {
        files
            .iter()
            .filter(move |(file, state)| wanted(file, *state))
            .map(|(file, _)| *file)
    };
    if let Some(plan) = &plan {
        progress.begin(
            Stage::Writing,
            Some(plan.work().map(|(_, _, pages)| pages).sum()),
        );
    }
    let mut write_pages = |is_for_new_pages: bool| match &mut plan {
        Some(plan) => render(
            &Pass {
                page_set: plan.page_set,
                site,
                mode,
                is_for_new_pages,
                reachable: reachable.as_ref(),
            },
            &mut plan.jobs,
        ),
        None => Ok(0),
    };
    updater.write_files(files_where(|file, state| {
        state == OnDisk::Missing && file.path != INDEX_FILE
    }))?;
    updater.counts.pages_written += write_pages(true)?;
    updater.write_files(files_where(|file, state| {
        state == OnDisk::Different && file.path != INDEX_FILE
    }))?;
    updater.counts.pages_written += write_pages(false)?;
    updater.write_files(files_where(|file, state| {
        state != OnDisk::Same && file.path == INDEX_FILE
    }))?;

    progress.begin(Stage::Finishing, None);
    if !has_pages {
        updater.remove_temporaries(&[], &both)?;
    }
    if let Some(plan) = plan {
        updater.remove_temporaries(&plan.temporaries, &both)?;
        if leftovers == Leftovers::Remove {
            updater.remove_pages(site, &plan.retired, &new)?;
            updater.remove_empty_page_folders(site, plan.surveyed.iter().copied());
        }
    }
    if leftovers == Leftovers::Remove {
        for &shape in old.pages.difference(&new.pages) {
            updater.remove_shape(
                &Site {
                    root: site.root.clone(),
                    shape,
                },
                &new,
            )?;
        }
        updater.remove_files(&retired_files)?;
        if mode == Mode::Write && both != new {
            new.save(&site.root)?;
        }
    }
    updater.remove(&unfinished)?;
    Ok(updater.counts)
}

/// Removes all that the site's manifest claims, and the folder too if nothing else is in it.
pub(crate) fn clean(site: &Site) -> Result<Counts> {
    let mut updater = Updater {
        site,
        mode: Mode::Write,
        counts: Counts::default(),
    };
    let manifest = Manifest::load(&site.root)?;
    if manifest == Manifest::default() {
        return Ok(updater.counts);
    }
    updater.remove_temporaries(&[], &manifest)?;
    updater.remove_files(&manifest.files)?;
    let kept = Manifest {
        files: BTreeSet::new(),
        ..manifest
    };
    for &shape in &kept.pages {
        updater.remove_shape(
            &Site {
                root: site.root.clone(),
                shape,
            },
            &kept,
        )?;
    }
    disk::remove(&site.root.join(UNFINISHED_FILE))?;
    disk::remove(&site.root.join(MANIFEST_FILE))?;
    std::fs::remove_dir(&site.root).ok();
    Ok(updater.counts)
}

struct Updater<'a> {
    site: &'a Site,
    mode: Mode,
    counts: Counts,
}

impl Updater<'_> {
    fn write_files<'f>(&mut self, files: impl Iterator<Item = &'f SiteFile>) -> Result<()> {
        for file in files {
            if self.mode == Mode::Write {
                file.write(&self.site.root)?;
            }
            self.counts.files_written += 1;
        }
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
        let inside = files
            .into_iter()
            .filter(|file| linked_folder(&self.site.root, file).is_none());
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
        self.counts.pages_removed += ours
            .map(|path| self.remove(&site.root.join(path)))
            .sum::<Result<u64>>()?;
        let folders: BTreeSet<Folder> = names
            .iter()
            .map(|&name| site.shape.folder_of(name))
            .collect();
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
        self.remove_pages(
            site,
            &found
                .pages
                .iter()
                .map(|&(name, _)| name)
                .collect::<Vec<_>>(),
            kept,
        )?;
        self.remove_empty_page_folders(site, site.shape.folders());
        Ok(())
    }

    /// Removes `found`, and any that stand beside the manifest's files.
    fn remove_temporaries(&self, found: &[std::path::PathBuf], manifest: &Manifest) -> Result<()> {
        if self.mode == Mode::DryRun {
            return Ok(());
        }
        let folders: BTreeSet<&Path> = manifest
            .files
            .iter()
            .filter_map(|file| Path::new(file).parent())
            .collect();
        folders.into_iter().try_for_each(|folder| {
            disk::remove_temporary(&self.site.root.join(folder)).map(drop)
        })?;
        found
            .iter()
            .try_for_each(|path| disk::remove(path).map(drop))
    }
}
