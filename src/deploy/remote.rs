//! What can be learnt about a target by asking it.

use std::collections::BTreeSet;
use std::path::Path;

use super::filter::Filter;
use super::marks::{self, STAMP_FILE};
use super::record::Files;
use super::rsync::{Mismatch, Rsync};
use crate::diagnostic::Result;
use crate::site::{Checksum, Manifest, has_our_front_page};

pub(super) struct Remote {
    pub(super) exists: bool,
    pub(super) stamp: Option<String>,
    /// The manifest says which of the target's files are ours.
    pub(super) manifest: Manifest,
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
            Ok(Self { exists, stamp: std::fs::read_to_string(folder.join(STAMP_FILE)).ok(), manifest })
        })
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
                found.insert(file.to_owned(), Checksum::OTHER);
            } else if !self.manifest.lists(file) {
                foreign.insert(file.to_owned());
            }
        })?;
        found.extend(all.files.into_iter().map(|file| (file, Checksum::OTHER)));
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
