//! What one command leaves for the next: the explorations of levels, and records of a site's pages.
//!
//! Builds and checks share the explorations. Only a build changes the records, and with them the
//! index, so a check leaves the receipt of the last build true.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::record::{IndexEntry, Record, RecordPlace};
use super::sealed::{seal, unseal};
use super::store::{Sealed, Store};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::explore::Exploration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    InPlace,
    /// No file changes unless the cache is saved.
    Untouched,
}

/// An empty cache stands in for one that is missing, damaged or another program's.
#[derive(Default)]
pub(crate) struct Cache {
    pub(super) store: Option<Store>,
    /// The page groups of the last build. This is `None` if no build has been saved.
    groups: Option<Vec<IndexEntry>>,
}

/// The key of the list of all explorations that the store holds.
fn list_key() -> Digest {
    "explorations".fingerprint()
}

fn notes_key(exploration: Digest) -> Digest {
    ("notes", exploration).fingerprint()
}

/// A cache's files, which have been compared with their seal. That takes a while, and unlike
/// opening the database it changes nothing, so a build does it while it reads the game.
pub(crate) struct CacheFiles<'a> {
    home: &'a Path,
    /// This is `None` unless the files are exactly as they were left.
    sealed: Option<Sealed>,
}

impl<'a> CacheFiles<'a> {
    pub(crate) fn check(home: &'a Path) -> Self {
        Self {
            home,
            sealed: Sealed::check(home),
        }
    }

    pub(crate) fn open(self, access: Access) -> Cache {
        let store = self.sealed.and_then(|sealed| match access {
            Access::InPlace => Store::open(self.home, sealed),
            Access::Untouched => Store::open_copy(self.home, sealed),
        });
        let groups = store
            .as_ref()
            .and_then(|store| postcard::from_bytes(&store.index.bytes).ok());
        Cache { store, groups }
    }
}

impl Cache {
    pub(crate) fn open(home: &Path, access: Access) -> Self {
        CacheFiles::check(home).open(access)
    }

    /// Tells which build's pages the cache describes.
    pub(crate) fn index_digest(&self) -> Option<Digest> {
        self.groups.as_ref()?;
        Some(self.store.as_ref()?.index.digest)
    }

    pub(super) fn entries(&self) -> &[IndexEntry] {
        self.groups.as_deref().unwrap_or_default()
    }

    pub(super) fn record(&self, entry: &IndexEntry) -> Option<Record> {
        match entry.pages {
            RecordPlace::Here(shape, name, content) => {
                Some(Record::new(shape, [(name, content)].into_iter()))
            }
            RecordPlace::InDatabase { record, .. } => {
                let found: Record = get(self.store.as_ref()?, entry.key)?;
                (Digest::of_stored(&found) == record).then_some(found)
            }
        }
    }

    /// The explorations that were saved last. Those `at_hand` are not read again.
    pub(crate) fn explorations(&self, at_hand: &[Arc<Exploration>]) -> Vec<Arc<Exploration>> {
        let Some(store) = &self.store else {
            return Vec::new();
        };
        let at_hand: FxHashMap<Digest, &Arc<Exploration>> = at_hand
            .iter()
            .map(|level| (level.key.fingerprint(), level))
            .collect();
        let load = |key: Digest| {
            if let Some(&exploration) = at_hand.get(&key) {
                return Some(exploration.clone());
            }
            let mut exploration: Exploration = get(store, key)?;
            exploration.notes = get(store, notes_key(key)).unwrap_or_default();
            Some(Arc::new(exploration))
        };
        let keys: Vec<Digest> = get(store, list_key()).unwrap_or_default();
        keys.into_par_iter().filter_map(load).collect()
    }

    /// Replaces the explorations, and leaves the records of pages as they are.
    pub(crate) fn save_explorations(
        mut self,
        home: &Path,
        explorations: &[Arc<Exploration>],
    ) -> io::Result<()> {
        let store = self.take_writable_store(home)?;
        replace_explorations(&store, explorations)?;
        store.close()
    }

    /// The store in `home` itself, which is made afresh if the cache was empty.
    pub(super) fn take_writable_store(&mut self, home: &Path) -> io::Result<Store> {
        match self.store.take() {
            Some(copy) if copy.is_copy() => Sealed::check(home)
                .and_then(|sealed| Store::open(home, sealed))
                .ok_or_else(|| io::Error::other("it changed during the build")),
            Some(store) => Ok(store),
            None => Store::create(home),
        }
    }
}

impl Drop for Cache {
    /// A command that fails after opening the database leaves it as good as it was.
    fn drop(&mut self) {
        if let Some(store) = self.store.take() {
            store.close().ok();
        }
    }
}

fn get<T: DeserializeOwned>(store: &Store, key: Digest) -> Option<T> {
    unseal(&store.get(key.as_bytes())?)
}

pub(super) fn put(store: &Store, key: Digest, value: &impl Serialize) -> io::Result<()> {
    store.insert(key.as_bytes(), seal(value))
}

/// Writes only what the store lacks, and removes the explorations that are no longer wanted.
pub(super) fn replace_explorations(
    store: &Store,
    explorations: &[Arc<Exploration>],
) -> io::Result<()> {
    let old_keys: Vec<Digest> = get(store, list_key()).unwrap_or_default();
    let new_keys: Vec<Digest> = explorations
        .iter()
        .map(|level| level.key.fingerprint())
        .collect();
    let mut unwanted: BTreeSet<Digest> = old_keys.iter().copied().collect();
    for (&key, exploration) in new_keys.iter().zip(explorations) {
        let is_new = !unwanted.remove(&key);
        if is_new {
            put(store, key, exploration)?;
        }
        if exploration.notes.is_unsaved() {
            put(store, notes_key(key), &exploration.notes)?;
            exploration.notes.mark_saved();
        }
    }
    for key in unwanted {
        store.remove(key.as_bytes())?;
        store.remove(notes_key(key).as_bytes())?;
    }
    if new_keys != old_keys {
        put(store, list_key(), &new_keys)?;
    }
    Ok(())
}
