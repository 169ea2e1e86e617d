//! Values stored with a checksum, so that a damaged or foreign one reads as absent.

use std::path::Path;
use std::sync::LazyLock;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::disk;
use crate::support::diagnostic::Result;

/// The key of all checksums. It differs between any two builds of the program, even two with one
/// version number, so no build reads what another has stored.
static PROGRAM: LazyLock<[u8; 32]> = LazyLock::new(|| {
    let file = std::env::current_exe().and_then(std::fs::metadata).ok();
    let stamp = file.map(|file| (file.len(), file.modified().ok()));
    *blake3::hash(format!("{} {stamp:?}", env!("CARGO_PKG_VERSION")).as_bytes()).as_bytes()
});

type Checksum = [u8; 8];

fn checksum(bytes: &[u8]) -> Checksum {
    *blake3::keyed_hash(&PROGRAM, bytes)
        .as_bytes()
        .first_chunk()
        .expect("a hash has 32 bytes")
}

pub(super) fn seal(value: &impl Serialize) -> Vec<u8> {
    // The checksum comes first, since adding to a full buffer would copy it.
    let mut bytes =
        postcard::to_stdvec(&(Checksum::default(), value)).expect("plain data serializes");
    let (sum, body) = bytes
        .split_first_chunk_mut()
        .expect("there is room for a checksum");
    *sum = checksum(body);
    bytes
}

pub(super) fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (sum, body) = bytes.split_first_chunk()?;
    if checksum(body) != *sum {
        return None;
    }
    postcard::from_bytes(body).ok()
}

/// Gives `None` for a file that is missing, damaged or another program's.
pub(crate) fn load_sealed<T: DeserializeOwned>(path: &Path) -> Option<T> {
    unseal(&std::fs::read(path).ok()?)
}

/// Two writers at once may leave a damaged file, which reads as absent.
pub(crate) fn save_sealed(path: &Path, value: &impl Serialize) -> Result<()> {
    disk::create(path, &seal(value))
}
