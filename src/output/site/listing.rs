//! Lists a built site with a digest of each file, reading as little as it can.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::{Access, Cache, Checksum, Manifest, Receipt, Record, Site};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::digest::Digest;
use crate::support::progress::Progress;

/// Groups of pages, by the digest of their record. The record is `None` if the caller has it.
type Records = BTreeMap<Digest, Option<Record>>;

pub(crate) struct Listing {
    /// All files but pages.
    pub(crate) files: BTreeMap<String, Checksum>,
    pub(crate) records: Records,
}

impl Listing {
    /// Opens the cache in `home`, if it describes the site that was last built.
    pub(crate) fn cache_in(home: &Path) -> Option<Cache> {
        let receipt = Receipt::<()>::load(home)?;
        let cache = Cache::open(home, Access::InPlace);
        if cache.index_digest() != Some(receipt.index) {
            return None;
        }
        Some(cache)
    }

    /// Lists a site that was just built. `is_known` tells which records the caller has.
    pub(crate) fn new(
        site: &Site,
        cache: Option<&Cache>,
        is_known: impl Fn(&Digest) -> bool + Sync,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let manifest = Manifest::load(&site.root)?;
        let files = file_checksums(&site.root, &manifest)?;
        let records = if manifest.pages.is_empty() {
            Records::new()
        } else if let Some(cache) = cache
            && let Some(records) = records_from_cache(cache, is_known)
        {
            records
        } else {
            records_from_disk(site, &manifest, progress)?
        };
        Ok(Self { files, records })
    }
}

fn file_checksums(root: &Path, manifest: &Manifest) -> Result<BTreeMap<String, Checksum>> {
    let files = manifest.files.par_iter();
    files
        .map(|file| {
            let path = root.join(file);
            match Checksum::of_file(&path) {
                Ok(checksum) => Ok((file.clone(), checksum)),
                Err(error) => Err(Diagnostic::io("read", &path, &error)),
            }
        })
        .collect()
}

/// Gives `None` if the cache has lost a record that is needed.
fn records_from_cache(cache: &Cache, is_known: impl Fn(&Digest) -> bool + Sync) -> Option<Records> {
    cache
        .entries()
        .par_iter()
        .map(|entry| {
            let digest = entry.record_digest();
            if is_known(&digest) {
                return Some((digest, None));
            }
            let record = cache.record(entry)?;
            Some((digest, Some(record)))
        })
        .collect()
}

/// Reads every page, and puts them all in one record.
fn records_from_disk(site: &Site, manifest: &Manifest, progress: &dyn Progress) -> Result<Records> {
    let mut pages = Vec::new();
    for page in site.survey(&site.all_folders(), progress)?.pages {
        if let Some(content) = page.content
            && !manifest.foreign.contains(&site.shape.path(page.name))
        {
            pages.push((page.name, content));
        }
    }
    let record = Record::new(site.shape, pages.into_iter());
    Ok(Records::from([(Digest::of_stored(&record), Some(record))]))
}
