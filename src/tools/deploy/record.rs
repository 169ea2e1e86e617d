//! The record, kept in the project, of what a target last received.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::build::pipeline::{AddressOutline, Addresses};
use crate::output::site::{Checksum, Listing, Record};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::digest::Digest;
use crate::support::paths::make_folder_for;

// One of these lines starts a record's file. Later releases must go on reading every version.
const HEADER: &[u8] = b"advgen deploy record 3\n";
const VERSION_2_HEADER: &[u8] = b"advgen deploy record 2\n";
const VERSION_1_HEADER: &[u8] = b"advgen deploy record 1\n";

/// The checksum of each file, by its path from the site's root.
pub(super) type Files = BTreeMap<String, Checksum>;

/// This is stored with postcard, so its fields must keep their order.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct DeployRecord {
    /// Each page group is keyed by its digest, so that a deploy unpacks only those that changed.
    pub(super) page_groups: BTreeMap<Digest, Record>,
    /// All files other than pages.
    pub(super) files: Files,
    /// The retired files that `keep-retired` left on the target.
    pub(super) kept: BTreeSet<String>,
    /// What the addresses of the pages mean. A site in the player format has no such addresses.
    pub(super) addresses: Option<Addresses>,
}

/// Version 1 of the record lacks the addresses. Version 2 adds an outline of them at its end.
#[derive(Deserialize)]
struct Version1Record {
    page_groups: BTreeMap<Digest, Record>,
    files: Files,
    kept: BTreeSet<String>,
}

impl DeployRecord {
    /// Returns `None` for a record that is missing or damaged.
    pub(super) fn load(path: &Path) -> Option<Self> {
        let bytes = std::fs::read(path).ok()?;
        Self::decode(&bytes).filter(Self::is_intact)
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        if let Some(body) = bytes.strip_prefix(HEADER) {
            return postcard::from_bytes(body).ok();
        }
        let (old, outline): (Version1Record, Option<AddressOutline>) =
            match bytes.strip_prefix(VERSION_2_HEADER) {
                Some(body) => postcard::from_bytes(body).ok()?,
                None => {
                    let body = bytes.strip_prefix(VERSION_1_HEADER)?;
                    (postcard::from_bytes(body).ok()?, None)
                }
            };
        Some(Self {
            page_groups: old.page_groups,
            files: old.files,
            kept: old.kept,
            addresses: outline.map(Addresses::from),
        })
    }

    /// The stamp covers only the digests of the page groups, so each group is checked against its
    /// digest here.
    fn is_intact(&self) -> bool {
        self.page_groups
            .par_iter()
            .all(|(digest, group)| Digest::of_stored(group) == *digest)
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        let bytes = postcard::to_extend(self, HEADER.to_vec()).expect("plain data serializes");
        make_folder_for(path)
            .and_then(|()| std::fs::write(path, bytes))
            .map_err(|error| Diagnostic::io("write", path, &error))
    }

    /// Makes this the record of a target that holds the site in `listing` and the `kept` files.
    /// The listing must have unpacked every page group that this record lacks.
    pub(super) fn update(
        &mut self,
        listing: Listing,
        kept: BTreeSet<String>,
        addresses: Option<Addresses>,
    ) {
        self.page_groups
            .retain(|digest, _| listing.records.contains_key(digest));
        for (digest, unpacked) in listing.records {
            if let Some(group) = unpacked {
                self.page_groups.insert(digest, group);
            }
        }
        self.files = listing.files;
        self.kept = kept;
        self.addresses = addresses;
    }

    /// The text of the target's stamp when the target holds exactly this record's files. It is a
    /// digest, so that it gives no page's name away.
    pub(super) fn stamp(&self) -> String {
        let group_digests: Vec<&Digest> = self.page_groups.keys().collect();
        let digest = Digest::of_stored(&(group_digests, &self.files, &self.kept));
        format!("{digest}\n")
    }
}
