//! The receipt, which says that a site was brought up to date.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::sealed::{load_sealed, save_sealed};
use super::{FolderTimes, disk};
use crate::support::diagnostic::Result;
use crate::support::digest::Digest;

const RECEIPT_FILE: &str = "receipt";

/// A receipt is absent while its site is being changed. It is a file of its own, so that a build
/// with nothing to do need not open the database.
#[derive(Serialize, Deserialize)]
pub(crate) struct Receipt<T> {
    /// Stands for the site's folder and its shape.
    pub(crate) site: Digest,
    pub(crate) folders: FolderTimes,
    /// The digest of the cache's index that describes the site.
    pub(crate) index: Digest,
    /// This comes last, so that a reader with no use for it can take it as `()`.
    pub(crate) summary: T,
}

impl<T: Serialize + DeserializeOwned> Receipt<T> {
    pub(crate) fn load(home: &Path) -> Option<Self> {
        load_sealed(&home.join(RECEIPT_FILE))
    }

    pub(crate) fn withdraw(home: &Path) -> Result<()> {
        disk::remove(&home.join(RECEIPT_FILE))?;
        Ok(())
    }

    pub(crate) fn save(&self, home: &Path) -> Result<()> {
        save_sealed(&home.join(RECEIPT_FILE), self)
    }
}
