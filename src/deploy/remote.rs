//! What can be learnt about a target by asking it.

use std::collections::BTreeSet;
use std::path::Path;

use tempfile::TempDir;

use super::filter::Filter;
use super::record::Files;
use super::rsync::{Mismatch, Rsync};
use crate::diagnostic::{Diagnostic, Result};
use crate::render::INDEX_FILE;
use crate::site::{Content, MANIFEST_FILE, Manifest, has_our_front_page};

pub(super) const STAMP_FILE: &str = ".advgen-deploy";
/// The stamp while a deploy is under way, which matches no record.
pub(super) const UNFINISHED: &str = "unfinished\n";

pub(super) struct Remote {
    pub(super) exists: bool,
    pub(super) stamp: Option<String>,
    /// What is ours there.
    pub(super) manifest: Manifest,
}

pub(super) fn scratch_folder() -> Result<TempDir> {
    TempDir::new().map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))
}

impl Remote {
    /// `ours` is the site's manifest.
    pub(super) fn fetch(rsync: &Rsync<'_>, ours: &Manifest) -> Result<Self> {
        let (copy, mut filter) = (scratch_folder()?, Filter::default());
        [STAMP_FILE, MANIFEST_FILE, INDEX_FILE].into_iter().for_each(|file| filter.add_file(file));
        let exists = rsync.fetch(&filter, copy.path())?;
        let mut manifest = Manifest::load(copy.path())?;
        // A site that was copied there by hand may have come without its hidden file.
        if manifest == Manifest::default() && has_our_front_page(copy.path()) {
            manifest.pages.clone_from(&ours.pages);
        }
        Ok(Self { exists, stamp: std::fs::read_to_string(copy.path().join(STAMP_FILE)).ok(), manifest })
    }

    /// Finds, by checksum, which of our files the target has and whether they match `wanted`.
    /// Also gives the files there that only look like pages.
    pub(super) fn survey(
        &self,
        rsync: &Rsync<'_>,
        site: &Path,
        ours: &Manifest,
        wanted: &Files,
    ) -> Result<(Files, BTreeSet<String>)> {
        let (mut found, mut foreign) = (Files::new(), self.manifest.foreign.clone());
        if !self.exists {
            return Ok((found, foreign));
        }
        let (all, mut filter) = (self.manifest.union(ours), Filter::sparing(&BTreeSet::new()));
        for &shape in &all.pages {
            shape.folders().for_each(|folder| filter.add_pages(shape, folder));
        }
        rsync.list(&filter, |file| {
            if wanted.contains_key(file) || (self.manifest.page(file).is_some() && !foreign.contains(file)) {
                found.insert(file.to_owned(), Content::OTHER);
            } else if !self.manifest.lists(file) {
                foreign.insert(file.to_owned());
            }
        })?;
        found.extend(all.files.into_iter().map(|file| (file, Content::OTHER)));
        let mismatches = rsync.compare(site, found.keys().filter(|file| wanted.contains_key(*file)))?;
        found.retain(|file, content| {
            if let (None, Some(right)) = (mismatches.get(file), wanted.get(file)) {
                *content = *right;
            }
            mismatches.get(file) != Some(&Mismatch::Missing)
        });
        foreign.retain(|file| !wanted.contains_key(file));
        Ok((found, foreign))
    }
}
