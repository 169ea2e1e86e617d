//! Saves what a finished build knows of its site into the cache.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::cache::{put, replace_explorations};
use super::record::{IndexEntry, RecordPlace};
use super::store::Store;
use super::{Cache, Plan};
use crate::support::digest::Digest;
use crate::verify::explore::Exploration;

impl Cache {
    /// `plan` has been carried out. Gives the digest of the new index.
    pub(crate) fn save_build(
        mut self,
        home: &Path,
        explorations: &[Arc<Exploration>],
        plan: &Plan<'_>,
    ) -> io::Result<Digest> {
        let mut store = self.take_writable_store(home)?;
        let (saved, index) = rayon::join(
            || replace_explorations(&store, explorations),
            || replace_records(&store, self.entries(), plan),
        );
        saved?;
        store.set_index(index?);
        let digest = store.index.digest;
        store.close()?;
        Ok(digest)
    }
}

/// Writes the records of the groups that were rendered, and gives the new index.
fn replace_records(store: &Store, old: &[IndexEntry], plan: &Plan<'_>) -> io::Result<Vec<u8>> {
    let mut entries = plan.fresh_entries().to_vec();
    // Collecting into a `Result` would copy every entry twice, so a failure is kept aside.
    let failure = OnceLock::new();
    entries.par_extend(plan.new_records().map(|(entry, record)| {
        if let Some(record) = record
            && let Err(error) = put(store, entry.key, &record)
        {
            failure.get_or_init(|| error);
        }
        entry
    }));
    if let Some(error) = failure.into_inner() {
        return Err(error);
    }
    for key in stored_keys(old).difference(&stored_keys(&entries)) {
        store.remove(key.as_bytes())?;
    }
    let buffer = Vec::with_capacity(size_of_val(&entries[..]));
    postcard::to_io(&entries, buffer).map_err(io::Error::other)
}

/// The keys of the groups whose records are in the database, and not in the index itself.
fn stored_keys(entries: &[IndexEntry]) -> BTreeSet<Digest> {
    let stored = entries
        .iter()
        .filter(|entry| matches!(entry.pages, RecordPlace::InDatabase { .. }));
    stored.map(|entry| entry.key).collect()
}
