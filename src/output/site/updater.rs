//! Writes and removes a site's files, and counts them. In a dry run it only counts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::claim::linked_folder;
use super::{Manifest, Mode, Site, SiteFile, disk};
use crate::output::render::{Folder, PageName, Shape};
use crate::support::diagnostic::Result;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) pages_written: u64,
    pub(crate) pages_removed: u64,
    pub(crate) files_written: u64,
    pub(crate) files_removed: u64,
}

pub(super) struct Updater<'a> {
    pub(super) site: &'a Site,
    pub(super) mode: Mode,
    pub(super) counts: Counts,
}

impl<'a> Updater<'a> {
    pub(super) fn new(site: &'a Site, mode: Mode) -> Self {
        Self {
            site,
            mode,
            counts: Counts::default(),
        }
    }

    pub(super) fn write_file(&mut self, file: &SiteFile) -> Result<()> {
        if self.mode == Mode::Write {
            file.write(&self.site.root)?;
        }
        self.counts.files_written += 1;
        Ok(())
    }

    /// Removes a file without counting it, and tells whether there was one.
    pub(super) fn remove(&self, path: &Path) -> Result<bool> {
        match self.mode {
            Mode::Write => disk::remove(path),
            Mode::DryRun => Ok(path.is_file()),
        }
    }

    /// Removes files, and the folders that they leave empty. It never goes through a link.
    pub(super) fn remove_files<'f>(
        &mut self,
        files: impl IntoIterator<Item = &'f String>,
    ) -> Result<()> {
        let root = &self.site.root;
        for file in files {
            if linked_folder(root, file).is_some() {
                continue;
            }
            let path = root.join(file);
            if self.remove(&path)? {
                self.counts.files_removed += 1;
            }
            if self.mode == Mode::Write
                && let Some(folder) = path.parent()
            {
                disk::remove_empty_folders(root, folder);
            }
        }
        Ok(())
    }

    /// Removes pages, but spares the assets and the foreign files of `kept` that look like pages.
    /// `site` may have an earlier shape of the site that is being updated.
    pub(super) fn remove_pages(
        &mut self,
        site: &Site,
        names: &[PageName],
        kept: &Manifest,
    ) -> Result<()> {
        let removed: Result<u64> = names
            .par_iter()
            .map(|&name| site.shape.path(name))
            .filter(|path| !kept.lists(path) && !kept.foreign.contains(path))
            .map(|path| self.remove(&site.root.join(path)).map(u64::from))
            .sum();
        self.counts.pages_removed += removed?;
        let folders: BTreeSet<Folder> = names
            .iter()
            .map(|&name| site.shape.folder_of(name))
            .collect();
        self.remove_empty_page_folders(site, folders);
        Ok(())
    }

    pub(super) fn remove_empty_page_folders(
        &self,
        site: &Site,
        folders: impl IntoIterator<Item = Folder>,
    ) {
        if self.mode == Mode::DryRun {
            return;
        }
        for folder in folders {
            disk::remove_empty_folders(&site.root, &site.folder_path(folder));
        }
    }

    /// Removes all pages of one shape, but spares the files of `kept`.
    pub(super) fn remove_shape(&mut self, shape: Shape, kept: &Manifest) -> Result<()> {
        let site = Site {
            root: self.site.root.clone(),
            shape,
        };
        let found = site.list(&site.all_folders())?;
        self.remove_temporaries(&found.temporaries)?;
        let names: Vec<PageName> = found.pages.iter().map(|page| page.name).collect();
        self.remove_pages(&site, &names, kept)?;
        self.remove_empty_page_folders(&site, shape.folders());
        Ok(())
    }

    pub(super) fn remove_temporaries(&self, temporaries: &[PathBuf]) -> Result<()> {
        if self.mode == Mode::DryRun {
            return Ok(());
        }
        for path in temporaries {
            disk::remove(path)?;
        }
        Ok(())
    }

    /// Removes any temporary file that a killed build left beside the manifest's files.
    pub(super) fn remove_temporaries_beside(&self, manifest: &Manifest) -> Result<()> {
        if self.mode == Mode::DryRun {
            return Ok(());
        }
        let folders: BTreeSet<&Path> = manifest
            .files
            .iter()
            .filter_map(|file| Path::new(file).parent())
            .collect();
        for folder in folders {
            disk::remove_temporary(&self.site.root.join(folder))?;
        }
        Ok(())
    }
}
