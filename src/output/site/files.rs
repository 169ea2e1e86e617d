//! A site's files other than pages: `index.html`, the theme and the assets.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk;
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::file_memo::FileMemo;

/// Files are compared in pieces of this many bytes.
const CHUNK_SIZE: usize = 64 * 1024;

/// The texts that earlier builds of this process have found in a site's files.
pub(crate) type KnownTexts = FileMemo<Arc<str>>;

#[derive(Clone, Debug)]
pub(crate) enum Body {
    Text(Arc<str>),
    CopyOf(PathBuf),
}

#[derive(Clone, Debug)]
pub(crate) struct SiteFile {
    /// The path from the site's root, with `/` between its parts.
    pub(crate) path: String,
    pub(crate) body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OnDisk {
    Missing,
    Different,
    Same,
}

/// A file to write, with what the site has at its path.
pub(super) struct ComparedFile<'a> {
    pub(super) file: &'a SiteFile,
    pub(super) on_disk: OnDisk,
}

impl SiteFile {
    pub(crate) fn text(path: &str, text: impl Into<Arc<str>>) -> Self {
        Self {
            path: path.to_owned(),
            body: Body::Text(text.into()),
        }
    }

    pub(crate) fn open(&self) -> Result<Box<dyn Read + '_>> {
        match &self.body {
            Body::Text(text) => Ok(Box::new(text.as_bytes())),
            Body::CopyOf(path) => match File::open(path) {
                Ok(file) => Ok(Box::new(file)),
                Err(error) => Err(Diagnostic::io("read", path, &error)),
            },
        }
    }

    /// Compares this file with the site's copy.
    pub(super) fn compare(&self, root: &Path, known: &KnownTexts) -> Result<OnDisk> {
        let path = root.join(&self.path);
        let Body::Text(text) = &self.body else {
            return Ok(compare_bytes(self.open()?, &path));
        };
        let found = known.get_or_read(&path, || match compare_bytes(text.as_bytes(), &path) {
            OnDisk::Same => Ok(text.clone()),
            other => Err(other),
        });
        match found {
            Ok(found) if Arc::ptr_eq(&found, text) || found == *text => Ok(OnDisk::Same),
            Ok(_) => Ok(OnDisk::Different),
            Err(other) => Ok(other),
        }
    }

    pub(super) fn write(&self, root: &Path) -> Result<()> {
        let mut wanted = self.open()?;
        disk::replace(&root.join(&self.path), |file| {
            io::copy(&mut wanted, file)?;
            Ok(())
        })
    }
}

/// Every byte is compared, since an edit may keep a file's size and its time of modification.
fn compare_bytes(wanted: impl Read, path: &Path) -> OnDisk {
    match File::open(path).and_then(|present| have_same_bytes(wanted, present)) {
        Ok(true) => OnDisk::Same,
        Err(error) if disk::is_absent(&error) => OnDisk::Missing,
        Ok(false) | Err(_) => OnDisk::Different,
    }
}

fn have_same_bytes(left: impl Read, right: impl Read) -> io::Result<bool> {
    let mut left = BufReader::with_capacity(CHUNK_SIZE, left);
    let mut right = BufReader::with_capacity(CHUNK_SIZE, right);
    loop {
        let left_bytes = left.fill_buf()?;
        let right_bytes = right.fill_buf()?;
        let common = left_bytes.len().min(right_bytes.len());
        if common == 0 {
            return Ok(left_bytes.is_empty() && right_bytes.is_empty());
        }
        if left_bytes[..common] != right_bytes[..common] {
            return Ok(false);
        }
        left.consume(common);
        right.consume(common);
    }
}
