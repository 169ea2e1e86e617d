//! What a target last received.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::build::pipeline::Addresses;
use crate::output::site::{Checksum, Record};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::digest::Digest;

/// One of these lines starts the file. Later releases must go on reading both versions.
const VERSION: &[u8] = b"advgen deploy record 2\n";
/// This version lacks the addresses, which come last.
const FIRST_VERSION: &[u8] = b"advgen deploy record 1\n";

/// Paths from the site's root, with their contents.
pub(super) type Files = BTreeMap<String, Checksum>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct DeployRecord {
    /// Page groups are keyed by their digest, so that a deploy unpacks only those that changed.
    pub(super) records: BTreeMap<Digest, Record>,
    pub(super) files: Files,
    /// `keep-retired` left these retired files on the target.
    pub(super) kept: BTreeSet<String>,
    /// Only a site of pages has these.
    pub(super) addresses: Option<Addresses>,
}

impl DeployRecord {
    /// Gives `None` for a record that is missing or damaged.
    pub(super) fn load(path: &Path) -> Option<Self> {
        let bytes = std::fs::read(path).ok()?;
        let deployed: Self = match bytes.strip_prefix(FIRST_VERSION) {
            Some(first) => postcard::from_bytes(first).map(|(records, files, kept)| Self {
                records,
                files,
                kept,
                addresses: None,
            }),
            None => postcard::from_bytes(bytes.strip_prefix(VERSION)?),
        }
        .ok()?;
        let is_intact = deployed
            .records
            .par_iter()
            .all(|(digest, record)| Digest::of_stored(record) == *digest);
        is_intact.then_some(deployed)
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        let bytes = postcard::to_extend(self, VERSION.to_vec()).expect("plain data serializes");
        let written = path
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::write(path, bytes));
        written.map_err(|error| Diagnostic::io("write", path, &error))
    }

    /// The target's stamp says this when it holds exactly these files. It gives no name away.
    pub(super) fn stamp(&self) -> String {
        let groups = Vec::from_iter(self.records.keys());
        format!(
            "{}\n",
            Digest::of_stored(&(groups, &self.files, &self.kept))
        )
    }
}
