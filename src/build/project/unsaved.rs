//! The texts that an editor holds, which count in place of the files on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::read_file;
use super::walk::real_path;
use crate::support::diagnostic::Result;

/// The keys are real paths.
#[derive(Clone, Default)]
pub(crate) struct Unsaved(BTreeMap<PathBuf, Arc<[u8]>>);

impl Unsaved {
    pub(crate) fn insert(&mut self, path: &Path, bytes: Arc<[u8]>) {
        self.0.insert(real_path(path), bytes);
    }

    pub(crate) fn remove(&mut self, path: &Path) {
        self.0.remove(&real_path(path));
    }

    pub(super) fn get(&self, path: &Path) -> Option<Arc<[u8]>> {
        // To follow links costs a call of the system, so it is done only for a likely name.
        let has_name = |held: &PathBuf| held.file_name() == path.file_name();
        if !self.0.keys().any(has_name) {
            return None;
        }
        self.0.get(&real_path(path)).cloned()
    }

    pub(super) fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        match self.get(path) {
            Some(bytes) => Ok(bytes),
            None => read_file(path).map(Arc::from),
        }
    }

    /// The files below a folder that have never been saved, as paths from that folder.
    pub(super) fn new_files_in(&self, folder: &Path) -> Vec<PathBuf> {
        let new_files = self.0.keys().filter(|path| !path.exists());
        let below = new_files.filter_map(|path| path.strip_prefix(real_path(folder)).ok());
        below.map(Path::to_owned).collect()
    }
}
