//! BLAKE3 digests, which stand for a value in memos, in the cache and in deploy records.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A digest has 128 bits, which is too many for two values ever to share one by chance.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) struct Digest([u8; 16]);

impl Digest {
    pub(crate) fn of_bytes(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    /// The digest of a value in the form in which it is stored on disk.
    pub(crate) fn of_stored(value: &impl Serialize) -> Self {
        Self::of_bytes(&postcard::to_stdvec(value).expect("plain data serializes"))
    }

    pub(crate) fn as_bytes(&self) -> &[u8; 16] {
        &self.0
    }
}

/// The sum of some digests stands for all of their values, in any order.
impl std::iter::Sum for Digest {
    fn sum<I: Iterator<Item = Self>>(digests: I) -> Self {
        let sum = digests
            .map(|digest| u128::from_le_bytes(digest.0))
            .fold(0, u128::wrapping_add);
        Self(sum.to_le_bytes())
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Self {
        Self(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}
