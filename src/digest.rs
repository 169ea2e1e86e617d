//! BLAKE3 digests that stand for a value in memos and in the cache.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// 128 bits: too many for two values ever to share by chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Digest([u8; 16]);

impl Digest {
    pub(crate) fn of_bytes(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    /// Goes through postcard, because `std::hash` may differ between compilers.
    pub(crate) fn of(value: &impl Serialize) -> Self {
        // Most values are small, and a buffer on the heap would cost more than hashing them.
        match postcard::to_slice(value, &mut [0; 256]) {
            Ok(bytes) => Self::of_bytes(bytes),
            Err(_) => Self::of_bytes(
                &postcard::to_io(value, Vec::with_capacity(1024)).expect("plain data serializes"),
            ),
        }
    }

    pub(crate) fn as_bytes(&self) -> &[u8; 16] {
        &self.0
    }
}

/// Copies a digest at once. The derived form goes byte by byte, and is the one in deploy records.
impl serde_bytes::Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> serde_bytes::Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_bytes::deserialize(deserializer).map(Self)
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Self {
        Self(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"))
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// A shared value that is compared and serialized by its digest. Values that hold each other many
/// times over then cost no more than their text.
#[derive(Debug)]
pub(crate) struct Digested<T>(Arc<(Digest, T)>);

impl<T: Serialize> Digested<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Arc::new((Digest::of(&value), value)))
    }

    pub(crate) fn digest(&self) -> Digest {
        self.0.0
    }
}

impl<T> Clone for Digested<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> std::ops::Deref for Digested<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.1
    }
}

impl<T> PartialEq for Digested<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.0 == other.0.0
    }
}

impl<T> Eq for Digested<T> {}

impl<T> Serialize for Digested<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_bytes::serialize(&self.0.0, serializer)
    }
}
