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
use crate::support::paths::make_folder_for;

const DATABASE_FOLDER: &str = "cache";
/// The home of a database that is being packed afresh.
const PACKING_FOLDER: &str = "packing";
const SEAL_FILE: &str = "seal";
/// The index changes with every build. As a value in the database, it would make sled read all of
/// its old versions at each opening.
const INDEX_FILE: &str = "index";
/// sled's log is cut into segments of this size, and it always keeps a few.
const SEGMENT_SIZE: usize = 64 * 1024;
/// What a database may gain, on top of half its packed size, before it is packed again.
const SLACK: u64 = 2 * SEGMENT_SIZE as u64;
/// So few records take no time to read from sled's log.
const MAX_QUICKLY_REPLAYED: usize = 100;

#[derive(Serialize, Deserialize)]
struct Seal {
    files: Digest,
    /// The database's size when it was last written afresh.
    packed_size: u64,
    index: Digest,
}

/// The caller's list of what the database holds.
pub(super) struct Index {
    pub(super) bytes: Vec<u8>,
    pub(super) digest: Digest,
    is_on_disk: bool,
}

impl Index {
    fn new(bytes: Vec<u8>) -> Self {
        Self {
            digest: Digest::of_bytes(&bytes),
            bytes,
            is_on_disk: false,
        }
    }
}

/// A database that is exactly as it was closed.
pub(super) struct Sealed {
    packed_size: u64,
    index: Index,
}

impl Sealed {
    pub(super) fn check(home: &Path) -> Option<Self> {
        let seal: Seal = unseal(&fs::read(home.join(SEAL_FILE)).ok()?)?;
        let mut index = Index::new(fs::read(home.join(INDEX_FILE)).ok()?);
        if index.digest != seal.index || survey(home).ok()?.digest != seal.files {
            return None;
        }
        index.is_on_disk = true;
        Some(Self {
            packed_size: seal.packed_size,
            index,
        })
    }
}

pub(super) struct Store {
    db: sled::Db,
    home: PathBuf,
    /// A new database has no such size yet.
    packed_size: Option<u64>,
    pub(super) index: Index,
    /// A copy lives in this folder, which goes when the copy is closed.
    scratch: Option<TempDir>,
}

impl Store {
    pub(super) fn open(home: &Path, sealed: Sealed) -> Option<Self> {
        Self::start(home, Some(sealed.packed_size), sealed.index).ok()
    }

    /// Even opening changes sled's files, so a reader that must change nothing works on a copy.
    pub(super) fn open_copy(home: &Path, sealed: Sealed) -> Option<Self> {
        let scratch = TempDir::new().ok()?;
        for path in database_files(home).ok()? {
            let copy = scratch.path().join(&path);
            make_folder_for(&copy).ok()?;
            fs::copy(home.join(path), copy).ok()?;
        }
        let mut store = Self::start(scratch.path(), Some(sealed.packed_size), sealed.index).ok()?;
        store.scratch = Some(scratch);
        Some(store)
    }

    /// Makes an empty database, in place of whatever was there.
    pub(super) fn create(home: &Path) -> io::Result<Self> {
        let path = home.join(DATABASE_FOLDER);
        if let Err(error) = fs::remove_dir_all(&path)
            && fs::remove_file(&path).is_err()
            && !is_absent(&error)
        {
            return Err(error);
        }
        Self::start(home, None, Index::new(Vec::new()))
    }

    fn start(home: &Path, packed_size: Option<u64>, index: Index) -> io::Result<Self> {
        Ok(Self {
            db: open_database(home)?,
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
        self.db.insert(key, value)?;
        Ok(())
    }

    pub(super) fn remove(&self, key: &[u8]) -> io::Result<()> {
        self.db.remove(key)?;
        Ok(())
    }

    pub(super) fn set_index(&mut self, bytes: Vec<u8>) {
        self.index = Index::new(bytes);
    }

    /// Writes all that is pending, and then the seal.
    pub(super) fn close(self) -> io::Result<()> {
        if self.is_copy() {
            return Ok(());
        }
        let (flushed, written) = rayon::join(|| self.db.flush(), || self.write_index());
        flushed?;
        written?;

        let Self {
            db,
            home,
            mut packed_size,
            index,
            ..
        } = self;
        // sled reclaims space only in a process that lives on, which ours does not.
        let size = db.size_on_disk()?;
        let is_bloated = packed_size.is_some_and(|packed| size > packed + packed / 2 + SLACK);
        if is_bloated {
            packed_size = None;
        }
        let has_long_log =
            packed_size.is_none() && db.iter().keys().nth(MAX_QUICKLY_REPLAYED).is_some();
        if is_bloated {
            pack(db, &home)?;
        } else {
            close_database(db, &home)?;
        }
        if has_long_log {
            replay_log(&home)?;
        }

        let files = survey(&home)?;
        let new_seal = Seal {
            files: files.digest,
            packed_size: packed_size.unwrap_or(files.size),
            index: index.digest,
        };
        fs::write(home.join(SEAL_FILE), seal(&new_seal))
    }

    fn write_index(&self) -> io::Result<()> {
        if self.index.is_on_disk {
            return Ok(());
        }
        fs::write(self.home.join(INDEX_FILE), &self.index.bytes)
    }
}

fn open_database(home: &Path) -> io::Result<sled::Db> {
    let config = sled::Config::new()
        .path(home.join(DATABASE_FOLDER))
        .segment_size(SEGMENT_SIZE)
        .cache_capacity(1 << 20)
        .flush_every_ms(None);
    Ok(config.open()?)
}

/// sled's own threads hold its lock, and may write, for a moment after the last handle is dropped.
/// This waits for them.
fn close_database(db: sled::Db, home: &Path) -> io::Result<()> {
    drop(db);
    // NFS gives an exclusive lock only to a file that is open for writing.
    let file = File::options()
        .write(true)
        .open(home.join(DATABASE_FOLDER).join("db"))?;
    let began = Instant::now();
    while let Err(error) = file.try_lock() {
        if began.elapsed() > Duration::from_secs(5) {
            return Err(error.into());
        }
        std::thread::sleep(Duration::from_micros(200));
    }
    Ok(())
}

/// Closes the database, and puts a copy without its dead space in its place.
fn pack(db: sled::Db, home: &Path) -> io::Result<()> {
    let packing = home.join(PACKING_FOLDER);
    let fresh = Store::create(&packing)?.db;
    for pair in db.iter() {
        let (key, value) = pair?;
        fresh.insert(key, value)?;
    }
    fresh.flush()?;
    close_database(fresh, &packing)?;
    close_database(db, home)?;
    fs::remove_dir_all(home.join(DATABASE_FOLDER))?;
    fs::rename(packing.join(DATABASE_FOLDER), home.join(DATABASE_FOLDER))?;
    fs::remove_dir(packing)
}

/// sled replays the whole log of a new database at its next opening. That is better done at the end
/// of a cold build than after the next edit.
fn replay_log(home: &Path) -> io::Result<()> {
    close_database(open_database(home)?, home)
}

/// The paths of the database's files, from `home`.
fn database_files(home: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(home.join(DATABASE_FOLDER)).sort_by_file_name() {
        let entry = entry.map_err(io::Error::other)?;
        if entry.file_type().is_file() {
            paths.extend(entry.path().strip_prefix(home).map(Path::to_owned));
        }
    }
    Ok(paths)
}

/// The digest and the size of some files.
#[derive(Serialize)]
struct Survey {
    digest: Digest,
    size: u64,
}

fn survey(home: &Path) -> io::Result<Survey> {
    let paths = database_files(home)?;
    let files: Vec<Survey> = paths
        .par_iter()
        .map(|path| survey_file(home, path))
        .collect::<io::Result<_>>()?;
    let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    Ok(Survey {
        digest: Digest::of_stored(&(names, &files)),
        size: files.iter().map(|file| file.size).sum(),
    })
}

fn survey_file(home: &Path, path: &Path) -> io::Result<Survey> {
    let metadata = fs::metadata(home.join(path))?;
    // Blobs are most of the bytes. sled writes each once and checks it on reading, so their size
    // and time will do.
    let digest = if path
        .parent()
        .is_some_and(|folder| folder.ends_with("blobs"))
    {
        let modified = postcard::to_stdvec(&metadata.modified()?).map_err(io::Error::other)?;
        Digest::of_bytes(&modified)
    } else {
        blake3::Hasher::new()
            .update_mmap_rayon(home.join(path))?
            .finalize()
            .into()
    };
    Ok(Survey {
        digest,
        size: metadata.len(),
    })
}
