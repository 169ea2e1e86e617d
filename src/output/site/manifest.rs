//! The hidden file by which advgen knows its own files in a site, with or without a cache.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::{Checksum, disk};
use crate::output::render::{NOT_FOUND_FILE, PageName, Shape};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::paths::folded;

pub(crate) const MANIFEST_FILE: &str = ".advgen-site";

/// Pages are listed by shape only, because the site is public and their names are its secrets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Manifest {
    pub(crate) pages: BTreeSet<Shape>,
    /// Paths from the site's root, with `/` between their parts.
    pub(crate) files: BTreeSet<String>,
    /// Files that have the shape of a page, but were here before the game was.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) foreign: BTreeSet<String>,
    /// If advgen made `404.html`, it is ours only while it has one of these contents. An author may put theirs over it.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) not_found: BTreeSet<Checksum>,
}

impl Manifest {
    /// A missing or damaged manifest claims nothing.
    pub(crate) fn load(root: &Path) -> Result<Self> {
        let path = root.join(MANIFEST_FILE);
        match std::fs::read(&path) {
            Ok(bytes) => Ok(serde_json::from_slice::<Self>(&bytes)
                .unwrap_or_default()
                .checked(root)),
            Err(error) if disk::is_absent(&error) => Ok(Self::default()),
            Err(error) => Err(Diagnostic::io("read", &path, &error)),
        }
    }

    /// Drops what no build would have written, above all paths that lead out of the site.
    fn checked(mut self, root: &Path) -> Self {
        if self.is_overridden_in(root) {
            self.disown_not_found_page();
        }
        self.pages.retain(|shape| shape.is_valid());
        self.files.retain(|file| {
            !file.is_empty()
                && Path::new(file)
                    .components()
                    .all(|part| matches!(part, Component::Normal(_)))
        });
        self
    }

    /// Whether these files include a `404.html` that advgen made, and `root` has another.
    pub(crate) fn is_overridden_in(&self, root: &Path) -> bool {
        !self.not_found.is_empty()
            && Checksum::of_file(&root.join(NOT_FOUND_FILE))
                .is_ok_and(|found| !self.not_found.contains(&found))
    }

    pub(crate) fn disown_not_found_page(&mut self) {
        self.not_found.clear();
        self.files.remove(NOT_FOUND_FILE);
    }

    /// Prepares to tell whether an old file of ours must go before these files can be written. An asset stands in
    /// its own way if it turns from a file into a folder or back, or if only the letter case of its name changes.
    pub(crate) fn obstacles(&self) -> impl Fn(&str) -> bool + use<> {
        let files = BTreeSet::from_iter(self.files.iter().map(|file| folded(file)));
        move |file| {
            let file = folded(file);
            let as_folder = format!("{file}/");
            let holds_one = files
                .range(as_folder.clone()..)
                .next()
                .is_some_and(|next| next.starts_with(&as_folder));
            holds_one
                || as_folder
                    .match_indices('/')
                    .any(|(at, _)| files.contains(&file[..at]))
        }
    }

    pub(crate) fn page(&self, file: &str) -> Option<(Shape, PageName)> {
        self.pages
            .iter()
            .find_map(|&shape| Some((shape, shape.parse(file)?)))
    }

    pub(crate) fn lists(&self, file: &str) -> bool {
        self.files.contains(file)
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self {
            pages: &self.pages | &other.pages,
            files: &self.files | &other.files,
            foreign: &self.foreign | &other.foreign,
            not_found: &self.not_found | &other.not_found,
        }
    }

    pub(crate) fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain data serializes") + "\n"
    }

    pub(super) fn save(&self, root: &Path) -> Result<()> {
        disk::replace(&root.join(MANIFEST_FILE), |file| {
            file.write_all(self.to_text().as_bytes())
        })
    }
}
