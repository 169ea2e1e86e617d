//! What a target last received.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::site::{Checksum, Record};

/// Starts the file. Later releases must go on reading this version.
const VERSION: &[u8] = b"advgen deploy record 1\n";

/// Paths from the site's root, with their contents.
pub(super) type Files = BTreeMap<String, Checksum>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Holdings {
    /// Groups of pages by their digest, so that a deploy unpacks only those that changed.
    pub(super) records: BTreeMap<Digest, Record>,
    pub(super) files: Files,
    /// Retired files that `keep-retired` left on the target.
    pub(super) kept: BTreeSet<String>,
}

impl Holdings {
    /// `None` for a record that is missing or damaged.
    pub(super) fn load(path: &Path) -> Option<Self> {
        let holdings: Self = postcard::from_bytes(std::fs::read(path).ok()?.strip_prefix(VERSION)?).ok()?;
        holdings
            .records
            .par_iter()
            .all(|(digest, record)| Digest::of_stored(record) == *digest)
            .then_some(holdings)
    }

    /// Writes the record beside `path`, so that it can be made while the transfer runs.
    pub(super) fn file(&self, path: &Path) -> Result<ParsedFile> {
        let file = path.with_extension("draft");
        let bytes = postcard::to_extend(self, VERSION.to_vec()).expect("plain data serializes");
        let written =
            path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(&file, bytes));
        written.map_err(|error| Diagnostic::io("write", &file, &error))?;
        Ok(ParsedFile { file, path: path.to_owned() })
    }

    /// What the target's stamp says when it holds exactly this. It gives no name away.
    pub(super) fn stamp(&self) -> String {
        format!(
            "{}\n",
            Digest::of_stored(&(self.records.keys().collect::<Vec<_>>(), &self.files, &self.kept))
        )
    }
}

/// A record that does not count yet.
pub(super) struct ParsedFile {
    file: PathBuf,
    path: PathBuf,
}

impl ParsedFile {
    pub(super) fn commit(self) -> Result<()> {
        std::fs::rename(&self.file, &self.path).map_err(|error| Diagnostic::io("write", &self.path, &error))
    }
}
