//! What one build leaves for the next: explorations, page records, and a receipt for the site.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::record::{IndexEntry, Record, RecordPlace};
use super::sealed::{load_sealed, save_sealed, seal, unseal};
use super::store::Store;
use super::{FolderTimes, Plan, disk};
use crate::support::diagnostic::Result;
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::explore::Exploration;

const RECEIPT: &str = "receipt";

/// Says that a site was brought up to date, and is absent while one is being touched. It is a
/// file of its own, so that a build with nothing to do need not open the database.
#[derive(Serialize, Deserialize)]
pub(crate) struct Receipt<T> {
    /// Which site, and of which shape.
    pub(crate) site: Digest,
    pub(crate) folders: FolderTimes,
    /// Which index describes it.
    pub(crate) index: Digest,
    /// Comes last, so that a reader with no use for it can take it as `()`.
    pub(crate) summary: T,
}

impl<T: Serialize + DeserializeOwned> Receipt<T> {
    pub(crate) fn load(home: &Path) -> Option<Self> {
        load_sealed(&home.join(RECEIPT))
    }

    pub(crate) fn withdraw(home: &Path) -> Result<()> {
        disk::remove(&home.join(RECEIPT)).map(drop)
    }

    pub(crate) fn save(&self, home: &Path) -> Result<()> {
        save_sealed(&home.join(RECEIPT), self)
    }
}

/// Lists all that the database holds.
#[derive(Default, Serialize, Deserialize)]
struct Index {
    explorations: Vec<Digest>,
    groups: Vec<IndexEntry>,
}

impl Index {
    fn keys(&self) -> BTreeSet<Digest> {
        let stored = self
            .groups
            .iter()
            .filter(|entry| matches!(entry.pages, RecordPlace::InDatabase { .. }));
        self.explorations
            .iter()
            .copied()
            .chain(stored.map(|entry| entry.key))
            .collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    InPlace,
    /// Changes no file unless the cache is saved.
    Untouched,
}

/// An empty cache stands in for one that is missing, damaged or another program's.
#[derive(Default)]
pub(crate) struct Cache {
    store: Option<Store>,
    index: Index,
    digest: Option<Digest>,
}

impl Cache {
    pub(crate) fn open(home: &Path, access: Access) -> Self {
        let store = match access {
            Access::InPlace => Store::open(home),
            Access::Untouched => Store::open_copy(home),
        };
        let mut cache = Self {
            store,
            index: Index::default(),
            digest: None,
        };
        if let Some(store) = &cache.store
            && let Ok(index) = postcard::from_bytes(&store.index.bytes)
        {
            (cache.index, cache.digest) = (index, Some(store.index.digest));
        }
        cache
    }

    pub(crate) fn index_digest(&self) -> Option<Digest> {
        self.digest
    }

    fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        unseal(&self.store.as_ref()?.get(key.as_bytes())?)
    }

    /// The explorations of the last build. Those in `at_hand` are not read again.
    pub(crate) fn explorations(&self, at_hand: &[Arc<Exploration>]) -> Vec<Arc<Exploration>> {
        let at_hand: rustc_hash::FxHashMap<Digest, _> = at_hand
            .iter()
            .map(|level| (level.key.fingerprint(), level))
            .collect();
        let find = |key: &Digest| {
            at_hand
                .get(key)
                .map(|&level| level.clone())
                .or_else(|| self.get(*key))
        };
        self.index
            .explorations
            .par_iter()
            .filter_map(find)
            .collect()
    }

    pub(super) fn entries(&self) -> &[IndexEntry] {
        &self.index.groups
    }

    pub(super) fn record(&self, entry: &IndexEntry) -> Option<Record> {
        match entry.pages {
            RecordPlace::Here(shape, name, content) => {
                Some(Record::new(shape, [(name, content)].into_iter()))
            }
            RecordPlace::InDatabase { record, .. } => self
                .get(entry.key)
                .filter(|found| Digest::of_stored(found) == record),
        }
    }

    /// Replaces the contents with those of a finished build, and gives the new index's digest.
    pub(crate) fn save(
        mut self,
        home: &Path,
        explorations: &[Arc<Exploration>],
        plan: &Plan<'_>,
    ) -> io::Result<Digest> {
        let mut store = match self.store.take() {
            Some(copy) if copy.is_copy() => {
                Store::open(home).ok_or_else(|| io::Error::other("it changed during the build"))?
            }
            Some(store) => store,
            None => Store::create(home)?,
        };
        let old_keys = self.index.keys();
        let keys: Vec<Digest> = explorations
            .iter()
            .map(|level| level.key.fingerprint())
            .collect();
        let keep_explorations = || {
            let mut new = keys
                .iter()
                .zip(explorations)
                .filter(|(key, _)| !old_keys.contains(key));
            new.try_for_each(|(key, level)| store.insert(key.as_bytes(), seal(level)))
        };
        let keep_groups = || -> io::Result<Vec<u8>> {
            let failure = OnceLock::new();
            let mut index = Index {
                explorations: keys.clone(),
                groups: plan.fresh_entries().to_vec(),
            };
            // Collecting into a `Result` would copy every entry twice.
            index
                .groups
                .par_extend(plan.new_records().map(|(entry, record)| {
                    if let Some(Err(error)) =
                        record.map(|record| store.insert(entry.key.as_bytes(), seal(&record)))
                    {
                        failure.get_or_init(|| error);
                    }
                    entry
                }));
            failure.into_inner().map_or(Ok(()), Err)?;
            old_keys
                .difference(&index.keys())
                .try_for_each(|key| store.remove(key.as_bytes()))?;
            postcard::to_io(&index, Vec::with_capacity(size_of_val(&index.groups[..])))
                .map_err(io::Error::other)
        };
        let (kept, index) = rayon::join(keep_explorations, keep_groups);
        store.index = kept.and(index)?.into();
        let digest = store.index.digest;
        store.close().map(|()| digest)
    }
}

impl Drop for Cache {
    /// A build that fails after opening the database leaves it as good as it was.
    fn drop(&mut self) {
        self.store.take().map(Store::close);
    }
}
