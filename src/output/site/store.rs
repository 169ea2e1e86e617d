//! A sled database that is never trusted after a crash, and never grows without bound.
//!
//! sled can fail, panic or spin on files that were cut short or scrambled. So a seal beside them
//! holds their digest as last closed, and a database that does not match it is never opened.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::disk::is_absent;
use super::sealed::{seal, unseal};
use crate::support::digest::Digest;

const DATABASE: &str = "cache";
/// The home of a database that is being packed afresh.
const PACKING: &str = "packing";
const SEAL: &str = "seal";
/// Changes with every build, and as a value would make sled read its old versions each time.
const INDEX: &str = "index";
/// sled's log is cut into segments of this size, and it always keeps a few.
const SEGMENT_SIZE: usize = 64 * 1024;
/// What a database may gain, on top of half its packed size, before it is packed again.
const SLACK: u64 = 2 * SEGMENT_SIZE as u64;

/// So few records take no time to read from the log.
const QUICKLY_REPLAYED: usize = 100;

#[derive(Serialize, Deserialize)]
struct Seal {
    files: Digest,
    /// The size when the database was last written afresh.
    packed_size: u64,
    index: Digest,
}

/// The caller's list of what the database holds.
pub(super) struct Contents {
    pub(super) bytes: Vec<u8>,
    pub(super) digest: Digest,
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            digest: Digest::of_bytes(&bytes),
            bytes,
        }
    }
}

impl Seal {
    /// The seal in `home` and the index, if that and the database still match it.
    fn check(home: &Path) -> Option<(Self, Contents)> {
        let seal: Self = unseal(&fs::read(home.join(SEAL)).ok()?)?;
        let index = Contents::from(fs::read(home.join(INDEX)).ok()?);
        (index.digest == seal.index && digest(home).ok()?.0 == seal.files).then_some((seal, index))
    }
}

pub(super) struct Store {
    db: sled::Db,
    home: PathBuf,
    packed_size: Option<u64>,
    pub(super) index: Contents,
    /// Set for a copy, which goes when it is closed.
    scratch: Option<TempDir>,
}

impl Store {
    /// Opens the database in `home`, if it is exactly as it was closed.
    pub(super) fn open(home: &Path) -> Option<Self> {
        Self::start(home, Some(Seal::check(home)?)).ok()
    }

    /// Even opening changes sled's files, so a reader that must change nothing works on a copy.
    pub(super) fn open_copy(home: &Path) -> Option<Self> {
        let seal = Seal::check(home)?;
        let scratch = TempDir::new().ok()?;
        for path in files(home).ok()? {
            let copy = scratch.path().join(&path);
            fs::create_dir_all(copy.parent()?)
                .and_then(|()| fs::copy(home.join(path), copy))
                .ok()?;
        }
        let store = Self::start(scratch.path(), Some(seal)).ok()?;
        Some(Self {
            scratch: Some(scratch),
            ..store
        })
    }

    /// An empty database, in place of whatever was there.
    pub(super) fn create(home: &Path) -> io::Result<Self> {
        let path = home.join(DATABASE);
        match fs::remove_dir_all(&path).or_else(|error| fs::remove_file(&path).map_err(|_| error)) {
            Err(error) if !is_absent(&error) => Err(error),
            _ => Self::start(home, None),
        }
    }

    fn start(home: &Path, seal: Option<(Seal, Contents)>) -> io::Result<Self> {
        let config = sled::Config::new()
            .path(home.join(DATABASE))
            .segment_size(SEGMENT_SIZE);
        let db = config.cache_capacity(1 << 20).flush_every_ms(None).open()?;
        let (packed_size, index) = seal.map(|(seal, index)| (seal.packed_size, index)).unzip();
        let index = index.unwrap_or_else(|| Vec::new().into());
        Ok(Self {
            db,
            home: home.to_owned(),
            packed_size,
            index,
            scratch: None,
        })
    }

    pub(super) fn is_copy(&self) -> bool {
        self.scratch.is_some()
    }

    pub(super) fn get(&self, key: &[u8]) -> Option<sled::IVec> {
        self.db.get(key).ok()?
    }

    pub(super) fn insert(&self, key: &[u8], value: Vec<u8>) -> io::Result<()> {
        Ok(self.db.insert(key, value).map(drop)?)
    }

    pub(super) fn remove(&self, key: &[u8]) -> io::Result<()> {
        Ok(self.db.remove(key).map(drop)?)
    }

    pub(super) fn close(self) -> io::Result<()> {
        if self.is_copy() {
            return Ok(());
        }
        let Self {
            db,
            home,
            packed_size,
            index,
            ..
        } = self;
        let (flushed, written) =
            rayon::join(|| db.flush(), || fs::write(home.join(INDEX), index.bytes));
        flushed?;
        written?;
        // sled reclaims space only in a process that lives on, which ours does not.
        let is_bloated = packed_size.is_some_and(|packed| {
            db.size_on_disk()
                .is_ok_and(|size| size > packed + packed / 2 + SLACK)
        });
        let packed_size = packed_size.filter(|_| !is_bloated);
        if is_bloated {
            let fresh = Self::create(&home.join(PACKING))?.db;
            db.iter().try_for_each(|pair| {
                pair.and_then(|(key, value)| fresh.insert(key, value))
                    .map(drop)
            })?;
            fresh.flush()?;
        }
        let has_long_log =
            packed_size.is_none() && db.iter().keys().nth(QUICKLY_REPLAYED).is_some();
        drop(db);
        wait_until_released(&home)?;
        if is_bloated {
            wait_until_released(&home.join(PACKING))?;
            fs::remove_dir_all(home.join(DATABASE))?;
            fs::rename(home.join(PACKING).join(DATABASE), home.join(DATABASE))?;
            fs::remove_dir(home.join(PACKING))?;
        }
        if has_long_log {
            // sled replays its whole log at the next opening. Better now than after the next edit.
            drop(Self::start(&home, None)?);
            wait_until_released(&home)?;
        }
        let (files, size) = digest(&home)?;
        fs::write(
            home.join(SEAL),
            seal(&Seal {
                files,
                packed_size: packed_size.unwrap_or(size),
                index: index.digest,
            }),
        )
    }
}

/// sled's own threads hold its lock, and may write, for a moment after the last handle is dropped.
fn wait_until_released(home: &Path) -> io::Result<()> {
    let (file, began) = (File::open(home.join(DATABASE).join("db"))?, Instant::now());
    while let Err(error) = file.try_lock() {
        if began.elapsed() > Duration::from_secs(5) {
            return Err(error.into());
        }
        std::thread::sleep(Duration::from_micros(200));
    }
    Ok(())
}

/// The database's files, from `home`.
fn files(home: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(home.join(DATABASE)).sort_by_file_name() {
        let entry = entry.map_err(io::Error::other)?;
        if entry.file_type().is_file() {
            paths.extend(entry.path().strip_prefix(home).map(Path::to_owned));
        }
    }
    Ok(paths)
}

/// The digest of the database's files, and their size.
fn digest(home: &Path) -> io::Result<(Digest, u64)> {
    let digest_one = |path: PathBuf| {
        let (mut hasher, file) = (blake3::Hasher::new(), fs::metadata(home.join(&path))?);
        // Blobs are most of the bytes. sled writes each once and checks it on reading, so their
        // size and time will do.
        if path
            .parent()
            .is_some_and(|folder| folder.ends_with("blobs"))
        {
            hasher.update(&postcard::to_stdvec(&file.modified()?).map_err(io::Error::other)?);
        } else {
            hasher.update_reader(File::open(home.join(&path))?)?;
        }
        Ok((
            path.to_string_lossy().into_owned(),
            Digest::from(hasher.finalize()),
            file.len(),
        ))
    };
    let parts: Vec<(String, Digest, u64)> = files(home)?
        .into_par_iter()
        .map(digest_one)
        .collect::<io::Result<_>>()?;
    Ok((
        Digest::of_stored(&parts),
        parts.iter().map(|(_, _, size)| size).sum(),
    ))
}
