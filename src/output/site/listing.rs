//! Lists a built site with a digest of each file, reading as little as it can.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::{Access, Cache, Checksum, Manifest, Receipt, Record, Site};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::digest::Digest;
use crate::support::progress::Progress;

pub(crate) struct Listing {
    /// All files but pages.
    pub(crate) files: BTreeMap<String, Checksum>,
    /// Groups of pages, by the digest of their record. `None` for those that the caller has.
    pub(crate) records: BTreeMap<Digest, Option<Record>>,
}

impl Listing {
    /// Opens the cache in `home`, if it describes the site that was last built.
    pub(crate) fn cache_in(home: &Path) -> Option<Cache> {
        let (receipt, cache) = (
            Receipt::<()>::load(home)?,
            Cache::open(home, Access::InPlace),
        );
        (cache.index_digest() == Some(receipt.index)).then_some(cache)
    }

    /// For a site that was just built.
    pub(crate) fn new(
        site: &Site,
        cache: Option<&Cache>,
        is_known: impl Fn(&Digest) -> bool + Sync,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let manifest = Manifest::load(&site.root)?;
        let digest = |file: &String| {
            let path = site.root.join(file);
            let content =
                Checksum::of_file(&path).map_err(|error| Diagnostic::io("read", &path, &error))?;
            Ok((file.clone(), content))
        };
        let files = manifest
            .files
            .par_iter()
            .map(digest)
            .collect::<Result<_>>()?;
        if manifest.pages.is_empty() {
            return Ok(Self {
                files,
                records: BTreeMap::new(),
            });
        }
        let records = match cache.and_then(|cache| from_cache(cache, is_known)) {
            Some(records) => records,
            None => {
                let found = site
                    .survey(&site.shape.folders().collect::<Vec<_>>(), progress)?
                    .pages
                    .into_iter();
                let ours =
                    found.filter(|(name, _)| !manifest.foreign.contains(&site.shape.path(*name)));
                let pages: Vec<_> = ours
                    .filter_map(|(name, content)| Some((name, content?)))
                    .collect();
                let record = Record::new(site.shape, pages.into_iter());
                [(Digest::of_stored(&record), Some(record))].into()
            }
        };
        Ok(Self { files, records })
    }
}

fn from_cache(
    cache: &Cache,
    is_known: impl Fn(&Digest) -> bool + Sync,
) -> Option<BTreeMap<Digest, Option<Record>>> {
    cache
        .entries()
        .par_iter()
        .map(|entry| {
            let digest = entry.record_digest();
            Some((
                digest,
                if is_known(&digest) {
                    None
                } else {
                    Some(cache.record(entry)?)
                },
            ))
        })
        .collect()
}
