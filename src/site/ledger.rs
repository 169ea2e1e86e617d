//! What the cache records about pages.

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::render::{Fingerprint, PageName, Shape};

/// A digest of a page's bytes. It is only compared with others under one name, so 64 bits do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Content(NonZeroU64);

impl Content {
    pub(super) fn of(bytes: &[u8]) -> Self {
        Self::from_bytes(Digest::of_bytes(bytes).as_bytes())
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let number = u64::from_le_bytes(*bytes.first_chunk().expect("a content digest has 8 bytes"));
        Self(NonZeroU64::new(number).unwrap_or(NonZeroU64::MIN))
    }
}

/// A sheet's line in the cache's index: enough to skip it without reading its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) key: Digest,
    pub(super) fingerprint: Fingerprint,
    pub(super) pages: u64,
}

/// The names and contents of one sheet's pages. A key for each page would be forty times slower.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    name_size: usize,
    #[serde(with = "serde_bytes")]
    packed: Vec<u8>,
}

impl Record {
    pub(super) fn new(shape: Shape, pages: impl ExactSizeIterator<Item = (PageName, Content)>) -> Self {
        let name_size = shape.name_length.div_ceil(2);
        let mut packed = Vec::with_capacity(pages.len() * (name_size + 8));
        for (name, content) in pages {
            packed.extend_from_slice(&name.0.to_le_bytes()[..name_size]);
            packed.extend_from_slice(&content.0.get().to_le_bytes());
        }
        Self { name_size, packed }
    }

    pub(super) fn pages(&self) -> impl Iterator<Item = (PageName, Content)> {
        self.packed.chunks_exact(self.name_size + 8).map(|page| {
            let mut name = [0; 16];
            name[..self.name_size].copy_from_slice(&page[..self.name_size]);
            (PageName(u128::from_le_bytes(name)), Content::from_bytes(&page[self.name_size..]))
        })
    }
}
