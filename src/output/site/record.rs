//! What the cache records about pages.

use std::fs::File;
use std::io;
use std::num::NonZeroU64;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::output::render::{GroupVersion, PageName, Shape};
use crate::support::digest::Digest;

/// A digest of a page's bytes. It is only compared with others for the same file name, so 64 bits
/// are enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Checksum(NonZeroU64);

impl Checksum {
    /// Stands for bytes that are known only to be wrong.
    pub(crate) const OTHER: Self = Self(NonZeroU64::MAX);

    pub(crate) fn of_file(path: &Path) -> io::Result<Self> {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(File::open(path)?)?;
        Ok(Self::from_bytes(hasher.finalize().as_bytes()))
    }

    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self::from_bytes(Digest::of_bytes(bytes).as_bytes())
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let number =
            u64::from_le_bytes(*bytes.first_chunk().expect("a content digest has 8 bytes"));
        Self(NonZeroU64::new(number).unwrap_or(NonZeroU64::MIN))
    }
}

/// A page group's line in the cache's index: enough to skip it without reading its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct IndexEntry {
    pub(super) key: Digest,
    pub(super) version: GroupVersion,
    pub(super) pages: RecordPlace,
}

/// Where the record of a page group's pages is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum RecordPlace {
    /// The entry itself holds the only page, which is not worth a key in the database.
    Here(Shape, PageName, Checksum),
    InDatabase {
        count: u64,
        record: Digest,
    },
}

impl IndexEntry {
    pub(super) fn page_count(&self) -> u64 {
        match self.pages {
            RecordPlace::Here(..) => 1,
            RecordPlace::InDatabase { count, .. } => count,
        }
    }

    pub(super) fn record_digest(&self) -> Digest {
        match self.pages {
            RecordPlace::Here(shape, name, content) => {
                Digest::of_stored(&Record::new(shape, [(name, content)].into_iter()))
            }
            RecordPlace::InDatabase { record, .. } => record,
        }
    }
}

/// The names and checksums of one page group's pages. A database key for each page would be forty
/// times slower.
///
/// Deploy records hold these records too, so a change of this format needs a new version of theirs.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    shape: Shape,
    /// For each page, its name and then its checksum, both little-endian.
    #[serde(with = "serde_bytes")]
    packed: Vec<u8>,
}

impl Record {
    pub(super) fn new(
        shape: Shape,
        pages: impl ExactSizeIterator<Item = (PageName, Checksum)>,
    ) -> Self {
        let name_size = shape.name_length.div_ceil(2);
        let mut packed = Vec::with_capacity(pages.len() * (name_size + size_of::<Checksum>()));
        for (name, content) in pages {
            packed.extend_from_slice(&name.0.to_le_bytes()[..name_size]);
            packed.extend_from_slice(&content.0.get().to_le_bytes());
        }
        Self { shape, packed }
    }

    pub(super) fn pages(&self) -> impl Iterator<Item = (PageName, Checksum)> {
        let name_size = self.shape.name_length.div_ceil(2);
        let page_size = name_size + size_of::<Checksum>();
        self.packed.chunks_exact(page_size).map(move |page| {
            let (short_name, checksum) = page.split_at(name_size);
            let mut name = [0; 16];
            name[..name_size].copy_from_slice(short_name);
            let name = PageName(u128::from_le_bytes(name));
            (name, Checksum::from_bytes(checksum))
        })
    }

    /// Each page's path from the site's root, and its checksum.
    pub(crate) fn files(&self) -> impl Iterator<Item = (String, Checksum)> {
        self.pages()
            .map(|(name, content)| (self.shape.path(name), content))
    }
}
