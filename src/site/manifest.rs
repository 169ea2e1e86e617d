//! The hidden file by which advgen knows its own files in a site, with or without a cache.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::disk;
use crate::diagnostic::{Diagnostic, Result};
use crate::render::Shape;

pub(crate) const MANIFEST_FILE: &str = ".advgen-site";

/// Pages are listed by shape only, because the site is public and their names are its secrets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Manifest {
    pub(super) pages: BTreeSet<Shape>,
    /// Paths from the site's root, with `/` between their parts.
    pub(super) files: BTreeSet<String>,
}

impl Manifest {
    /// A missing or damaged manifest claims nothing.
    pub(crate) fn load(root: &Path) -> Result<Self> {
        let path = root.join(MANIFEST_FILE);
        let mut manifest: Self = match std::fs::read(&path) {
            Ok(bytes) => serde_json::from_slice(&bytes).unwrap_or_default(),
            Err(error) if disk::is_absent(&error) => Self::default(),
            Err(error) => return Err(Diagnostic::io("read", &path, &error)),
        };
        manifest.pages.retain(|shape| shape.is_valid());
        manifest.files.retain(|file| {
            !file.is_empty() && Path::new(file).components().all(|part| matches!(part, Component::Normal(_)))
        });
        Ok(manifest)
    }

    pub(crate) fn lists(&self, file: &str) -> bool {
        self.files.contains(file)
    }

    pub(super) fn union(&self, other: &Self) -> Self {
        Self { pages: &self.pages | &other.pages, files: &self.files | &other.files }
    }

    pub(super) fn save(&self, root: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(self).expect("plain data serializes") + "\n";
        disk::replace(&root.join(MANIFEST_FILE), |file| file.write_all(json.as_bytes()))
    }
}
