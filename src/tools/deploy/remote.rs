//! What can be learnt about a target by asking it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::FxHashSet;

use super::filter::Filter;
use super::marks::{self, UNFINISHED};
use super::record::Files;
use super::rsync::{Mismatch, Rsync};
use crate::output::render::{INDEX_FILE, NOT_FOUND_FILE};
use crate::output::site::{Checksum, Manifest, has_our_front_page, reachable};
use crate::support::diagnostic::Result;

pub(super) struct Remote {
    pub(super) exists: bool,
    pub(super) stamp: Option<String>,
    /// The manifest says which of the target's files are ours.
    pub(super) manifest: Manifest,
    /// The name and the text of each lock file.
    pub(super) locks: BTreeMap<String, String>,
    /// Whether the target has a `404.html` that is not ours to replace or remove.
    pub(super) has_foreign_not_found_page: bool,
}

impl Remote {
    /// `ours` is the site's manifest.
    pub(super) fn fetch(rsync: &Rsync<'_>, ours: &Manifest) -> Result<Self> {
        marks::inspect(rsync, |folder, exists| {
            let mut manifest = Manifest::load(folder)?;
            // A site that was copied there by hand may have come without its hidden file.
            if manifest == Manifest::default() && has_our_front_page(folder) {
                manifest.pages.clone_from(&ours.pages);
            }
            let has_foreign_not_found_page = !manifest.lists(NOT_FOUND_FILE)
                && folder.join(NOT_FOUND_FILE).exists()
                && (ours.not_found.is_empty() || ours.is_overridden_in(folder));
            Ok(Self {
                exists,
                stamp: marks::read_stamp(folder),
                locks: marks::read_locks(folder),
                manifest,
                has_foreign_not_found_page,
            })
        })
    }

    pub(super) fn is_unfinished(&self) -> bool {
        self.stamp
            .as_ref()
            .is_some_and(|stamp| stamp.starts_with(UNFINISHED))
    }

    /// Finds the pages that a player can reach on the target. Only the files that differ from the site's are fetched.
    pub(super) fn reachable(
        &self,
        rsync: &Rsync<'_>,
        site: &Path,
        [held, wanted]: [&Files; 2],
    ) -> Result<FxHashSet<String>> {
        let differs = |file: &str| held.get(file) != wanted.get(file);
        let copy = marks::scratch_folder()?;
        if rsync.local_folder().is_none() {
            let has_links =
                |file: &&String| *file == INDEX_FILE || self.manifest.page(file).is_some();
            rsync.download(
                held.keys().filter(has_links).filter(|file| differs(file)),
                copy.path(),
            )?;
        }
        let theirs = rsync.local_folder().unwrap_or(copy.path());
        Ok(reachable(&self.manifest, |file| {
            std::fs::read(if differs(file) { theirs } else { site }.join(file)).ok()
        }))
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
            shape
                .folders()
                .for_each(|folder| filter.add_pages(shape, folder));
        }
        rsync.list(&filter, |mode, file| {
            if !mode.starts_with('-') {
                return;
            }
            if wanted.contains_key(file)
                || (self.manifest.page(file).is_some() && !foreign.contains(file))
            {
                found.insert(file.to_owned(), Checksum::OTHER);
            } else if !self.manifest.lists(file) {
                foreign.insert(file.to_owned());
            }
        })?;
        found.extend(all.files.into_iter().map(|file| (file, Checksum::OTHER)));
        let mismatches =
            rsync.compare(site, found.keys().filter(|file| wanted.contains_key(*file)))?;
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
